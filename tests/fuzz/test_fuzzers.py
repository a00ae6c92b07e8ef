"""A short, seeded run of every libFuzzer target. `make fuzz` runs them for longer."""

import os
import subprocess

import pytest

from support.programs import BUILD, ROOT, missing

RUNS = 15_000


@pytest.mark.parametrize("source", sorted(ROOT.glob("tests/*/*-fuzzer.c")), ids=lambda p: p.stem)
def test_no_finding(source, tmp_path):
    program = BUILD / "fuzz" / source.stem
    if not program.exists():
        missing(program)
    seeds = source.parent.glob(source.stem.replace("-fuzzer", "-seeds"))
    run = subprocess.run(
        ["setarch", "-R", program, "-seed=1", f"-runs={RUNS}", "-timeout=10", tmp_path, *seeds],
        cwd=tmp_path,
        env=os.environ | {"G_DEBUG": "fatal-warnings", "G_SLICE": "always-malloc"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert run.returncode == 0 and f"Done {RUNS} runs" in run.stderr, run.stderr[-4000:]
