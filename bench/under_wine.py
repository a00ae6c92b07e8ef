"""The CPU engine for Windows under Wine, beside Linux's: `make bench-windows`."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from bench.engine_alone import EngineBench
from bench.report import Row, Table, within
from support.images import scene
from support.programs import BUILD
from support.recipes import recipe_text
from tests.parity.cases import NAMES, busy, by_transform
from tests.windows.wine import WINDOWS_BUILD, Wine

WIDTH, HEIGHT = 3000, 2000
RUNS_IN_A_TURN = 3  # the first warms up


def fastest(command: list[str], environment: dict[str, str]) -> tuple[str, float]:
    """The engine's name, and its best time."""
    said = subprocess.check_output(command, env=os.environ | environment, text=True)
    name, _, *runs = said.splitlines()
    return name, min(float(run.split()[0]) for run in runs)


def table(folder: Path, wine: Wine, turns: int, only: str, threads: int) -> Table:
    picture = scene(WIDTH, HEIGHT, "rgb", "u8-perceptual").pixels
    files = EngineBench(folder, turns, only, False).files([picture, picture[::-1].copy()])
    jobs = {name: recipe_text(busy(name)) for name in NAMES}
    jobs["convolve by FFT"] = recipe_text(by_transform())
    systems = {
        "Linux": ([str(BUILD / "bench/engine")], {}),
        "Wine": (["wine", str(WINDOWS_BUILD / "bench/engine.exe")], wine.with_libraries),
    }
    result = Table("")
    for job, recipe in jobs.items():
        if only not in job:
            continue
        recipes = [recipe.replace("guide=photo", "guide=photograph")] * RUNS_IN_A_TURN
        best = dict.fromkeys(systems, float("inf"))
        # They take turns, so a change in the load falls on both alike.
        for system in [*systems] * turns:
            program, environment = systems[system]
            name, time = fastest([*program, "cpu", str(threads), *files, *recipes], environment)
            best[system] = min(best[system], time)
            result.title = f"The engine, {WIDTH}×{HEIGHT} RGB, best of each, {name}"
        result.rows.append(Row(job, best, [within(best["Wine"], best["Linux"], "Linux", 1.2)]))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the jobs whose name contains this")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--threads", type=int, default=0, help="0 for every processor")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="clfx-bench-") as name:
        wine = Wine(Path(name))
        try:
            print(table(Path(name), wine, options.turns, options.only, options.threads).markdown())
        finally:
            wine.close()


if __name__ == "__main__":
    main()
