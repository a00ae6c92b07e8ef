"""The same jobs in other libraries. One that is not installed is named, and left out."""

import functools
import importlib
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bench.report import Timer, timer

# A job is its kind, and a sigma, a radius or a matrix.
Job = tuple[str, Any]


@functools.cache
def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except (ImportError, OSError) as error:
        print(f"Left out: {name} ({error})", file=sys.stderr)
        return None


def opencv_call(job: Job) -> Callable[[Any, Any], object] | None:
    """Takes the source and the destination. Thresholds are clfx's defaults, in OpenCV's units."""
    cv2, (kind, value) = library("cv2"), job
    return {
        "gaussian": lambda a, to: cv2.GaussianBlur(a, (0, 0), value, dst=to),
        "matrix": lambda a, to: cv2.filter2D(a, -1, value, dst=to),
        "canny": lambda a, to: cv2.Canny(a, 0.08 * 1020, 0.2 * 1020, to, L2gradient=True),
        "bilateral": lambda a, to: cv2.bilateralFilter(a, 2 * value + 1, 25.5, value / 2, dst=to),
    }.get(kind)


def opencv(job: Job, pixels: np.ndarray, threads: int) -> Timer | None:
    cv2, call = library("cv2"), opencv_call(job)
    if not cv2 or not call:
        return None
    cv2.setNumThreads(threads)
    result = np.empty_like(pixels)
    return timer(lambda: call(pixels, result))


def opencv_opencl(job: Job, pixels: np.ndarray, resident: bool) -> Timer | None:
    cv2, call = library("cv2"), opencv_call(job)
    if not cv2 or not call or not cv2.ocl.haveOpenCL():
        return None
    source, result = cv2.UMat(pixels), cv2.UMat(pixels)
    if resident:
        return timer(lambda: (call(source, result), cv2.ocl.finish()))
    return timer(lambda: (call(cv2.UMat(pixels), result), result.get()))


def cupy(job: Job, pixels: np.ndarray) -> Timer | None:
    """On resident float32: its 8-bit results are rounded between the passes."""
    kind, value = job
    if kind not in ("gaussian", "matrix") or not library("cupy"):
        return None
    cp, ndimage = library("cupy"), library("cupyx.scipy.ndimage")
    source = cp.asarray(pixels).astype(cp.float32)
    result = cp.empty_like(source)
    if kind == "gaussian":
        call = functools.partial(ndimage.gaussian_filter, source, (value, value, 0))
    else:
        call = functools.partial(ndimage.correlate, source, cp.asarray(value[..., None]))
    return timer(lambda: (call(output=result, mode="nearest"), cp.cuda.Device().synchronize()))


def libvips(job: Job, pixels: np.ndarray) -> Timer | None:
    """By default it cuts a Gaussian at 1.8 sigma; 0.011 is 3 sigma, as in OpenCV."""
    kind, value = job
    vips = library("pyvips")
    if kind not in ("gaussian", "matrix") or not vips:
        return None
    vips.cache_set_max(0)
    image = vips.Image.new_from_memory(pixels.data, *pixels.shape[1::-1], pixels.shape[2], "uchar")
    if kind == "gaussian":
        return timer(lambda: image.gaussblur(value, min_ampl=0.011).write_to_memory())
    mask = vips.Image.new_from_array(np.rint(value * 4096).tolist(), scale=4096)
    return timer(lambda: image.conv(mask, precision="integer").write_to_memory())


def gmic(job: Job, pixels: np.ndarray, folder: Path) -> Timer | None:
    """By its own clock, so without its start and its reading of the file."""
    kind, value = job
    if kind != "gaussian":
        return None
    if not shutil.which("gmic"):
        print("Left out: gmic", file=sys.stderr)
        return None
    path, (height, width, channels) = folder / "planes.raw", pixels.shape
    pixels.transpose(2, 0, 1).tofile(path)
    script = f"raw:{path},uchar,{width},{height},1,{channels} t=$| blur {value},1,1"
    command = ["gmic", *script.split(), "echo_stdout", "seconds={$|-$t}", "remove"]

    def measure() -> float:
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return 1000 * float(re.findall(r"^seconds=([\d.]+)", said, re.MULTILINE)[0])

    return measure
