"""Nothing that happens to the cache folder costs a result."""

import shutil
import subprocess

import pytest

from support.programs import Refusal
from tests.runner.harness import CHEAP, ON_DEVICE, assert_fell_back


def builds_from_source(machine, client):
    machine.stop_helpers()
    machine.forget_calls()
    assert client.call(CHEAP) == ON_DEVICE
    return "clCreateProgramWithSource" in machine.calls()


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: data[:200] + data[:199:-1],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(machine, damage):
    client = machine.client()
    assert builds_from_source(machine, client)
    machine.stop_helpers()
    for path in [*machine.kernel_cache(), *machine.cache.glob("clfx/devices/*")]:
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert builds_from_source(machine, client)
    assert not builds_from_source(machine, client)


@pytest.mark.parametrize("call", ["clCreateProgramWithBinary", "clBuildProgram"])
def test_a_stale_binary_that_the_driver_rejects_is_rebuilt(machine, call):
    client = machine.client()
    assert builds_from_source(machine, client)
    machine.arm(call, "error", -42)  # CL_INVALID_BINARY
    assert builds_from_source(machine, client)
    assert "fault" in machine.calls()


def test_a_cache_folder_that_cannot_be_made(machine):
    (machine.cache / "clfx").touch()
    client = machine.client()
    assert client.call(CHEAP) == ON_DEVICE
    machine.arm("clEnqueueNDRangeKernel", "crash")
    assert_fell_back(client.call(CHEAP), "crashed while running")


@pytest.mark.parametrize(
    "setup",
    ['mount -t tmpfs -o ro none "$d"', 'mount -t tmpfs -o size=4k none "$d" && echo >"$d/full"'],
    ids=["read-only", "full"],
)
def test_a_disk_that_takes_nothing(machine, setup):
    """The client has a mount namespace of its own, where even root cannot write there."""
    script = f'for d in "$XDG_CACHE_HOME" "$GIMP2_DIRECTORY"; do {setup} || exit; done; exec "$0"'
    wrapper = ("unshare", "--map-root-user", "--mount", "sh", "-c", script)
    (machine.folder / "profile").mkdir()
    if not shutil.which("unshare") or (
        subprocess.run([*wrapper, "/bin/true"], env=machine.environment, check=False).returncode
    ):
        pytest.skip("missing: permission to make a mount namespace")
    client = machine.client(wrapper=wrapper)
    assert client.call(CHEAP) == ON_DEVICE
    with pytest.raises(Refusal, match="Read-only|No space"):
        client.ask("save", "cpu")
    assert client.ask("choice")["saved"] == "auto"
