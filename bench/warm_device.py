"""Times the helper process and `auto`: python3 bench/warm_device.py build/runner-driver.

Pixels are in memory, so none of GIMP's transport is in these figures to hide the overheads.
"""

import argparse
import contextlib
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

BLUR = "gaussian-blur sigma=10"
RECIPES = ("brightness-contrast contrast=1.5", BLUR, "surface-blur sigma-space=5")
FRAMES = (
    "brightness-contrast contrast=1.{:02}",
    "gaussian-blur sigma=5.{:02}",
    "canny sigma=1.{:02}",
    "surface-blur sigma-space=5.{:02}",
)
Answer = dict[str, Any]


@dataclass(frozen=True)
class Picture:
    path: Path
    width: int
    height: int


class Client:
    """One runner-driver process, which stands for one of GIMP's plug-in processes."""

    def __init__(self, process: subprocess.Popen[bytes], output: Path) -> None:
        self.process, self.output = process, output

    def ask(self, *words: str) -> Answer:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(shlex.join(words).encode() + b"\0")
        self.process.stdin.flush()
        answer: Answer = json.loads(self.process.stdout.readline())
        if answer.get("error") or answer.get("notice"):
            raise SystemExit(f"{words}: {answer}")
        return answer

    def run(self, recipe: str, picture: Picture, *options: str) -> Answer:
        size = f"{picture.width},{picture.height}"
        source = f"--source=0,3,0,0,{size},1,0,0,{picture.path}"
        words = [f"--recipe={recipe}", source, f"--region=0,0,{size}", f"--output={self.output}"]
        return self.ask("job", *words, "--in-memory", *options)


class Bench:
    def __init__(self, program: Path, folder: Path, runs: int) -> None:
        self.program, self.folder, self.runs = program, folder, runs
        self.sockets = folder / "clfx"

    def picture(self, width: int, height: int) -> Picture:
        path = self.folder / f"{width}x{height}"
        np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8).tofile(path)
        return Picture(path, width, height)

    @contextlib.contextmanager
    def client(self, device: str) -> Iterator[Client]:
        environment = os.environ | {
            "CLFX_DEVICE": device,
            "XDG_RUNTIME_DIR": str(self.folder),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
        }
        pipe = subprocess.PIPE
        with (
            tempfile.TemporaryDirectory(dir=self.folder) as own,
            subprocess.Popen([self.program], stdin=pipe, stdout=pipe, env=environment) as process,
        ):
            yield Client(process, Path(own, "result"))

    def call(self, device: str, recipe: str, picture: Picture, repeat: int = 1) -> Answer:
        with self.client(device) as client:
            client.ask("next", "--fresh", f"--repeat={repeat}")
            return client.run(recipe, picture)

    def helper_runs(self) -> bool:
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                if bytes(self.sockets) in path.read_bytes():
                    return True
        return False

    def await_exit(self) -> float:
        start = time.monotonic()
        while self.helper_runs():
            time.sleep(0.05)
        return time.monotonic() - start

    def cool(self) -> None:
        """A helper exits when its socket is deleted."""
        for path in self.sockets.glob("*.socket"):
            path.unlink(missing_ok=True)
        self.await_exit()

    def compare(self, title: str, call: Callable[[str], Answer], *devices: str) -> None:
        """Takes turns, so that a change in the machine's load falls on all alike."""
        rounds = [[call(device) for device in devices] for _ in range(self.runs)]
        cells = [
            f"{d} {summary(list(a))}"
            for d, a in zip(devices, zip(*rounds, strict=True), strict=True)
        ]
        print(f"  {title}: {'; '.join(cells)}", flush=True)


def summary(answers: list[Answer]) -> str:
    times = [1000 * answer["seconds"] for answer in answers]
    used = "/".join(sorted({answer["device"].split()[0] for answer in answers}))
    return f"{statistics.median(times):.1f} ms ({min(times):.1f} to {max(times):.1f}, on {used})"


def time_getting_the_device(bench: Bench) -> None:
    tiny = bench.picture(16, 16)
    print("A whole 16x16 job from a new process")
    first = bench.call("opencl", BLUR, tiny)
    print(f"  first ever: {summary([first])}: {first['device']}")
    bench.cool()
    print(f"  cold, kernels cached: {summary([bench.call('opencl', BLUR, tiny)])}")
    print(f"  warm: {summary([bench.call('opencl', BLUR, tiny) for _ in range(20)])}")


def time_warm_calls(bench: Bench, large: Picture) -> None:
    print(f"{large.width}x{large.height} from a new process, device warm")
    for recipe in RECIPES:
        bench.call("opencl", recipe, large)
        bench.compare(
            recipe, partial(bench.call, recipe=recipe, picture=large), "cpu", "auto", "opencl"
        )
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: bench.call("opencl", BLUR, large, bench.runs), range(2)))
    print(f"  two clients at once, {bench.runs} blurs each: {summary(both)}")


def time_frames(bench: Bench) -> None:
    view = bench.picture(1920, 1080)
    print("A 1920x1080 frame with a new value, source kept")
    for recipe in FRAMES:
        for device in ("opencl", "auto", "cpu"):
            with bench.client(device) as client:
                frames = [client.run(recipe.format(i), view, "--keep") for i in range(1, 13)]
            print(f"  {recipe.split()[0]}: {device} {summary(frames[2:])}", flush=True)


def time_cold_calls(bench: Bench, title: str, recipe: str, picture: Picture, repeat: int) -> None:
    def call(device: str) -> Answer:
        bench.cool()
        return bench.call(device, recipe, picture, repeat)

    bench.compare(title, call, "cpu", "auto")


def time_auto(bench: Bench, large: Picture) -> None:
    print("Device cold")
    for recipe in RECIPES:
        time_cold_calls(bench, f"first call, {recipe}", recipe, large, 1)
    for width, height in ((256, 256), (640, 480), (1920, 1080)):
        picture = bench.picture(width, height)
        time_cold_calls(bench, f"100 blurs of {width}x{height}", BLUR, picture, 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/runner-driver")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--size", type=int, nargs=2, default=(6000, 4000))
    parser.add_argument("--idle", action="store_true", help="also wait for the helper to exit")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="clfx-bench-") as folder:
        bench = Bench(arguments.program.resolve(), Path(folder), arguments.runs)
        large = bench.picture(*arguments.size)
        try:
            time_getting_the_device(bench)
            time_warm_calls(bench, large)
            time_frames(bench)
            time_auto(bench, large)
            if arguments.idle:
                bench.call("opencl", BLUR, large)
                print(f"The helper exits after {bench.await_exit():.1f} s")
                print(f"  files left: {len(list(bench.sockets.glob('*')))}")
        finally:
            bench.cool()


if __name__ == "__main__":
    main()
