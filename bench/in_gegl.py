"""Operations in plain GEGL on a machine with a GPU, beside GEGL's own on every core."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.operations import LARGE_CASES, SMALL_CASES, Case, Operation
from bench.pictures import HEIGHT, WIDTH, depth_map_and_guide, photograph
from bench.report import Row, Table, Timer, medians
from support.gegl import Gegl
from support.images import Image

ROOMY = {"GEGL_CACHE_SIZE": "8192"}


def tables(folder: Path, runs: int, only: str, with_peers: bool) -> Iterator[Table]:
    pixels = Image(photograph())
    depths = Image(depth_map_and_guide(WIDTH, HEIGHT)[0].clip(0, 1), "linear")
    devices: dict[str, str] = {}  # the last that each choice used

    def merge(gegl: Gegl, operation: Operation) -> Timer:
        """Every timed call gets a new node, which has kept nothing."""

        def measure() -> float:
            gegl.node(operation.name, **operation.properties)
            milliseconds = float(gegl.ask("merge", *["aux"] * operation.takes_depth)["ms"])
            assert not operation.name.startswith("clfx:") or gegl.get("error") == ""
            devices.update((gegl.device, device) for _, device in gegl.jobs)
            return milliseconds

        return measure

    def row(case: Case) -> Row:
        on_device = medians({"clfx, always on the device": merge(forced, case.ours)}, runs)
        assert devices["opencl"].startswith("opencl"), devices
        found = case.row(partial(merge, auto), runs, with_peers, False)
        found.job += f" ({devices['auto'].split()[0]})"
        found.times |= on_device
        return found

    cores = len(os.sched_getaffinity(0))
    # The two share a helper, so the first leaves the device warm for `auto`.
    with Gegl(folder, "opencl", ROOMY) as forced, Gegl(folder, "auto", ROOMY) as auto:
        for gegl in (forced, auto):
            gegl.node("gegl:over", pixels)
            gegl.connect("aux", depths)
        for cases in (LARGE_CASES, SMALL_CASES):
            if rows := [row(case) for case in cases if only in case.name]:
                title = f"In GEGL, {WIDTH}×{HEIGHT}, 8-bit RGB, {cores} cores"
                yield Table(f"{title} and {devices['opencl']}", rows)
