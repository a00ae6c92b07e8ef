"""Whatever the driver does, the call gives the right pixels and one notice that names the cause."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.programs import ROOT, Refusal, wait_for
from support.recipes import step
from tests.runner.harness import BLUR, CHEAP, ON_DEVICE, SMALL, assert_fell_back

OUT_OF_MEMORY, OUT_OF_RESOURCES, DEVICE_NOT_AVAILABLE = -4, -5, -2
# Far longer than a healthy stage stays silent on a busy machine.
SHORT_TIMEOUT = "3"
STAGES = {
    "clGetPlatformIDs": "listing devices",
    "clCreateContext": "opening the device",
    "clBuildProgram": "building and checking kernels",
    "clEnqueueNDRangeKernel": "running a filter",
}


def arm_at(machine, call, action, number=0):
    """A fault in mid-job needs a helper that has passed its check."""
    if STAGES[call] == "running a filter":
        assert machine.client().call() == ON_DEVICE
    machine.arm(call, action, number)


@pytest.mark.parametrize("call", STAGES)
@pytest.mark.parametrize(("action", "verb"), [("crash", "crashed"), ("hang", "hung")])
def test_a_crash_or_hang_bars_the_driver_until_it_is_retried(machine, call, action, verb):
    arm_at(machine, call, action)
    cause = f"{verb} while {STAGES[call]}"
    client = machine.client(CLFX_DEVICE_TIMEOUT=SHORT_TIMEOUT if action == "hang" else "60")
    assert_fell_back(client.call(), cause, "Devices")
    machine.assert_nothing_is_left()
    assert client.again() == ("cpu", "")

    machine.disarm()
    machine.forget_calls()
    client = machine.client()
    assert_fell_back(client.call(), cause)
    assert machine.calls() == []
    report = client.ask("devices")
    assert cause in report["text"]

    client.ask("retry")
    assert cause not in client.ask("devices")["text"]
    assert client.call() == ON_DEVICE


def test_a_driver_that_exits_has_crashed(machine):
    machine.arm("clCreateContext", "exit", 0)
    assert_fell_back(machine.client().call(), "crashed while opening", "exit 0")


@pytest.mark.parametrize(("action", "verb"), [("crash", "crashed"), ("hang", "hung")])
def test_the_device_report_survives_a_broken_listing(machine, action, verb):
    machine.arm("clGetPlatformIDs", action)
    report = machine.client(CLFX_DEVICE_TIMEOUT=SHORT_TIMEOUT).ask("devices")
    cpu, problem = report["text"].split("\n")
    assert cpu.startswith("cpu: ") and f"{verb} while listing" in problem


def test_a_new_driver_lifts_the_bar(machine):
    machine.arm("clGetPlatformIDs", "crash")
    client = machine.client()
    assert_fell_back(client.call(), "crashed", "Segmentation fault")
    machine.disarm()
    os.utime(machine.vendors / "fault.icd", (1, 1))
    assert client.call() == ON_DEVICE


def test_the_fault_driver_covers_every_call_that_the_product_makes():
    made = {f"cl{n}" for n in re.findall(r"X\((\w+)\)", (ROOT / "plugin/opencl/api.h").read_text())}
    covered = set(
        re.findall(r"\bcl[A-Z]\w+", Path(__file__).with_name("fault-driver.c").read_text())
    )
    assert "clEnqueueNDRangeKernel" in made
    # The ICD loader answers the first itself, and the helper never closes its context.
    assert made - covered <= {"clGetPlatformInfo", "clReleaseContext"}


def fail_each_call_in_turn(machine, steps, places):
    """`places` picks, from how often a call is made, which of those times it is to fail."""
    client = machine.client()
    for _ in range(2):  # the second time, kernels come from the cache
        machine.stop_helpers()
        before = machine.calls()
        machine.forget_calls()
        assert client.call(steps) == ON_DEVICE
    calls = machine.calls()
    faults = [(name, at) for name in dict.fromkeys(calls) for at in places(calls.count(name))]
    uncached = [(name, 0) for name in dict.fromkeys(before) if name not in calls]

    noticed = set()
    for name, skip in faults + uncached:
        machine.stop_helpers()
        machine.forget_calls()
        if (name, skip) in uncached:
            for file in machine.kernel_cache():
                file.unlink()
        machine.arm(name, "error", OUT_OF_RESOURCES, skip)
        device, notice = client.call(steps)
        # Some calls are optional, such as loading from the cache or timing a kernel.
        if (device, notice) != ON_DEVICE:
            assert_fell_back((device, notice), "OpenCL")
            noticed.add(name)
        assert skip or "fault" in machine.calls(), name
    assert noticed >= {"clCreateContext", "clCreateBuffer", "clEnqueueNDRangeKernel"}
    machine.disarm()
    assert client.call(steps) == ON_DEVICE


def test_an_error_from_each_call_in_turn(machine):
    fail_each_call_in_turn(machine, CHEAP, lambda times: {0, times - 1})


@pytest.mark.slow
def test_an_error_at_many_places_in_a_chain(machine):
    fail_each_call_in_turn(machine, [BLUR, CHEAP], lambda n: range(0, n, max(n // 8, 1)))


@pytest.mark.parametrize(
    ("action", "code", "name"),
    [
        ("error", OUT_OF_MEMORY, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("lose", DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"),
    ],
)
def test_after_an_error_in_mid_job_the_next_call_gets_a_new_helper(machine, action, code, name):
    arm_at(machine, "clEnqueueNDRangeKernel", action, code)
    client = machine.client()
    assert_fell_back(client.call(), name)
    machine.disarm()
    assert client.again() == ON_DEVICE


def test_a_batch_stops_trying_a_device_that_keeps_failing(machine):
    machine.arm("clCreateContext", "error", DEVICE_NOT_AVAILABLE)
    client = machine.client()
    client.ask("next", "--repeat=10")
    assert_fell_back(client.again(), "CL_DEVICE_NOT_AVAILABLE")
    assert machine.calls().count("fault") == 2


@pytest.mark.parametrize("steps", [BLUR, [BLUR, CHEAP]], ids=["one step", "chain"])
def test_wrong_pixels_bar_the_device(machine, steps):
    machine.arm("clEnqueueNDRangeKernel", "skip")
    client = machine.client()
    assert_fell_back(client.call(steps), "wrong pixels")
    machine.forget_calls()
    assert_fell_back(client.call(steps), "wrong pixels")
    assert machine.calls() == []
    assert "wrong pixels" in client.ask("devices")["text"]


def test_each_kernel_has_its_own_check(machine):
    client = machine.client()
    assert client.call(BLUR) == ON_DEVICE
    machine.arm("clEnqueueNDRangeKernel", "skip")
    assert_fell_back(client.call(CHEAP), "wrong pixels")


def test_a_kernel_is_checked_once(machine):
    client = machine.client()
    launches = []
    for _ in range(2):
        machine.forget_calls()
        assert client.call(CHEAP) == ON_DEVICE
        launches.append(machine.calls().count("clEnqueueNDRangeKernel"))
    assert launches[0] > launches[1] > 0
    assert not {"clCreateContext", "clBuildProgram"} & set(machine.calls())


def test_a_flat_answer_proves_nothing(machine):
    client = machine.client()
    opaque = type(SMALL)(SMALL.pixels[..., :3])
    assert client.call(step("brightness-contrast", brightness=-3), opaque) == ON_DEVICE
    machine.arm("clEnqueueNDRangeKernel", "skip")
    assert_fell_back(client.call(CHEAP, opaque), "wrong pixels")


def test_a_slow_kernel_build_is_no_hang(machine):
    assert machine.client().call() == ON_DEVICE
    machine.stop_helpers()
    machine.arm("clBuildProgram", "spin", 4)
    assert machine.client(CLFX_DEVICE_TIMEOUT=SHORT_TIMEOUT).call() == ON_DEVICE
    assert "fault" in machine.calls()


def test_a_build_that_spins_for_ever_is_a_hang(machine):
    machine.arm("clBuildProgram", "spin", 1000)
    assert_fell_back(machine.client(CLFX_DEVICE_TIMEOUT="0.15").call(), "hung")


def test_time_in_the_clients_own_callback_is_no_hang(machine):
    assert machine.client().call() == ON_DEVICE
    client = machine.client(CLFX_DEVICE_TIMEOUT=SHORT_TIMEOUT)
    client.ask("next", "--pause=4")
    assert client.again(in_memory=False) == ON_DEVICE


def cancel_a_hung_call(machine, call, timeout):
    arm_at(machine, call, "hang")
    client = machine.client(CLFX_DEVICE_TIMEOUT=timeout)
    client.ask("next", f"--cancel-at={machine.folder}/cancel")
    with ThreadPoolExecutor() as pool, pytest.raises(Refusal) as refusal:
        outcome = pool.submit(client.again)
        try:
            wait_for("the driver hangs", lambda: "fault" in machine.calls())
        finally:
            (machine.folder / "cancel").touch()
        outcome.result()
    assert refusal.value.code == "cancelled"
    return client


@pytest.mark.parametrize("call", ["clGetPlatformIDs", "clEnqueueNDRangeKernel"])
def test_cancel_does_not_wait_for_a_hung_driver(machine, call):
    cancel_a_hung_call(machine, call, timeout="1000")
    assert machine.helpers()


@pytest.mark.parametrize("call", ["clGetPlatformIDs", "clEnqueueNDRangeKernel"])
def test_a_hung_helper_ends_itself_after_a_cancel(machine, call):
    client = cancel_a_hung_call(machine, call, SHORT_TIMEOUT)
    machine.assert_nothing_is_left()
    assert_fell_back(client.again(), f"hung while {STAGES[call]}")


def test_a_frozen_helper_is_replaced(machine):
    client = machine.client(CLFX_DEVICE_TIMEOUT=SHORT_TIMEOUT)
    assert machine.client().call() == ON_DEVICE
    assert client.call() == ON_DEVICE
    os.killpg(machine.helpers()[0], signal.SIGSTOP)
    assert_fell_back(client.again(), "was stopped")
    machine.assert_nothing_is_left()


def test_a_kill_in_mid_job_is_not_held_against_the_driver(machine):
    arm_at(machine, "clEnqueueNDRangeKernel", "hang")
    client = machine.client()
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(client.call)
        wait_for("the job is under way", lambda: "fault" in machine.calls())
        os.kill(machine.worker(), signal.SIGKILL)
        assert_fell_back(outcome.result(), "was stopped")
    machine.assert_nothing_is_left()
    machine.disarm()
    assert client.call() == ON_DEVICE


def test_every_client_of_a_crashing_helper_gets_its_result(machine):
    arm_at(machine, "clEnqueueNDRangeKernel", "crash")
    with ThreadPoolExecutor() as pool:
        for outcome in pool.map(lambda client: client.call(), [machine.client() for _ in "abc"]):
            assert_fell_back(outcome, "crashed")
