"""Each filter's dialog: its preview is its result, and its result is a script's."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from support.degrading import white_noise
from tests.ui.desktop import F1
from tests.ui.session import HANDLE_PIXELS, WITH_LAST_VALUES, sample

GUIDE = 'the "photo" \\ é'

# What to do in the dialog: a mnemonic, and text to type or keys to press. Then its recipe.
CHANGES = {
    "gaussian-blur": ([("x", "4.5")], "sigma=4.5"),
    "difference-edge": ([("e", ["Down"])], "edge=wrap"),
    "brightness-contrast": ([("b", "-0.1"), ("f", "1.4")], "brightness=-0.1 contrast=1.4"),
    "convolve": ([("m", ["Down"]), ("f", "0.5")], "matrix=shadow offset=0.5"),
    "sobel": ([("d", ["Down"]), ("s", "3")], "direction=horizontal amount=3"),
    "canny": ([("f", "0.3")], "low=0.3 high=0.3"),
    "replace-color": ([("l", "0.3"), ("u", ["Down"])], "match=object tolerance=0.3 output=mask"),
    "surface-blur": ([("s", "2"), ("g", ["End"])], "sigma-space=2 guide=photo"),
    "depth-refine": ([("s", "2"), ("u", "2")], "sigma-space=2 iterations=2 guide=photo"),
    "unsharp-mask": ([("t", "3")], "amount=3"),
    "lens-blur": ([("a", "4"), ("b", "6"), ("t", "15")], "radius=4 blades=6 rotation=15 focus=1"),
    "motion-blur": ([("l", "9"), ("d", "30")], "length=9 angle=30"),
    "spin-blur": ([("a", "5"), ("x", "0.25")], "angle=5 center-x=0.25"),
    "zoom-blur": ([("a", "0.1"), ("y", "0.75")], "amount=0.1 center-y=0.75"),
    "median": ([("a", "2"), ("t", "80")], "radius=2 percentile=80"),
    "adjust": ([("e", "0.5"), ("s", "1.4")], "exposure=0.5 saturation=1.4"),
    "lut": ([("m", ["Down"]), ("l", ["Down"])], "file=cool-film space=image"),
    "denoise": ([("s", "2"), ("l", "1.5")], "amount=2 chroma=1.5"),
    "deconvolve": ([("s", "2"), ("u", "5")], "sigma=2 iterations=5"),
    "local-contrast": ([("l", "1"), ("s", "0.4")], "amount=1 shadows=0.4"),
    "dehaze": ([("m", "0.8")], "amount=0.8"),
    "smooth-skin": ([("m", "1"), ("t", "0")], "amount=1 texture=0"),
    "curves": ([("i", "0 0; 0.4 0.6; 1 1")], 'rgb="0 0; 0.4 0.6; 1 1"'),
    "color-mixer": ([("b", [])], "monochrome=yes"),
    "vignette": ([("m", "-2"), ("x", "0.25")], "amount=-2 center-x=0.25"),
    "grain": ([("s", "9"), ("d", "4")], "size=9 seed=4"),
    "gradient": ([("s", ["End"]), ("y", "0.3")], "shape=radial start-y=0.3"),
    "range": ([("d", "0.5")], "low=0.5"),
    "refine-mask": ([("y", "2"), ("g", ["End"])], "grow=2 guide=photo"),
}
HANDLES = {"motion-blur": 1, "spin-blur": 1, "zoom-blur": 1, "vignette": 1, "gradient": 2}
# Where a fresh dialog differs from the recipe's defaults.
AT_FIRST = {
    "depth-refine": "guide=photo",
    "lens-blur": "focus=1",
    "replace-color": "match=object",
}


@pytest.fixture
def layer(gimp):
    """The upper of two layers, in the only image."""
    image, lower = gimp.new_image(sample(seed=1))
    gimp.call("gimp-item-set-name", lower, "photo")
    return gimp.new_layer(image, sample())


def change(dialog, actions):
    for mnemonic, action in actions:
        if isinstance(action, str):
            dialog.enter(mnemonic, action)
        else:
            dialog.keys(f"alt+{mnemonic}", *action)


def test_every_filter_is_covered(gimp):
    assert gimp.procedures() - {
        "chain",
        "batch",
        "export",
        "devices",
        "save-preset",
        "heal",
        "heal-selection",
        "select-object",
    } == set(CHANGES)


@pytest.mark.parametrize("name", CHANGES)
def test_the_preview_the_result_and_the_copied_script_agree(gimp, layer, name):
    actions, settings = CHANGES[name]
    at_first = gimp.result_of(layer, f"{name} {AT_FIRST.get(name, '')}")
    expected = gimp.result_of(layer, f"{name} {settings}")
    assert (at_first != expected).any()

    dialog = gimp.open(name, layer)
    covered = HANDLE_PIXELS * HANDLES.get(name, 0)
    dialog.wait_for_picture(at_first, covered=covered)
    mnemonics = [w.mnemonic for w in gimp.widgets() if w.mnemonic]
    assert len(set(mnemonics)) == len(mnemonics) > 8, bytes(sorted(mnemonics))
    change(dialog, actions)
    dialog.wait_for_picture(expected, covered=covered)
    script = dialog.copy_script()
    assert gimp.accept(dialog)[0].startswith("cpu")
    assert_array_equal(gimp.read(layer), expected)

    assert f"(plug-in-clfx-{name} " in script
    gimp.write(layer, sample())
    gimp.eval(script)
    assert_array_equal(gimp.read(layer), expected)


def test_cancel_changes_nothing_and_is_not_remembered(gimp, layer):
    image = gimp.call("gimp-item-get-image", layer)
    default, changed = (gimp.result_of(layer, f"gaussian-blur sigma={s}") for s in (1.5, 6))
    gimp.call("gimp-image-clean-all", image)
    dialog = gimp.open("gaussian-blur", layer)
    dialog.enter("x", "6")
    dialog.wait_for_picture(changed)
    gimp.cancel(dialog)
    assert not gimp.call("gimp-image-is-dirty", image)
    assert_array_equal(gimp.read(layer), sample())

    gimp.start_procedure("gaussian-blur", layer, WITH_LAST_VALUES)
    gimp.finish()
    assert_array_equal(gimp.read(layer), default)


def test_ok_takes_a_number_that_is_still_being_typed(gimp, layer):
    expected = gimp.result_of(layer, "gaussian-blur sigma=7")
    dialog = gimp.open("gaussian-blur", layer)
    dialog.keys("alt+x", "ctrl+a", "7")
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), expected)


def test_a_slider_reset_and_help(gimp, layer):
    default, strongest = (gimp.result_of(layer, f"sobel amount={a}") for a in (1, 10))
    dialog = gimp.open("sobel", layer)
    dialog.keys("alt+s", "Tab", "End")
    dialog.wait_for_picture(strongest)
    dialog.keys("alt+r")
    dialog.wait_for_picture(default)
    dialog.keys(F1)
    help_window = gimp.desktop.window("^Help$")
    help_window.keys("Escape")
    help_window.wait_until_closed()
    dialog.focus()
    gimp.cancel(dialog)


def test_a_click_picks_the_colour_to_replace(gimp, layer):
    color = bytes(sample()[150, 40]).hex()
    default = gimp.result_of(layer, "replace-color match=object")
    expected = gimp.result_of(layer, f"replace-color match=object from=#{color}")
    assert (default != expected).any()
    dialog = gimp.open("replace-color", layer)
    x, y = dialog.wait_for_picture(default)
    dialog.click(x + 40, y + 150)
    dialog.wait_for_picture(expected)
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), expected)


def test_a_matrix_is_resized_and_typed(gimp, layer):
    expected = gimp.result_of(layer, 'convolve matrix="0.25 0 0 0 2; 0 0 1 0 0; 0 0 0 0 0"')
    dialog = gimp.open("convolve", layer)
    dialog.enter("z", "5")
    dialog.keys(*["Tab"] * 5)  # past the height and four buttons
    dialog.type("1/4\t\t\t\t2")
    dialog.wait_for_picture(expected)
    gimp.cancel(dialog)


def test_a_pasted_matrix_too_long_for_one_literal_is_copied_as_a_script(gimp, layer):
    cells = np.random.default_rng(0).integers(1, 999, (21, 21)) / 8
    rows = ["\t".join(map(str, row)) for row in cells]
    expected = gimp.result_of(layer, f'convolve matrix="{"; ".join(rows)}"'.replace("\t", " "))
    gimp.desktop.copy("\r\n".join(rows).replace(".", ","))
    dialog = gimp.open("convolve", layer)
    dialog.keys("alt+z", "Tab", "Tab", "Tab", "space")
    dialog.wait_for_picture(expected)
    script = dialog.copy_script()
    gimp.cancel(dialog)
    assert len(script) > 2000
    gimp.eval(script)
    assert_array_equal(gimp.read(layer), expected)


@pytest.mark.parametrize("name", ["depth-refine", "chain"])
def test_a_script_names_an_offset_guide_with_quotes(gimp, name):
    image, layer = gimp.new_image(sample())
    gimp.new_layer(image, sample(seed=1, size=(200, 150)), GUIDE, (31, -9))
    quoted = GUIDE.replace("\\", "\\\\").replace('"', '\\"')
    expected = gimp.result_of(layer, f'depth-refine guide="{quoted}"')
    gimp.remember(name, 'depth-refine guide="gone"' + " sobel enabled=no" * (name == "chain"))
    dialog = gimp.open(name, layer)
    dialog.wait_for_picture(expected)
    script = dialog.copy_script()
    gimp.cancel(dialog)
    gimp.eval(script)
    assert_array_equal(gimp.read(layer), expected)


def test_a_script_keeps_a_guide_that_is_a_layers_mask(gimp, layer):
    mask = gimp.call("gimp-layer-create-mask", layer, 0)
    gimp.call("gimp-layer-add-mask", layer, mask)
    gimp.call("gimp-layer-set-edit-mask", layer, 0)
    recipe = 'surface-blur sigma-space=2 guide="mask-of:layer"'
    expected = gimp.result_of(layer, recipe)
    assert (expected != gimp.result_of(layer, "surface-blur sigma-space=2")).any()
    dialog = gimp.open_with("surface-blur", layer, recipe)
    script = dialog.copy_script()
    gimp.cancel(dialog)
    gimp.eval(script)
    assert_array_equal(gimp.read(layer), expected)


def test_unticking_round_gives_an_aperture_with_corners(gimp, layer):
    expected = gimp.result_of(layer, "lens-blur blades=6")
    dialog = gimp.open("lens-blur", layer)
    dialog.keys("alt+b", "shift+Tab", "space")
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), expected)


def test_ok_waits_for_a_required_guide(gimp):
    _, layer = gimp.new_image(sample())
    dialog = gimp.open("depth-refine", layer)
    dialog.wait_for_picture(sample())
    assert not gimp.wait_for_widget("OK").sensitive
    gimp.cancel(dialog)
    assert_array_equal(gimp.read(layer), sample())


def test_denoise_shows_the_noise_that_it_has_measured(gimp):
    _, layer = gimp.new_image(white_noise(np.full((200, 280, 3), 128), 10))
    dialog = gimp.open("denoise", layer)
    gimp.wait_for_widget(r"Measured.*: 0\.0(38|39|40)\d, or (9\.\d|10\.\d) of 255 levels")
    gimp.cancel(dialog)
