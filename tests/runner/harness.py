"""A private machine for each test: its own folders, OpenCL driver, helpers and clients."""

import contextlib
import os
import re
import signal
import tempfile
from pathlib import Path

from support import images
from support.engine import Engine
from support.programs import BUILD, Driver, missing, wait_for
from support.recipes import step

BLUR = step("gaussian-blur", sigma_x=2, sigma_y=2)
CHEAP = step("brightness-contrast", contrast=1.5)
ON_DEVICE = ("opencl", "")
SMALL = images.scene(150, 140, "rgba", "u8-perceptual")


class Client(Engine):
    """A process with a runner. Results carry "device" and "notice" among their statistics."""

    def __init__(self, command, environment):
        self.folder = tempfile.TemporaryDirectory(prefix="clfx-test-")
        self.driver = Driver(command, environment)
        self.ask = self.driver.ask

    def call(self, steps=BLUR, image=SMALL, **options):
        """As a call in GIMP: a new runner. Checks the pixels; returns the device and the notice.

        The sink is memory unless asked, since the callbacks refuse a fallback's second write.
        """
        self.ask("runner")
        return self.again(steps, image, **options)

    def again(self, steps=BLUR, image=SMALL, **options):
        answer = self.check(steps, image, **{"in_memory": True} | options).statistics
        return answer["device"].split()[0], answer["notice"]


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self.runtime, self.cache, self.vendors = (folder / n for n in ("run", "cache", "vendors"))
        for path in (self.runtime, self.cache, self.vendors):
            path.mkdir(mode=0o700)
        self.install_driver()
        self.clients = []
        self.environment = {
            "XDG_RUNTIME_DIR": str(self.runtime),
            "XDG_CACHE_HOME": str(self.cache),
            "GIMP2_DIRECTORY": str(folder / "profile"),
            "OCL_ICD_VENDORS": str(self.vendors),
            "OCL_FAULT_FOLDER": str(folder),
            "CLFX_DEVICE": "opencl",
            "CLFX_DEVICE_MEMORY": "",
            "CLFX_DEVICE_TIMEOUT": "60",
            "CLFX_DEVICE_IDLE": "",
            "G_SLICE": "always-malloc",
        }
        (folder / "calls").touch()

    def install_driver(self):
        if not (BUILD / "fault-driver.so").exists():
            missing(f"{BUILD}/fault-driver.so; run make test-programs")
        (self.vendors / "fault.icd").write_text(f"{BUILD / 'fault-driver.so'}\n")

    def remove_driver(self):
        (self.vendors / "fault.icd").unlink()

    def client(self, build=".", wrapper=(), **environment):
        program = BUILD / build / "runner-driver"
        if not program.exists():
            missing(f"{program}; run make test-programs")
        self.clients.append(Client([*wrapper, program], self.environment | environment))
        return self.clients[-1]

    def arm(self, call, action, number=0, skip=0):
        """See fault-driver.c."""
        (self.folder / "next-fault").write_text(f"{call} {skip} {action} {number}")
        (self.folder / "next-fault").rename(self.folder / "fault")

    def disarm(self):
        (self.folder / "fault").unlink(missing_ok=True)

    def calls(self):
        """The OpenCL calls so far, with "fault" where one struck."""
        return (self.folder / "calls").read_text().split()

    def forget_calls(self):
        (self.folder / "calls").write_text("")

    def kernel_cache(self):
        files = [path for path in (self.cache / "clfx").rglob("*") if path.is_file()]
        return [path for path in files if path.parent.name != "devices"]

    def helpers(self):
        """Process IDs: each supervisor comes before its worker."""
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                words = path.read_bytes()
                if words.startswith(b"clfx-helper\0") and bytes(self.folder) + b"/" in words:
                    pid = int(path.parent.name)
                    found.append((os.getpgid(pid), os.getpgid(pid) != pid, pid))
        return [pid for *_, pid in sorted(found)]

    def worker(self):
        wait_for("there is exactly one helper", lambda: len(self.helpers()) == 2)
        return self.helpers()[1]

    def assert_nothing_is_left(self):
        wait_for("the helper has gone", lambda: not self.helpers(), 20)
        assert list(self.runtime.iterdir()) == []

    def stop_helpers(self, number=signal.SIGTERM):
        for pid in self.helpers():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
        wait_for("the helpers have gone", lambda: not self.helpers())

    def close(self):
        with contextlib.ExitStack() as stack:
            stack.callback(self.stop_helpers, signal.SIGKILL)
            for client in self.clients:
                stack.callback(client.close)


def status_kib(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def resident_kib(pid, kind):
    """`kind` is "Anon" or "Shmem"."""
    return status_kib(pid, f"Rss{kind}")


def count(pid, things):
    """`things` is "fd" or "task"."""
    return len(os.listdir(f"/proc/{pid}/{things}"))


def assert_fell_back(outcome, *words):
    """The CPU did it, with one notice that holds these words."""
    device, notice = outcome
    assert device == "cpu"
    assert notice.count("The CPU is used instead.") == 1 and "\n" not in notice, notice
    for word in words:
        assert word in notice
