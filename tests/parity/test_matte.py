"""select-object's work on an outline that it is given, which needs no model."""

import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.engine import parity_back_ends
from support.images import PRECISIONS, Image, relight, scene, store
from support.libraries import cv2, ndimage
from support.reference import assert_same_bits
from support.reference_matte import cells_of, matte

Y, X = (np.indices((256, 256)) + 0.5) / 256
ELLIPSE = (1 - np.hypot((X - 0.5) / 0.3, (Y - 0.55) / 0.25)) * 100
CELLS = cells_of(ELLIPSE)
CUT = "select-object output=transparent"
BROWN, BLUE = np.array([0.35, 0.2, 0.1]), np.array([0.4, 0.7, 0.9])


@pytest.fixture(params=parity_back_ends())
def engine(request, back_end):
    return back_end(request.param)


@functools.cache
def expected(size, layout, precision, reach):
    image = scene(*size, layout, precision)
    return image, *matte(image, CELLS, reach)


def check(engine, size, layout, precision, reach=1):
    image, mask, color = expected(size, layout, precision, reach)
    limit = {"u8": 0.012, "half": 0.006}.get(precision.split("-")[0], 0.004)
    made = engine.run(f"select-object reach={reach}", image, found=CELLS.tobytes())
    assert_allclose(made.values[..., :1], mask, atol=limit)
    cut = engine.run(f"{CUT} reach={reach}", image, found=CELLS.tobytes()).values
    alpha = image.values[..., -1:] if image.has_alpha else 1
    assert_allclose(cut[..., -1:], mask * alpha, atol=limit)
    wanted = relight(color, "perceptual", image.light)
    assert_allclose(cut[..., :-1] * cut[..., -1:], wanted * mask * alpha, atol=2 * limit)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_every_precision_meets_the_reference(engine, precision):
    layout = ("rgb", "rgba", "y", "ya")[PRECISIONS.index(precision) // 3]
    check(engine, (171, 130), layout, precision)


@pytest.mark.parametrize(
    ("size", "reach"),
    [((901, 683), 1), ((300, 90), 0.1), ((90, 300), 10), ((1, 1), 1), ((2, 70), 1)],
)
def test_sizes_and_reaches(engine, size, reach):
    check(engine, size, "rgb", "float-perceptual", reach)


def test_blocks_and_regions_do_not_show(engine):
    image, region = scene(901, 683, "rgb", "u8-perceptual"), (150, 201, 140, 99)
    whole = engine.run(CUT, image, found=CELLS.tobytes())
    part = engine.configure(block_size=70).run(CUT, image, region=region, found=CELLS.tobytes())
    assert_same_bits(part, whole.crop(region))
    assert int(part.statistics["needed"].split()[2]) < 901


@functools.cache
def hairy():
    """An ellipse that is a cell larger than the outline says, with hairs three cells long."""
    fine = np.zeros((3072, 3072), np.uint8)
    cv2.ellipse(fine, (1536, 1690), (934, 780), 0, 0, 360, 255, cv2.FILLED)
    for angle in np.arange(0, 2 * np.pi, 0.21):
        way = np.array([np.cos(angle), np.sin(angle)])
        cv2.line(fine, (1536, 1690), np.int32((1536, 1690) + way * (970, 816)).tolist(), 255, 3)
    cover = cv2.resize(fine, (1024, 1024), interpolation=cv2.INTER_AREA)[..., None] / 255
    grain = np.random.default_rng(0).normal(0, 0.008, (1024, 1024, 3))
    return store(cover * BROWN + (1 - cover) * BLUE + grain, "u16-perceptual"), cover[..., 0]


def test_it_finds_the_real_edge_and_its_hairs_and_leaves_no_fringe(engine):
    image, cover = hairy()
    cut = engine.run(CUT, image, found=CELLS.tobytes()).values
    body = ndimage.binary_opening(cover > 0.5, iterations=4)
    hairs = (cover > 0.5) & ~ndimage.binary_dilation(body, iterations=2)
    assert hairs.sum() > 100 and np.mean(cut[hairs, 3] > 0.3) > 0.9
    assert cut[ndimage.binary_erosion(body, iterations=2), 3].min() > 0.9
    assert cut[~ndimage.binary_dilation(cover > 0), 3].max() < 0.05
    mixed = (cover > 0.3) & (cover < 0.7) & (cut[..., 3] > 0.1)
    assert abs(cut[mixed, :3] - BROWN).mean() < 0.3 * abs(image.values[mixed] - BROWN).mean()
    assert_same_bits(
        Image(cut[cut[..., 3] == 0, None, :3]), Image(image.values[cut[..., 3] == 0, None])
    )


def test_an_unsure_grid_and_specks_leave_no_trace(engine):
    rng = np.random.default_rng(0)
    grid = 0.4 + 0.6 * (-1) ** np.indices(X.shape).sum(axis=0)
    logits = np.where(
        ELLIPSE > 20, grid, np.where(rng.random(X.shape) < 0.002, 2.5, ELLIPSE.clip(-1, 8))
    )
    flat = store(rng.normal(0.5, 0.02, (512, 512, 3)), "u8-perceptual")
    mask = engine.run("select-object", flat, found=cells_of(logits).tobytes()).values[::2, ::2, 0]
    assert (mask[ELLIPSE > 5] == 1).all() and (mask[ELLIPSE < -5] == 0).all()


def test_a_speck_that_was_clicked_stays(engine):
    logits = np.where(np.hypot(X - 0.1, Y - 0.1) < 0.015, 2, ELLIPSE.clip(-2, 8))
    flat = store(np.full((512, 512, 3), 0.5), "u8-perceptual")
    for points, wanted in (("0.5 0.5", 0), ("0.5 0.5; 0.1 0.1", 255)):
        mask = engine.run(
            f'select-object points="{points}"', flat, found=cells_of(logits).tobytes()
        )
        assert mask.pixels[51, 51, 0] == wanted
