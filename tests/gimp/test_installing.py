"""Each way of getting clfx gives one that works outside the checkout."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from support.gimp import Gimp
from support.gimp_files import INVERT, read_image, write_picture
from support.images import scene
from support.programs import BUILD, ROOT, missing

NOBODY = 65534


def run(*command, user=None, cwd=None, **environment):
    if not shutil.which(command[0]):
        missing(command[0])
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "BUILD"))}
    finished = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | {key: str(value) for key, value in environment.items()},
        user=user,
        group=user,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def make(*arguments, **environment):
    if not shutil.which("cc") or not (BUILD / "obj").exists():
        missing("the compiler that made this build")
    build = os.path.relpath(BUILD, ROOT)
    return run("make", "-C", ROOT, f"BUILD={build}", *arguments, **environment)


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_symlink() or path.is_file()]


def assert_command_works(program, folder, user=None):
    """In a new home, with no profile and no cache."""
    source = write_picture(folder / "home/a.png")
    if user:
        os.chown(source.parent, user, user)
    places = {f"XDG_{kind}": source.parent / kind for kind in ("CACHE_HOME", "CONFIG_HOME")}
    arguments = ("-r", INVERT, "-o", "out", "a.png")
    run(
        program,
        *arguments,
        user=user,
        cwd=source.parent,
        HOME=source.parent,
        CLFX_DEVICE="cpu",
        **places,
    )
    assert np.array_equal(read_image(folder / "home/out/a.png"), 255 - read_image(source))


def assert_plug_in_works(folder):
    with Gimp(folder, {"CLFX_DEVICE": "cpu"}, install=False) as gimp:
        source = scene(20, 10, "rgb", "u8-perceptual").pixels
        _, layer = gimp.new_image(source)
        gimp.chain(layer, INVERT)
        assert np.array_equal(gimp.read(layer), 255 - source)


def test_install_user(tmp_path):
    (tmp_path / "profile").mkdir()
    places = {"GIMP2_DIRECTORY": tmp_path / "profile", "HOME": tmp_path / "home"}
    make("install-user", **places)
    assert not list((tmp_path / "home").rglob("*clfx*"))
    assert (tmp_path / "profile/plug-ins/clfx/programs/locale/de/LC_MESSAGES/clfx.mo").exists()
    assert_plug_in_works(tmp_path)
    make("uninstall-user", **places)
    assert not (tmp_path / "profile/plug-ins/clfx").exists()


def test_install_and_uninstall(tmp_path):
    places = (f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/x")
    assert "Preferences" in make("install", *places)
    assert all(path.is_relative_to(tmp_path / "a stage/opt/x") for path in files_under(tmp_path))
    program = tmp_path / "a stage/opt/x/bin/clfx"
    english, german = (run(program, "--help", LC_ALL="C.UTF-8", LANGUAGE=to) for to in ("en", "de"))
    assert "Print the version" in english and "Print the version" not in german
    make("uninstall", *places)
    assert files_under(tmp_path) == []


def test_the_demo_leaves_the_users_gimp_alone(tmp_path):
    source = write_picture(tmp_path / "my photo.png")
    places = {f"XDG_{kind}": tmp_path / "home" for kind in ("CACHE_HOME", "CONFIG_HOME")}
    recipe = f"{INVERT} # a comment"
    output = make(
        "demo",
        f"IN={source}",
        f"RECIPE={recipe}",
        HOME=tmp_path / "home",
        CLFX_DEVICE="cpu",
        **places,
    )
    assert "demo/my photo.png: filtered in" in output and " ms on cpu" in output
    assert np.array_equal(read_image(BUILD / "demo/my photo.png"), 255 - read_image(source))
    assert not (tmp_path / "home/GIMP").exists()


def test_packages_are_named_where_there_is_no_apt(tmp_path):
    (tmp_path / "cat").symlink_to(shutil.which("cat"))
    command = [ROOT / "tools/ensure-packages", "demo"]
    finished = subprocess.run(command, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert finished.returncode == 1
    assert "libgimp2.0-dev" in finished.stderr and "oclgrind" not in finished.stderr


@pytest.fixture
def public_folder():
    """One that another user can enter, unlike tmp_path."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def plain_user():
    return NOBODY if os.geteuid() == 0 else None


@pytest.mark.slow
def test_the_debian_package(public_folder, plain_user):
    make("deb")
    run("lintian", "--fail-on", "error,warning", *(BUILD / "deb").glob("*.changes"))
    run(
        "dpkg-deb",
        "--extract",
        next((BUILD / "deb").glob("gimp-clfx_*.deb")),
        public_folder / "root",
    )
    run("appstreamcli", "validate", "--no-net", *public_folder.glob("root/usr/share/metainfo/*"))
    assert_command_works(public_folder / "root/usr/bin/clfx", public_folder, plain_user)


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["tarball", "clone"])
def test_a_build_from(origin, public_folder, plain_user):
    sources = public_folder / "sources"
    if origin == "clone":
        run("git", "clone", ROOT.as_uri(), sources)
    else:
        make("dist")
        sources.mkdir()
        run("tar", "-xf", max(BUILD.glob("clfx-*.tar.gz")), "--strip-components=1", cwd=sources)
    (public_folder / "profile").mkdir()
    if plain_user:
        run("chown", "-R", str(plain_user), public_folder)
    places = {"HOME": public_folder, "GIMP2_DIRECTORY": public_folder / "profile"}
    run("make", f"-j{os.cpu_count()}", "install-user", cwd=sources, user=plain_user, **places)
    shutil.rmtree(sources)
    assert_command_works(public_folder / "profile/plug-ins/clfx/clfx", public_folder, plain_user)
    assert_plug_in_works(public_folder)
