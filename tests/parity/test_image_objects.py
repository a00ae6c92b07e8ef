"""Passes that can read through image objects give the same either way."""

import pytest

from support.images import scene
from support.recipes import step
from support.reference import assert_close
from tests.parity.cases import busy, each_edge, label

ROUTES = [
    *each_edge("gaussian-blur"),
    step("gaussian-blur", sigma=20, edge="wrap"),
    *each_edge("motion-blur", length=40),  # A short streak is a matrix, and reads buffers.
    step("spin-blur", angle=70),
    busy("zoom-blur"),
    busy("lut"),
]


@pytest.mark.parametrize("route", ROUTES, ids=label)
def test_both_ways(back_end, route):
    for image in (scene(83, 59, "rgb", "u8-perceptual"), scene(83, 59, "ya", "float-linear")):
        buffers = back_end("opencl").check(route, image)
        images = back_end("opencl").configure(images=True, block_size=40).check(route, image)
        assert buffers.statistics["image_reads"] == 0 < images.statistics["image_reads"]
        assert_close(images, buffers, 0.01 + image.is_integer)


@pytest.mark.parametrize(
    "route", [busy("gaussian-blur"), busy("motion-blur", length=40), busy("lut")], ids=label
)
def test_under_oclgrind(back_end, route):
    result = back_end("oclgrind").configure(images=True).check(route, scene(19, 11))
    assert result.statistics["image_reads"] > 0


def test_what_is_past_the_limit_uses_buffers(back_end):
    engine = back_end("opencl").configure(images=True, device_memory=2 << 20)
    assert engine.check(busy("lut"), scene(60, 40)).statistics["image_reads"] == 0
