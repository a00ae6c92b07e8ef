"""Each way of getting clfx gives one that works outside the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image as Picture

from support.gegl import Gegl, link_modules
from support.gimp import Gimp
from support.gimp3 import Gimp3, ScriptFu3
from support.images import scene
from support.programs import BUILD, ROOT, comma_locale, has_gimp_3, missing, not_on_debian_13

INVERT = "brightness-contrast contrast=-1"
SOURCE = scene(48, 32, "rgb", "u8-perceptual")
NOBODY = 65534
NOT_INHERITED = (
    "MAKE",
    "BUILD",
    "XDG_",
    "GIMP2_DIRECTORY",
    "GIMP3_DIRECTORY",
    "MANPATH",
    "LANGUAGE",
)


def run(*command, user=None, cwd=None, **environment):
    if not shutil.which(command[0]):
        missing(command[0])
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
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
    """A compiler cache may write to a home's .cache."""
    paths = (path for path in folder.rglob("*") if not path.is_relative_to(folder / ".cache"))
    return [path for path in paths if path.is_symlink() or path.is_file()]


def write_picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Picture.fromarray(SOURCE.pixels).save(path)
    return path


def assert_inverted(path):
    assert np.array_equal(np.asarray(Picture.open(path).convert("RGB")), 255 - SOURCE.pixels)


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
    assert_inverted(folder / "home/out/a.png")


def assert_plug_in_works(folder):
    with (ScriptFu3 if has_gimp_3() else Gimp)(
        folder, {"CLFX_DEVICE": "cpu"}, install=False
    ) as gimp:
        _, layer = gimp.new_image(SOURCE.pixels)
        gimp.chain(layer, INVERT)
        assert np.array_equal(gimp.read(layer), 255 - SOURCE.pixels)


def assert_module_works(link, folder):
    """It has to find its helper and its translations."""
    link_modules(folder / "data", clfx=link)
    with Gegl(folder, "opencl", comma_locale(), install=False) as gegl:
        assert "Weichzeichner" in gegl.operations()["clfx:gaussian-blur"]["title"]
        gegl.node("clfx:recipe", SOURCE, recipe=INVERT)
        assert np.array_equal(gegl.render().pixels, 255 - SOURCE.pixels)
        assert gegl.jobs[0][1].startswith("opencl"), gegl.log


def assert_gimp_finds_it(home, folder):
    if has_gimp_3():
        with Gimp3(folder, {"XDG_DATA_HOME": home / ".local/share"}, install=False) as gimp:
            _, layer = gimp.new_image(SOURCE)
            gimp.call("apply", layer, "clfx:recipe", {"recipe": INVERT})
            assert np.array_equal(gimp.read(layer, SOURCE).pixels, 255 - SOURCE.pixels)
        (plug_in,) = home.glob(".config/GIMP/3.*/plug-ins/clfx")
        (folder / "profile-3/plug-ins/clfx").symlink_to(plug_in)
        assert_plug_in_works(folder)
    else:
        (folder / "profile/plug-ins").mkdir(parents=True)
        (folder / "profile/plug-ins/clfx").symlink_to(home / ".config/GIMP/2.10/plug-ins/clfx")
        assert_plug_in_works(folder)


def lay_out(folder, files, links):
    """Stands in for an installation of version 0.2.0, with programs that only fail."""
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("#!/bin/sh\n# released as 0.2.0\nexit 1\n")
        (folder / name).chmod(0o755)
    for name, target in links.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(target)


def lay_out_released_user(home):
    folder = ".local/libexec/clfx"
    files = [
        f"{folder}/{name}" for name in ("clfx", "clfx-plug-in", "locale/de/LC_MESSAGES/clfx.mo")
    ]
    links = {".local/bin/clfx": "clfx", ".config/GIMP/2.10/plug-ins/clfx/clfx": "clfx-plug-in"}
    lay_out(home, files, {link: home / folder / name for link, name in links.items()})


