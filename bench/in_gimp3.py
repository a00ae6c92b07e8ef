"""Operations merged into a layer in headless GIMP 3, beside GIMP's own and beside a plain copy."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.operations import LARGE_CASES, SMALL_CASES, Case, Operation
from bench.pictures import HEIGHT, WIDTH, depth_map_and_guide, photograph
from bench.report import Table, Timer
from support.gimp3 import Gimp3
from support.images import Image


class Gimp3Bench:
    def __init__(self, folder: Path, runs: int, only: str, with_peers: bool, device: str) -> None:
        self.folder, self.runs, self.only = folder / f"gimp3-{device}", runs, only
        self.with_peers, self.device = with_peers, device

    def merge(self, gimp: Gimp3, image: int, operation: Operation) -> Timer:
        """Every timed call gets a fresh copy, so that all see the same pixels."""
        texts = {key: str(value) for key, value in operation.properties.items()}

        def measure() -> float:
            copy, layer = gimp.call("duplicate", image)
            aux = self.depth_map if operation.takes_depth else None
            milliseconds = float(gimp.call("apply", layer, operation.name, texts, False, aux))
            gimp.call("delete", copy)
            return milliseconds

        return measure

    def table(self, gimp: Gimp3, cases: list[Case], width: int, height: int) -> Table:
        image, _ = gimp.new_image(Image(photograph("rgb", width, height)))
        depths = depth_map_and_guide(1920, 1080)[0].clip(0, 1)
        _, self.depth_map = gimp.new_image(Image(depths, "linear"))
        merge = partial(self.merge, gimp, image)
        rows = [case.row(merge, self.runs, self.with_peers, self.device == "cpu") for case in cases]
        gimp.call("delete", image)
        # An operation with an error would have passed the image through, in no time.
        assert "clfx-Message" not in gimp.messages(), gimp.messages()
        (device,) = set(re.findall(r"clfx-DEBUG.* on (.*)", gimp.messages()))
        assert device.startswith(self.device), device
        return Table(f"In GIMP 3, {width}×{height}, 8-bit RGB, {device}", rows)

    def tables(self) -> Iterator[Table]:
        environment = {"CLFX_DEVICE": self.device, "G_MESSAGES_DEBUG": "clfx"}
        with Gimp3(self.folder, environment, settings="(tile-cache-size 8G)\n") as gimp:
            for cases, size in [(LARGE_CASES, (WIDTH, HEIGHT)), (SMALL_CASES, (1920, 1080))]:
                if chosen := [case for case in cases if self.only in case.name]:
                    yield self.table(gimp, chosen, *size)
