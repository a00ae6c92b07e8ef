"""The engine on pixels in memory, beside other libraries."""

import os
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench import peers
from bench.operations import FINISHING
from bench.pictures import cube_file, depth_map_and_guide, matrix, matrix_text, photograph
from bench.report import Row, Table, Timer, ahead, at_most, medians, verdict, within
from support.programs import BUILD

CHAIN = (
    "surface-blur sigma-space=2 unsharp-mask replace-color convolve matrix=sharpen "
    "brightness-contrast contrast=1.1"
)


@dataclass(frozen=True)
class Case:
    name: str
    pixels: str
    job: peers.Job
    cpu_lead: float | None = None  # over the fastest peer
    gpu_ms: float | None = None

    def recipe(self, run: int) -> str:
        """Each run differs by a hair, or the engine would answer from what it has kept."""
        kind, value = self.job
        hair = 1 + 1e-6 * run
        if kind == "gaussian":
            return f"gaussian-blur sigma={value * hair} light=perceptual"
        if kind == "matrix":
            return f'convolve divisor={hair} matrix="{matrix_text(value)}"'
        if kind == "lut":
            return f"lut file={value} opacity={1 / hair}"
        return {
            "canny": f"canny sigma=0 low={0.08 * hair}",
            "bilateral": f"surface-blur sigma-space={value / 2} sigma-color={0.1 * hair}",
            "median": f"median radius={value} percentile={50 * hair}",
            "denoise": f"denoise amount={hair}",
            "deconvolve": f"deconvolve sigma={1.5 * hair}",
            "local-contrast": f"local-contrast amount={0.5 * hair}",
            "dehaze": f"adjust exposure={hair - 1} | dehaze",
            "finishing": FINISHING.replace("exposure=0.3", f"exposure={0.3 * hair}"),
            "depth": f"depth-refine guide=photograph sigma-color={0.15 * hair}",
        }[kind]

    def images(self) -> list[np.ndarray]:
        if self.pixels == "small":
            return [photograph("rgb", 1920, 1080)]
        depth = self.pixels == "depth"
        return list(depth_map_and_guide(1920, 1080)) if depth else [photograph(self.pixels)]


BLUR = Case("Gaussian σ 10", "rgba", ("gaussian", 10), 2, 1.5)
SURFACE = Case("Surface blur, radius 10", "rgb", ("bilateral", 10), 2, 5)
MATRIX = Case("31×31 matrix", "rgba", ("matrix", matrix(31)), 2)
DEPTH = Case("depth-refine, 1920×1080", "depth", ("depth", 0), None, 10)
CASES = (
    Case("Gaussian σ 2", "rgba", ("gaussian", 2), 1, 1),
    BLUR,
    Case("Gaussian σ 100", "rgba", ("gaussian", 100), 2, 2),
    Case("5×5 matrix", "rgba", ("matrix", matrix(5)), 2, 0.3),
    MATRIX,
    Case("Canny, sigma 0", "grey", ("canny", 0), 1, 0.8),
    SURFACE,
    DEPTH,
    Case("lut, 33³", "rgb", ("lut", cube_file()), 2),
)
# On opaque RGBA clfx leaves alpha alone, while the peers filter it too.
RGB_CASES = (
    Case("Gaussian σ 2, RGB", "rgb", ("gaussian", 2)),
    Case("5×5 matrix, RGB", "rgb", ("matrix", matrix(5))),
)
CPU_CASES = (*RGB_CASES, Case("deconvolve, 20 rounds, 1920×1080", "small", ("deconvolve", 1.5), 10))
GPU_CASES = (
    *RGB_CASES,
    Case("median, radius 5", "rgb", ("median", 5)),
    Case("denoise", "rgb", ("denoise", 0), None, 60),
    Case("deconvolve, 20 rounds", "rgb", ("deconvolve", 1.5), None, 15),
    Case("local-contrast", "rgb", ("local-contrast", 0), None, 10),
    Case("dehaze, after an exposure", "rgb", ("dehaze", 0), None, 10),
    Case("six point steps", "rgb", ("finishing", 0), None, 4),
)
# A recipe up to its size, and two sizes of which the larger may cost so many times the smaller.
GROWING = (
    ("motion-blur angle=30 length=", 50, 500, 3),
    ("spin-blur angle=", 5, 50, 3),
    ("zoom-blur amount=", 0.1, 1, 3),
    ("lens-blur radius=", 10, 100, 10),
    ("median radius=", 5, 50, 10),
)


