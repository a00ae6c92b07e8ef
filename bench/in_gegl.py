"""Operations on a device in plain GEGL, beside GEGL's own on every core. It needs no GIMP 3."""

import os
from collections.abc import Iterator
from pathlib import Path

from bench.operations import LARGE_CASES, SMALL_CASES, Operation
from bench.pictures import HEIGHT, WIDTH, depth_map_and_guide, photograph
from bench.report import Table, Timer
from support.gegl import Gegl
from support.images import Image


def tables(folder: Path, runs: int, only: str, with_peers: bool) -> Iterator[Table]:
    pixels = Image(photograph())
    depths = Image(depth_map_and_guide(WIDTH, HEIGHT)[0].clip(0, 1), "linear")
    devices: set[str] = set()

    def merge(operation: Operation) -> Timer:
        """Every timed call gets a new node, which has kept nothing."""

        def measure() -> float:
            gegl.node(operation.name, pixels, **operation.properties)
            if operation.takes_depth:
                gegl.connect("aux", depths)
            milliseconds = float(gegl.ask("merge")["ms"])
            assert not operation.name.startswith("clfx:") or gegl.get("error") == ""
            devices.update(device for _, device in gegl.jobs)
            return milliseconds

        return measure

    cases = [case for case in (*LARGE_CASES, *SMALL_CASES) if only in case.name]
    with Gegl(folder / "gegl", "opencl", {"GEGL_CACHE_SIZE": "8192"}) as gegl:
        rows = [case.row(merge, runs, with_peers, False) for case in cases]
    (device,) = devices
    assert device.startswith("opencl"), device
    cores = len(os.sched_getaffinity(0))
    yield Table(f"In GEGL on {cores} cores, {WIDTH}×{HEIGHT}, 8-bit RGB, {device}", rows)