def lay_out_released_system(root):
    folder = "usr/libexec/clfx"
    shared = [
        "locale/de/LC_MESSAGES/clfx.mo",
        "man/man1/clfx.1",
        "metainfo/org.gimp.GIMP.Plugin.clfx.metainfo.xml",
        "doc/clfx/docs/installing.md",
    ]
    links = {
        "usr/bin/clfx": "../libexec/clfx/clfx",
        f"{folder}/locale": "../../share/locale",
    }
    lay_out(root, [f"{folder}/clfx", *(f"usr/share/{name}" for name in shared)], links)


def assert_same_installation(upgraded, fresh):
    def contents(folder):
        return {
            path.relative_to(folder): os.readlink(path).replace(str(folder), "")
            if path.is_symlink()
            else hash(path.read_bytes())
            for path in files_under(folder)
        }

    assert contents(upgraded) == contents(fresh)
    assert all(path.exists() for path in files_under(upgraded)), "a link leads nowhere"


def home_with_a_profile(home):
    """Without one, the installer would first start GIMP."""
    version = run("gimp", "--version").split()[-1].rpartition(".")[0]
    (home / ".config/GIMP" / version).mkdir(parents=True)
    (home / ".config/GIMP/2.10").mkdir(exist_ok=True)
    return home


def test_install_user_over_the_released_version(tmp_path):
    home, fresh = (home_with_a_profile(tmp_path / name) for name in ("my home", "fresh"))
    lay_out_released_user(home)
    for each in (home, fresh):
        (each / ".config/GIMP/2.10/clfx").mkdir()
        (each / ".config/GIMP/2.10/clfx/settings.ini").touch()
        make("install-user", HOME=each)
    assert_same_installation(home, fresh)

    assert_command_works(home / ".local/bin/clfx", tmp_path)
    assert_module_works(home / ".local/share/gegl-0.4/plug-ins/clfx.so", tmp_path / "gegl")
    page = run("man", "--where", "clfx", PATH=f"{home}/.local/bin:/usr/bin", HOME=home)
    assert Path(page.strip()).is_relative_to(home)
    assert_gimp_finds_it(home, tmp_path / "gimp")

    make("uninstall-user", HOME=home)
    left = [path.name for path in files_under(home) if "clfx" in str(path.relative_to(home))]
    assert left == ["settings.ini"]


def test_install_user_leaves_another_clfx_command_alone(tmp_path):
    lay_out(home_with_a_profile(tmp_path), [".local/bin/clfx"], {})
    assert "libexec/clfx/clfx." in make("install-user", HOME=tmp_path)
    make("uninstall-user", HOME=tmp_path)
    assert files_under(tmp_path) == [tmp_path / ".local/bin/clfx"]


def test_install_user_into_a_named_profile(tmp_path):
    not_on_debian_13("GIMP 2.10")
    (tmp_path / "profile").mkdir()
    places = {"GIMP2_DIRECTORY": tmp_path / "profile", "HOME": tmp_path / "home"}
    make("install-user", **places)
    assert not list((tmp_path / "home").rglob("*clfx*"))
    assert (tmp_path / "profile/plug-ins/clfx/programs/locale/de/LC_MESSAGES/clfx.mo").exists()
    assert_plug_in_works(tmp_path)
    assert_command_works(tmp_path / "profile/plug-ins/clfx/programs/clfx", tmp_path)
    make("uninstall-user", **places)
    assert not (tmp_path / "profile/plug-ins/clfx").exists()


def test_install_over_the_released_version(tmp_path):
    lay_out_released_system(tmp_path / "root")
    for stage in ("root", "fresh"):
        assert "does not search" not in make("install", f"DESTDIR={tmp_path / stage}")
    assert_same_installation(tmp_path / "root", tmp_path / "fresh")
    assert_command_works(tmp_path / "root/usr/bin/clfx", tmp_path)
    modules = run("pkg-config", "--variable=pluginsdir", "gegl-0.4").strip()
    assert_module_works(Path(f"{tmp_path}/root{modules}/clfx.so"), tmp_path / "gegl")


