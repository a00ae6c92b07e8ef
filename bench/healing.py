"""heal beside G'MIC's inpaint_matchpatch: on holes in photographs, and against the clock."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from bench.engine_alone import EngineBench
from bench.peers import program
from bench.pictures import HEIGHT, WIDTH, photograph
from bench.report import Row, Table, ahead, at_most, medians, verdict
from support.engine import BACK_ENDS, Engine
from support.images import Image

# `tools/ensure-packages pictures` installs them. None was used to choose heal's constants.
FOLDER = Path("/usr/share/backgrounds")
HELD_OUT = (
    "aitzgorri",
    "life",
    "picosdeeuropa",
    "friends",
    "seeding",
    "Dragonfly",
    "sunset",
    "Wine",
)
SIDE, HOLES_IN_EACH = 500, 3


class Trial(NamedTuple):
    name: str
    truth: np.ndarray
    hole: np.ndarray

    def damaged(self) -> np.ndarray:
        return np.where(self.hole[..., None], np.uint8([255, 0, 255]), self.truth)


def trials(paths: list[Path]) -> Iterator[Trial]:
    """Seeded crops of each photograph at 1,920 pixels across, with an ellipse in the middle."""
    rng = np.random.default_rng(0)
    for path in paths:
        photo = cv2.imread(str(path))[..., ::-1]
        size = (1920, 1920 * photo.shape[0] // photo.shape[1])
        photo = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
        for index in range(HOLES_IN_EACH):
            x, y = (rng.integers(side - SIDE) for side in size)
            axes, angle = rng.integers(35, 100, 2).tolist(), rng.uniform(0, 180)
            hole = np.zeros((SIDE, SIDE), np.uint8)
            cv2.ellipse(hole, (SIDE // 2, SIDE // 2), axes, angle, 0, 360, 1, cv2.FILLED)
            crop = photo[y : y + SIDE, x : x + SIDE].copy()
            yield Trial(f"{path.name.split('_')[0]} {index + 1}", crop, hole > 0)


def held_out() -> list[Trial]:
    return list(trials([next(FOLDER.glob(f"{name}_by_*.jpg")) for name in HELD_OUT]))


def by_clfx(engine: Engine, trial: Trial) -> np.ndarray:
    hole = Image(255 * trial.hole[..., None].astype(np.uint8))
    result = engine.run("heal hole=hole grow=0", Image(trial.damaged()), {"hole": hole})
    return np.asarray(result.pixels)


def by_gmic(folder: Path, trial: Trial) -> tuple[np.ndarray, float]:
    """On its defaults. The milliseconds are by its own clock."""
    cv2.imwrite(str(folder / "a.png"), trial.damaged()[..., ::-1])
    cv2.imwrite(str(folder / "hole.png"), 255 * trial.hole.astype(np.uint8))
    script = "a.png hole.png srand 1 t=$| inpaint_matchpatch[0] [1] echo_stdout seconds={$|-$t}"
    words = ["gmic", *script.split(), *["keep[0]", "cut", "0,255", "round", "output", "b.png"]]
    said = subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout
    seconds = float(re.findall(r"seconds=(\S+)", said)[0])
    return cv2.imread(str(folder / "b.png"))[..., ::-1], 1000 * seconds


def errors(trial: Trial, result: np.ndarray) -> tuple[float, float]:
    """In the hole: the RMS error in levels after a blur of sigma 2, and the mean error in stops of
    the local strength of what that blur takes away."""

    def blur(values: np.ndarray, sigma: float) -> np.ndarray:
        return np.asarray(cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma))

    def strength(pixels: np.ndarray) -> np.ndarray:
        return np.asarray(np.log2(blur(abs(pixels - blur(pixels, 2)).mean(axis=2), 8) + 0.2))

    blurred = (blur(result, 2) - blur(trial.truth, 2))[trial.hole]
    texture = abs(strength(result) - strength(trial.truth))[trial.hole]
    return float(np.sqrt(np.mean(blurred**2))), float(texture.mean())


def quality(folder: Path) -> Iterator[Table]:
    if not program("gmic") or not any(FOLDER.glob(f"{HELD_OUT[0]}_by_*")):
        print("Healing's quality is left out: it needs gmic, and `tools/ensure-packages pictures`.")
        return
    engine = Engine(BACK_ENDS["cpu"])
    pairs = [(t, (by_clfx(engine, t), by_gmic(folder, t)[0])) for t in held_out()]
    engine.close()
    found = np.array([[errors(trial, result) for result in results] for trial, results in pairs])
    table = Table(f"Healing {len(pairs)} holes", unit="mean")
    for index, name in enumerate(("Error after a blur, in levels", "Error in texture, in stops")):
        ours, theirs = found[..., index].T
        claim = verdict(f"lower in {(ours < theirs).sum()} holes", ours.mean() < theirs.mean())
        table.rows.append(Row(name, {"clfx": ours.mean(), "G'MIC": theirs.mean()}, [claim]))
    yield table


def square(side: int, size: tuple[int, int] = (WIDTH, HEIGHT)) -> np.ndarray:
    hole = np.zeros((size[1], size[0], 1), np.uint8)
    hole[(size[1] - side) // 2 :, (size[0] - side) // 2 :][:side, :side] = 255
    return hole


def dust() -> np.ndarray:
    hole, rng = square(0), np.random.default_rng(0)
    for _ in range(200):
        center = (int(rng.integers(WIDTH)), int(rng.integers(HEIGHT)))
        cv2.circle(hole, center, int(rng.integers(4, 16)), 255, cv2.FILLED)
    return hole


def speed(bench: EngineBench, on_device: bool) -> Iterator[Table]:
    """The engine, from a whole picture and a mask of its size in memory to the whole result."""
    photo = photograph()
    crop = photo[(HEIGHT - SIDE) // 2 :, (WIDTH - SIDE) // 2 :][:SIDE, :SIDE].copy()
    wire = cv2.line(square(0), (0, 500), (WIDTH, HEIGHT - 900), 255, 6)
    table = Table("")
    for name, images, limits in (
        ("200×200 in 500×500", [crop, square(200, (SIDE, SIDE))], (None, 40)),
        ("200×200 in 24 MP", [photo, square(200)], (None, 40)),
        ("1,000×1,000 in 24 MP", [photo, square(1000)], (3000, 200)),
        ("200 dust spots in 24 MP", [photo, dust()], (500, None)),
        ("A wire across 24 MP", [photo, wire], (None, None)),
    ):
        runs = bench.run(
            "opencl" if on_device else "cpu", images, lambda run: f"heal hole=photograph seed={run}"
        )
        limit = limits[on_device]
        row = Row(name, {"clfx": runs.total}, [at_most(runs.total, limit)] if limit else [])
        if name.startswith("200×200") and not on_device and bench.with_peers and program("gmic"):
            trial = Trial(name, crop, square(200, (SIDE, SIDE))[..., 0] > 0)
            row.times |= medians(
                {"G'MIC, on the crop": lambda t=trial: by_gmic(bench.folder, t)[1]}, bench.runs
            )
            row.targets.append(ahead(runs.total, row.times["G'MIC, on the crop"], "G'MIC", 4))
        table.title = f"Healing, {runs.device}"
        table.rows.append(row)
    yield table
