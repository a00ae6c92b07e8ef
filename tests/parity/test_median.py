"""median against SciPy, bit for bit, by each of its methods."""

import numpy as np
import pytest

from support.images import Image, noise, scene, store
from support.libraries import ndimage
from support.recipes import step
from support.reference import assert_same_bits
from support.reference_lens import disc
from support.samples import motorcycle

MODES = {"clamp": "nearest", "wrap": "wrap", "mirror": "mirror", "zero": "constant"}
_results = {}  # A cache: every back end is held to the same results of SciPy.


def by_scipy(image, radius, percentile=50, edge="clamp"):
    key = image.pixels.tobytes(), radius, percentile, edge
    if key not in _results:
        footprint = disc(radius)
        rank = int(percentile * (footprint.sum() - 1) / 100 + 0.5)
        planes = [
            ndimage.rank_filter(plane, rank, footprint=footprint, mode=MODES[edge])
            for plane in np.moveaxis(image.pixels, -1, 0)
        ]
        _results[key] = Image(np.dstack(planes), image.light)
    return _results[key]


def grainy_photograph(precision):
    """Deep samples differ from their neighbours' in the last bits too."""
    values = motorcycle().values[200:275, 300:441]
    return store(values + np.random.default_rng(0).normal(0, 1e-4, values.shape), precision)


@pytest.mark.parametrize("precision", ["u8-perceptual", "u16-linear", "float-perceptual"])
@pytest.mark.parametrize(
    ("radius", "percentile", "edge"),
    [
        (1, 50, "clamp"),
        (1.5, 25, "zero"),
        (3, 50, "mirror"),
        (5, 0, "wrap"),
        (7.3, 100, "clamp"),
        (9, 62, "zero"),
        (15, 50, "mirror"),
    ],
)
def test_equals_scipy(engine, precision, radius, percentile, edge):
    image = grainy_photograph(precision)
    result = engine.run(step("median", radius=radius, percentile=percentile, edge=edge), image)
    assert_same_bits(result, by_scipy(image, radius, percentile, edge))


@pytest.mark.parametrize("precision", ["u8-perceptual", "float-linear"])
def test_the_largest_radius(engine, precision):
    image = noise(131, 3, "y", precision)
    engine.check(step("median", radius=100, edge="wrap"), image)


@pytest.mark.parametrize("radius", [2, 8])
def test_floats_of_every_size_and_sign(engine, radius):
    rng = np.random.default_rng(1)
    image = store(rng.normal(size=(40, 70)) * 10.0 ** rng.integers(-30, 30, (40, 70)))
    assert_same_bits(engine.run(step("median", radius=radius), image), by_scipy(image, radius))


def test_a_neighbour_that_differs_in_the_last_bit_is_taken(engine):
    image = store(0.5 + np.random.default_rng(2).integers(0, 9, (20, 30)) * 2.0**-24)
    assert_same_bits(engine.run("median", image), by_scipy(image, 3))


@pytest.mark.parametrize("precision", ["u8-perceptual", "u16-perceptual", "float-linear"])
@pytest.mark.parametrize("layout", ["ya", "rgba"])
@pytest.mark.parametrize("radius", [2, 9])
def test_transparent_pixels_give_no_colour(engine, layout, precision, radius):
    image = scene(90, 70, layout, precision)
    image.pixels[:30, :40, -1] = 0
    blur = step("median", radius=radius, percentile=70, edge="zero")
    result = engine.check(blur, image)
    assert_same_bits(result.crop((0, 0, 30, 20)), image.crop((0, 0, 30, 20)))
    hidden = image.pixels.copy()
    hidden[..., :-1][hidden[..., -1] == 0] = 0
    other = engine.configure(block_size=32).run(blur, Image(hidden, image.light))
    assert_same_bits(other, result, where=result.pixels[..., -1:] > 0)
