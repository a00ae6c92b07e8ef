"""Every route under the checkers that are too slow for all the tests. A report fails the test."""

import pytest

from support.images import scene
from support.programs import Refusal
from support.recipes import step
from support.reference import MAY_DIFFER, assert_close, bound
from tests.parity.cases import NAMES, busy, each_edge, guides_for, label, other_routes

WIDE_SURFACE = step("surface-blur", sigma_space=9)
ROUTES = [*map(busy, NAMES), *other_routes(), WIDE_SURFACE]
every_route = pytest.mark.parametrize("route", ROUTES, ids=label)


def check(engine, back_end, route, image, **options):
    arguments = route, image, guides_for(image), options.pop("region", None)
    result = engine.run(*arguments, **options)
    rounded = back_end("cpu").run(*arguments)
    assert_close(result, rounded, bound(route, image) + 1, MAY_DIFFER, label(route))


@every_route
def test_oclgrind(back_end, route):
    check(back_end("oclgrind"), back_end, route, scene(19, 11, "rgba", "u8-perceptual"))


@pytest.mark.slow
@pytest.mark.parametrize("route", [*ROUTES, *(e for n in NAMES for e in each_edge(n))], ids=label)
def test_oclgrind_in_blocks(back_end, route):
    engine = back_end("oclgrind").configure(block_size=24)
    for layout, precision in [("rgb", "half-linear"), ("y", "double-perceptual")]:
        check(engine, back_end, route, scene(45, 29, layout, precision), region=(3, 2, 41, 27))


@every_route
@pytest.mark.parametrize("checker", ["tsan", "asan-opencl"])
def test_host_code(back_end, checker, route):
    engine = back_end(checker).configure(threads=4, block_size=48)
    image = scene(150, 270, "rgba", "u8-perceptual")
    check(engine, back_end, route, image)
    check(engine, back_end, route, image, keep=True, region=(9, 9, 130, 100))
    for fault in ("cancel_at", "fail_at"):
        with pytest.raises(Refusal):
            engine.run(route, image, guides_for(image), **{fault: 2})
