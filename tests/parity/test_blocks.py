"""However a job is cut up and carried, it gives the whole image's result."""

import pytest

from support.images import noise, scene
from support.programs import Refusal
from support.recipes import step
from support.reference import assert_close, assert_same_bits, assert_within_accuracy
from tests.parity.cases import NAMES, busy, each_edge, guides_for, label, other_routes

ROUTES = [*(each for name in NAMES for each in each_edge(name)), *other_routes()]
CHAIN = [
    step("gaussian-blur", sigma_x=2, sigma_y=6, edge="wrap"),
    step("convolve", matrix="emboss", edge="mirror"),
    step("difference-edge", edge="wrap"),
    step("brightness-contrast", brightness=0.1, contrast=1.2),
]


@pytest.mark.parametrize("route", ROUTES, ids=label)
def test_small_blocks_and_regions(engine, route):
    image = scene(149, 71, "rgba", "u16-perceptual")
    guides = guides_for(image)
    for region in [(0, 0, 1, 1), (130, 50, 19, 21), (3, 33, 141, 2), (61, 0, 17, 71)]:
        engine.check(route, image, guides, region)
    engine.configure(block_size=32, threads=3)
    assert engine.check(route, image, guides).statistics["blocks"] > 1
    engine.check(route, image, guides, (29, 17, 111, 50), in_memory=True)


@pytest.mark.parametrize("block_size", [16, 50, 128])
def test_a_tiled_chain_equals_the_untiled(engine, block_size):
    image = noise(257, 131)
    whole = engine.check(CHAIN, image)
    tiled = engine.configure(block_size=block_size).run(CHAIN, image)
    assert tiled.statistics["blocks"] > whole.statistics["blocks"]
    assert_close(tiled, whole, 0.005, label="tiled against untiled")


def test_threads_and_transport_change_nothing(engine):
    image = noise(400, 300, "rgb", "u16-perceptual")
    alone = engine.configure(threads=1).run(CHAIN, image)
    assert_same_bits(engine.run(CHAIN, image, in_memory=True), alone)
    assert_close(engine.configure(threads=7).run(CHAIN, image), alone, 0.005)
    assert_close(engine.run(CHAIN, image, any_thread=True), alone, 0.005)


def test_writes_fall_on_gimp_s_tiles_and_progress_reaches_the_end(engine):
    image = noise(1500, 900, "y", "u8-perceptual")
    statistics = engine.check(busy("sobel"), image, region=(77, 13, 1400, 880)).statistics
    assert statistics["off_grid_writes"] == 0
    assert statistics["progress"] == 1


def test_a_small_region_reads_little(engine):
    image = noise(2000, 1500, "y", "u8-perceptual")
    result = engine.run(step("gaussian-blur", sigma=3), image, region=(900, 700, 100, 100))
    assert 0 < result.statistics["bytes_read"] <= (3 * 128) ** 2


def test_a_long_strip(engine):
    for size in [(70_001, 3), (3, 70_001)]:
        engine.check(busy("convolve"), noise(*size, "y", "u8-perceptual"))


@pytest.mark.parametrize(
    "route",
    [*map(busy, NAMES), *(pytest.param(route, marks=pytest.mark.slow) for route in other_routes())],
    ids=label,
)
def test_a_device_with_little_memory(back_end, route):
    # Denoising needs the most memory for each pixel, and is slow on a processor behind OpenCL.
    size = (400, 300) if route.filter == "denoise" else (1100, 700)
    image = scene(*size, "rgba", "float-perceptual")
    guides = guides_for(image)
    # Less than the job needs in one piece. Refining a mask has ten times as many passes as most.
    limit = (40 if route.filter == "refine-mask" else 12) << 20
    result = back_end("opencl").configure(device_memory=limit).run(route, image, guides)
    assert result.statistics["blocks"] > 1
    assert 0 < result.statistics["device_peak"] <= limit
    assert_within_accuracy(result, back_end("cpu").run(route, image, guides), route, image)


def test_a_job_that_cannot_fit_the_device_is_refused_before_any_read(back_end):
    with pytest.raises(Refusal) as refusal:
        back_end("opencl").configure(device_memory=1024).run(CHAIN, noise(300, 200))
    assert (refusal.value.code, refusal.value.answer["transfers"]) == ("too-large", 0)


def test_the_host_does_not_hold_a_float_image_while_a_device_works_on_all_of_it(back_end):
    image = noise(256, 4096, "rgb", "float-linear")
    statistics = back_end("opencl").run("canny", image).statistics
    assert statistics["bytes_read"] == image.pixels.nbytes
    assert statistics["host_peak"] < image.pixels.nbytes / 2


def test_a_chain_crosses_the_bus_once_each_way(back_end):
    image = noise(256, 256, "rgb", "u8-perceptual")
    # These measure on the host, take a guide, or need no picture.
    left_out = ("canny", "depth-refine", "denoise", "dehaze", "refine-mask", "gradient")
    chain = [busy(name) for name in NAMES if name not in left_out]
    statistics = back_end("opencl").run(chain, image).statistics
    assert statistics["bytes_downloaded"] == image.pixels.nbytes
    assert image.pixels.nbytes <= statistics["bytes_uploaded"] < 1.1 * image.pixels.nbytes


@pytest.mark.parametrize(("fault", "code"), [("fail_at", "transport"), ("cancel_at", "cancelled")])
@pytest.mark.parametrize("name", ["gaussian-blur", "canny"])
def test_an_interrupted_job_says_why_and_the_next_one_works(engine, name, fault, code):
    image = scene(300, 520, "y", "u8-perceptual")
    engine.configure(block_size=64, threads=3)
    transfers = engine.run(busy(name), image).statistics["transfers"]
    for moment in {1, transfers // 2, transfers - 1}:
        with pytest.raises(Refusal) as refusal:
            engine.run(busy(name), image, **{fault: moment})
        assert refusal.value.code == code
    engine.check(busy(name), image)
