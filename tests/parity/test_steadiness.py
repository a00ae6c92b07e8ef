"""On one device a result depends on the job alone: not on timing, nor on other jobs."""

import os
from pathlib import Path

import numpy as np
import pytest

from support.images import Image, scene
from support.reference import assert_same_bits
from tests.parity.cases import NAMES, busy, by_transform, guides_for, label, other_routes

ROUTES = [*map(busy, NAMES), *other_routes()]


@pytest.mark.parametrize("route", ROUTES, ids=label)
def test_the_least_launches_give_the_same_bits(back_end, route):
    """A device that has stalled is given the smallest launches."""
    image = scene(530 if str(route) == str(by_transform()) else 110, 70)
    engine = back_end("opencl")
    usual = engine.run(route, image, guides_for(image))
    assert_same_bits(
        engine.configure(least_launches=True).run(route, image, guides_for(image)), usual
    )


@pytest.mark.parametrize("name", ["cpu", "opencl", "tsan"])
def test_jobs_that_run_at_once_give_the_same_bits(back_end, name):
    """The driver compares its rivals' results."""
    engine, image = back_end(name).configure(threads=3, block_size=64, rivals=3), scene(200, 150)
    for route in (busy("unsharp-mask"), busy("lut"), busy("canny"), by_transform()):
        engine.check(route, image, in_memory=True)


def test_threads_last_from_job_to_job(back_end):
    engine, image = back_end("cpu").configure(threads=4, block_size=32), scene(200, 150)
    tasks = Path(f"/proc/{engine.driver.process.pid}/task")
    engine.run(busy("sobel"), image)
    threads = set(os.listdir(tasks))
    assert len(threads) >= 5
    engine.run(busy("sobel"), image)
    assert set(os.listdir(tasks)) <= threads


@pytest.mark.parametrize("route", ROUTES, ids=label)
def test_a_region_depends_only_on_what_the_plan_says_it_needs(back_end, route):
    engine, image, region = back_end("cpu"), scene(200, 180), (90, 70, 21, 17)
    result = engine.run(route, image, guides_for(image), region)
    x, y, width, height = map(int, result.statistics["needed"].split())
    spoiled = np.full_like(image.pixels, 0.5)
    spoiled[y : y + height, x : x + width] = image.crop((x, y, width, height)).pixels
    assert_same_bits(engine.run(route, Image(spoiled), guides_for(image), region), result)


def test_what_a_plan_needs(back_end):
    def forecast(text):
        answer = back_end("cpu").run(text, scene(300, 200), region=(100, 60, 10, 20)).statistics
        return answer["needed"], answer["whole"]

    box = ";".join(["1 " * 101] * 101)
    assert forecast("gaussian-blur sigma=0") == ("100 60 10 20", 0)
    assert forecast("sobel sobel") == ("98 58 14 24", 0)
    assert forecast(f'convolve matrix="{box}"') == ("50 10 110 120", 0)
    assert forecast("canny") == ("0 0 300 200", 1)
