"""denoise, deconvolve and local-contrast: their quality, and that no tiling shows."""

import numpy as np
import pytest

from support.degrading import camera_noise, decibels, soft_lens, white_noise
from support.images import Image, photograph, scene, store
from support.quality import halo_and_gain, richardson_lucy, unsharp_masks
from support.recipes import step
from support.reference import assert_close, assert_same_bits, assert_within_accuracy
from support.reference_restoration import detail_function, expand, local_laplacian, reduce

FILTERS = ["denoise", "deconvolve", "local-contrast"]
PHOTOGRAPHS = ["astronaut.png", "chelsea.png", "coffee.png", "motorcycle_left.png"]


@pytest.fixture
def cpu(back_end):
    return back_end("cpu")


def test_denoise_is_level_with_bm3d_and_measures_the_noise(cpu):
    """BM3D's own program, told the noise, has a mean of 31.44 dB."""
    scores = []
    for clean in (photograph(name).pixels for name in PHOTOGRAPHS):
        result = cpu.run("denoise", Image(white_noise(clean, 25)))
        assert 255 * result.statistics["measured"] == pytest.approx(25, rel=0.06)
        scores.append(decibels(result.pixels, clean))
    assert np.mean(scores) > 31.44


def test_denoise_tells_faint_noise_from_a_texture_that_covers_the_picture(cpu):
    clean = photograph("ihc.png").pixels
    noisy = Image(white_noise(clean, 5))
    told = decibels(cpu.run(f"denoise noise={5 / 255}", noisy).pixels, clean)
    assert decibels(cpu.run("denoise", noisy).pixels, clean) > told - 0.2


@pytest.mark.parametrize("name", PHOTOGRAPHS)
def test_denoise_leaves_a_clean_picture(cpu, name):
    assert decibels(cpu.run("denoise", photograph(name)).pixels, photograph(name).pixels) > 42


def test_measuring_a_cameras_noise_beats_the_best_single_setting(cpu):
    pictures = [camera_noise(photograph(name).pixels[:400, :450]) for name in PHOTOGRAPHS]

    def score(recipe):
        return np.mean([decibels(cpu.run(recipe, Image(z)).pixels, clean) for z, clean in pictures])

    told = max(score(f"denoise noise={levels / 255}") for levels in (9, 13, 18))
    assert score("denoise") > told > score("denoise amount=0") + 1.5


def test_denoise_follows_noise_that_varies_with_brightness(cpu):
    clean = np.repeat(np.linspace(60, 200, 400)[None, :, None], 300, 0)
    texture = 3 * np.sin(np.arange(400))[:, None] * (clean > 170)
    noise = np.random.default_rng(0).normal(size=clean.shape) * np.interp(clean, (60, 200), (12, 4))
    error = (
        255 * cpu.run("denoise", store((clean + texture + noise) / 255)).values - clean - texture
    )
    assert error[:, :100].std() < 2 and error[:, 330:].std() < 1


def test_denoise_on_a_photograph(engine):
    engine.check(
        step("denoise"), Image(camera_noise(photograph("coffee.png").pixels[100:190, 200:330])[0])
    )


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


def test_denoise_leaves_a_smooth_ramp_within_a_fifth_of_a_level(cpu):
    ramp = np.repeat(np.linspace(0.2, 0.8, 256)[None], 64, 0)
    error = cpu.run("denoise noise=0.05", store(ramp, "u16-perceptual")).values[..., 0] - ramp
    assert abs(error[:, 48:-48]).max() < 0.2 / 255


@pytest.mark.parametrize("name", ["deconvolve", "local-contrast"])
def test_hidden_colour_has_no_effect(cpu, name):
    results = []
    for hidden in (0, 1):
        values = scene(90, 70).values
        values[:, 50:] = (hidden, hidden, hidden, 0)
        results.append(cpu.run(name, store(values)).crop((0, 0, 50, 70)))
    assert_same_bits(*results)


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


@pytest.mark.slow
@pytest.mark.parametrize("name", FILTERS)
def test_240_megapixels_in_bounded_memory(cpu, name, monkeypatch):
    monkeypatch.setattr(cpu.driver, "answer_seconds", 1800)
    tile = white_noise(photograph("camera.png").pixels[:500, :500], 10)
    image = Image(np.tile(tile, (24, 40, 1)))
    result = cpu.run(name, image)
    assert result.statistics["host_peak"] < 6 * image.pixels.nbytes + (160 << 20)
    assert 20 < decibels(result.pixels[-1000:-500, -1000:-500], tile) < 50
