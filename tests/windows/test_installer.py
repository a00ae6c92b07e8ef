"""What the zip holds, and what its two double-clicks do."""

import shutil
import subprocess
import sys
import tarfile

import pytest

from support.images import scene
from support.programs import BUILD, ROOT, wait_for
from support.recipes import step
from tests.windows.wine import WINDOWS_BUILD, WindowsGegl, helpers_with


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def restored(wine):
    yield wine
    wine.install()


def test_an_upgrade_leaves_only_the_new_files(wine):
    (wine.installed / "old.dll").touch()
    (wine.installed / "clfx-helper.exe").write_bytes(b"old")
    wine.install()
    assert files_in(wine.installed) == files_in(wine.unpacked / "clfx")


def test_removal_ends_the_helper_and_leaves_only_the_user_s_own(restored, tmp_path):
    wine = restored
    own = wine.home / "AppData/Local/GIMP/2.10/clfx/presets/Mine.clfx"
    own.parent.mkdir(parents=True, exist_ok=True)
    own.touch()
    # With a variable of OpenCL's, it shares no other test's helper.
    with WindowsGegl(wine, tmp_path, "opencl", CLFX_DEVICE_IDLE="1000", OCL_MARK=tmp_path) as host:
        host.run(step("gaussian-blur", sigma=2), scene(45, 31))
    assert len(helpers_with("OCL_MARK", tmp_path)) == 2
    status, said = wine.double_click("Uninstall.cmd")
    assert status == 0 and "is removed" in said, said
    wait_for("the helper has gone", lambda: not helpers_with("OCL_MARK", tmp_path))
    assert list((wine.home / "AppData").rglob("clfx")) == [own.parents[1]] and own.exists()
    with WindowsGegl(wine, tmp_path) as host:
        assert host.operations() == {}


@pytest.mark.parametrize("script", ["Install.cmd", "Uninstall.cmd"])
def test_nothing_changes_while_the_module_is_in_use(wine, tmp_path, script):
    with WindowsGegl(wine, tmp_path) as host:
        assert host.operations()
        status, said = wine.double_click(script)
    assert status == 1 and "Close GIMP" in said, said
    assert files_in(wine.installed) == files_in(wine.unpacked / "clfx")


def test_a_double_click_inside_the_zip_says_to_extract_it(wine, tmp_path):
    shutil.copy(wine.unpacked / "Install.cmd", tmp_path)
    status, said = wine.double_click("Install.cmd", tmp_path)
    assert status == 1 and "Extract All" in said, said
    assert (wine.installed / "clfx-gegl.dll").exists()


def test_the_zip_has_its_licences_and_its_source_and_no_path_of_this_machine(wine):
    readme = (wine.unpacked / "README.txt").read_text()
    for name in ("clfx", "fftw3", "lcms2", "libpng1.6", "zlib", "vkfft", "mingw-w64"):
        assert name in readme
        assert b"Copyright" in (wine.unpacked / f"licences/{name}.txt").read_bytes()
    (source,) = wine.unpacked.glob("*.tar.gz")
    with tarfile.open(source) as opened:
        assert [name for name in opened.getnames() if name.endswith("/mk/windows.mk")]
    assert source.name in readme
    assert not [name for name, data in files_in(wine.unpacked).items() if bytes(BUILD) in data]


def test_the_check_of_imports_refuses_what_gimp_could_not_load(tmp_path):
    exports = (WINDOWS_BUILD / "libraries/exports.def").read_text()
    (tmp_path / "exports.def").write_text(exports.replace("gegl_buffer_get\n", ""))
    programs = ["clfx-gegl.dll", "libraries/bin/libgio-2.0-0.dll", "runner-driver.exe"]
    command = [sys.executable, ROOT / "packaging/windows/check_programs.py", tmp_path]
    command += [WINDOWS_BUILD / name for name in programs]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    for words in ("not export gegl_buffer_get\n", "imports libintl-8.dll", "would open a console"):
        assert words in done.stderr
