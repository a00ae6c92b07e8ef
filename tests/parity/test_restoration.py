"""The quality of deconvolve and local-contrast, and that no tiling shows in them or in denoise."""

import numpy as np
import pytest

from support.degrading import decibels, soft_lens, white_noise
from support.images import Image, photograph, scene, store, to_perceptual
from support.libraries import ndimage
from support.quality import halo_and_gain, richardson_lucy, unsharp_masks
from support.recipes import step
from support.reference import assert_close, assert_within_accuracy
from support.reference_restoration import detail_function, expand, local_laplacian, reduce

FILTERS = ["denoise", "deconvolve", "local-contrast"]


@pytest.fixture
def cpu(back_end):
    return back_end("cpu")


@pytest.mark.parametrize("name", [*FILTERS, "deconvolve sigma=2.5 iterations=60 threshold=0"])
@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_no_seam_in_16_bits(back_end, device, name):
    """The halves differ in their noise, so that a part which measured itself would differ."""
    values = photograph("astronaut.png").values[40:190, 100:500]
    noise = (
        np.random.default_rng(0).normal(size=values.shape) * np.linspace(0.01, 0.04, 400)[:, None]
    )
    image, engine = store(values + noise, "u16-perceptual"), back_end(device)
    whole = engine.run(name, image)
    region = (291, 37, 61, 50)
    for keep in (False, True):
        assert_close(
            engine.run(name, image, region=region, keep=keep), whole.crop(region), 0.5 / 257 + 1e-6
        )
    assert_close(engine.configure(block_size=101).run(name, image), whole, 0.5 / 257 + 1e-6)


@pytest.mark.parametrize("name", FILTERS)
def test_a_lamp_far_above_white(engine, name):
    values = scene(60, 50, "rgb").values
    values[20:23, 30:33] = 500
    engine.check(step(name), store(values, "float-linear"))


@pytest.mark.parametrize("name, moved", [("denoise", "amount=2"), ("local-contrast", "shadows=1")])
def test_a_slider_does_not_redo_what_depends_on_no_setting(back_end, name, moved):
    image, engine = scene(300, 200, "rgb"), back_end("baseline")
    first = engine.run(name, image, keep=True).statistics
    second = engine.run(f"{name} {moved}", image, keep=True)
    assert second.statistics["passes_run"] < (first["passes_run"] if name == "denoise" else 5)
    assert second.statistics["measured"] == first["measured"]
    assert_within_accuracy(second, back_end("cpu").run(f"{name} {moved}", image), step(name), image)


def test_deconvolve_is_as_good_as_scikit_images(cpu):
    clean = photograph("camera.png").pixels
    soft = soft_lens(clean, levels=0.5)
    result = cpu.run("deconvolve threshold=0", Image(soft)).pixels
    assert decibels(result, clean) > decibels(richardson_lucy(soft, 1, 20), clean) - 0.3


def test_deconvolve_beats_every_unsharp_mask_and_leaves_the_sky(cpu):
    clean, sky = photograph("camera.png").pixels, np.s_[10:50, 330:480]
    soft = soft_lens(clean)
    result = cpu.run("deconvolve", Image(soft)).pixels
    assert decibels(result, clean) > max(
        decibels(each, clean) for each in unsharp_masks(cpu.run, soft)
    )
    assert np.array_equal(result[sky], soft[sky])


@pytest.mark.parametrize("recipe", ["deconvolve", "deconvolve sigma=2 iterations=60 threshold=0"])
@pytest.mark.parametrize("lamp", [1, 20])
def test_deconvolve_draws_no_ring_round_a_blown_lamp(engine, recipe, lamp):
    y, x = np.mgrid[-40:40, -40:40]
    light = ndimage.gaussian_filter(np.where(np.hypot(x, y) < 10, lamp, 0.07), 1)
    image = store(to_perceptual(light), "u8-perceptual")
    result = engine.run(recipe, image).pixels
    assert result.min() == image.pixels.min() == 75
    between = [((each > 80) & (each < 250)).sum() for each in (result, image.pixels)]
    assert between[0] <= between[1]
    assert np.diff(result[40, 40:, 0].astype(int)).max() <= 2


