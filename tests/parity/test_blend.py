"""Opacity, mask and apply, on every filter."""

import numpy as np
import pytest

from support.images import LAYOUTS, Image, noise, scene, store
from support.programs import Refusal
from support.recipes import step
from support.reference import assert_same_bits
from tests.parity.cases import NAMES, busy, guides_for, label, other_routes

BRIGHTEN = {"brightness": 0.3, "contrast": 1.2}


@pytest.mark.parametrize("route", [*map(busy, NAMES), *other_routes()], ids=label)
def test_every_route_is_blended(engine, route):
    image = scene(45, 31, "rgba", "u16-perceptual")
    guides = guides_for(image) | {"m": noise(30, 40, "ya", "u8-perceptual").at(8, -5)}
    engine.configure(block_size=32)
    engine.check(
        step(route.filter, **route.settings | {"opacity": 0.7, "mask": "m"}), image, guides
    )


@pytest.mark.parametrize("apply", ["all", "lightness", "color"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_apply_in_every_layout(engine, apply, layout):
    for precision in ("u8-perceptual", "u16-linear", "float-perceptual", "half-linear"):
        image = scene(45, 31, layout, precision)
        engine.check(step("gaussian-blur", sigma=2, apply=apply, opacity=0.8), image)
        engine.check(step("brightness-contrast", **BRIGHTEN, apply=apply), image)


def test_half_opacity_is_half_the_light(engine):
    black = store(np.zeros((3, 5, 3)), "u8-perceptual")
    assert (engine.run("brightness-contrast brightness=1 opacity=0.5", black).pixels == 188).all()
    mask = store(np.zeros((3, 5)), "u8-none")
    assert (engine.run("brightness-contrast brightness=1 opacity=0.4", mask).pixels == 102).all()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("offset", [(0, 0), (-7, 9), (500, -500)], ids=label)
@pytest.mark.parametrize("invert", ["no", "yes"])
def test_a_mask_is_its_stored_mean_times_alpha_and_0_outside(engine, layout, offset, invert):
    mask = noise(45, 31, layout, "u16-linear").at(*offset)
    steps = [step("brightness-contrast", **BRIGHTEN, mask="m", invert_mask=invert), step("sobel")]
    engine.check(steps, scene(45, 31), {"m": mask})


@pytest.mark.parametrize("precision", ["u8-perceptual", "u16-perceptual", "float-perceptual"])
def test_what_the_mask_leaves_out_keeps_its_bits(engine, precision):
    image = noise(64, 48, "rgba", precision)
    chosen = np.random.default_rng(1).random((48, 64, 1)) < 0.5
    guides = {"m": store(chosen, "u8-none")}
    assert_same_bits(engine.run("gaussian-blur mask=m apply=color", image, guides), image, ~chosen)
    assert_same_bits(engine.run("gaussian-blur opacity=0", image), image)


def test_one_layer_serves_as_guide_and_mask(engine):
    guides = {"photo": scene(30, 40, seed=4).at(5, -3)}
    engine.check(busy("surface-blur", guide="photo", mask="photo"), scene(45, 31), guides)


@pytest.mark.parametrize("opacity", [0, 0.5])
def test_a_step_that_adds_alpha(engine, opacity):
    engine.check(busy("replace-color", output="transparent", opacity=opacity), scene(45, 31, "rgb"))


@pytest.mark.parametrize("text", ["sobel mask=gone", "gaussian-blur sigma=0 opacity=0 mask=gone"])
def test_a_missing_mask_is_an_error(engine, text):
    with pytest.raises(Refusal, match="mask “gone”"):
        engine.run(text, scene(9, 9))


def test_the_cpu_blends_within_the_last_pass(back_end):
    engine, image = back_end("cpu"), scene(45, 31, "rgb", "u8-perceptual")
    plain, blended = (engine.run(text, image) for text in ("sobel", "sobel opacity=0.5"))
    assert blended.statistics["passes_run"] == plain.statistics["passes_run"]


def test_a_preview_follows_the_opacity_and_the_mask(engine):
    image, mask = scene(45, 31), noise(45, 31, "y", "u8-none")
    for revision, opacity in enumerate((0.3, 0.6, 0.6)):
        guides = {"m": Image(np.roll(mask.pixels, revision // 2, 0), "none")}
        steps = [step("sobel", opacity=opacity, mask="m"), step("gaussian-blur")]
        engine.check(steps, image, guides, keep=True, revisions={"m": 7 + revision // 2})
