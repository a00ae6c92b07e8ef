"""The chain editor, Devices and Batch."""

import pytest
from numpy.testing import assert_array_equal

from support.files import read_image, write_image
from support.programs import wait_for
from tests.ui.desktop import F1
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


def test_a_batch_needs_no_image_and_starts_once_its_recipe_is_right(gimp, tmp_path):
    write_image(tmp_path / "in/a.png", sample())
    dialog = gimp.open("batch")
    dialog.enter("i", str(tmp_path / "in"))
    dialog.enter("o", str(tmp_path / "out"))
    dialog.enter("r", "sobel amount=four")
    dialog.keys("alt+s")
    dialog.enter("r", SOBEL)
    assert gimp.leave(dialog, "alt+s") == [1, 0, "", 0]
    expected = gimp.result_of(gimp.new_image(sample())[1], SOBEL)
    assert_array_equal(read_image(tmp_path / "out/a.png"), expected)


def test_the_batch_dialog_counts_files_and_exports_without_a_recipe(gimp, tmp_path):
    for name in ("a.png", "inner/b.png"):
        write_image(tmp_path / "in" / name, sample())
    dialog = gimp.open("batch")
    dialog.enter("i", str(tmp_path / "in"))
    gimp.wait_for_widget("1 file")
    dialog.keys("alt+b")
    gimp.wait_for_widget("2 files")
    dialog.enter("o", str(tmp_path / "out"))
    dialog.keys("alt+l", "ctrl+a", "7", "0")
    assert gimp.leave(dialog, "alt+s") == [2, 0, "", 0]
    assert read_image(tmp_path / "out/inner/b.png").shape == (50, 70, 3)


def test_the_batch_dialog_has_help_and_the_chain_editor(gimp, desktop, tmp_path):
    source = write_image(tmp_path / "a.png", sample())
    dialog = gimp.open("batch")
    dialog.enter("i", str(source))
    dialog.enter("o", str(tmp_path / "out"))
    dialog.enter("r", "sobel")
    dialog.keys(F1)
    help_window = desktop.window("^Help$")
    help_window.keys("Escape")
    help_window.wait_until_closed()
    dialog.keys("alt+e")
    editor = desktop.window("Chain")
    editor.enter("s", "4")
    editor.keys("alt+o")
    editor.wait_until_closed()
    assert gimp.leave(dialog, "alt+s") == [1, 0, "", 0]
    expected = gimp.result_of(gimp.new_image(sample())[1], SOBEL)
    assert_array_equal(read_image(tmp_path / "out/a.png"), expected)


def test_devices_has_a_check_whose_report_can_be_copied(desktop, tmp_path):
    (tmp_path / "no-drivers").mkdir()
    with Session(desktop, tmp_path, {"OCL_ICD_VENDORS": str(tmp_path / "no-drivers")}) as gimp:
        dialog = gimp.open("devices")
        dialog.keys("alt+h")
        report = desktop.window("Device Check")
        wait_for(
            "the whole report", lambda: report.keys("alt+p") or "Failures: 0." in desktop.paste()
        )
        report.keys("Escape")
        report.wait_until_closed()
        dialog.focus()
        gimp.cancel(dialog)


@pytest.mark.parametrize("preset", ["Portrait", "Hazy landscape"])
def test_a_preset_gives_what_a_script_gets(gimp, preset):
    _, layer = gimp.new_image(sample())
    wanted = gimp.result_of(layer, f'preset name="{preset}"')
    dialog = gimp.open_with("chain", layer, f'preset name="{preset}"')
    dialog.wait_for_picture(wanted)
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), wanted)
