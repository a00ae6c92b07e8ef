"""A Windows under Wine: a user, and GEGL in a folder of programs that is not on the PATH."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from support.gegl import Gegl
from support.programs import BUILD, Driver, missing

WINDOWS_BUILD = BUILD / "windows"
USER = "Zoë Müller & 李 (2)"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def find_zip():
    found = sorted(BUILD.glob("clfx-*-windows-x86_64.zip"), key=os.path.getmtime)
    if not found or not (WINDOWS_BUILD / "gegl-driver.exe").exists() or not shutil.which("wine"):
        missing("Wine, the zip or its test programs; run make test-windows")
    return found[-1]


class Wine:
    def __init__(self, folder):
        archive = find_zip()
        self.environment = {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winewayland.drv=",
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "DISPLAY": "",
        }
        (folder / "prefix").mkdir()
        # Wine's own processes start here, so that they hold no test's pipes.
        for command in (["wineserver", "--persistent"], ["wine", "wineboot", "--init"]):
            self._run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        self.home = folder / "prefix/drive_c/users" / USER
        self.installed = self.home / "AppData/Local/gegl-0.4/plug-ins/clfx"
        self.programs = folder / "prefix/drive_c/Program Files/GIMP 3/bin"
        shutil.copytree(WINDOWS_BUILD / "libraries/bin", self.programs)
        shutil.copy(WINDOWS_BUILD / "gegl-driver.exe", self.programs)
        modules = self.programs.parent / "lib"
        for name in ("babl-0.1", "gegl-0.4"):
            shutil.copytree(WINDOWS_BUILD / "libraries/lib" / name, modules / name)
        shutil.copy(WINDOWS_BUILD / "copy-gegl.dll", modules / "gegl-0.4")
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(self.home / "Downloads")
        self.unpacked = self.home / "Downloads" / archive.stem
        # For programs that are not beside GLib.
        self.with_libraries = self.environment | {"WINEPATH": windows_path(self.programs)}

    def _run(self, command, environment=None, **options):
        environment = os.environ | (environment or self.environment)
        return subprocess.run(command, env=environment, timeout=600, **options)

    def run(self, *words, cwd=None):
        """The exit status and the output. A key is pressed if it waits for one."""
        options = {"input": b"\n", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = self._run(["wine", *map(str, words)], self.with_libraries, cwd=cwd, **options)
        return done.returncode, done.stdout.decode(errors="replace")

    def double_click(self, name, folder=None):
        return self.run("cmd", "/c", name, cwd=folder or self.unpacked)

    def install(self):
        status, said = self.double_click("Install.cmd")
        assert status == 0 and "is installed" in said, said

    def close(self):
        self._run(["wineserver", "--kill"])
        self._run(["wineserver", "--wait"])


def helpers_with(variable, value):
    """The helpers' Linux process IDs, oldest first, of those that inherited this variable."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_helper = (process / "comm").read_text() == "clfx-helper.exe\n"
            if is_helper and f"{variable}={value}\0".encode() in (process / "environ").read_bytes():
                start = (process / "stat").read_text().split()[21]
                found.append((int(start), int(process.name)))
        except OSError:
            continue
    return [pid for _, pid in sorted(found)]


class WindowsGegl(Gegl):
    """It finds the module and its own folders where Windows has them, unless told otherwise."""

    def __init__(self, wine, folder, device="cpu", **environment):
        self.folder, self.device = folder, device
        settings = {
            "CLFX_DEVICE": device,
            "CLFX_DEVICE_TIMEOUT": "170",
            "G_DEBUG": "fatal-warnings",
            "GEGL_SWAP": "RAM",
            "GEGL_USE_OPENCL": "no",
            "LANGUAGE": "",
        }
        unset = [f"--unset={name}" for name in os.environ if name.startswith(("XDG_", "GEGL_PATH"))]
        added = [f"{name}={value}" for name, value in environment.items()]
        command = ["env", *unset, *added, "wine", wine.programs / "gegl-driver.exe"]
        self.driver = Driver(command, wine.environment | settings)
        self.jobs, self.log, self.computing = [], [], 0.0
