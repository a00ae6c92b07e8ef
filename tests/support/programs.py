"""The programs that `make test-programs` builds, and a way to talk to the drivers among them."""

import fcntl
import functools
import json
import os
import select
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build")
MODEL = Path(os.environ.get("CLFX_TEST_MODEL", BUILD / "model"))
ANSWER_SECONDS = 180
PATIENCE_SECONDS = float(os.environ.get("CLFX_TEST_PATIENCE", "60"))


def missing(what):
    """Skips the test, or fails it where everything should be installed, as under `make test`."""
    if os.environ.get("CLFX_TEST_STRICT"):
        pytest.fail(f"missing: {what}")
    pytest.skip(f"missing: {what}")


def need_model():
    """The environment in which clfx finds the model. Without it, a test's programs have none."""
    if not any(MODEL.glob("*.safetensors")):
        missing("the model, which `make model` fetches")
    return {"CLFX_MODEL_FOLDER": str(MODEL)}


@functools.cache
def skip_on_pocl_7_1(reason):
    if "\t7.1" in subprocess.getoutput("dpkg-query --show pocl-opencl-icd"):
        pytest.skip(f"LEFT OUT on PoCL 7.1: {reason}")


def has_gimp_3():
    """A system has one GIMP. Debian 12 has 2.10, and Debian 13 has 3."""
    if not shutil.which("gimp"):
        return False
    english = os.environ | {"LC_ALL": "C"}
    return b"version 3." in subprocess.check_output(["gimp", "--version"], env=english)


def not_on_debian_13(what):
    """Skips the test on a system that cannot have `what`, even under `make test`."""
    if has_gimp_3():
        pytest.skip(f"LEFT OUT: a system with GIMP 3 has no {what}")


def run_program(name, *arguments, stdin=b""):
    """The output of a program that is not clfx's."""
    if not shutil.which(name):
        missing(name)
    run = subprocess.run([name, *map(str, arguments)], input=stdin, capture_output=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def wait_for(what, condition, seconds=PATIENCE_SECONDS):
    """The first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for: {what}")
        time.sleep(0.02)
    return value


class Refusal(Exception):
    """A GError from the code under test."""

    def __init__(self, answer):
        super().__init__(answer["error"])
        self.code = answer["code"]
        self.answer = answer


class Driver:
    """A process that answers each request with a line of JSON (see tests/driver/json.h).

    With `silent`, anything on its standard error fails the test: that is how checkers report.
    """

    def __init__(self, command, environment=None, silent=True, cwd=None):
        self.silent = silent
        self.answer_seconds = ANSWER_SECONDS
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.logged = 0
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=cwd,
            env={**os.environ, "G_DEBUG": "fatal-criticals", "LC_ALL": "C.UTF-8"}
            | (environment or {}),
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    @property
    def alive(self):
        return self.process.poll() is None

    def _new_complaints(self):
        text = os.pread(self.log.fileno(), 6000, self.logged)
        self.logged = os.fstat(self.log.fileno()).st_size
        return text.decode(errors="replace")

    def ask(self, *words):
        request = shlex.join(str(word) for word in words)
        self.process.stdin.write(request.encode(errors="surrogateescape") + b"\0")
        self.process.stdin.flush()
        ready = select.select([self.process.stdout], [], [], self.answer_seconds)[0]
        line = self.process.stdout.readline() if ready else b""
        if not line.startswith(b"{"):
            self.process.kill()
            status = self.process.wait()  # The next test must find it dead, to start another.
            ending = f"ended with status {status}" if ready else "hung"
            pytest.fail(f"the driver {ending} on {request[:300]}\n{line}\n{self._new_complaints()}")
        if self.silent and (complaints := self._new_complaints()):
            pytest.fail(f"on {request[:300]}\n{complaints}")
        answer = json.loads(line)
        if "error" in answer:
            raise Refusal(answer)
        return answer

    def close(self):
        """A leak shows here, in the exit status."""
        was_alive = self.alive
        self.process.communicate(timeout=ANSWER_SECONDS)
        with self.log:
            assert not was_alive or self.process.returncode == 0, self._new_complaints()


def comma_locale():
    """The environment of a German user. The locale is compiled once, so none need be installed."""
    folder = BUILD / "test-cache" / "locales"
    name = "de_DE.UTF-8"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Another worker may be compiling it.
        if not (folder / name / "LC_NUMERIC").exists():
            if not shutil.which("localedef") or not Path("/usr/share/i18n/locales/de_DE").exists():
                missing("localedef and the locales package")
            subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / name], check=True)
    environment = {"LOCPATH": str(folder), "LC_ALL": name}
    mark = subprocess.check_output(["locale", "decimal_point"], env=os.environ | environment)
    assert mark == b",\n"
    return environment
