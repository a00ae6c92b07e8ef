"""The chain editor, Devices and Batch."""

import cv2
from numpy.testing import assert_array_equal

from tests.ui.session import Session, sample

BLUR, SOBEL = "gaussian-blur sigma=3", "sobel amount=4"


def press_in_list(dialog, stops):
    """From the preset chooser, past Save, to the list of steps and the buttons under it."""
    dialog.keys("alt+p", *["Tab"] * (2 + stops), "space")


def test_steps_are_added_moved_switched_off_and_removed(gimp):
    _, layer = gimp.new_image(sample())
    recipes = (BLUR, f"{BLUR} {SOBEL}", f"{SOBEL} {BLUR}", f"{SOBEL} {SOBEL}", SOBEL)
    blurred, both, swapped, twice, edges = (gimp.result_of(layer, recipe) for recipe in recipes)
    dialog = gimp.open("chain", layer)
    dialog.wait_for_picture(sample())
    gimp.add_step(dialog, "b", "g")
    dialog.enter("x", "3")
    dialog.wait_for_picture(blurred)
    gimp.add_step(dialog, "e", "s")
    dialog.enter("s", "4")
    dialog.wait_for_picture(both)

    press_in_list(dialog, 2)  # New Step, Earlier
    dialog.wait_for_picture(swapped)
    dialog.keys("alt+p", "Tab", "Tab", "Down", "space")
    dialog.wait_for_picture(edges)
    dialog.keys("Up")
    press_in_list(dialog, 3)  # New Step, Later, Duplicate
    dialog.wait_for_picture(twice)
    press_in_list(dialog, 5)  # New Step, Earlier, Later, Duplicate, Remove
    dialog.wait_for_picture(edges)
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), edges)


def test_a_chosen_device_is_saved_and_used(desktop, tmp_path):
    with Session(desktop, tmp_path, {"CLFX_DEVICE": ""}) as gimp:
        _, layer = gimp.new_image(sample())
        assert gimp.chain(layer, SOBEL).startswith("cpu")

        dialog = gimp.open("devices")
        gimp.wait_for_widget(r".*\[opencl:\d+\]")
        dialog.keys("Down", "Down")  # from Automatic, past the processor
        gimp.accept(dialog)
        assert gimp.chain(layer, SOBEL).startswith("opencl")


def test_a_batch_needs_no_image_and_starts_once_its_recipe_is_right(desktop, tmp_path):
    (tmp_path / "in").mkdir()
    cv2.imwrite(str(tmp_path / "in" / "a.png"), sample()[..., ::-1])
    with Session(desktop, tmp_path, plug_ins=["file-png"]) as gimp:
        dialog = gimp.open("batch")
        dialog.enter("i", str(tmp_path / "in"))
        dialog.enter("o", str(tmp_path / "out"))
        dialog.enter("r", "sobel amount=four")
        dialog.keys("alt+s")
        dialog.enter("r", SOBEL)
        assert gimp.leave(dialog, "alt+s") == [1, 0, "", 0]
        expected = gimp.result_of(gimp.new_image(sample())[1], SOBEL)
    assert_array_equal(cv2.imread(str(tmp_path / "out" / "a.png"))[..., ::-1], expected)