@dataclass(frozen=True)
class Runs:
    device: str
    total: float
    transfer: float
    kernel: float
    crossings: tuple[float, float]  # how often the image's bytes went up, and down

    def columns(self) -> dict[str, float]:
        return {"clfx": self.total, "transfer": self.transfer, "kernel": self.kernel}


def run_engine(
    mode: str, threads: int, files: list[str], recipes: list[str]
) -> tuple[str, list[list[float]]]:
    """The engine's name, and the figures of each run."""
    command = [str(BUILD / "bench/engine"), mode, str(threads), *[*files, "-"][:2], *recipes]
    device, *lines = subprocess.check_output(command, text=True).splitlines()
    return device, [[float(word) for word in line.split()] for line in lines]


class EngineBench:
    def __init__(self, folder: Path, runs: int, only: str, with_peers: bool) -> None:
        self.folder, self.runs, self.only, self.with_peers = folder, runs, only, with_peers
        self.threads = len(os.sched_getaffinity(0))

    def chosen(self, *cases: Case) -> list[Case]:
        return [case for case in cases if self.only in case.name]

    def describe(self, pixels: np.ndarray, name: str) -> str:
        pixels.tofile(self.folder / name)
        height, width, channels = pixels.shape
        kind = 0 if pixels.dtype == np.uint8 else 4
        layout = (kind, 3 if channels > 2 else 1, 1 - channels % 2, width, height)
        return ",".join(map(str, (*layout, self.folder / name)))

    def files(self, images: list[np.ndarray]) -> list[str]:
        return [self.describe(each, f"image{i}") for i, each in enumerate(images)]

    def cpu_timer(self, images: list[np.ndarray], recipe: str, threads: int = 0) -> Timer:
        """A process for each turn, in which the first run warms up."""
        files = self.files(images)
        return lambda: run_engine("cpu", threads, files, [recipe, recipe])[1][1][0]

    def run(self, mode: str, images: list[np.ndarray], recipe: Callable[[int], str]) -> Runs:
        warm_ups = 5  # a device's launches grow over the first few runs
        recipes = [recipe(run + 1) for run in range(warm_ups + self.runs)]
        device, runs = run_engine(mode, 0, self.files(images), recipes)
        assert len({run[3] for run in runs}) == 1, f"a run skipped passes: {recipes[0]}"
        total, transfer, kernel, _, up, down = map(
            statistics.median, zip(*runs[warm_ups:], strict=True)
        )
        size = images[0].nbytes
        return Runs(device, total, transfer, kernel, (up / size, down / size))

    def time_peers(
        self, makers: dict[str, Callable[[], Timer | None]], **ours: Timer
    ) -> dict[str, float]:
        timers = ours | {name: make() for name, make in makers.items() if self.with_peers}
        return medians({name: each for name, each in timers.items() if each}, self.runs)

    def cpu_row(self, case: Case) -> Row:
        images = case.images()
        times = self.time_peers(
            {
                "OpenCV": lambda: peers.opencv(case.job, images[0], self.threads),
                "libvips": lambda: peers.libvips(case.job, images[0]),
                "G'MIC": lambda: peers.gmic(case.job, images[0], self.folder),
                "FFmpeg": lambda: peers.ffmpeg(case.job, images[0], self.folder),
                "OpenColorIO": lambda: peers.opencolorio(case.job, images[0], self.threads),
            },
            clfx=self.cpu_timer(images, case.recipe(0)),
        )
        total = times["clfx"]
        targets = [at_most(total, 1500)] if case is DEPTH else []
        others = [(time, name) for name, time in times.items() if name != "clfx"]
        if case.cpu_lead and others:
            targets.append(ahead(total, *min(others), case.cpu_lead))
        return Row(case.name, times, targets)

    def on_cpu(self) -> Iterator[Table]:
        version = getattr(peers.library("cv2"), "__version__", "missing")
        title = f"Engine alone, {self.threads} cores (OpenCV {version})"
        yield Table(title, [self.cpu_row(case) for case in self.chosen(*CASES, *CPU_CASES)])

    def growth(self) -> Iterator[Table]:
        def compare(base: str, recipe: str, base_threads: int = 0) -> dict[str, float]:
            pixels = [photograph("rgb", 1920, 1080)]
            timers = {
                "clfx": self.cpu_timer(pixels, recipe),
                "base": self.cpu_timer(pixels, base, base_threads),
            }
            return medians(timers, self.runs)

        def convolve(side: int) -> str:
            (self.folder / f"matrix{side}").write_text(matrix_text(matrix(side)))
            return f"convolve matrix=@{self.folder}/matrix{side}"

        blur, surface = "gaussian-blur sigma=", "surface-blur sigma-space="
        table = Table(f"How the cost grows, 1920×1080, {self.threads} cores")
        for name, base, small, large, factor in (
            ("Gaussian σ 200", "σ 10", f"{blur}10", f"{blur}200", 1.3),
            ("Surface blur σ 50", "σ 8", f"{surface}8", f"{surface}50", 3),
            ("101×101 matrix", "31×31", convolve(31), convolve(101), 2),
            *((f"{r}{b}", f"{a}", f"{r}{a}", f"{r}{b}", most) for r, a, b, most in GROWING),
        ):
            if self.only in name:
                times = compare(small, large)
                table.rows.append(
                    Row(name, times, [within(times["clfx"], times["base"], base, factor)])
                )
        if self.only in SURFACE.name:
            times = compare(SURFACE.recipe(0), SURFACE.recipe(0), 1)
            scaling = ahead(times["clfx"], times["base"], "one core", self.threads / 2)
            table.rows.append(Row(SURFACE.name, times, [scaling]))
        yield table

    def resident_row(self, case: Case) -> tuple[str, Row]:
        images = case.images()
        # The engine would keep what these derive from the pixels alone.
        keeps_work = case.job[0] in ("denoise", "local-contrast", "depth")
        ours = self.run("fresh" if keeps_work else "resident", images, case.recipe)
        others = self.time_peers(
            {
                "OpenCV": lambda: peers.opencv_opencl(case.job, images[0], resident=True),
                "CuPy": lambda: peers.cupy(case.job, images[0]),
                "bm3d-triton": lambda: peers.bm3d_triton(case.job, images[0]),
            }
        )
        targets = [at_most(ours.total, case.gpu_ms)] if case.gpu_ms else []
        if case is MATRIX or case.job[0] in ("median", "denoise"):
            lead = 5 if case.job[0] == "median" else 1
            targets += [ahead(ours.total, time, name, lead) for name, time in others.items()]
        return ours.device, Row(case.name, ours.columns() | others, targets)

    def image_objects(self) -> Iterator[Table]:
        """The picture is small, so that an OpenCL runtime for CPUs can run this table too."""
        table, pixels = Table(""), [photograph("rgba", 1920, 1080)]
        blurs = ("gaussian-blur sigma=2", "motion-blur length=100", "spin-blur", "zoom-blur")

        def both_ways(recipe: str) -> dict[str, Runs]:
            modes = {"buffers": "opencl", "images": "images"}
            return {name: self.run(mode, pixels, lambda _: recipe) for name, mode in modes.items()}

        for recipe in (*blurs, "lut"):
            runs = both_ways(recipe)
            table.rows.append(Row(recipe, {name: each.kernel for name, each in runs.items()}))
            table.title = (
                f"Kernels on buffers and image objects, 1920×1080, {runs['images'].device}"
            )
        yield table

    def on_device(self) -> Iterator[Table]:
        if cases := self.chosen(*CASES, *GPU_CASES):
            devices, rows = zip(*map(self.resident_row, cases), strict=True)
            yield Table(f"Engine alone, resident data, {devices[0]}", list(rows))

        pixels = photograph("rgba")
        blur = self.run("opencl", [pixels], BLUR.recipe)
        others = self.time_peers({"OpenCV": lambda: peers.opencv_opencl(BLUR.job, pixels, False)})
        chain = self.run("opencl", [pixels], lambda _: CHAIN)
        claim = "crosses the bus {:.2f} times up, {:.2f} down".format(*chain.crossings)
        once = verdict(claim, max(chain.crossings) < 1.01)
        yield Table(
            f"Engine alone, from ordinary memory and back, {blur.device}",
            [
                Row(BLUR.name, blur.columns() | others, [at_most(blur.total, 15)]),
                Row("Five-step chain", chain.columns(), [once]),
            ],
        )
