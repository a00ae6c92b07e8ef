"""Every route under the checkers that are too slow for all the tests. A report fails the test."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from support.engine import BACK_ENDS, OCLGRIND, Engine
from support.images import scene
from support.programs import Refusal
from support.recipes import step
from support.reference import MAY_DIFFER, assert_close, bound
from tests.parity.cases import NAMES, busy, by_transform, each_edge, guides_for, label, other_routes
from tests.parity.test_matte import CELLS, CUT

WIDE_SURFACE = step("surface-blur", sigma_space=9)
ROUTES = [*map(busy, NAMES), *other_routes(), WIDE_SURFACE]
# Oclgrind takes over ten seconds for each plane and block of a transform.
QUICK_ROUTES = [route for route in ROUTES if np.shape(route.settings.get("matrix"))[:1] < (30,)]


def check(engine, back_end, route, image, **options):
    arguments = route, image, guides_for(image), options.pop("region", None)
    result = engine.run(*arguments, **options)
    rounded = back_end("cpu").run(*arguments)
    assert_close(result, rounded, bound(route, image) + 1, MAY_DIFFER, label(route))


@pytest.mark.parametrize("route", QUICK_ROUTES, ids=label)
def test_oclgrind(back_end, route):
    check(back_end("oclgrind"), back_end, route, scene(19, 11, "rgba", "u8-perceptual"))


@pytest.mark.slow
def test_oclgrind_on_a_transform(back_end):
    back_end("oclgrind").check(by_transform(), scene(19, 11, "y", "u8-perceptual"))


def test_oclgrind_with_a_guide_out_of_line(back_end):
    guide = replace(scene(13, 15, "rgb", "u8-perceptual"), offset=(4, -2))
    image = scene(19, 11, "rgba", "u8-perceptual")
    back_end("oclgrind").check(busy("surface-blur", guide="photo"), image, {"photo": guide})


@pytest.mark.parametrize("precision", ["u32-linear", "float-linear", "double-linear"])
def test_oclgrind_on_deep_images(back_end, precision):
    back_end("oclgrind").check(busy("unsharp-mask"), scene(19, 11, "rgba", precision))


def oclgrind_with(option, cache):
    options = f"{OCLGRIND['OCLGRIND_BUILD_OPTIONS']} {option}"
    environment = {"OCLGRIND_BUILD_OPTIONS": options, "XDG_CACHE_HOME": str(cache)}
    return closing(Engine(BACK_ENDS["oclgrind"], environment))


def test_oclgrind_reports_a_planted_race(back_end, tmp_path):
    with (
        oclgrind_with("-Dbarrier(fence)=", tmp_path) as engine,
        pytest.raises(pytest.fail.Exception, match="data race"),
    ):
        check(engine, back_end, busy("convolve"), scene(19, 11, "rgba", "u8-perceptual"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "route", [*QUICK_ROUTES, *(e for n in NAMES for e in each_edge(n))], ids=label
)
def test_oclgrind_in_blocks(back_end, route):
    engine = back_end("oclgrind").configure(block_size=24)
    for layout, precision in [("rgb", "half-linear"), ("y", "double-perceptual")]:
        check(engine, back_end, route, scene(45, 29, layout, precision), region=(3, 2, 41, 27))


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["rgb", "rgba"])
@pytest.mark.parametrize("name", NAMES)
def test_oclgrind_away_from_the_edges(back_end, name, layout):
    """Work-groups that lie wholly inside an 8-bit image take a shorter way to their pixels."""
    # The blurs of a guided refine-mask take Oclgrind too long at this size.
    route = step(name, grow=1, feather=2) if name == "refine-mask" else busy(name)
    check(back_end("oclgrind"), back_end, route, scene(100, 76, layout, "u8-perceptual"))


@pytest.mark.parametrize("route", ROUTES, ids=label)
@pytest.mark.parametrize("checker", ["tsan", "asan-opencl"])
def test_host_code(back_end, checker, route):
    engine = back_end(checker).configure(threads=4, block_size=48)
    image = scene(150, 270, "rgba", "u8-perceptual")
    check(engine, back_end, route, image, any_thread=True)
    check(engine, back_end, route, image, keep=True, region=(9, 9, 130, 100))
    for fault in ("cancel_at", "fail_at"):
        with pytest.raises(Refusal):
            engine.run(route, image, guides_for(image), **{fault: 2})


@pytest.mark.parametrize("checker", ["tsan", "asan-opencl", "oclgrind"])
def test_an_object_s_edge(back_end, checker):
    image = scene(37, 29, "rgba", "u8-perceptual")
    result, wanted = (back_end(e).run(CUT, image, found=CELLS.tobytes()) for e in (checker, "cpu"))
    assert_close(result, wanted, 3)


HEAL = step("heal", strokes="0.3 0.4 0.5 0.6 0.17; 0.9 0.1 0.9 0.1 0.02; 1 1 1 1 0.02")


@pytest.mark.parametrize("checker", ["tsan", "asan-opencl"])
def test_healing_on_the_host(back_end, checker):
    engine, image = back_end(checker).configure(threads=4), scene(330, 270, "rgb", "u8-perceptual")
    check(engine, back_end, HEAL, image, any_thread=True)


@pytest.mark.slow
def test_oclgrind_on_healing(back_end, tmp_path):
    """Optimised, the search calls llvm.abs, which Oclgrind lacks."""
    with oclgrind_with("-cl-opt-disable", tmp_path) as engine:
        check(engine, back_end, HEAL, scene(110, 96, "rgb", "u8-perceptual"))
