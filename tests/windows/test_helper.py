"""The runner's tests, on the zip's helper under Wine. Wine's OpenCL.dll leads to the fault driver.

A test that needs Linux's signals or files has a counterpart of the same name here.
"""

import os
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.programs import wait_for
from tests.runner import test_faults, test_helper, test_jobs
from tests.runner.harness import ON_DEVICE, Client, Machine, assert_fell_back
from tests.windows.wine import WINDOWS_BUILD, helpers_with, windows_path

HELPER_TESTS = [
    "test_regions_guides_and_added_alpha_cross_intact",
    "test_a_large_matrix_crosses",
    "test_a_callbacks_error_is_the_jobs_and_the_connection_survives",
    "test_a_job_can_stop_at_any_transfer_while_another_is_in_flight",
    "test_a_preview_keeps_its_pixels_through_cancelled_frames",
    "test_clients_that_start_at_once_share_one_helper",
    "test_another_opencl_environment_gets_another_helper",
]
globals().update({name: getattr(test_helper, name) for name in HELPER_TESTS})
for module in (test_faults, test_jobs):
    globals().update({name: test for name, test in vars(module).items() if name[:5] == "test_"})


class WindowsMachine(Machine):
    def __init__(self, wine, folder):
        super().__init__(folder)
        self.wine, self.programs = wine, folder / "é 李"
        self.programs.mkdir()
        for program in (wine.installed / "clfx-helper.exe", WINDOWS_BUILD / "runner-driver.exe"):
            shutil.copy(program, self.programs)
        self.environment |= wine.with_libraries
        for name in ("XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "GIMP2_DIRECTORY"):
            self.environment[name] = windows_path(self.environment[name])

    def client(self, **environment):
        command = ["wine", self.programs / "runner-driver.exe"]
        self.clients.append(Client(command, self.environment | environment))
        # Wine may complain there when it ends a process.
        self.clients[-1].driver.silent = False
        return self.clients[-1]

    def helpers(self):
        return helpers_with("OCL_FAULT_FOLDER", self.folder)

    def stop_helpers(self, number=signal.SIGKILL):
        super().stop_helpers(signal.SIGKILL)

    def end_task(self, role):
        """As Task Manager does. `role` is 0 for the supervisor, and 1 for the worker."""
        self.worker()
        query = ["process", "get", "Name,ParentProcessId,ProcessId"]
        listing = self.wine.run("wmic", *query)[1].replace("\0", "")
        rows = re.findall(r"clfx-helper\.exe\s+(\d+)\s+(\d+)", listing)
        ids = next(pair for pair in rows if pair[0] in dict(rows).values())
        assert self.wine.run("taskkill", "/f", "/pid", ids[role])[0] == 0


@pytest.fixture
def machine(wine, tmp_path):
    wine.run("taskkill", "/f", "/im", "clfx-helper.exe")  # another test's, in this Wine
    made = WindowsMachine(wine, tmp_path)
    yield made
    made.close()


def test_a_new_driver_lifts_the_bar(machine):
    machine.arm("clGetPlatformIDs", "crash")
    client = machine.client()
    assert_fell_back(client.call(), "crashed")
    machine.disarm()
    assert_fell_back(client.call(), "crashed")
    driver = windows_path(machine.vendors / "fault.icd")
    key = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
    assert machine.wine.run("reg", "add", key, "/v", driver, "/t", "REG_DWORD", "/d", 0)[0] == 0
    assert client.call() == ON_DEVICE


def test_the_helpers_own_processor_time_does_not_pass_for_a_kernel_build(machine):
    """Windows charges it in lumps, of which several fall within this timeout."""
    machine.arm("clGetPlatformIDs", "hang")
    assert_fell_back(machine.client(CLFX_DEVICE_TIMEOUT="20").call(), "hung")


def test_a_frozen_helper_is_replaced(machine):
    client = machine.client(CLFX_DEVICE_TIMEOUT=test_faults.SHORT_TIMEOUT)
    assert machine.client().call() == ON_DEVICE
    assert client.call() == ON_DEVICE
    os.kill(machine.worker(), signal.SIGSTOP)
    assert_fell_back(client.again(), "was stopped")
    machine.assert_nothing_is_left()


def test_a_kill_in_mid_job_is_not_held_against_the_driver(machine):
    test_faults.arm_at(machine, "clEnqueueNDRangeKernel", "hang")
    client = machine.client()
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(client.call)
        wait_for("the job is under way", lambda: "fault" in machine.calls())
        machine.end_task(1)
        assert_fell_back(outcome.result(), "was stopped")
    machine.assert_nothing_is_left()
    machine.disarm()
    assert client.call() == ON_DEVICE


def test_the_worker_ends_with_its_supervisor_and_the_next_helper_sweeps_up(machine):
    assert machine.client().call() == ON_DEVICE
    machine.end_task(0)
    wait_for("the worker has gone", lambda: not machine.helpers())
    assert machine.client(OCL_OTHER="1", CLFX_DEVICE_IDLE="0.3").call() == ON_DEVICE
    machine.assert_nothing_is_left()


def test_an_idle_helper_leaves_and_the_client_gets_another(machine):
    client = machine.client(CLFX_DEVICE_IDLE="0.3")
    for _ in range(2):
        assert client.again(keep=True) == ON_DEVICE
        machine.assert_nothing_is_left()


def test_a_missing_helper_costs_no_result(machine):
    (machine.programs / "clfx-helper.exe").unlink()
    assert_fell_back(machine.client().call(), "clfx-helper.exe")


def test_the_pipe_is_open_only_to_its_user(machine):
    """Wine has one user, so the access list is read and not tried."""
    assert machine.client().call() == ON_DEVICE
    (file,) = machine.runtime.glob("clfx/*.socket")
    name = rf"\\.\pipe\clfx-{int.from_bytes(file.read_bytes(), 'little'):016x}"
    status, said = machine.wine.run(WINDOWS_BUILD / "pipe-access.exe", name)
    assert status == 0
    user, rule = said.split()
    assert re.fullmatch(rf"O:{user}D:P?\(A;;\w+;;;{user}\)", rule)
    assert machine.client().call() == ON_DEVICE
