"""The module is a guest in its host's process, and leaves that process as it was."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import reference
from support.gegl import MODULE, Gegl, link_modules
from support.images import scene
from support.programs import comma_locale, skip_on_pocl_7_1
from support.recipes import step
from tests.runner.harness import Machine

BLUR = step("gaussian-blur", sigma=2)
IMAGE = scene(150, 140, "rgba", "u8-perceptual")


def of_process(gegl, file):
    return Path(f"/proc/{gegl.driver.process.pid}/{file}").read_text()


def signal_handling(gegl):
    """Of the 31 standard signals. The C library takes the next two for its threads."""
    masks = re.findall(r"Sig(Blk|Ign|Cgt):\s*(\w+)", of_process(gegl, "status"))
    return {kind: int(mask, 16) & 0x7FFFFFFF for kind, mask in masks}


@pytest.fixture
def machine(tmp_path):
    skip_on_pocl_7_1("the fault driver sees none of its calls")
    made = Machine(tmp_path)
    yield made
    made.close()


def test_only_the_entry_points_are_exported():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", MODULE], text=True)
    assert symbols.split() == ["gegl_module_query", "gegl_module_register"]
    libraries = subprocess.check_output(["objdump", "-p", MODULE], text=True)
    assert not re.search("NEEDED.*(gtk|gimp|vips|OpenCL)", libraries)


def test_the_driver_stays_in_the_helper_and_signals_stay_as_they_were(machine, tmp_path):
    with Gegl(tmp_path / "without", install=False) as plain:
        plain.operations()
        before = signal_handling(plain)
    with Gegl(tmp_path, "opencl", machine.environment) as gegl:
        gegl.operations()
        gegl.node_for(BLUR, IMAGE)
        assert not machine.helpers() and not machine.calls()
        reference.assert_matches_reference(gegl.run(BLUR, IMAGE), BLUR, IMAGE)
        assert machine.helpers() and "clEnqueueNDRangeKernel" in machine.calls()
        assert not re.search("fault-driver|pocl", of_process(gegl, "maps"))
        assert signal_handling(gegl) == before


def test_a_crash_of_the_driver_ends_in_the_cpu_s_result_and_one_notice(machine, tmp_path):
    with Gegl(tmp_path, "opencl", machine.environment) as gegl:
        gegl.run(BLUR, IMAGE)
        machine.arm("clEnqueueNDRangeKernel", "crash", skip=2)
        gegl.node_for(BLUR, IMAGE)
        reference.assert_matches_reference(gegl.render(chunk=(64, 64)), BLUR, IMAGE)
        assert "fault" in machine.calls() and gegl.jobs[-1][1].startswith("cpu")
        notices = [line for line in gegl.log if line.startswith("GEGL clfx: ")]
        assert len(notices) == 1 and "The CPU is used instead." in notices[0]
        assert gegl.get("error") == ""


def test_of_two_copies_the_one_that_is_loaded_last_serves(tmp_path):
    """GEGL loads the system's modules and then the user's. Here only the last has translations."""
    shutil.copy(MODULE, tmp_path / "copy.so")
    link_modules(tmp_path / "data", clfx=tmp_path / "copy.so")
    (tmp_path / "later").mkdir()
    for name in ("clfx.so", "the-same-again.so"):
        (tmp_path / "later" / name).symlink_to(MODULE)
    for loads_both in (False, True):
        with Gegl(tmp_path, environment=comma_locale(), install=False) as gegl:
            if loads_both:
                gegl.ask("load", tmp_path / "later")
            title = gegl.operations()["clfx:gaussian-blur"]["title"]
            assert ("Weichzeichner" in title) == loads_both
            reference.assert_matches_reference(gegl.run(BLUR, IMAGE), BLUR, IMAGE)
