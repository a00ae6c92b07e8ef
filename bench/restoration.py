"""How much of a picture the restoring filters bring back, beside their peers."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import numpy as np

from bench.peers import library
from bench.report import Row, Table, verdict
from support.degrading import camera_noise, decibels, soft_lens, white_noise
from support.engine import BACK_ENDS, Engine
from support.images import Image, photograph
from support.quality import halo_and_gain, richardson_lucy, unsharp_masks

COLOR = ("astronaut.png", "chelsea.png", "coffee.png", "motorcycle_left.png")
GREY = ("camera.png", "moon.png")
CROP = 160  # BM3D's own program takes a minute for a whole picture.

Pair = tuple[np.ndarray, np.ndarray]  # spoilt, and clean


def bm3d(levels: float, noisy: np.ndarray) -> np.ndarray:
    peer = library("bm3d")
    run = peer.bm3d_rgb if noisy.shape[2] == 3 else peer.bm3d
    return np.rint(255 * np.atleast_3d(run(noisy / 255, levels / 255)).clip(0, 1))


def middle(name: str) -> np.ndarray:
    pixels = photograph(name).pixels
    top, left = ((side - CROP) // 2 for side in pixels.shape[:2])
    return np.array(pixels[top : top + CROP, left : left + CROP])


def score(restore: Callable[[np.ndarray], np.ndarray], pairs: list[Pair]) -> float:
    return float(np.mean([decibels(restore(spoilt), clean) for spoilt, clean in pairs]))


def with_noise(pictures: list[np.ndarray], levels: int) -> list[Pair]:
    return [(white_noise(clean, levels), clean) for clean in pictures]


def denoise_rows(cpu: Engine, with_peers: bool) -> Iterator[Row]:
    def row(name: str, pairs: list[Pair], told: tuple[int, ...] = ()) -> Row:
        scores = {"before": score(np.asarray, pairs)}
        scores["clfx"] = score(lambda noisy: cpu.run("denoise", Image(noisy)).pixels, pairs)
        if told and with_peers and library("bm3d"):
            scores["BM3D"] = max(score(partial(bm3d, levels), pairs) for levels in told)
        return Row(name, scores)

    whole = row("denoise, 25 levels", with_noise([photograph(n).pixels for n in COLOR], 25))
    yield Row(whole.job, whole.times, [verdict("≥ 31.1", whole.times["clfx"] >= 31.1)])
    color, grey = ([middle(name) for name in names] for names in (COLOR[:2], GREY))
    for levels in (5, 25, 50):
        yield row(f"denoise, {levels} levels, crops", with_noise(color, levels), (levels,))
    yield row("denoise, 25 levels, grey crops", with_noise(grey, 25), (25,))
    yield row("denoise, a camera's noise, crops", list(map(camera_noise, color)), (11, 15, 20))


def deconvolve_rows(cpu: Engine) -> Iterator[Row]:
    clean = photograph("camera.png").pixels
    for recipe, levels in (("deconvolve threshold=0", 0.5), ("deconvolve", 1.5)):
        soft = soft_lens(clean, levels=levels)
        results = {"before": soft, "clfx": cpu.run(recipe, Image(soft)).pixels}
        results["scikit-image"] = richardson_lucy(soft, 1, 20)
        scores = {name: decibels(pixels, clean) for name, pixels in results.items()}
        scores["best unsharp mask"] = max(decibels(e, clean) for e in unsharp_masks(cpu.run, soft))
        yield Row(f"{recipe}, {levels} levels of noise", scores)


def tables(with_peers: bool) -> Iterator[Table]:
    with closing(Engine(BACK_ENDS["cpu"])) as cpu:
        rows = [*denoise_rows(cpu, with_peers), *deconvolve_rows(cpu)]
        yield Table("Restoration, PSNR", rows, "dB")
        halo, gain = halo_and_gain(cpu.run, "local-contrast")
        other, _ = halo_and_gain(cpu.run, f"unsharp-mask sigma=40 amount={gain} light=perceptual")
        levels = {"clfx": 255 * halo, "unsharp-mask sigma=40": 255 * other}
        row = Row("local-contrast", levels, [verdict("≤ a quarter", halo <= other / 4)])
        yield Table("Halo beside a step, at the same gain of texture", [row], "8-bit levels")
