"""The helper process: what it carries, whom it serves, and how it ends."""

import os
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import images
from support.engine import ASAN_WORKAROUNDS
from support.programs import Refusal, wait_for
from support.recipes import step
from tests.runner.harness import (
    BLUR,
    CHEAP,
    ON_DEVICE,
    SMALL,
    assert_fell_back,
    count,
    resident_kib,
)


@pytest.mark.parametrize("in_memory", [False, True], ids=["callbacks", "memory"])
def test_regions_guides_and_added_alpha_cross_intact(machine, in_memory):
    image = images.scene(300, 170, "rgb", "u16-linear")
    guides = {"the guide": images.scene(211, 190, "y", "float-perceptual", seed=3).at(-7, 13)}
    steps = [
        step("surface-blur", sigma_space=1, guide="the guide"),
        step("replace-color", output="transparent"),
    ]
    options = {"guides": guides, "region": (31, 17, 240, 150), "in_memory": in_memory}
    assert machine.client().call(steps, image, **options) == ON_DEVICE


def test_the_check_passes_a_sound_device_at_every_precision(machine):
    client = machine.client()
    for kind, layout in zip(images.TYPES, ["y", "ya", "rgb", "rgba"] * 2, strict=False):
        machine.stop_helpers()
        assert client.call(CHEAP, images.scene(40, 30, layout, f"{kind}-linear")) == ON_DEVICE


def test_a_large_matrix_crosses(machine):
    matrix = images.noise(255, 255, "y", "double-linear").pixels[..., 0]
    image = images.scene(40, 30, "y")
    assert machine.client().call(step("convolve", matrix=matrix), image) == ON_DEVICE


def test_the_memory_limit_reaches_the_engine(machine):
    image = images.noise(1500, 1200, "rgba", "u8-perceptual")
    answer = machine.client(CLFX_DEVICE_MEMORY="4").run(CHEAP, image).statistics
    assert answer["device"].startswith("opencl") and answer["progress"] == 1
    assert 0 < answer["device_peak"] <= 4 << 20 and answer["blocks"] > 1


def test_a_callbacks_error_is_the_jobs_and_the_connection_survives(machine):
    client = machine.client()
    with pytest.raises(Refusal, match="told to fail") as refusal:
        client.run(BLUR, SMALL, fail_at=1)
    assert refusal.value.code == "transport"
    assert client.again(in_memory=False) == ON_DEVICE


@pytest.mark.parametrize(("fault", "code"), [("fail_at", "transport"), ("cancel_at", "cancelled")])
def test_a_job_can_stop_at_any_transfer_while_another_is_in_flight(machine, fault, code):
    client = machine.client()
    image = images.noise(100, 600, "rgb", "u8-perceptual")
    transfers = client.check(BLUR, image).statistics["transfers"]
    assert transfers >= 10
    for moment in range(1, transfers):
        with pytest.raises(Refusal) as refusal:
            client.run(BLUR, image, **{fault: moment})
        assert refusal.value.code == code
        assert client.again(BLUR, image, in_memory=False) == ON_DEVICE


def test_a_bad_job_is_an_error_and_no_fault_of_the_device(machine):
    client = machine.client()
    with pytest.raises(Refusal) as refusal:
        client.run(step("surface-blur", guide="absent"), SMALL)
    assert refusal.value.code == "input"
    assert client.again() == ON_DEVICE


def test_a_preview_keeps_its_pixels_through_cancelled_frames(machine):
    client = machine.client()

    def frame(contrast, **options):
        steps = [BLUR, step("brightness-contrast", contrast=contrast)]
        return client.check(steps, SMALL, keep=True, **options).statistics

    first = frame(1.1)
    assert first["bytes_read"] > 0
    for contrast in (1.2, 1.3, 1.4):
        with pytest.raises(Refusal) as refusal:
            frame(contrast, cancel_at=1)
        assert refusal.value.code == "cancelled"
    last = frame(1.5)
    assert last["device"].startswith("opencl")
    assert last["bytes_read"] == 0 and last["passes_run"] < first["passes_run"]