def test_sharp_hair_survives_the_default_deconvolve(cpu):
    """It gains less fine detail than under the default unsharp mask."""
    portrait, hair = photograph("astronaut.png"), np.s_[30:75, 190:280]
    gains = [
        ndimage.laplace(cpu.run(name, portrait).values[hair][..., 1]).std()
        for name in ("deconvolve", "unsharp-mask")
    ]
    assert gains[0] < gains[1]


@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_more_rounds_take_no_more_memory(back_end, device):
    image = scene(300, 200, "y", "u8-perceptual")
    few, many = (
        back_end(device).run(f"deconvolve iterations={n}", image).statistics for n in (2, 100)
    )
    assert many["passes_run"] == few["passes_run"]
    assert many["host_peak"] + many["device_peak"] < 1.5 * (few["host_peak"] + few["device_peak"])


def test_local_contrast_has_a_quarter_of_an_unsharp_masks_halo(cpu):
    halo, gain = halo_and_gain(cpu.run, "local-contrast")
    peer_halo, peer_gain = halo_and_gain(
        cpu.run, f"unsharp-mask sigma=40 amount={gain} light=perceptual"
    )
    assert gain > 0.3 and gain == pytest.approx(peer_gain, rel=0.02)
    assert halo < peer_halo / 4


def test_the_reference_is_the_filter_that_remaps_the_image_for_each_coefficient():
    lightness = scene(14, 10, "y").values[..., 0]
    wanted = np.zeros_like(lightness)
    for at in np.ndindex(lightness.shape):
        remapped = detail_function(lightness - lightness[at])
        wanted[at] = (remapped - expand(reduce(remapped), lightness.shape))[at]
    assert abs(local_laplacian(lightness) - wanted).max() < 1e-5


def test_shadows_are_lifted_with_their_hue_and_their_texture(cpu):
    x = np.arange(200)
    values = np.multiply.outer(np.ones((150, 1)) * (0.04 + 0.002 * np.sin(x / 2)), [2, 0.8, 0.4])
    before, after = (
        each.values
        for each in (
            store(values, "float-linear"),
            cpu.run("local-contrast amount=0 shadows=1", store(values, "float-linear")),
        )
    )
    assert after.mean() > 1.7 * before.mean()
    assert after[..., 1].std() > before[..., 1].std()
    hues = [
        (each[..., 1] - each[..., 2]) / (each[..., 0] - each[..., 2]) for each in (before, after)
    ]
    assert np.allclose(*hues, atol=1e-4)


@pytest.mark.parametrize("color", [(0, 0, 1), (1, 0, 0), (1, 0, 1), (0.2, 0.4, 1), (0, 1, 0)])
@pytest.mark.parametrize("settings", ["shadows=1", "shadows=2 highlights=1"])
def test_a_vivid_ramp_keeps_its_gradation(engine, color, settings):
    ramp = store(np.ones((64, 1, 1)) * np.arange(250)[:, None] / 255 * color, "u8-perceptual")
    before, after = (
        each.pixels[32].max(axis=1).astype(int)
        for each in (ramp, engine.run(f"local-contrast {settings}", ramp))
    )
    assert after.max() < 255 and after[60] > before[60] + 10
    assert (after[12:] - after[:-12]).min() >= 2


@pytest.mark.slow
@pytest.mark.parametrize("name", FILTERS)
def test_240_megapixels_in_bounded_memory(cpu, name, monkeypatch):
    monkeypatch.setattr(cpu.driver, "answer_seconds", 1800)
    tile = white_noise(photograph("camera.png").pixels[:500, :500], 10)
    image = Image(np.tile(tile, (24, 40, 1)))
    result = cpu.run(name, image)
    assert result.statistics["host_peak"] < 6 * image.pixels.nbytes + (160 << 20)
    assert 20 < decibels(result.pixels[-1000:-500, -1000:-500], tile) < 50
