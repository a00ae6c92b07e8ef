"""The same jobs in other libraries. One that is not installed is named, and left out."""

import functools
import importlib
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from bench.report import Timer, timer

# A job is its kind, and a sigma, a radius, a matrix or a file.
Job = tuple[str, Any]


@functools.cache
def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except (ImportError, OSError) as error:
        print(f"Left out: {name} ({error})", file=sys.stderr)
        return None


@functools.cache
def program(name: str) -> bool:
    if not shutil.which(name):
        print(f"Left out: {name}", file=sys.stderr)
    return bool(shutil.which(name))


def warmed(work: Callable[[], object]) -> Timer:
    """A first call on a GPU builds kernels, and a slow one would be taken as the only figure."""
    work()
    return timer(work)


def opencv_call(job: Job) -> Callable[[Any, Any], object] | None:
    """Takes the source and the destination. Thresholds are clfx's defaults, in OpenCV's units."""
    cv2, (kind, value) = library("cv2"), job
    return {
        "gaussian": lambda a, to: cv2.GaussianBlur(a, (0, 0), value, dst=to),
        "matrix": lambda a, to: cv2.filter2D(a, -1, value, dst=to),
        "canny": lambda a, to: cv2.Canny(a, 0.08 * 1020, 0.2 * 1020, to, L2gradient=True),
        "bilateral": lambda a, to: cv2.bilateralFilter(a, 2 * value + 1, 25.5, value / 2, dst=to),
        "denoise": lambda a, to: cv2.fastNlMeansDenoisingColored(a, to, 10, 10),
    }.get(kind)


def opencv(job: Job, pixels: np.ndarray, threads: int) -> Timer | None:
    cv2, call = library("cv2"), opencv_call(job)
    if not cv2 or not call or job[0] == "denoise":
        return None
    cv2.setNumThreads(threads)
    result = np.empty_like(pixels)
    return timer(lambda: call(pixels, result))


def separable_filter(taps: np.ndarray, source: Any, result: Any) -> object:
    return library("cv2").sepFilter2D(source, -1, taps, taps, dst=result)


def opencv_opencl(job: Job, pixels: np.ndarray, resident: bool) -> Timer | None:
    cv2, call = library("cv2"), opencv_call(job)
    if not cv2 or not call or not cv2.ocl.haveOpenCL():
        return None
    if job[0] == "gaussian":  # GaussianBlur runs on the CPU, even in a UMat.
        taps = cv2.getGaussianKernel(6 * job[1] + 1, job[1], cv2.CV_32F)
        call = functools.partial(separable_filter, taps)
    source, result = cv2.UMat(pixels), cv2.UMat(pixels)
    if resident:
        return warmed(lambda: (call(source, result), cv2.ocl.finish()))
    return warmed(lambda: (call(cv2.UMat(pixels), result), result.get()))


def cupy(job: Job, pixels: np.ndarray) -> Timer | None:
    """On resident float32, as CuPy rounds 8-bit results between passes. The median stays 8-bit."""
    kind, value = job
    if kind not in ("gaussian", "matrix", "median") or not library("cupy"):
        return None
    cp, ndimage = library("cupy"), library("cupyx.scipy.ndimage")
    source = cp.asarray(pixels).astype(cp.float32)
    result = cp.empty_like(source)
    if kind == "gaussian":
        call = functools.partial(ndimage.gaussian_filter, source, (value, value, 0), truncate=3)
    elif kind == "median":
        source, result = cp.asarray(pixels), cp.asarray(pixels)
        disc = np.hypot(*np.mgrid[-value : value + 1, -value : value + 1])[..., None] <= value
        call = functools.partial(ndimage.median_filter, source, footprint=cp.asarray(disc))
    else:
        call = functools.partial(ndimage.correlate, source, cp.asarray(value[..., None]))
    return warmed(lambda: (call(output=result, mode="nearest"), cp.cuda.Device().synchronize()))


