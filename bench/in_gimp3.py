"""Operations merged into a layer in headless GIMP 3, beside GIMP's own and beside a plain copy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.pictures import HEIGHT, WIDTH, depth_map_and_guide, matrix, matrix_text, photograph
from bench.report import Row, Table, Timer, ahead, medians, within
from support.gimp3 import Gimp3
from support.images import Image


@dataclass(frozen=True)
class Operation:
    name: str
    properties: dict[str, object] = field(default_factory=dict)
    takes_depth: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    ours: Operation
    gimps_own: Operation | None = None
    lead: float = 1  # over GIMP's own
    copies: float | None = None  # at most so many times the copy


def blur(sigma: int, lead: float) -> Case:
    return Case(
        f"gaussian-blur σ {sigma}",
        Operation("clfx:gaussian-blur", {"sigma-x": sigma, "sigma-y": sigma}),
        Operation("gegl:gaussian-blur", {"std-dev-x": sigma, "std-dev-y": sigma}),
        lead,
    )


COPY = Operation("test:copy")
CELLS: dict[str, object] = {
    f"{column}{row + 1}": matrix(5)[row, index]
    for row in range(5)
    for index, column in enumerate("abcde")
}
LARGE_CASES = (
    blur(10, 4),
    blur(200, 1),
    Case("unsharp-mask", Operation("clfx:unsharp-mask"), Operation("gegl:unsharp-mask")),
    Case(
        "brightness-contrast",
        Operation("clfx:brightness-contrast", {"contrast": 1.2}),
        Operation("gegl:brightness-contrast", {"contrast": 1.2}),
        copies=1.5,
    ),
    Case(
        "replace-color",
        Operation("clfx:replace-color"),
        Operation("gegl:color-exchange", {"from-color": "#ff0000", "red-threshold": 0.25}),
        copies=1.5,
    ),
    Case(
        "convolve 5×5",
        Operation("clfx:convolve", {"matrix": matrix_text(matrix(5))}),
        Operation("gegl:convolution-matrix", CELLS),
    ),
    Case("sobel", Operation("clfx:sobel"), Operation("gegl:edge-sobel")),
    Case("canny", Operation("clfx:canny")),
)
# GIMP's own take up to minutes over 24 megapixels.
SMALL_CASES = (
    Case(
        "surface-blur",
        Operation("clfx:surface-blur"),
        Operation("gegl:gaussian-blur-selective", {"blur-radius": 10, "max-delta": 0.1}),
    ),
    Case(
        "lens-blur",
        Operation("clfx:lens-blur", {"radius": 30}),
        Operation("gegl:lens-blur", {"radius": 30}),
        lead=2,
    ),
    Case(
        "lens-blur with a depth map",
        Operation("clfx:lens-blur-guided", {"radius": 30, "focus": 0, "focus-range": 0}, True),
        Operation("gegl:lens-blur", {"radius": 30}, True),
    ),
    Case(
        "denoise",
        Operation("clfx:denoise"),
        Operation("gegl:denoise-dct"),
        lead=2,
    ),
    Case(
        "motion-blur",
        Operation("clfx:motion-blur", {"length": 100, "angle": 30}),
        Operation("gegl:motion-blur-linear", {"length": 100, "angle": 30}),
    ),
    Case(
        "spin-blur",
        Operation("clfx:spin-blur", {"angle": 10}),
        Operation("gegl:motion-blur-circular", {"angle": 10}),
    ),
    Case(
        "zoom-blur",
        Operation("clfx:zoom-blur", {"amount": 0.2}),
        Operation("gegl:motion-blur-zoom", {"factor": 0.2}),
    ),
    Case(
        "median",
        Operation("clfx:median", {"radius": 10}),
        Operation("gegl:median-blur", {"radius": 10}),
    ),
)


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

    def row(self, gimp: Gimp3, image: int, case: Case) -> Row:
        operations = {"clfx": case.ours, "copy": COPY}
        if self.with_peers and case.gimps_own:
            operations["GIMP's own"] = case.gimps_own
        timers = {name: self.merge(gimp, image, each) for name, each in operations.items()}
        times = medians(timers, self.runs)
        targets = [within(times["clfx"], times["copy"], "copy", case.copies)] if case.copies else []
        if "GIMP's own" in times:
            targets.append(ahead(times["clfx"], times["GIMP's own"], "GIMP", case.lead))
        return Row(case.name, times, targets)

    def table(self, gimp: Gimp3, cases: list[Case], width: int, height: int) -> Table:
        image, _ = gimp.new_image(Image(photograph("rgb", width, height)))
        depths = depth_map_and_guide(1920, 1080)[0].clip(0, 1)
        _, self.depth_map = gimp.new_image(Image(depths, "linear"))
        rows = [self.row(gimp, image, case) for case in cases]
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