def pack(tree, version):
    (tree / "DEBIAN").mkdir(mode=0o755)
    fields = f"Package: gimp-clfx\nVersion: {version}\nArchitecture: all\n"
    (tree / "DEBIAN/control").write_text(fields + "Maintainer: none\nDescription: clfx\n")
    run("dpkg-deb", "--root-owner-group", "-Znone", "--build", tree, f"{tree}.deb")
    shutil.rmtree(tree / "DEBIAN")
    return f"{tree}.deb"


def assert_package_upgrades(package, contents, folder):
    """dpkg unpacks the released package and then this one, in a root and a database of its own."""
    lay_out_released_system(folder / "released")
    (folder / "database/updates").mkdir(parents=True)
    (folder / "upgraded").mkdir()
    places = [
        f"--instdir={folder}/upgraded",
        f"--admindir={folder}/database",
        f"--log={folder}/log",
    ]
    for each in (pack(folder / "released", "0.2.0"), package):
        options = ["--force-not-root", "--force-unsafe-io", "--force-bad-path", "--path-include=*"]
        run("dpkg", *places, *options, "--unpack", each)
    assert_same_installation(folder / "upgraded", contents)
    assert_command_works(folder / "upgraded/usr/bin/clfx", folder)


def test_a_package_over_the_released_one(tmp_path):
    make("install", f"DESTDIR={tmp_path}/new")
    version = run(BUILD / "clfx", "--version").split()[-1]
    assert_package_upgrades(pack(tmp_path / "new", version), tmp_path / "new", tmp_path)


def test_every_file_names_one_version():
    version = run(BUILD / "clfx", "--version").split()[-1]
    assert (ROOT / "debian/changelog").read_text().startswith(f"clfx ({version}) ")
    metainfo = next(ROOT.glob("data/*.metainfo.xml")).read_text()
    assert re.search('release version="(.*?)"', metainfo)[1] == version


def test_install_and_uninstall(tmp_path):
    places = (f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/x")
    advice = make("install", *places)
    assert "does not search" in advice and "Preferences" in advice
    assert all(path.is_relative_to(tmp_path / "a stage/opt/x") for path in files_under(tmp_path))
    program = tmp_path / "a stage/opt/x/bin/clfx"
    english, german = (
        run(program, "--help", **to) for to in ({"LC_ALL": "C.UTF-8"}, comma_locale())
    )
    assert "Print the version" in english and "Print the version" not in german
    make("uninstall", *places)
    assert files_under(tmp_path) == []


def test_the_demo_leaves_the_users_gimp_alone(tmp_path):
    source = write_picture(tmp_path / 'my "photo".png')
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
    assert re.search(r'demo/my "photo".png: filtered in \d+ ms on cpu \(.*thread', output)
    assert_inverted(BUILD / 'demo/my "photo".png')
    assert not (tmp_path / "home/GIMP").exists()
    with pytest.raises(AssertionError, match=r"(?s)The demo failed.*gausian"):
        make("demo", "RECIPE=gausian-blur", HOME=tmp_path / "home")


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
    (public_folder / "upgrade").mkdir()
    package = next((BUILD / "deb").glob("gimp-clfx_*.deb"))
    assert_package_upgrades(package, public_folder / "root", public_folder / "upgrade")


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
    home_with_a_profile(public_folder)
    if plain_user:
        run("chown", "-R", str(plain_user), public_folder)
    jobs = f"-j{os.cpu_count()}"
    run("make", jobs, "install-user", cwd=sources, user=plain_user, HOME=public_folder)
    shutil.rmtree(sources)
    assert_command_works(public_folder / ".local/bin/clfx", public_folder, plain_user)
    assert_gimp_finds_it(public_folder, public_folder / "gimp")