def bm3d_triton(job: Job, pixels: np.ndarray) -> Timer | None:
    """Both stages, on resident floats. It is told the noise."""
    if job[0] != "denoise" or not library("bm3d_triton"):
        return None
    torch, denoise = library("torch"), library("bm3d_triton").denoise
    source = torch.tensor(pixels, device="cuda").permute(2, 0, 1)[None].contiguous() / 255
    return warmed(
        lambda: (denoise(source, sigma=10 / 255, two_step=True), torch.cuda.synchronize())
    )


def libvips(job: Job, pixels: np.ndarray) -> Timer | None:
    """By default it cuts a Gaussian at 1.8 sigma; 0.011 is 3 sigma, as in OpenCV."""
    kind, value = job
    vips = library("pyvips")
    if kind not in ("gaussian", "matrix") or not vips:
        return None
    if (value if kind == "gaussian" else len(value)) > 30:
        return None  # It takes minutes, and is far from the fastest.
    vips.cache_set_max(0)
    image = vips.Image.new_from_memory(pixels.data, *pixels.shape[1::-1], pixels.shape[2], "uchar")
    if kind == "gaussian":
        return timer(lambda: image.gaussblur(value, min_ampl=0.011).write_to_memory())
    mask = vips.Image.new_from_array(np.rint(value * 4096).tolist(), scale=4096)
    return timer(lambda: image.conv(mask, precision="integer").write_to_memory())


def gmic(job: Job, pixels: np.ndarray, folder: Path) -> Timer | None:
    """By its own clock, so without its start and its reading of the file."""
    kind, value = job
    command = {
        "gaussian": f"blur {value},1,1",
        "deconvolve": f"deblur_richardsonlucy {value},20",
        "lut": "map_clut[0] [1]",
    }.get(kind)
    if not command or not program("gmic"):
        return None
    if kind == "deconvolve":
        pixels = pixels[..., :1]  # clfx, too, works on one channel.
    table = f"input_cube {value}" if kind == "lut" else ""
    path, (height, width, channels) = folder / "planes.raw", pixels.shape
    pixels.transpose(2, 0, 1).tofile(path)
    script = f"raw:{path},uchar,{width},{height},1,{channels} {table} t=$| {command}"
    words = ["gmic", *script.split(), "echo_stdout", "seconds={$|-$t}", "remove"]

    def measure() -> float:
        said = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        return 1000 * float(re.findall(r"^seconds=([\d.]+)", said, re.MULTILINE)[0])

    return measure


def ffmpeg(job: Job, pixels: np.ndarray, folder: Path) -> Timer | None:
    """What the filter adds to a run that only reads the frames."""
    kind, value = job
    if kind != "lut" or not program("ffmpeg"):
        return None
    path, (height, width, _), frames = folder / "frame.raw", pixels.shape, 2
    pixels.tofile(path)
    source = f"-v error -stream_loop {frames - 1} -f rawvideo -pix_fmt rgb24 -s {width}x{height} -i"

    def run(graph: str) -> float:
        words = ["ffmpeg", *source.split(), str(path), "-vf", graph, "-f", "null", "-"]
        return timer(lambda: subprocess.check_call(words))()

    return lambda: (run(f"lut3d={value}:interp=tetrahedral") - run("null")) / frames


def opencolorio(job: Job, pixels: np.ndarray, threads: int) -> Timer | None:
    """It has no threads of its own, so each gets a strip."""
    kind, value = job
    if kind != "lut" or not library("PyOpenColorIO"):
        return None
    ocio = library("PyOpenColorIO")
    table = ocio.FileTransform(str(value), interpolation=ocio.INTERP_TETRAHEDRAL)
    processor = ocio.Config.CreateRaw().getProcessor(table)
    depths = (ocio.BIT_DEPTH_UINT8, ocio.BIT_DEPTH_UINT8)
    cpu = processor.getOptimizedCPUProcessor(*depths, ocio.OPTIMIZATION_DEFAULT)

    def measure() -> float:
        strips = np.array_split(pixels.copy(), threads)
        with ThreadPoolExecutor(threads) as pool:
            return timer(lambda: list(pool.map(cpu.applyRGB, strips)))()

    return measure
