"""clfx --check."""

import os
import re
import subprocess

from support.programs import BUILD
from support.recipes import declarations

WITHOUT_MODEL = [name for name in declarations() if name != "select-object"]


def check(machine):
    return subprocess.run(
        [BUILD / "clfx", "--check"],
        env=os.environ | machine.environment,
        capture_output=True,
        text=True,
        timeout=900,
    )


def test_a_good_device_has_a_line_for_each_filter(machine):
    run = check(machine)
    assert run.returncode == 0, run.stdout
    assert re.findall(r"^  (\S+) +ok(?: +[\d.]+){5}$", run.stdout, re.MULTILINE) == WITHOUT_MODEL
    assert re.search(r"^  select-object .*needs a model", run.stdout, re.MULTILINE)
    assert re.match(r"clfx \d.* Linux ", run.stdout) and ", driver " in run.stdout


def test_having_no_driver_is_said_and_is_no_failure(machine):
    machine.remove_driver()
    run = check(machine)
    assert run.returncode == 0 and "No OpenCL driver" in run.stdout and "Devices: 0." in run.stdout


def test_a_failure_hides_no_later_filter_and_its_bar_stays(machine):
    machine.arm("clEnqueueNDRangeKernel", "skip")
    run = check(machine)
    assert run.returncode == 1
    failed = re.findall(r"^  (\S+) +FAILED .*wrong pixels", run.stdout, re.MULTILINE)
    assert failed == WITHOUT_MODEL
    machine.disarm()
    run = check(machine)
    assert len(re.findall(r"^  \S+ +ok ", run.stdout, re.MULTILINE)) == len(WITHOUT_MODEL)
    assert re.search("Earlier: .*wrong pixels", run.stdout)
    devices = subprocess.check_output(
        [BUILD / "clfx", "--devices"], env=os.environ | machine.environment, text=True
    )
    assert "wrong pixels" in devices
