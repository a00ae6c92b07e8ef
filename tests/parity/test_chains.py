"""A chain equals its steps run one by one, less the rounding."""

import random

import numpy as np
import pytest

from support import reference
from support.engine import BACK_ENDS, Engine
from support.images import LAYOUTS, noise, scene, store
from support.programs import Refusal, comma_locale
from support.recipes import step, steps_of
from support.reference import assert_same_bits
from tests.parity.cases import NAMES, busy, by_transform, guides_for, other_routes, params


def random_step(rng):
    chosen = rng.choice([*map(busy, NAMES), *other_routes()])
    for key, param in params(chosen.filter).items():
        if param["choices"]:
            chosen.settings[key] = rng.choice(list(param["choices"]))
    # Within a chain a depth of 1e-11 is not black, and in the rounded image to compare with it is.
    chosen.settings.pop("holes", None)
    return chosen


def check_random_chain(engine, seed):
    """Holds each longer chain to the reference's last step on the shorter chain's result.

    Errors then cannot add up, so every step has to meet its own accuracy.
    """
    rng = random.Random(seed)
    precision = rng.choice(["u32", "double"]) + rng.choice(["-linear", "-perceptual"])
    size = rng.randint(50, 110), rng.randint(40, 70)
    source = before = scene(*size, rng.choice(list(LAYOUTS)), precision, seed)
    guides = guides_for(source)
    engine.configure(block_size=rng.choice([0, 24, 48]), threads=rng.randint(1, 4))
    chain = [random_step(rng) for _ in range(rng.randint(2, 5))]
    for length, last in enumerate(chain, 1):
        after = engine.run(chain[:length], source, guides)
        print("so far:", *(str(each)[:100] for each in chain[:length]), sep="\n  ")
        reference.assert_matches_reference(after, last, before, guides)
        before = after


@pytest.mark.parametrize("seed", range(20))
def test_random_chain(engine, seed):
    check_random_chain(engine, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20, 300))
def test_more_random_chains(engine, seed):
    check_random_chain(engine, seed)


def test_integers_are_clamped_after_each_step_and_floats_are_not(engine):
    there_and_back = "brightness-contrast brightness=0.5 brightness-contrast brightness=-0.5"
    values = [[0.2, 0.8]]
    clamped = engine.run(there_and_back, store(values, "u16-perceptual"))
    assert clamped.values.ravel() == pytest.approx([0.2, 0.5], abs=1e-4)
    assert engine.run(there_and_back, store(values)).values.ravel() == pytest.approx([0.2, 0.8])


def test_integers_are_rounded_only_at_the_end(engine):
    ramp = store([np.arange(256) / 255], "u8-perceptual")
    there_and_back = "brightness-contrast contrast=0.2 brightness-contrast contrast=5"
    assert_same_bits(engine.run(there_and_back, ramp), ramp)


def test_a_disabled_step_is_left_out_and_needs_no_guide(engine):
    image = noise(40, 30)
    chain = "sobel | depth-refine guide=gone enabled=no | gaussian-blur"
    assert_same_bits(engine.run(chain, image), engine.run("sobel gaussian-blur", image))


def test_the_longest_chain(engine):
    image = noise(70, 40, "rgb")
    shift = step("convolve", matrix=[[1, 0, 0]], edge="wrap")
    result = engine.configure(block_size=32).run([shift] * 64, image)
    reference.assert_close(result, store(np.roll(image.values, 64, axis=1)), 0.05)


def test_a_mask_cannot_become_transparent(engine):
    with pytest.raises(Refusal) as refusal:
        engine.run("replace-color output=transparent", noise(9, 9, "y", "u8-none"))
    assert refusal.value.code == "input"


def test_shipped_presets(engine, recipes):
    image = scene(80, 60, "rgb", "u16-perceptual")
    for name, preset in recipes.ask("presets").items():
        assert len(steps_of(preset)) > 0
        if "select-object" in preset["file"] and engine.back_end != BACK_ENDS["cpu"]:
            continue  # test_network.py runs the network on the others.
        by_name = engine.run(f'preset name="{name}"', image)
        assert_same_bits(by_name, engine.run(preset["file"], image))
        assert not np.array_equal(by_name.pixels, image.pixels), name


def test_a_decimal_comma_locale_changes_nothing(engine):
    image = scene(60, 40)
    chain = [*(busy(name) for name in NAMES if name != "canny"), by_transform()]
    german = Engine(engine.back_end, comma_locale())
    try:
        assert german.name == engine.name
        results = [each.run(chain, image, guides_for(image)) for each in (german, engine)]
    finally:
        german.close()
    assert_same_bits(*results)
