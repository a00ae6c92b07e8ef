"""The clfx command over folders, beside libvips' own programs saving at the same settings."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import PIL.Image

from bench.peers import program
from bench.pictures import photograph
from bench.report import Row, Table, Timer, ahead, medians, timer, within
from support.programs import BUILD

SAVED_AS = {".jpg": "[Q=90,optimize_coding,subsample_mode=off]", ".png": "[filter=all]"}
CORES = len(os.sched_getaffinity(0))


def fill(folder: Path, count: int, width: int, height: int, suffix: str) -> Path:
    folder.mkdir()
    first = folder / f"0{suffix}"
    PIL.Image.fromarray(photograph("rgb", width, height)).save(first, quality=90)
    for index in range(1, count):
        shutil.copy(first, folder / f"{index}{suffix}")
    return folder


def into_a_new_folder(inputs: Path, work: Callable[[Path], object]) -> Timer:
    output = inputs.with_name("results")

    def measure() -> float:
        output.mkdir()
        milliseconds = timer(lambda: work(output))()
        assert len(os.listdir(output)) == len(os.listdir(inputs))
        shutil.rmtree(output)
        return milliseconds

    return measure


def clfx(inputs: Path, *options: str) -> Timer:
    command = [str(BUILD / "clfx"), "-q", "-r", "unsharp-mask sigma=2", *options, str(inputs)]
    return into_a_new_folder(inputs, lambda to: subprocess.check_call([*command, "-o", str(to)]))


def each_file(inputs: Path, template: str) -> Timer:
    """One process for each core at a time."""

    def work(output: Path) -> None:
        def run(path: Path) -> None:
            names = {"IN": str(path), "OUT": f"{output / path.name}{SAVED_AS[path.suffix]}"}
            subprocess.check_call([names.get(word, word) for word in template.split()])

        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(run, inputs.iterdir()))

    return into_a_new_folder(inputs, work)


def tables(folder: Path, runs: int) -> Iterator[Table]:
    if not program("vips"):
        return
    sharpen, copy = "vips sharpen IN OUT --sigma 2", "vips copy IN OUT"
    large = fill(folder / "large", 10, 4000, 3000, ".jpg")
    few, some, many = (fill(folder / f"{n}", n, 64, 48, ".png") for n in (20, 200, 2000))
    table = Table(f"Folders, unsharp mask, {CORES} cores")
    for name, inputs, lead in (("10 JPEGs of 12 MP", large, 2), ("20 PNGs of 64×48", few, 1)):
        others = {"libvips": each_file(inputs, sharpen), "floor": each_file(inputs, copy)}
        times = medians({"clfx": clfx(inputs)} | others, runs)
        targets = [
            ahead(times["clfx"], times["libvips"], "vips sharpen", lead),
            within(times["clfx"], times["floor"], "vips copy", 2),
        ]
        table.rows.append(Row(name, times, targets))

    thumbnail = each_file(large, "vipsthumbnail IN -s 2048 -o OUT")
    times = medians({"clfx": clfx(large, "--resize=2048"), "floor": thumbnail}, runs)
    target = within(times["clfx"], times["floor"], "vipsthumbnail", 1.4)
    table.rows.append(Row("10 JPEGs of 12 MP, to 2048 pixels", times, [target]))

    times = medians({"clfx": clfx(many), "200 files": clfx(some)}, runs)
    target = within(times["clfx"], times["200 files"], "200 files", 11)
    table.rows.append(Row("2,000 PNGs of 64×48", times, [target]))
    yield table
