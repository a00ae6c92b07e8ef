"""What a device costs to get, and whether `auto` ever loses by it."""

import time
from collections.abc import Iterator
from pathlib import Path

from bench.in_gimp import BLUR, GimpBench, Scene, scene
from bench.pictures import photograph
from bench.report import Row, Table, Timer, at_most, medians, within
from support.gimp import dismiss_helper
from support.programs import BUILD, Driver

EXIT_SECONDS = 0.5  # a dismissed helper has gone by then


def cool(folder: Path) -> None:
    dismiss_helper(folder)
    time.sleep(EXIT_SECONDS)


def getting_the_device(folder: Path, runs: int) -> Table:
    (folder / "run").mkdir(mode=0o700, exist_ok=True)
    photograph("rgb", 16, 16).tofile(folder / "tiny")
    environment = {"CLFX_DEVICE": "opencl", "XDG_RUNTIME_DIR": str(folder / "run")}
    job = (
        f"--recipe={BLUR.recipe}",
        f"--source=0,3,0,0,16,16,1,0,0,{folder / 'tiny'}",
        "--region=0,0,16,16",
        f"--output={folder / 'result'}",
    )

    def warm() -> float:
        with Driver([BUILD / "runner-driver"], environment, silent=False) as driver:
            driver.ask("next", "--fresh")
            answer = driver.ask("job", *job)
        assert answer["device"].startswith("opencl"), answer
        return 1000 * float(answer["seconds"])

    def cold() -> float:
        cool(folder)
        return warm()

    times = medians({"first call": cold, "second call": warm}, runs)
    cool(folder)
    row = Row("16×16 blur", times, [at_most(times["second call"], 10)])
    return Table("A whole job in a new process, with getting the device", [row])


def auto_beside_cpu(folder: Path, runs: int) -> Table:
    benches = {device: GimpBench(folder, runs, "", False, device) for device in ("auto", "cpu")}
    table = Table("In GIMP, from a cold device")

    def from_cold(picture: Scene, recipe: str, calls: int) -> Timer:
        def measure() -> float:
            cool(benches["auto"].gimp_folder())
            return sum(picture.recipe(recipe)() for _ in range(calls))

        return measure

    with benches["auto"].start() as auto, benches["cpu"].start() as cpu:
        for name, pixels, recipe, calls in (
            (f"First call, {BLUR.name}", photograph(), BLUR.recipe, 1),
            ("First call, surface-blur", photograph(), "surface-blur", 1),
            ("100 blurs of 640×480", photograph("rgb", 640, 480), BLUR.recipe, 100),
        ):
            with scene(auto, pixels) as first, scene(cpu, pixels) as second:
                timers = {
                    "auto": from_cold(first, recipe, calls),
                    "cpu": from_cold(second, recipe, calls),
                }
                times = medians(timers, runs)
            table.rows.append(Row(name, times, [within(times["auto"], times["cpu"], "cpu", 1.1)]))
    return table


def tables(folder: Path, runs: int) -> Iterator[Table]:
    yield getting_the_device(folder, runs)
    yield auto_beside_cpu(folder, runs)
