"""What the preview shows, and how it is moved."""

import cv2
import numpy as np
import pytest
from PIL import ImageCms

from support.images import Image, relight, to_linear, to_perceptual
from support.programs import has_gimp_3, wait_for
from tests.ui.session import sample

RECIPE = "gaussian-blur sigma=3"
REPLACE, FLOAT_LINEAR = 2, 600
CHECK_TONES = (102, 153)


def open_with(gimp, layer, recipe=RECIPE):
    return gimp.open_with("chain", layer, recipe)


def as_bytes(values):
    values = np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8)
    return np.ascontiguousarray(np.broadcast_to(values, (*values.shape[:2], 3)))


@pytest.mark.parametrize(
    ("layout", "precision"),
    [("rgb", "u8-linear"), ("y", "u16-perceptual"), ("rgb", "half-linear"), ("y", "double-linear")],
)
def test_any_precision_is_shown_in_srgb(gimp, layout, precision):
    light = precision.split("-")[1]
    _, layer = gimp.new_image(sample(layout, precision), linear=light == "linear")
    expected = relight(Image(gimp.result_of(layer, RECIPE)).values, light, "perceptual")
    dialog = open_with(gimp, layer)
    dialog.wait_for_picture(as_bytes(expected), tolerance=1)
    gimp.cancel(dialog)


@pytest.mark.parametrize("linear", [False, True])
def test_the_colour_profile_is_applied(gimp, tmp_path, linear):
    """The profile is sRGB with its red and green primaries exchanged."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    srgb = srgb.replace(b"chrm", b"none")  # babl would believe this tag instead
    profile = tmp_path / "exchanged.icc"
    profile.write_bytes(
        b"rXYZ".join(part.replace(b"rXYZ", b"gXYZ") for part in srgb.split(b"gXYZ"))
    )
    image, layer = gimp.new_image(sample())
    gimp.call(
        "gimp-image-set-color-profile-from-file",
        image,
        profile if has_gimp_3() else profile.as_uri(),
    )
    if linear:
        gimp.call("gimp-image-convert-precision", image, FLOAT_LINEAR)
    dialog = open_with(gimp, layer, "gaussian-blur sigma=0")
    dialog.wait_for_picture(sample()[..., [1, 0, 2]], tolerance=2)
    gimp.cancel(dialog)


def test_a_feathered_selection_partly_off_an_offset_layer(gimp):
    image, _ = gimp.new_image(sample(seed=1))
    layer = gimp.new_layer(image, sample(), "offset", (-7, 13))
    gimp.call("gimp-image-select-ellipse", image, REPLACE, -20, -20, 300, 250)
    gimp.call("gimp-selection-feather", image, 30)
    recipe = "brightness-contrast contrast=-1"
    expected = gimp.result_of(layer, recipe)
    dialog = open_with(gimp, layer, recipe)
    dialog.wait_for_picture(expected, tolerance=1)
    gimp.cancel(dialog)


def test_alpha_lies_over_a_checkerboard(gimp):
    _, layer = gimp.new_image(sample())
    recipe = "replace-color from=#e61a14 tolerance=0.1 output=transparent"
    result = gimp.result_of(layer, recipe) / 255
    color, alpha = result[..., :3], result[..., 3:]
    assert (alpha == 0).sum() > 1000
    dialog = open_with(gimp, layer, recipe)
    between = as_bytes(color * alpha + 0.5 * (1 - alpha))
    x, y = dialog.wait_for_picture(between, tolerance=28)
    shown = gimp.desktop.screenshot()[y : y + 200, x : x + 280]
    assert tuple(np.unique(shown[alpha[..., 0] == 0])) == CHECK_TONES
    gimp.cancel(dialog)


def test_switch_split_and_peek(gimp):
    _, layer = gimp.new_image(sample())
    before, after = sample(), gimp.result_of(layer, RECIPE)
    dialog = open_with(gimp, layer)
    x, y = dialog.wait_for_picture(after)
    dialog.keys("alt+w")
    dialog.wait_for_picture(before)
    dialog.keys("alt+w")
    dialog.wait_for_picture(after)

    gimp.desktop.xdotool("mousemove", x, y, "mousedown", 3)
    dialog.wait_for_picture(before)
    gimp.desktop.xdotool("mouseup", 3)

    dialog.keys("alt+v")
    x, y = dialog.wait_for_picture(before[:, :125])
    dialog.wait_for_picture(after[:, 155:])
    dialog.drag((x + 140, y), (x + 60, y))
    dialog.wait_for_picture(after[:, 75:])
    dialog.wait_for_picture(before[:, :45])
    gimp.cancel(dialog)


def test_a_large_image_settles_on_the_true_result_at_any_zoom(gimp):
    """Canny finds other edges in a reduced picture, and follows them far beyond the view."""
    pixels = cv2.resize(sample(size=(600, 400)), (3600, 2400), interpolation=cv2.INTER_CUBIC)
    _, layer = gimp.new_image(pixels)
    recipe = "canny low=0.01 high=0.1"
    result = gimp.result_of(layer, recipe)
    gimp.save_geometry((1160, 650), (50, 20))
    dialog = open_with(gimp, layer, recipe)

    dialog.keys("alt+1")
    middle = result[1000:1400, 1550:2050]
    assert middle.any()
    x, y = dialog.wait_for_picture(middle)
    dialog.drag((x + 450, y + 350), (x + 350, y + 270))
    moved = result[1080:1480, 1650:2150]
    assert moved.any()
    wait_for("the moved view", lambda: dialog.find(moved) == (x, y))

    gimp.desktop.xdotool("click", "--repeat", 4, "--delay", 1, 5)  # the wheel, to 25%
    linear = to_linear(result[..., :1] / 255).reshape(600, 4, 900, 4, 1).mean(axis=(1, 3))
    dialog.wait_for_picture(as_bytes(to_perceptual(linear))[150:450, 250:650], tolerance=1)
    gimp.cancel(dialog)
