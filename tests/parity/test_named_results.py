"""Recipes as graphs: `as`, `on`, masks without layers, and point steps that run as one pass."""

import random

import numpy as np
import pytest

from support import reference
from support.images import LAYOUTS, scene, store
from support.programs import Refusal
from support.recipes import step
from support.reference import MASKS, assert_close, assert_same_bits
from tests.parity.cases import busy, guides_for

POINT_FILTERS = ["adjust", "curves", "color-mixer", "lut", "vignette", "grain"]
IMAGE = scene(70, 50, "rgb", "u16-perceptual")


def random_graph(rng):
    steps, kept = [], []
    for _ in range(rng.randint(4, 14)):
        name = rng.choice(
            [*POINT_FILTERS, *MASKS, *MASKS, "gaussian-blur", "surface-blur", "dehaze"]
        )
        each = busy(name)
        settings = each.settings
        if rng.random() < 0.6:
            settings |= {
                "mask": rng.choice([*kept, "photo"]),
                "invert_mask": rng.choice(["no", "yes"]),
            }
        if rng.random() < 0.3:
            settings["opacity"] = rng.choice([0, 0.4, 0.8])
        if kept and name == "surface-blur":
            settings["guide"] = rng.choice(kept)
        if kept and (name == "refine-mask" or rng.random() < 0.2):
            settings["on"] = rng.choice(kept)
            if name == "refine-mask":
                del settings["guide"]
        if rng.random() < 0.2 or (name in MASKS and "on" not in settings):
            kept.append(settings.setdefault("as", rng.choice("ABCDE")))
        if rng.random() < 0.1:
            settings["enabled"] = "no"
        steps.append(each)
    return [*steps, step("adjust", exposure=-1, mask=rng.choice([*kept, "photo"]))]


def check_random_graph(engine, seed):
    rng = random.Random(seed)
    precision = rng.choice(["u8-perceptual", "u16-perceptual", "u16-linear", "u32-perceptual"])
    image = scene(
        rng.randint(50, 110), rng.randint(40, 70), rng.choice(list(LAYOUTS)), precision, seed
    )
    steps, guides = random_graph(rng), guides_for(image)
    print(*steps, sep="\n")
    engine.configure(block_size=rng.choice([0, 24, 48]), threads=rng.randint(1, 4))
    wanted = reference.expected(steps, image, guides)
    assert_close(engine.run(steps, image, guides), wanted, 1)
    region = (11, 7, 31, 23)
    assert_close(engine.run(steps, image, guides, region, keep=True), wanted.crop(region), 1)


@pytest.mark.parametrize("seed", range(30))
def test_random_graph(engine, seed):
    check_random_graph(engine, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30, 400))
def test_more_random_graphs(engine, seed):
    check_random_graph(engine, seed)


def test_masks_intersect_by_hand(engine):
    """The rows lie at t = 1/4 and 3/4, where the gradient is 27/32 and 5/32."""
    image = store([[0.05, 0.8], [0.05, 0.8]], "float-linear")
    recipe = "gradient end-y=1 as=Top | range low=0.6 mask=Top as=Sky | adjust exposure=-1 mask=Sky"
    wanted = [0.05, 0.8 - 0.4 * 27 / 32, 0.05, 0.8 - 0.4 * 5 / 32]
    assert engine.run(recipe, image).values.ravel() == pytest.approx(wanted, abs=1e-5)


def test_a_kept_result_wins_over_a_layer_from_its_step_on(engine):
    black = {"M": store(np.zeros((50, 70)))}
    assert_same_bits(engine.run("sobel mask=M | range as=M", IMAGE, black), IMAGE)
    assert_close(
        engine.run("range as=M | sobel mask=M", IMAGE, black), engine.run("sobel", IMAGE), 0.05
    )


def test_a_mask_that_is_switched_off_selects_everything(engine):
    result = engine.run("gradient as=M enabled=no | sobel mask=M", IMAGE)
    assert_close(result, engine.run("sobel", IMAGE), 0.05)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("gradient as=Sky | median on=Skye", "Step 2: median: on: .*“Skye”. Did you mean “Sky”"),
        ("median on=Sky | gradient as=Sky", "Step 1: median: on: No earlier step keeps"),
        ("gradient as=Sky | sobel | median mask=Sea", "Step 3: The mask “Sea” was not found"),
        ("gradient as=12", "as: A number cannot be a name"),
        ("range as=M | replace-color on=M output=transparent", "cannot be made transparent"),
    ],
)
def test_a_bad_name_says_where(engine, recipe, message):
    with pytest.raises(Refusal, match=message):
        engine.run(recipe, IMAGE)


def test_a_kept_result_gives_the_picture_no_alpha(engine):
    recipe = "replace-color output=transparent as=Cut | sobel mask=Cut"
    assert engine.run(recipe, IMAGE).pixels.shape == IMAGE.pixels.shape


def test_what_nothing_uses_is_not_computed(engine):
    def passes(recipe):
        return engine.run(recipe, IMAGE).statistics["passes_run"]

    assert passes("denoise as=Idle | median on=Idle | sobel") == passes("sobel")


def test_a_kept_result_is_computed_and_held_only_where_it_is_needed(back_end):
    engine, tall = back_end("cpu").configure(block_size=64), scene(64, 4000, "y", "u8-perceptual")
    recipe = "gaussian-blur as=Soft | sobel mask=Soft"
    assert engine.run(recipe, tall, region=(0, 900, 64, 64)).statistics["bytes_read"] < 64 * 300
    on_device = back_end("opencl").configure(block_size=64, device_memory=1 << 19).run(recipe, tall)
    assert on_device.statistics["device_peak"] < 4 * tall.pixels.size


def test_point_steps_and_their_masks_are_one_pass(engine):
    masked = [busy(name, mask="Sky", opacity=0.8) for name in POINT_FILTERS]
    chain = [busy("gradient", as_="Top"), busy("range", mask="Top", as_="Sky"), *masked]
    alone = engine.run("adjust exposure=1", IMAGE).statistics["passes_run"]
    assert engine.check(chain, IMAGE).statistics["passes_run"] == alone


@pytest.mark.parametrize("kind", ["masks", "layers", "looks"])
def test_more_than_one_pass_holds(engine, kind):
    names = [f"M{i}" for i in range(14)]
    guides = {name: scene(70, 50, "y", "u8-perceptual", seed=i) for i, name in enumerate(names)}
    masks = [step("gradient", end_x=i / 9, as_=name) for i, name in enumerate(names)]
    uses = [
        step("lut" if kind == "looks" else "vignette", mask=name, opacity=0.3) for name in names
    ]
    engine.check(uses if kind == "layers" else masks + uses, IMAGE, guides)
