"""Drawables at the limits: the pixels are right, and memory stays within its promise."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from support import reference
from support.gimp import PRECISION_BASES
from support.gimp_filtering import FilteringGimp
from support.images import Image, noise
from support.programs import BUILD
from support.recipes import recipe_text, step

pytestmark = pytest.mark.slow

MIB = 1 << 20
SHORT_REACH = step("gaussian-blur", sigma=3)
REACH = 32  # more than that blur's
PERIOD = 128  # the rows repeat


@pytest.fixture(scope="module", params=["cpu", "opencl"])
def gimp(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gimp")
    with FilteringGimp(folder, request.param, {"CLFX_DEVICE_MEMORY": "64"}) as gimp:
        yield gimp


def memory_in_use(gimp):
    """Of this GIMP's plug-in and helper, with shared pages counted once."""
    programs = {(BUILD / name).resolve() for name in ("clfx-plug-in", "clfx-helper")}
    mark, total = f"GIMP2_DIRECTORY={gimp.profile}\0".encode(), 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_clfx = (process / "exe").readlink() in programs
            if is_clfx and mark in (process / "environ").read_bytes():
                total += int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        except (OSError, IndexError):
            continue  # it has just ended, or is another user's
    return total * 1024


def measure(gimp, layer, steps):
    """Returns the peak memory of plug-in plus helper, less what the idle helper holds."""
    idle, peak, start = memory_in_use(gimp), 0, time.monotonic()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(gimp.chain, layer, recipe_text(steps), timeout=1200)
        while not call.done():
            peak = max(peak, memory_in_use(gimp) - idle)
            time.sleep(0.01)
    gimp.check_device(call.result())
    assert (idle if call.result().startswith("opencl") else peak) > 0, "no process was found"
    print(f"\n{call.result()}: {time.monotonic() - start:.1f} s, {peak / MIB:.0f} MiB")
    return peak


def window(gimp, layer, x, y, width, height):
    """A part of a layer that is too large to read whole. The layer is cropped to it."""
    gimp.call("gimp-layer-resize", layer, width, height, -x, -y)
    return Image(gimp.read(layer))


def run_large(gimp, width, height, layout, precision, steps=SHORT_REACH):
    """Filters a large layer, and checks its far corner. Returns the peak memory."""
    rows = noise(width, min(PERIOD, height), layout, precision)
    gimp.filtered(rows.crop((0, 0, 512, 100)), steps)  # the driver's own memory is not counted
    number = PRECISION_BASES[rows.pixels.dtype.str[1:]] + 50
    image = gimp.call("gimp-image-new-with-precision", width, height, 0, number)
    gimp.call("gimp-image-undo-disable", image)
    layer = gimp.call("gimp-layer-new", image, width, height, rows.has_alpha, "large", 100, 28)
    gimp.call("gimp-image-insert-layer", image, layer, 0, 0)
    gimp.write(layer, rows.pixels, timeout=600)

    peak = measure(gimp, layer, steps)
    assert peak <= 1.5 * width * height * rows.pixels[0, 0].nbytes + 256 * MIB

    side = min(300, height)
    corner = Image(rows.pixels[np.arange(height - side, height) % PERIOD, -side:])
    result = window(gimp, layer, width - side, height - side, side, side)
    inner = (REACH, REACH, side - REACH, side - REACH)
    reference.assert_matches_reference(result.crop(inner), steps, corner, region=inner)
    gimp.call("gimp-image-delete", image)
    return peak


def test_240_megapixels_need_no_more_memory_than_24(gimp):
    low = run_large(gimp, 12000, 2000, "rgb", "u8-perceptual")
    high = run_large(gimp, 12000, 20000, "rgb", "u8-perceptual")
    assert high <= 1.25 * low + 16 * MIB


def test_a_drawable_over_4_gib(gimp):
    run_large(gimp, 16500, 16500, "rgba", "float-perceptual")


def test_a_long_strip(gimp):
    run_large(gimp, 100_000, 100, "rgb", "u8-perceptual")
