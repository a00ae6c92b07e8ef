"""sobel, difference-edge and canny: hand-worked cases, and other people's code."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from support import reference
from support.images import photograph, store
from support.recipes import step
from tests.parity.cases import label

STEP_UP = store([[0, 0, 1, 1]] * 3)


@pytest.mark.parametrize(
    ("recipe", "row"),
    [
        ("sobel", [0, 1, 1, 0]),
        ("sobel direction=horizontal amount=0.5", [0, 0.5, 0.5, 0]),
        ("sobel direction=vertical", [0, 0, 0, 0]),
        ("difference-edge", [0, 1, 1, 0]),
        ("difference-edge edge=wrap", [1, 1, 1, 1]),
        ("difference-edge edge=zero", [0, 1, 1, 1]),
        ("canny sigma=0", [0, 1, 0, 0]),
    ],
    ids=label,
)
def test_a_step(engine, recipe, row):
    assert engine.run(recipe, STEP_UP).values[1, :, 0] == pytest.approx(row, abs=1e-6)


def test_sobel_agrees_with_scipy_on_a_photograph(engine):
    image = store(photograph("chelsea.png").values)
    planes = image.values.transpose(2, 0, 1)
    gy, gx = ([ndimage.sobel(p, axis, mode="nearest") / 4 for p in planes] for axis in (0, 1))
    reference.assert_close(engine.run("sobel", image), store(np.dstack(np.hypot(gx, gy))), 0.05)


@pytest.mark.parametrize("name", ["camera.png", "coins.png"])
def test_canny_agrees_with_opencv(engine, name):
    image = photograph(name)
    ours = engine.run("canny sigma=0", image).pixels[..., 0] > 0
    theirs = cv2.Canny(image.pixels, 0.08 * 4 * 255, 0.2 * 4 * 255, L2gradient=True) > 0
    assert 2 * (ours & theirs).sum() / (ours.sum() + theirs.sum()) >= 0.99


@pytest.mark.parametrize("sigma", [0, 1.4, 4, 8, 20])
def test_canny_on_a_photograph(engine, sigma):
    engine.check(step("canny", sigma=sigma), photograph("chelsea.png"))


@pytest.mark.parametrize("sigma", [0, 1.4, 8])
def test_canny_closes_the_outline_of_a_square(engine, sigma):
    edges = engine.run(step("canny", sigma=sigma), store(np.pad(np.ones((70, 70)), 45))).values
    areas, count = ndimage.label(edges[..., 0] == 0)
    assert count == 2
    assert areas[0, 0] != areas[80, 80]
    assert 0.8 * 280 < edges.sum() < 1.3 * 280


def snake(strong_end):
    """A faint stripe that winds through the image, and may brighten towards its far end."""
    values = np.zeros((203, 300))
    for turn, y in enumerate(range(6, 190, 12)):
        values[y : y + 6, 6:294] = 0.12
        values[y : y + 12, slice(6, 12) if turn % 2 else slice(288, 294)] = 0.12
    if strong_end:
        values[186:192, 200:260] += 0.2 * np.hanning(60)
    return store(values)


def test_hysteresis_follows_a_path_of_any_length_across_blocks(engine):
    canny = step("canny", sigma=1)
    assert not engine.run(canny, snake(strong_end=False)).values.any()
    image = snake(strong_end=True)
    whole = engine.check(canny, image)
    far_end = (0, 0, 40, 20)
    assert whole.crop(far_end).values.sum() > 50
    reference.assert_same_bits(engine.run(canny, image, region=far_end), whole.crop(far_end))
    reference.assert_same_bits(engine.configure(block_size=32).run(canny, image), whole)
