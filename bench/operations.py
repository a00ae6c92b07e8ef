"""The GEGL operations that are timed, each with GEGL's counterpart."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bench.pictures import matrix, matrix_text
from bench.report import Row, Timer, ahead, medians, within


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
    gpu_lead: float = 1

    def row(self, merge: Callable[[Operation], Timer], runs: int, peers: bool, cpu: bool) -> Row:
        operations = {"clfx": self.ours, "copy": COPY}
        if peers and self.gimps_own:
            operations["GEGL's own"] = self.gimps_own
        times = medians({name: merge(each) for name, each in operations.items()}, runs)
        targets = []
        if self.copies and cpu:
            targets.append(within(times["clfx"], times["copy"], "copy", self.copies))
        if "GEGL's own" in times:
            lead = self.lead if cpu else self.gpu_lead
            targets.append(ahead(times["clfx"], times["GEGL's own"], "GEGL", lead))
        return Row(self.name, times, targets)


def blur(sigma: int, lead: float) -> Case:
    return Case(
        f"gaussian-blur σ {sigma}",
        Operation("clfx:gaussian-blur", {"sigma-x": sigma, "sigma-y": sigma}),
        Operation("gegl:gaussian-blur", {"std-dev-x": sigma, "std-dev-y": sigma}),
        lead,
    )


FINISHING = (
    'adjust exposure=0.3 vibrance=0.3 | curves rgb="0 0; 0.25 0.2; 0.75 0.8; 1 1" | '
    "color-mixer blue-lightness=-0.3 green-hue=-10 | lut | vignette | grain"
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
    Case("difference-edge", Operation("clfx:difference-edge"), Operation("gegl:edge")),
    Case(
        "adjust",
        Operation("clfx:adjust", {"exposure": 0.3}),
        Operation("gegl:exposure", {"exposure": 0.3}),
    ),
    Case(
        "local-contrast",
        Operation("clfx:local-contrast", {"shadows": 0.5}),
        Operation("gegl:shadows-highlights", {"shadows": 50}),
    ),
    Case("lut", Operation("clfx:lut")),
    Case("six point steps", Operation("clfx:recipe", {"recipe": FINISHING})),
    Case("dehaze", Operation("clfx:dehaze")),
    Case("smooth-skin", Operation("clfx:smooth-skin")),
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
        gpu_lead=4,
    ),
    Case(
        "lens-blur with a depth map",
        Operation("clfx:lens-blur-guided", {"radius": 30, "focus": 0, "focus-range": 0}, True),
        Operation("gegl:lens-blur", {"radius": 30}, True),
        gpu_lead=4,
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
