"""lens-blur against its definition, and what it promises about depth."""

import functools
from dataclasses import replace

import numpy as np
import pytest

from support.images import Image, noise, scene, store, to_linear, to_perceptual
from support.libraries import signal
from support.recipes import step
from support.reference import assert_close, assert_same_bits
from support.reference_filters import padded
from support.reference_lens import aperture
from support.samples import motorcycle

RED, GREEN = (1, 0, 0), (0, 1, 0)


@functools.cache
def by_definition(radius, blades):
    weights = aperture(radius, blades, 20)
    wide = padded(to_linear(motorcycle().values), len(weights) // 2, len(weights) // 2, "clamp")
    return to_perceptual(signal.fftconvolve(wide, weights[..., None], "valid", axes=(0, 1)))


@pytest.mark.parametrize(("radius", "blades"), [(2.5, 0), (16.1, 3), (30, 0), (49, 6), (150, 5)])
@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_a_photograph_is_within_42_db_of_the_definition(back_end, device, radius, blades):
    blur = step("lens-blur", radius=radius, blades=blades, rotation=20)
    result = back_end(device).run(blur, motorcycle()).values
    psnr = -10 * np.log10(np.mean((result - by_definition(radius, blades)) ** 2))
    print(f"{psnr:.1f} dB")
    assert psnr > 42


def lamp(side, brightness=1e6):
    values = np.full((side, side), 1e-3)
    values[side // 2, side // 2] += brightness
    return store(values, "float-linear")


def distance_inside(side, radius, blades, rotation):
    """How far each pixel is inside the shape. A corner points `rotation` left of straight up."""
    y, x = np.mgrid[:side, :side] - side // 2
    if not blades:
        return radius - np.hypot(x, y)
    angles = np.radians(90 + rotation) + 2 * np.pi * (np.arange(blades) + 0.5) / blades
    outwards = x[..., None] * np.cos(angles) - y[..., None] * np.sin(angles)
    return radius * np.cos(np.pi / blades) - outwards.max(axis=-1)


@pytest.mark.parametrize(("blades", "rotation"), [(0, 0), (6, 0), (3, 0), (5, 20)])
@pytest.mark.parametrize(("radius", "rim"), [(12, 1), (40, 5), (60, 10)])
@pytest.mark.parametrize("with_depth", [False, True])
def test_a_point_becomes_an_even_shape(engine, radius, rim, blades, rotation, with_depth):
    side, rim = 2 * radius + 31, max(rim, 5 * with_depth)
    depth = {"guide": "far", "focus": 1} if with_depth else {}
    blur = step("lens-blur", radius=radius, blades=blades, rotation=rotation, **depth)
    result = engine.run(blur, lamp(side), {"far": store(np.zeros((side, side)))}).values[..., 0]
    inside = distance_inside(side, radius, blades, rotation)
    corners = blades or 1e4
    area = corners * radius**2 * np.sin(2 * np.pi / corners) / 2
    assert result[inside > rim] == pytest.approx(1e6 / area, rel=1e-3)
    # The lamp's rounding errors must not reach the dark beside it.
    assert result[inside < -rim] == pytest.approx(1e-3, rel=1e-4)


def square_before_background(near=1.0, far=0.0):
    square = np.zeros((120, 130, 1), bool)
    square[41:80, 45:86] = True
    image = store(np.where(square, RED, GREEN), "float-linear")
    return square[..., 0], image, {"depth": store(np.where(square, near, far))}


@pytest.mark.parametrize("radius", [3, 14, 60])
@pytest.mark.parametrize("focus", [1, 0.6])
def test_a_sharp_subject_leaves_no_halo_and_keeps_its_edge(engine, radius, focus):
    _, image, guides = square_before_background(near=focus)
    blur = step("lens-blur", radius=radius, guide="depth", focus=focus)
    assert_close(engine.run(blur, image, guides), image, 0.001)


def test_the_background_beside_a_sharp_subject_is_blurred(engine):
    square, _, guides = square_before_background()
    image = noise(130, 120, "rgb", "u8-perceptual")
    result = engine.run("lens-blur radius=12 guide=depth focus=1 highlights=0", image, guides)
    assert_same_bits(result, image, where=square[..., None])
    assert result.values[~square].std() < image.values.std() / 8


def test_a_blurred_foreground_spreads_over_what_is_sharp(engine):
    _, image, guides = square_before_background()
    result = engine.run("lens-blur radius=9 guide=depth focus=0", image, guides)
    assert_close(result, engine.run("lens-blur radius=9", image), 0.01)
    assert result.values[60, 40, 0] > 0.1
    assert result.values[60, 49, 1] > 0.1


@pytest.mark.parametrize("depth", [0.1, 0.27, 0.4, 0.75, 0.93])
def test_the_radius_follows_the_formula(engine, depth):
    guides = {"depth": store(np.full((101, 101), depth))}
    result = engine.run("lens-blur radius=40 guide=depth focus=0.6", lamp(101, 1), guides)
    y, x = np.mgrid[-50:51, -50:51]
    # A disc's mean squared distance is half its radius squared.
    radius = np.sqrt(2 * ((result.values[..., 0] - 1e-3) * (x**2 + y**2)).sum())
    assert radius == pytest.approx(40 * (abs(depth - 0.6) - 0.05) / 0.55, rel=0.12)


def test_highlights_bloom_only_where_it_is_blurred(engine):
    square, _, guides = square_before_background()
    values = np.full((120, 130), 0.3)
    values[60, 60] = values[15, 15] = 1
    image = store(values)
    plain, bright = (
        engine.check(step("lens-blur", guide="depth", focus=1, highlights=amount), image, guides)
        for amount in (0, 1)
    )
    assert_same_bits(bright, image, where=square[..., None])
    assert bright.values[15, 20] - 0.3 > 10 * (plain.values[15, 20] - 0.3) > 0


@pytest.mark.parametrize("offset", [(0, 0), (7, -5)])
@pytest.mark.parametrize(("scale", "precision"), [(1, "u16"), (1, "half"), (60, "float")])
def test_holes_are_far_and_a_wide_map_is_scaled(engine, scale, precision, offset):
    image = scene(70, 50, "rgb")
    values = scene(70, 50, "ya", seed=2).values * (scale, 1)
    if precision != "u16":
        values[10:20, 10:30, 0], values[30:35, 40:60, 0] = np.nan, np.inf
    guide = replace(store(values, f"{precision}-linear"), offset=offset)
    engine.configure(block_size=24)
    engine.check(step("lens-blur", radius=4, guide="depth", focus=0.7), image, {"depth": guide})


@pytest.mark.parametrize("edge", ["wrap", "zero"])
@pytest.mark.parametrize("layout", ["y", "rgba"])
def test_cells_and_slices_in_blocks(engine, layout, edge):
    image = scene(90, 61, layout, "u16-perceptual")
    guides = {"depth": scene(90, 61, "y", "u8-perceptual", seed=4)}
    blur = step("lens-blur", radius=17, blades=7, guide="depth", focus=0.35, edge=edge)
    whole = engine.check(blur, image, guides)
    region = (33, 9, 41, 50)
    tiled = engine.configure(block_size=27).run(blur, image, guides, region)
    assert_close(tiled, whole.crop(region), 0.005)


@pytest.mark.parametrize(
    "settings",
    [
        "radius=500 blades=3",
        "radius=500 guide=depth focus=0.3 focus-range=0",
        "radius=0.51 blades=12 guide=depth",
        "radius=70 guide=depth focus=0.5 focus-range=0.4999999",
    ],
)
def test_the_ends_of_the_ranges_keep_a_flat_colour(engine, settings):
    flat = Image(np.full((23, 31, 4), (200, 90, 17, 128), np.uint8))
    result = engine.run(f"lens-blur {settings}", flat, {"depth": noise(31, 23, "y")})
    assert_same_bits(result, flat)


def test_a_range_that_covers_every_depth_is_neutral(engine):
    image = noise(31, 23)
    result = engine.run("lens-blur guide=depth focus-range=0.5", image, {"depth": noise(31, 23)})
    assert_same_bits(result, image)
    assert result.statistics["passes_run"] == 0
