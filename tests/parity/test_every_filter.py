"""Each declared filter against its reference: formats, choices, slider ends and shapes."""

import inspect

import numpy as np
import pytest

from support import reference
from support.engine import BACK_ENDS, cpu_variants
from support.images import LAYOUTS, PRECISIONS, Image, noise, scene, store
from support.programs import missing
from support.recipes import declarations
from support.reference import FILTERS
from tests.parity.cases import (
    NAMES,
    busy,
    each_choice,
    each_edge,
    guides_for,
    label,
    other_routes,
    params,
    plain,
)

NUMERIC = ("number", "count", "angle", "position")

every_filter = pytest.mark.parametrize("name", NAMES)
every_route = pytest.mark.parametrize("step", [*map(busy, NAMES), *other_routes()], ids=label)


def test_every_declared_filter_has_a_reference():
    assert set(declarations()) == {*FILTERS, "heal", "select-object"}, (
        "are the test programs built?"
    )


@pytest.mark.parametrize("variant", ["baseline", "avx2", "avx512"])
def test_instruction_set_is_covered(back_end, variant):
    if variant not in cpu_variants():
        pytest.skip(f"this processor cannot run the {variant} code, so it is untested here")
    assert variant in back_end(variant).name


def test_sanitizers_are_covered(back_end):
    if not BACK_ENDS["asan"].program.exists():
        missing("the ASan and UBSan build")
    assert b"__asan_init" in BACK_ENDS["asan"].program.read_bytes()


@every_filter
def test_declared_defaults_are_the_reference_s(name):
    defaults = inspect.signature(FILTERS[name]).parameters
    for key, param in params(name).items():
        if name == "color-mixer" and key != "monochrome":
            assert param["initial"] == "0"
        elif param["type"] in NUMERIC:
            assert float(param["initial"]) == defaults[param["link"] or key].default, key
        elif param["type"] in ("choice", "matrix", "file", "curve"):
            assert param["initial"] == defaults[key].default, key


@every_filter
def test_defaults(engine, name):
    image = scene(67, 45)
    engine.check(plain(name), image, guides_for(image))


@every_filter
def test_a_result_that_is_wrong_is_caught(name):
    image = scene(45, 31, "rgb")
    guides = guides_for(image)
    exact = reference.expected(busy(name), image, guides)
    for wrong in (image, store(exact.values + 1 / 255), store(np.roll(exact.values, 1, 0))):
        with pytest.raises(AssertionError, match="levels off; worst .* at x="):
            reference.assert_matches_reference(wrong, busy(name), image, guides)


@every_filter
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_precision(engine, name, layout):
    for precision in PRECISIONS:
        image = scene(45, 31, layout, precision)
        engine.check(busy(name), image, guides_for(image))


@every_filter
def test_masks_are_filtered_as_stored(engine, name):
    for kind in ("u8", "u16", "float"):
        image = scene(45, 31, "y", f"{kind}-none")
        engine.check(busy(name), image, guides_for(image))


@every_filter
def test_every_choice(engine, name):
    for image in (scene(53, 37), scene(53, 37, "y", "u16-linear")):
        for step in each_choice(name) or [busy(name)]:
            engine.check(step, image, guides_for(image))


@pytest.mark.parametrize("step", other_routes(), ids=label)
def test_other_routes_in_every_layout(engine, step):
    precisions = ["u16-linear", "half-perceptual", "u8-perceptual", "float-linear"]
    for layout, precision in zip(LAYOUTS, precisions, strict=True):
        image = scene(83, 59, layout, precision)
        engine.check(step, image, guides_for(image))


@every_filter
def test_slider_ends(engine, name):
    image = scene(47, 33)
    for key, param in params(name).items():
        # Wide windows are approximated, or slow in the reference: they have tests of their own.
        if param["type"] not in NUMERIC or key == "sigma_space":
            continue
        for end in (param["slider_min"], param["slider_max"]):
            settings = {key: end}
            for low, other in params(name).items():
                if other["at_most"] and key in (low, other["at_most"]):
                    settings = {low: min(end, other["max"]), other["at_most"]: end}
            engine.check(busy(name, **settings), image, guides_for(image))


@every_filter
@pytest.mark.parametrize("size", [(1, 1), (1, 37), (37, 1), (2, 2)], ids=label)
def test_images_smaller_than_the_window(engine, name, size):
    for layout in ("rgba", "y"):
        image = noise(*size, layout, "u16-perceptual", seed=3)
        for step in each_edge(name):
            engine.check(step, image, guides_for(image))


@every_filter
def test_floats_outside_black_and_white_are_not_clamped(engine, name):
    for precision in ("float-linear", "float-perceptual"):
        image = store(scene(45, 31, "rgb").values * 2.5 - 0.25, precision)
        engine.check(busy(name), image, guides_for(image))


@every_route
def test_nan_and_inf_are_read_as_zero_and_never_spread(engine, step):
    for precision in ("half-linear", "float-perceptual", "double-linear"):
        clean = scene(64, 48, "rgba", precision)
        pixels = clean.pixels.copy()
        pixels[5, 7, 1], pixels[30, 50, 0], pixels[47, 0, 2] = np.nan, np.inf, -np.inf
        pixels[20, 20, 3] = np.nan
        image = Image(pixels, clean.light)
        result = engine.run(step, image, guides_for(image))
        # In a depth map, a hole that nothing can fill may stay one.
        may_stay = ~np.isfinite(pixels) & (step.filter == "depth-refine")
        assert (np.isfinite(result.pixels) | may_stay).all()
        result = Image(np.nan_to_num(result.pixels, posinf=0, neginf=0), result.light)
        reference.assert_matches_reference(result, step, image, guides_for(image))
