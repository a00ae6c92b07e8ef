"""A broken driver under real GIMP: the menus register, and the call gives the right pixels."""

import os

import pytest

from support import images, reference
from support.gimp import Gimp
from tests.runner.harness import BLUR, ON_DEVICE

PICTURE = images.scene(300, 270, "rgba", "u16-perceptual")


def blur(gimp):
    _, layer = gimp.new_image(PICTURE.pixels)
    device = gimp.chain(layer, str(BLUR))
    reference.assert_matches_reference(images.Image(gimp.read(layer)), BLUR, PICTURE)
    return device.split()[0], gimp.messages()


@pytest.fixture
def gimp(machine):
    machine.arm("clGetPlatformIDs", "crash")
    environment = machine.environment | {"CLFX_DEVICE_TIMEOUT": "4"}
    del environment["GIMP2_DIRECTORY"]
    with Gimp(machine.folder, environment) as started:
        assert machine.calls() == []
        yield started
    assert started.process.returncode == 0


def test_a_driver_that_crashes_on_loading(gimp):
    assert gimp.call("gimp-procedural-db-proc-exists", "plug-in-clfx-gaussian-blur")
    device, messages = blur(gimp)
    assert device == "cpu" and messages.count("crashed while listing devices") == 1
    assert "crashed while listing devices" in gimp.call("plug-in-clfx-devices", 1)


@pytest.mark.parametrize(
    ("call", "action", "cause"),
    [("clEnqueueNDRangeKernel", "hang", "hung"), ("clFinish", "crash", "crashed")],
)
def test_a_fault_in_mid_job(machine, gimp, call, action, cause):
    machine.disarm()
    assert [blur(gimp), blur(gimp)] == [ON_DEVICE] * 2
    assert machine.calls().count("clCreateContext") == 1
    machine.arm(call, action)
    device, messages = blur(gimp)
    assert device == "cpu" and messages.count(f"{cause} while running a filter") == 1


def test_gimp_quits_while_the_helper_stays_warm(machine, gimp):
    machine.disarm()
    assert blur(gimp) == ON_DEVICE
    gimp.process.communicate(b"(gimp-quit 1)\n", timeout=30)
    os.kill(machine.worker(), 0)
    gimp.close = lambda: None
