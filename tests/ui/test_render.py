"""The programs that use the preview's rendering path without a display."""

import os
import subprocess

from support.programs import BUILD
from support.recipes import declarations
from tests.ui.session import sample


def run(tmp_path, *command):
    variables = os.environ | {"CLFX_DEVICE": "cpu", "GIMP2_DIRECTORY": str(tmp_path)}
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)


def test_unit_tests(tmp_path):
    done = run(tmp_path, BUILD / "render-test")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_benchmark_reports_every_filter_and_refuses_a_short_file(tmp_path):
    path = tmp_path / "image.ppm"
    path.write_bytes(b"P6\n# made by a test\n280 200\n255\n" + sample().tobytes())
    done = run(tmp_path, BUILD / "bench/preview", path)
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    assert done.returncode == 0, done.stderr
    assert {row[0] for row in rows} >= set(declarations()) - {"select-object"}
    assert all(0 <= float(first) <= float(settled) for _, first, settled, _ in rows)

    path.write_bytes(path.read_bytes()[:-1])
    assert run(tmp_path, BUILD / "bench/preview", path).returncode == 1