def test_clients_that_start_at_once_share_one_helper(machine):
    clients = [machine.client() for _ in range(4)]

    def work(client, seed):
        client.ask("next", "--repeat=20")
        image = images.noise(200, 150, seed=seed)
        return client.check(BLUR, image, in_memory=True).statistics["on_opencl"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, clients, range(4))) == [20] * 4
    assert machine.calls().count("clCreateContext") == 1


def sockets(pid):
    """A descriptor that closes while they are counted is no socket."""
    return sum(path.is_socket() for path in Path(f"/proc/{pid}/fd").iterdir())


def test_a_stalled_client_holds_up_no_other(machine):
    stalled, other = machine.client(), machine.client()
    assert other.call() == ON_DEVICE
    worker = machine.worker()
    others_memory = resident_kib(worker, "Shmem")
    stalled.ask("next", "--pause=1000")
    with ThreadPoolExecutor() as pool:
        wait_for("it is idle", lambda: resident_kib(stalled.driver.process.pid, "Shmem") == 0)
        stuck = pool.submit(stalled.run, BLUR, SMALL)
        wait_for("it is reading", lambda: resident_kib(stalled.driver.process.pid, "Shmem"))
        assert other.call() == ON_DEVICE
        stalled.driver.process.kill()
        assert stuck.exception()
    assert other.call() == ON_DEVICE
    wait_for("the dead client's is free", lambda: resident_kib(worker, "Shmem") <= others_memory)


def test_buffers_pass_to_the_next_client_but_a_previews_pixels_do_not(machine):
    def segments():
        maps = Path(f"/proc/{machine.worker()}/maps").read_text().splitlines()
        return {line.split()[4] for line in maps if "clfx-pixels" in line}

    def call(seed, **options):
        client = machine.client()
        image = images.noise(64, 48, "rgb", "u8-perceptual", seed)
        assert client.check(BLUR, image, **options).statistics["on_opencl"] == 1
        client.ask("runner")
        wait_for("only the listener is left", lambda: sockets(machine.worker()) == 1)

    call(1)
    first = segments()
    call(2)
    assert first and segments() == first
    call(3, keep=True)
    call(4, keep=True)  # under the same revision


def test_only_the_helper_loads_opencl_and_it_holds_nothing_of_its_clients(machine):
    client = machine.client(wrapper=("sh", "-c", 'exec "$0" 9<&0'))
    assert client.call() == ON_DEVICE
    client.ask("devices")
    pid = client.driver.process.pid
    assert "libOpenCL" not in Path(f"/proc/{pid}/maps").read_text()
    assert "libOpenCL" in Path(f"/proc/{machine.worker()}/maps").read_text()

    def files(pid):
        return {os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir()}

    inherited = {os.readlink(f"/proc/{pid}/fd/{fd}") for fd in (0, 1, 2, 9)}
    for helper in machine.helpers():
        assert not inherited & files(helper)
        assert os.getsid(helper) != os.getsid(pid)


def test_the_folder_is_private_and_an_open_one_is_refused(machine):
    client = machine.client()
    assert client.call() == ON_DEVICE
    folder = machine.runtime / "clfx"
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    folder.chmod(0o755)
    assert_fell_back(client.call(), str(folder), "closed to other users")


def test_without_a_runtime_folder_a_temporary_one_of_any_length_serves(machine):
    deep = machine.folder / ("long" * 40)
    deep.mkdir()
    assert machine.client(XDG_RUNTIME_DIR="", TMPDIR=str(deep)).call() == ON_DEVICE
    assert [path.name for path in deep.iterdir()] == [f"clfx-{os.geteuid()}"]


def test_another_opencl_environment_gets_another_helper(machine):
    for client in (machine.client(), machine.client(UNRELATED="1"), machine.client(POCL_X="1")):
        client.call(CHEAP)
    assert machine.calls().count("clCreateContext") == 2


