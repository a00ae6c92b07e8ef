"""heal, on pictures whose right answer is known."""

import numpy as np
import pytest

from support.images import LAYOUTS, PRECISIONS, Image, relight, scene, store
from support.libraries import ndimage
from support.programs import Refusal
from support.reference import assert_close, assert_same_bits

Y, X = np.mgrid[:220, :260]
DISC = np.hypot(X - 131, Y - 108) < 38
HEAL = "heal hole=hole grow=0"
# A name, and how many times white the picture's light is.
KINDS = [*((name, 1) for name in PRECISIONS), ("float-linear", 40), ("half-linear", 40)]
every_kind = pytest.mark.parametrize(("precision", "gain"), KINDS)


def mask(where):
    return store(1.0 * where, "u8-none")


def tinted(grey):
    return grey[..., None] * np.array([1, 0.85, 0.7])


def slanted_line(slope=0.45, width=3):
    distance = abs(Y - 104 - slope * (X - 131)) / np.hypot(1, slope)
    return tinted(0.8 - 0.6 * (width - distance).clip(0, 1))


def bricks(width=34, height=15):
    mortar = (Y % height < 3) | ((X + Y // height % 2 * (width // 2)) % width < 3)
    return tinted(np.where(mortar, 0.85, 0.4))


def healed(engine, truth, precision="u8-perceptual", gain=1, hole=DISC, recipe=HEAL):
    """The result's error in the hole, as a picture of perceptual values in which white is 1."""
    light = precision.split("-")[1]
    damaged = relight(np.where(hole[..., None], 1, truth), "perceptual", "linear") * gain
    image = store(relight(damaged, "linear", light), precision)
    result = engine.run(recipe, image, {"hole": mask(hole)})
    assert_same_bits(result, image, where=~hole[..., None])
    return relight(relight(result.values, light, "linear") / gain, "linear", "perceptual") - truth


@every_kind
def test_a_slanted_line_goes_on(engine, precision, gain):
    error = healed(engine, slanted_line(), precision, gain)
    assert abs(ndimage.gaussian_filter(error, (2, 2, 0))).max() < 0.1  # a gap would be 0.45


@every_kind
def test_bricks_go_on(engine, precision, gain):
    assert (abs(healed(engine, bricks(), precision, gain))[DISC] > 0.05).mean() < 0.01


@pytest.mark.parametrize("seed", range(8))
def test_other_lines_and_bricks_with_other_seeds(engine, seed):
    rng, recipe = np.random.default_rng(seed), f"{HEAL} seed={seed}"
    line = healed(engine, slanted_line(rng.uniform(-2, 2), rng.uniform(2, 6)), recipe=recipe)
    assert abs(ndimage.gaussian_filter(line, (2, 2, 0))).max() < 0.15
    wall = healed(engine, bricks(2 * rng.integers(10, 22), rng.integers(9, 20)), recipe=recipe)
    assert (abs(wall)[DISC] > 0.05).mean() < 0.02


@every_kind
def test_a_gradient_shows_no_seam(engine, precision, gain):
    glow = tinted(0.9 - np.hypot(X + 40, Y - 30) / 900)
    error = healed(engine, glow, precision, gain)
    steps = [abs(np.diff(error, axis=axis)).max() for axis in (0, 1)]
    assert 255 * abs(error).max() < 3 and 255 * max(steps) < (2.5 if "u8" in precision else 0.6)


@every_kind
def test_grain_keeps_its_strength(engine, precision, gain):
    grain = np.random.default_rng(1).normal(0, 0.03, (*X.shape, 3))
    filled = (healed(engine, 0.6 + grain, precision, gain) + grain)[DISC]
    assert filled.std() == pytest.approx(0.03, rel=0.1) and abs(filled.mean()) < 0.005


HOLES = {
    "a corner": (X < 50) & (Y < 40),
    "a whole side": X > 240,
    "a wire": abs(Y - 0.8 * X) < 2,
    "dust": (X % 41 < 5) & (Y % 47 < 4),
    "a ring": abs(np.hypot(X - 131, Y - 108) - 60) < 6,
    "one pixel": (X == 259) & (Y == 219),
}


@pytest.mark.parametrize("name", HOLES)
def test_holes_of_other_shapes(engine, name):
    """At a side, nothing says where the next joint lies. With no mortar, 27% would be wrong."""
    wrong = (abs(healed(engine, bricks(), hole=HOLES[name]))[HOLES[name]] > 0.05).mean()
    assert wrong < (0.1 if name == "a whole side" else 0.03)


def test_a_wire_that_is_cut_into_pieces(engine):
    y, x = np.mgrid[:700, :1500]
    stripes, wire = tinted(0.5 + 0.3 * np.sin((x + y) / 9)), abs(y - 0.4 * x - 30) < 3
    assert abs(healed(engine, stripes, hole=wire)).max() < 0.05


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nothing_in_the_hole_has_any_influence(engine, layout):
    clean = scene(260, 220, layout, "float-linear")
    results = []
    for rubbish in (0, 1e30, np.nan):
        image = Image(np.where(DISC[..., None], np.float32(rubbish), clean.pixels), "linear")
        results.append(engine.run(HEAL, image, {"hole": mask(DISC)}))
    for result in results:
        assert_same_bits(result, results[0])
        assert np.isfinite(result.pixels).all()


def test_any_threads_blocks_region_and_device_agree_and_a_seed_does_not(engine, back_end):
    image, guides = scene(260, 220, "rgb", "u8-perceptual"), {"hole": mask(DISC | HOLES["dust"])}
    wanted = engine.configure(threads=1).run(HEAL, image, guides)
    assert_same_bits(engine.configure(threads=5, block_size=48).run(HEAL, image, guides), wanted)
    region = (120, 90, 100, 60)
    assert_same_bits(engine.run(HEAL, image, guides, region, keep=True), wanted.crop(region))
    assert_close(back_end("cpu").run(HEAL, image, guides), wanted, 0.51)
    assert (engine.run(f"{HEAL} seed=1", image, guides).pixels != wanted.pixels).any()


def test_transparency_is_the_hole_unless_one_is_given(engine):
    erased = store(np.dstack([bricks(), (np.hypot(X - 131, Y - 108) / 8 - 3).clip(0, 1)]))
    assert abs(engine.run("heal", erased).values - np.dstack([bricks(), X * 0 + 1])).max() < 0.01
    assert_same_bits(
        engine.run(HEAL, erased, {"hole": mask(HOLES["a corner"])}), erased, DISC[..., None]
    )


def test_grow_strokes_a_named_result_and_a_small_mask_mark_their_pixels(engine):
    image = store(np.random.default_rng(0).uniform(0, 1, (*X.shape, 3)))

    def changed(recipe, guides=None):
        return (engine.run(recipe, image, guides).pixels != image.pixels).any(axis=2)

    speck = {"hole": mask(np.ones((1, 1))).at(100, 90)}
    assert (changed("heal hole=hole grow=5", speck) == (np.hypot(X - 100, Y - 90) <= 5.5)).all()
    along = (X + 0.5).clip(65, 130)
    stroke = np.hypot(X + 0.5 - along, Y + 0.5 - 110) <= 5.2 + 2
    assert (changed('heal strokes="0.25 0.5 0.5 0.5 0.02"') == stroke).all()
    assert (changed("gradient end-y=0.1 as=Top | heal hole=Top grow=0") == (Y < 11)).all()


@pytest.mark.parametrize("limit", ["source=right", 'avoid="0.2 0 0.2 1 0.32"'])
def test_the_source_can_be_limited(engine, limit):
    """The left half has grain, and the right has none."""
    grain = np.random.default_rng(2).normal(0, 0.05, X.shape) * (X < 130)
    image, hole = store(0.5 + grain), np.hypot(X - 70, Y - 108) < 30
    guides, inner = {"hole": mask(hole), "right": mask(X >= 135)}, np.hypot(X - 70, Y - 108) < 24
    assert engine.run(HEAL, image, guides).values[inner].std() > 0.04
    assert engine.run(f"{HEAL} {limit}", image, guides).values[inner].std() < 0.01


def test_a_source_that_lies_far_away(engine):
    image = store(np.where(np.arange(3000) < 2900, 0.3, 0.7) * np.ones((40, 1)))
    guides = {"hole": mask(np.ones((9, 9))).at(20, 15), "far": mask(np.ones((40, 50))).at(2950, 0)}
    assert engine.run(f"{HEAL} source=far", image, guides).values[19, 24] == pytest.approx(
        0.3, abs=0.06
    )


def test_only_the_surroundings_of_a_small_mask_are_read(engine):
    image, hole = scene(2000, 1500, "y", "u8-perceptual"), mask(np.ones((20, 20))).at(700, 600)
    result = engine.run(HEAL, image, {"hole": hole}, (700, 600, 20, 20))
    assert result.statistics["bytes_read"] < image.pixels.nbytes / 10


@pytest.mark.parametrize(
    ("recipe", "hole", "message"),
    [
        ("heal", DISC, "nothing to heal. Select"),
        (HEAL, X < 0, "nothing to heal: the hole"),
        ('heal strokes="1.5 1.5 1.6 1.6 0.01"', DISC, "nothing to heal: the hole"),
        (HEAL, X >= 0, "nothing to heal from"),
        (HEAL, X % 7 == 0, "nothing to heal from"),
        (f"{HEAL} source=hole", DISC, "nothing to heal from"),
        ('heal strokes="0.5 0.5 0.1"', DISC, "five numbers"),
        ('heal strokes="100 200 100 200 8"', DISC, "outside the range"),
    ],
)
def test_it_says_why_it_cannot(engine, recipe, hole, message):
    with pytest.raises(Refusal, match=message) as refusal:
        engine.run(recipe, store(bricks()), {"hole": mask(hole)})
    assert refusal.value.code == "input"


@pytest.mark.parametrize("seed", range(25))
def test_any_hole_in_any_picture(engine, seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(1, 120, 2)
    image = scene(width, height, rng.choice(list(LAYOUTS)), rng.choice(PRECISIONS), seed)
    hole = ndimage.gaussian_filter(rng.normal(size=(height, width)), rng.uniform(2, 14))
    hole = hole >= np.quantile(hole, rng.uniform(0.6, 1))
    free = ndimage.minimum_filter(~hole, 8, mode="constant", cval=False).any()
    if not free:
        with pytest.raises(Refusal, match="nothing to heal from"):
            engine.run(HEAL, image, {"hole": mask(hole)})
        return
    result = engine.run(HEAL, image, {"hole": mask(hole)})
    assert_same_bits(result, image, where=~hole[..., None])
    assert np.isfinite(result.values).all()


def test_in_a_chain_and_with_an_opacity(engine):
    image, guides = (
        store(np.where(DISC[..., None], 0, bricks()), "u16-perceptual"),
        {"hole": mask(DISC)},
    )
    invert = "brightness-contrast contrast=-1"
    assert_close(engine.run(f"{invert} | {HEAL} | {invert}", image, guides), store(bricks()), 0.1)
    half = engine.run(f"{HEAL} opacity=0.5", image, guides).values[DISC]
    assert relight(half, "perceptual", "linear") == pytest.approx(
        relight(bricks()[DISC], "perceptual", "linear") / 2, abs=1e-3
    )
