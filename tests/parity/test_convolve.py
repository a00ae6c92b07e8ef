import numpy as np
import pytest
from scipy import ndimage

from support import reference
from support.images import Image, noise, photograph, scene, store, to_perceptual
from support.recipes import step
from support.reference_filters import NAMED_MATRICES
from tests.parity.cases import LOPSIDED, label, random_matrix, separable_matrix

SIZES = [(3, 3), (5, 5), (1, 9), (9, 1), (7, 7), (11, 13), (21, 19), (101, 101), (255, 3)]
KINDS = {
    "full": random_matrix,
    "full-blur": lambda width, height: random_matrix(width, height, low=0),
    "separable": separable_matrix,
    "separable-blur": lambda width, height: separable_matrix(width, height, low=0),
}


def convolve(matrix, **settings):
    """With a gain of 1, so that the accuracy is not scaled."""
    return step("convolve", matrix=matrix, divisor=abs(matrix).sum(), **settings)


def test_a_one_above_the_centre_moves_the_picture_down(engine):
    image = noise(9, 7, "rgb", "u8-perceptual")
    result = engine.run('convolve matrix="0 1 0; 0 0 0; 0 0 0" edge=wrap', image)
    reference.assert_same_bits(result, Image(np.roll(image.pixels, 1, axis=0)))


@pytest.mark.parametrize("side", [3, 41])
def test_an_impulse_draws_the_matrix_turned_round_and_keeps_alpha(engine, side):
    matrix = random_matrix(side + 2, side)
    matrix[0, 0] -= matrix.sum()
    values = np.tile([0, 0.75], (side, side + 2, 1))
    values[side // 2, side // 2 + 1, 0] = 1
    result = engine.run(step("convolve", matrix=matrix, edge="zero"), store(values)).values
    assert result[..., 0] == pytest.approx(matrix[::-1, ::-1], abs=1e-4)
    assert (result[..., 1] == 0.75).all()


@pytest.mark.parametrize("name", NAMED_MATRICES)
def test_named_matrices(engine, name):
    engine.check(step("convolve", matrix=name, offset=0.25), scene(45, 31))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", SIZES, ids=label)
def test_sizes_and_edges(engine, kind, size):
    for edge in ("clamp", "wrap", "mirror", "zero", "keep"):
        engine.check(convolve(KINDS[kind](*size), edge=edge), scene(131, 109, "ya"))


@pytest.mark.parametrize("kind", KINDS)
def test_the_largest_matrix(engine, kind):
    largest = convolve(KINDS[kind](255, 255), edge="mirror", light="linear")
    engine.check(largest, scene(300, 270, "ya"))
    engine.check(largest, noise(5, 3, "rgb"))


def test_a_nearly_separable_matrix_is_not_taken_for_one(engine):
    matrix = np.ones((15, 15))
    matrix[2, 3] = 1.2
    engine.check(convolve(matrix), store(np.pad([[1.0]], 15)))


@pytest.mark.parametrize(
    "settings",
    [
        {"matrix": [[1, 2, 1]], "divisor": 8, "offset": 0.1},
        {"matrix": [[1, 2, 1]], "divisor": -4, "offset": 1},
        {"matrix": [[-1, -2, -1]]},
        {"matrix": [[0.1, 0.2, -0.3]]},
        {"matrix": [[0, 0, 0]], "offset": 0.5},
        {"matrix": [[2]], "divisor": 1},
        {"matrix": "identity", "offset": 0.1},
        {"matrix": np.array(LOPSIDED) * 1e-30},
        {"matrix": np.array(LOPSIDED) * 1e60},
    ],
    ids=label,
)
def test_divisor_and_offset(engine, settings):
    engine.check(step("convolve", **settings), scene(45, 31))


@pytest.mark.parametrize("kind", ["full", "separable"])
def test_a_large_matrix_agrees_with_scipy_on_a_photograph(engine, kind):
    image = store(photograph("camera.png").crop((180, 80, 170, 130)).values)
    matrix = KINDS[kind](45, 37)
    theirs = ndimage.correlate(image.values[..., 0], matrix / abs(matrix).sum(), mode="nearest")
    reference.assert_close(engine.run(convolve(matrix), image), store(theirs), 0.05)


def test_a_transform_keeps_its_accuracy_up_to_the_stated_brightness(engine):
    y, x = np.mgrid[-15:16, -15:16]
    night = np.full((150, 150), 0.01)
    night[75, 75] = 10000
    disc = step("convolve", matrix=1.0 * (np.hypot(x, y) <= 15), light="linear")
    result = engine.run(disc, store(night, "float-linear")).values[..., 0]
    result[60:91, 60:91] = 0.01
    assert 255 * abs(to_perceptual(result) - to_perceptual(0.01)).max() < 0.05