def test_an_idle_dialog_lets_go_of_the_device_and_comes_back(machine):
    client = machine.client(CLFX_DEVICE_IDLE="0.3")
    assert client.again(keep=True) == ON_DEVICE
    machine.assert_nothing_is_left()
    assert resident_kib(client.driver.process.pid, "Shmem") == 0
    assert client.again(keep=True) == ON_DEVICE


def test_the_default_idle_time_is_under_a_minute(machine):
    machine.client().call(CHEAP)
    idle = Path(f"/proc/{machine.worker()}/cmdline").read_text().split("\0")[-3]
    assert 10 < float(idle) < 55


@pytest.mark.slow
def test_nothing_runs_a_minute_after_the_last_use(machine):
    assert machine.client().again(keep=True) == ON_DEVICE
    wait_for("the helper has gone", lambda: not machine.helpers(), 55)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("victim", ["supervisor", "worker"])
def test_a_kill_leaves_nothing_behind(machine, victim, number):
    client = machine.client()
    assert client.call(CHEAP) == ON_DEVICE
    machine.worker()
    os.kill(machine.helpers()[victim == "worker"], number)
    machine.assert_nothing_is_left()
    assert client.again(CHEAP) == ON_DEVICE


def test_the_socket_of_a_helper_killed_whole_is_swept_up_by_the_next(machine):
    assert machine.client().call(CHEAP) == ON_DEVICE
    machine.worker()
    os.killpg(machine.helpers()[0], signal.SIGKILL)
    wait_for("it has gone", lambda: not machine.helpers())
    assert machine.client(POCL_X="1", CLFX_DEVICE_IDLE="0.2").call(CHEAP) == ON_DEVICE
    machine.assert_nothing_is_left()


def test_a_thousand_calls_do_not_grow_the_helper(machine):
    client = machine.client()
    image = images.noise(64, 48, "rgb", "u8-perceptual")

    def size_after(calls):
        client.ask("next", f"--repeat={calls}", "--fresh")
        assert client.check(BLUR, image, in_memory=True).statistics["on_opencl"] == calls
        client.ask("runner")
        worker = machine.worker()
        wait_for("only the listener is left", lambda: sockets(worker) == 1)
        return resident_kib(worker, "Anon"), count(worker, "fd"), resident_kib(worker, "Shmem")

    # Memory is in KiB. On a busy machine more threads overlap, and their malloc arenas grow for
    # some rounds. A leak grows in every round.
    sizes = [size_after(250) for _ in range(4)]
    while sizes[-1][0] - sizes[-2][0] >= 50:
        assert len(sizes) < 30, sizes
        sizes.append(size_after(250))
    memory, descriptors, shared = zip(*sizes, strict=True)
    assert len(set(descriptors)) == len(set(shared)) == 1
    assert memory[-1] - memory[0] < 8000
    assert count(client.driver.process.pid, "fd") < 10


@pytest.mark.parametrize("build", ["asan", "tsan"])
def test_clients_and_helper_are_clean_under_sanitizers(machine, build):
    log = f"log_path={machine.folder / 'report'}"
    settings = {
        "ASAN_OPTIONS": f"{log}:{ASAN_WORKAROUNDS}",
        "UBSAN_OPTIONS": log,
        "TSAN_OPTIONS": f"{log}:suppressions={Path(__file__).with_name('tsan.supp')}",
    }
    wrapper = ("setarch", "--addr-no-randomize")
    clients = [machine.client(build, wrapper, **settings) for _ in range(2)]

    def work(client):
        for keep in (False, True, True):
            assert client.call(in_memory=False, keep=keep) == ON_DEVICE
            with pytest.raises(Refusal):
                client.run(CHEAP, SMALL, keep=keep, cancel_at=1)
            assert client.again(CHEAP, keep=keep) == ON_DEVICE
        assert "opencl:0" in client.ask("devices")["text"]

    try:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(work, clients))
        machine.arm("clEnqueueNDRangeKernel", "error", -5)
        assert_fell_back(clients[0].call())
        machine.assert_nothing_is_left()
    finally:
        assert "".join(path.read_text() for path in machine.folder.glob("report.*")) == ""
