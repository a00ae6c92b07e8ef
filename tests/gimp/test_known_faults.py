"""Kinds of fault that are common in image tools, from Script-Fu to the layer's pixels."""

import numpy as np
import pytest

from support import reference
from support.gimp_filtering import FilteringGimp
from support.images import Image, noise, scene, store
from support.programs import comma_locale
from support.recipes import step

CHAIN = [
    step("gaussian-blur", sigma=1.5),
    step("convolve", matrix=[[0.5, 0, 0], [0, 1.5, 0], [0, -0.25, 0]], edge="mirror"),
    step("difference-edge", edge="wrap"),
    step("brightness-contrast", brightness=0.125, contrast=0.75),
]


def test_hidden_colour_never_bleeds(gimp):
    pixels = np.full((41, 41, 4), (0, 255, 0, 0), np.uint8)
    pixels[19:22, 19:22] = (255, 0, 0, 255)
    result = gimp.filtered(Image(pixels), step("gaussian-blur", sigma=3)).pixels
    visible = result[result[..., 3] > 0]
    assert len(visible) > 100
    assert (visible[:, :3] == (255, 0, 0)).all()


def test_nan_and_infinity_do_not_spread(gimp):
    clean = scene(200, 140, "rgb", "float-linear")
    pixels = clean.pixels.copy()
    pixels[10, 10, 0], pixels[20, 30, 2] = np.nan, np.inf
    result = gimp.check(Image(pixels, "linear"), CHAIN[:2])
    assert np.isfinite(result.pixels).all()
    distant = (60, 0, 140, 140)
    reference.assert_same_bits(result.crop(distant), gimp.filtered(clean, CHAIN[:2]).crop(distant))


def test_a_matrix_lies_on_the_image_as_written(gimp):
    values = np.full((5, 5, 2), (0, 0.6))
    values[2, 2, 0] = 1
    source = store(values)
    matrix = [[0, 0.5, 0], [0, 0, -0.75], [0.25, 0, 0]]
    result = gimp.filtered(source, step("convolve", matrix=matrix)).pixels
    wanted = np.zeros((5, 5))
    wanted[3, 2], wanted[2, 1], wanted[1, 3] = 0.5, -0.75, 0.25
    assert np.allclose(result[..., 0], wanted, atol=1e-5)
    assert np.array_equal(result[..., 1], source.pixels[..., 1])


@pytest.mark.parametrize("width, height", [(1, 1), (1, 300), (300, 1)])
def test_the_thinnest_images(gimp, width, height):
    gimp.check(noise(width, height, "rgb", "u16-perceptual"), CHAIN)


def test_small_tiles_give_the_untiled_result(opencl_gimp, tmp_path):
    # With its intermediate results, the image is several times the memory allowed.
    source = noise(257, 131, "rgba", "float-perceptual")
    with FilteringGimp(tmp_path, "opencl", {"CLFX_DEVICE_MEMORY": "2"}) as cramped:
        tiled = cramped.check(source, CHAIN)
    reference.assert_close(tiled, opencl_gimp.filtered(source, CHAIN), levels=0.001)


def test_a_decimal_comma_changes_nothing(opencl_gimp, tmp_path):
    source = scene(70, 50, "rgba", "float-perceptual")
    with FilteringGimp(tmp_path, "opencl", comma_locale()) as gimp:
        result = gimp.filtered(source, CHAIN)
    reference.assert_same_bits(result, opencl_gimp.filtered(source, CHAIN))


def test_without_a_driver_the_cpu_serves_and_says_so(tmp_path):
    (tmp_path / "vendors").mkdir()
    no_driver = {"CLFX_DEVICE": "opencl", "OCL_ICD_VENDORS": str(tmp_path / "vendors")}
    with FilteringGimp(tmp_path, "cpu", no_driver | {"OCL_ICD_FILENAMES": ""}) as gimp:
        gimp.check(scene(70, 50), CHAIN)
        assert gimp.messages().count("(clfx)-Warning") == 1
