"""Every precision, layout and kind of drawable, selections, and guides."""

import numpy as np
import pytest

from support import reference
from support.images import LAYOUTS, PRECISIONS, Image, noise, scene
from support.recipes import step

BLUR = step("gaussian-blur", sigma=2)
REPLACE = 2  # a selection operation
KEY = step("replace-color", from_="#e61914", output="transparent")


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_precisions_and_layouts(gimp, precision, layout):
    # One step in each light, so that a misread curve shows; two tiles each way.
    steps = [BLUR, step("brightness-contrast", brightness=0.05, contrast=0.8)]
    gimp.check(scene(131, 135, layout, precision), steps)


@pytest.mark.parametrize("precision", ["u32-linear", "double-perceptual"])
def test_neutral_settings_leave_no_undo_step(gimp, precision):
    _, layer = gimp.load(noise(20, 20, "rgba", precision))
    assert_untouched = gimp.snapshot(layer)
    assert gimp.chain(layer, "gaussian-blur sigma=0 brightness-contrast convolve").startswith("cpu")
    assert_untouched()


@pytest.mark.parametrize("precision", ["u8-perceptual", "u16-linear", "float-perceptual"])
@pytest.mark.parametrize("kind", ["mask", "channel"])
def test_masks_and_channels_are_filtered_as_stored(gimp, kind, precision):
    image, layer = gimp.load(scene(140, 60, "rgba", precision))
    if kind == "mask":
        drawable = gimp.call("gimp-layer-create-mask", layer, 0)
        gimp.call("gimp-layer-add-mask", layer, drawable)
    else:
        drawable = gimp.call("gimp-channel-new", image, 140, 60, "channel", 50, (0, 0, 0))
        gimp.call("gimp-image-insert-channel", image, drawable, 0, 0)
    source = Image(noise(140, 60, "y", precision).pixels, "none")
    gimp.write(drawable, source.pixels)
    steps = [BLUR, step("brightness-contrast", brightness=0.1)]
    reference.assert_matches_reference(gimp.apply(drawable, steps, "none"), steps, source)


def test_a_floating_selection(gimp):
    image, layer = gimp.load(scene(200, 150, "rgba", "u16-perceptual"))
    gimp.call("gimp-image-select-ellipse", image, REPLACE, 20, 10, 160, 130)
    floating = gimp.call("gimp-selection-float", layer, 5, -3)
    gimp.call("gimp-layer-set-lock-alpha", floating, False)  # GIMP locks it on floating
    source, below = Image(gimp.read(floating)), gimp.read(layer)
    reference.assert_matches_reference(gimp.apply(floating, BLUR), BLUR, source)
    assert np.array_equal(gimp.read(layer), below)


def test_a_feathered_selection_partly_off_an_offset_layer(gimp):
    source = noise(300, 200, "rgb", "float-linear")
    image, layer = gimp.load(source, size=(340, 260))
    gimp.call("gimp-layer-set-offsets", layer, -7, 13)
    gimp.call("gimp-image-select-ellipse", image, REPLACE, 170, 0, 165, 170)
    gimp.call("gimp-selection-feather", image, 20)
    selected = gimp.selection_over(layer)
    assert ((selected > 0.2) & (selected < 0.8)).any() and selected[0].any()

    result = gimp.apply(layer, BLUR, "linear")
    whole = reference.expected(BLUR, source).values
    blended = Image(source.values + selected * (whole - source.values), "linear")
    reference.assert_within_accuracy(result, blended, BLUR, source)
    reference.assert_same_bits(result, source, where=selected == 0)


@pytest.mark.parametrize(
    "steps", [step("gaussian-blur", sigma=30, edge="wrap"), step("canny")], ids=str
)
def test_a_selection_gets_its_part_of_the_whole_result(gimp, steps):
    source = scene(400, 300, "rgb", "u8-perceptual")
    image, layer = gimp.load(source)
    region = (120, 125, 150, 140)
    gimp.call("gimp-image-select-rectangle", image, REPLACE, *region)
    result = gimp.apply(layer, steps)
    reference.assert_matches_reference(result.crop(region), steps, source, region=region)
    reference.assert_same_bits(result, source, where=gimp.selection_over(layer) == 0)


def test_a_selection_that_misses_the_layer_changes_nothing(cpu_gimp):
    image, layer = cpu_gimp.load(noise(20, 20), size=(100, 100))
    cpu_gimp.call("gimp-image-select-rectangle", image, REPLACE, 50, 50, 10, 10)
    assert_untouched = cpu_gimp.snapshot(layer)
    cpu_gimp.apply(layer, BLUR)
    assert "outside the layer" in cpu_gimp.messages()
    assert_untouched()


def test_locked_alpha_stays(cpu_gimp):
    source = scene(60, 50, "rgba", "u8-perceptual")
    _, layer = cpu_gimp.load(source)
    cpu_gimp.call("gimp-layer-set-lock-alpha", layer, True)
    result = cpu_gimp.apply(layer, BLUR).pixels
    assert np.array_equal(result[..., 3], source.pixels[..., 3])
    assert not np.array_equal(result, source.pixels)


def test_a_key_gives_the_layer_alpha(gimp):
    result = gimp.check(scene(200, 140, "rgb", "u8-perceptual"), KEY)
    assert result.pixels[..., 3].min() == 0


def test_a_key_leaves_what_is_not_selected_opaque(cpu_gimp):
    source = scene(200, 140, "rgb", "u8-perceptual")
    image, layer = cpu_gimp.load(source)
    region = (30, 20, 150, 110)
    cpu_gimp.call("gimp-image-select-rectangle", image, REPLACE, *region)
    result = cpu_gimp.apply(layer, KEY)
    reference.assert_matches_reference(result.crop(region), KEY, source, region=region)
    opaque = Image(np.dstack([source.pixels, np.full((140, 200), 255, np.uint8)]))
    reference.assert_same_bits(result, opaque, where=cpu_gimp.selection_over(layer) == 0)


@pytest.mark.parametrize("named_by", ["name", "number as name", "ID", "ID in another image"])
def test_a_guide_is_aligned_by_canvas_position(gimp, named_by):
    source = scene(150, 140, "y", "u16-perceptual")
    precision = "u8-linear" if "another" in named_by else "u16-perceptual"
    photograph = scene(100, 170, "rgb" if "another" in named_by else "y", precision, seed=2)
    image, layer = gimp.load(source)
    gimp.call("gimp-layer-set-offsets", layer, -7, 13)
    name = "20251231" if "number" in named_by else "Photo (é) #2"
    home = gimp.load(photograph)[0] if "another" in named_by else image
    guide = gimp.new_layer(home, photograph.pixels, name, offset=(20, -5))

    called = str(guide) if "ID" in named_by else name
    blur = step("surface-blur", sigma_space=2, guide=called)
    guides = {called: photograph.at(27, -18)}
    reference.assert_matches_reference(gimp.apply(layer, blur), blur, source, guides)
