"""Select Object, beside the same network in ONNX Runtime."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.pictures import HEIGHT, WIDTH, photograph
from bench.report import Row, Table, at_most, verdict, within
from support.programs import BUILD, MODEL, ROOT

PYTHON, EXPORTED = BUILD / "torch/bin/python", BUILD / "torch/onnx"
JOBS = (
    "A new picture, to the first mask",
    "Each further click",
    "A new picture, to the dialog's first frame",
    "A further click, to the dialog's first frame",
    "A further click, to the settled frame",
)


class Contender:
    """A program that does its work once for each line, and answers with a name and its times."""

    def __init__(self, command: list[object], environment: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            list(map(str, command)),
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.name, self.times = "", list[list[float]]()

    def take_turn(self) -> None:
        assert self.process.stdin and self.process.stdout
        print(file=self.process.stdin, flush=True)
        self.name, *times = self.process.stdout.readline().split("\t")
        self.times.append(list(map(float, times)))
        time.sleep(0.2)  # ONNX Runtime's threads spin for a while

    def finish(self) -> tuple[list[float], float]:
        """The medians after the first turn, and the peak of its memory in MB."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.communicate()
        peak = sum(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) * 1024 / 1e6
        return list(np.median(self.times[1:], axis=0)), peak


def tables(folder: Path, runs: int, with_peers: bool, device: str) -> Iterator[Table]:
    if not any(MODEL.glob("*.safetensors")):
        print("Select Object is left out: it needs `make model`.")
        return
    photograph().tofile(folder / "picture")
    np.save(folder / "picture.npy", photograph())
    environment = os.environ | {"CLFX_DEVICE": device, "CLFX_MODEL_FOLDER": str(MODEL)}
    commands = [[BUILD / "bench/selecting", WIDTH, HEIGHT, folder / "picture"]]
    if device == "cpu" and with_peers and (EXPORTED / "decoder.onnx").exists():
        commands.append([PYTHON, ROOT / "bench/onnx_peer.py", EXPORTED, folder / "picture.npy"])
    elif device == "cpu" and with_peers:
        print("ONNX Runtime is left out: it needs `make onnx`.")
    contenders = [Contender(command, environment) for command in commands]
    for contender in contenders * (runs + 1):
        contender.take_turn()
    (ours, memory), *peers = (contender.finish() for contender in contenders)
    assert contenders[0].name.startswith(device), contenders[0].name
    rows = [Row(job, {"clfx": ms}) for job, ms in zip(JOBS, ours, strict=True)]
    rows[1].targets.append(at_most(ours[1], 80 if device == "cpu" else 16))
    if device == "cpu":
        rows[0].targets.append(verdict(f"{memory:.0f} MB in all (≤ 1,000)", memory <= 1000))
    else:
        rows[0].targets.append(at_most(ours[0], 100))
    for theirs, _ in peers:
        rows[0].times["ONNX Runtime"], rows[1].times["ONNX Runtime"] = theirs
        rows[0].targets.append(within(ours[0], theirs[0], "ONNX Runtime", 1.5))
    yield Table(f"Select Object, 24 MP, {contenders[0].name}", rows)
