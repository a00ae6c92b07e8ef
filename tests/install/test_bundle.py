"""The download for any Linux GIMP 3."""

import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image as Picture

from support.gimp import GimpError
from support.gimp3 import ScriptFu3
from support.programs import BUILD, MODEL, ROOT, has_gimp_3, missing, need_model
from tests.install.test_installing import (
    INVERT,
    NOBODY,
    assert_gimp_finds_it,
    assert_inverted,
    assert_module_works,
    files_under,
    home_with_a_profile,
    make,
    run,
    write_picture,
)

built_here = pytest.mark.skipif(
    platform.freedesktop_os_release().get("VERSION_ID") != "13",
    reason="LEFT OUT: the bundle is built on Debian 13",
)
MODULE = "gegl-0.4/plug-ins/clfx.so"
# In the working folder, the live filter and the plug-in each invert a.png, and a disc is cut out.
SCRIPT = f"""
(for-each
  (lambda (live name)
    (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE "a.png")))
           (device (car (plug-in-clfx-chain #:run-mode RUN-NONINTERACTIVE #:image image
                          #:drawables (car (gimp-image-get-layers image))
                          #:recipe "{INVERT}" #:live live))))
      (gimp-message (string-append "merged on " device))
      (gimp-file-save RUN-NONINTERACTIVE image name -1)))
  (list TRUE FALSE) (list "live.png" "merged.png"))
(let ((image (car (gimp-file-load RUN-NONINTERACTIVE "disc.png"))))
  (gimp-message (string-append "cut out on "
    (car (plug-in-clfx-select-object #:run-mode RUN-NONINTERACTIVE #:image image
           #:drawables (car (gimp-image-get-layers image)) #:points "0.5 0.5" #:result 5))))
  (gimp-file-save RUN-NONINTERACTIVE image "cut.png" -1))"""
RADIUS = np.hypot(*np.indices((120, 120)) - 60)
GIMP_ARGUMENTS = ["-idf", "--batch-interpreter=plug-in-script-fu-eval", "-b", SCRIPT, "--quit"]


def unpack(folder):
    version = re.search(r"VERSION := (.*)", (ROOT / "Makefile").read_text())[1]
    archive = BUILD / f"clfx-{version}-linux-x86_64.tar.xz"
    if not archive.exists():
        missing(f"{archive}; run make bundle")
    folder.mkdir(parents=True, exist_ok=True)
    run("tar", "-xf", archive, "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    make("pack-bundle")
    return unpack(tmp_path_factory.mktemp("bundle") / "my downloads")


@built_here
def test_it_needs_only_what_gimp_needs(bundle):
    gimp_s = set(re.findall(r"^\s(lib\S+)", run("ldd", shutil.which("gimp")), re.M))
    for program in bundle.glob("programs/clfx*"):
        listing = run("readelf", "--dynamic", "--version-info", program)
        needed = set(re.findall(r"NEEDED.*\[(.*)\]", listing))
        assert "libc.so.6" in needed and "PATH" not in listing
        assert {
            name for name in needed - gimp_s if not name.startswith(("libgimp", "ld-linux"))
        } == set()
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", listing))) <= 36


@built_here
def test_it_has_its_licences_and_source_and_no_path_of_this_machine(bundle):
    texts = {path.stem: path.read_text() for path in bundle.glob("licences/*")}
    assert "Version 3" in texts["clfx"] and "Frigo" in texts["fftw"] and "Tolm" in texts["vkfft"]
    assert "OpenBLAS" in texts["openblas"] and "Apache" in texts["clblast"]
    readme = (bundle / "README.txt").read_text()
    with tarfile.open(bundle / re.search(r"clfx-\S+\.tar\.gz", readme)[0]) as source:
        assert any(name.endswith("/Makefile") for name in source.getnames()) and "@" not in readme
    for path in files_under(bundle):
        assert not any(f"{own}/".encode() in path.read_bytes() for own in (ROOT, BUILD)), path


@built_here
def test_install_upgrade_and_remove(bundle, tmp_path):
    home = home_with_a_profile(tmp_path / "José Núñez")
    assert "Found GIMP 3" in run(bundle / "install", HOME=home)
    (home / ".local/libexec/clfx/left by an older version").touch()
    moved = shutil.copytree(bundle, tmp_path / "moved")
    run("sh", "install", cwd=moved, HOME=home)
    shutil.rmtree(moved)
    assert not list(home.rglob("left by*"))
    assert_module_works(home / ".local/share" / MODULE, tmp_path / "gegl")
    assert_gimp_finds_it(home, tmp_path / "gimp")
    with ScriptFu3(tmp_path / "gimp", install=False) as gimp:
        source = write_picture(tmp_path / "a.png")
        with pytest.raises(GimpError, match="make install-user"):
            gimp.batch(source, tmp_path / "out", INVERT)
    run(bundle / "install", "--remove", HOME=home)
    assert not [path for path in files_under(home) if "clfx" in str(path.relative_to(home))]


def test_install_user_finds_each_kind_of_gimp(tmp_path):
    home = home_with_a_profile(tmp_path / "home")
    (home / ".config/GIMP/3.4").mkdir()
    (home / "Applications").mkdir()
    (home / ".local/share/flatpak/app/org.gimp.GIMP").mkdir(parents=True)
    (home / "Applications/GIMP-3.2.0-x86_64.AppImage").touch()
    for name in ("flatpak", "snap"):
        (tmp_path / name).write_text("#!/bin/sh\necho GNU Image Manipulation Program version 3.4.0")
        (tmp_path / name).chmod(0o755)
    said = make("install-user", HOME=home, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert all(kind in said for kind in ("this system's", "(Flatpak)", "(Snap)", "AppImage"))
    links = [home / ".var/app/org.gimp.GIMP/data" / MODULE]
    links += [home / "snap/gimp/current/.local/share" / MODULE]
    links += [home / ".config/GIMP/3.4/plug-ins/clfx/clfx"] * has_gimp_3()
    for link in links:
        assert link.resolve(strict=True).is_relative_to(home / ".config/GIMP")
    assert "fftw" not in run(
        "readelf", "--dynamic", links[0], links[0].resolve().parent / "clfx-helper"
    )
    make("uninstall-user", HOME=home)
    assert not [path for path in files_under(home) if "clfx" in str(path.relative_to(home))]


def assert_filters(start, home, device):
    """`start` runs a GIMP in `home`, with the variables that it is given."""
    write_picture(home / "a.png")
    Picture.fromarray(np.uint8(np.where(RADIUS < 30, 40, 220))).save(home / "disc.png")
    need_model()
    shutil.copytree(MODEL, home / "model", dirs_exist_ok=True)
    for name in ("live.png", "merged.png", "cut.png"):
        (home / name).unlink(missing_ok=True)
    said = start([f"CLFX_DEVICE={device}", "G_MESSAGES_DEBUG=clfx", "CLFX_MODEL_FOLDER=model"])
    assert f"merged on {device}" in said and f" us on {device}" in said, said
    assert_inverted(home / "live.png")
    assert_inverted(home / "merged.png")
    assert f"cut out on {device}" in said, said
    alpha = np.asarray(Picture.open(home / "cut.png"))[..., -1]
    assert alpha[RADIUS < 28].min() > 250 and alpha[RADIUS > 32].max() < 5


def output_of(*command, **environment):
    finished = subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert finished.returncode == 0, finished.stdout.decode()
    return finished.stdout.decode()


class CleanRoot:
    def __init__(self, release, folder):
        self.release, self.folder = release, folder

    def run(self, *command):
        return output_of(ROOT / "tools/in-debian", self.release, *command, ROOT=str(self.folder))

    def add(self, *packages):
        self.run("apt-get", "install", "-qqy", "--no-install-recommends", *packages)

    def as_user(self, *command):
        user = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        return self.run(*user, "env", "--chdir=/home/user", "HOME=/home/user", *command)


@pytest.fixture(scope="module", params=["trixie", "forky"])
def root(request):
    """It has GIMP 3.0 or 3.2, and nothing else."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        made = CleanRoot(request.param, Path(folder) / "root")
        made.add("gimp")
        yield made


@pytest.mark.clean_roots
def test_in_a_clean_root(root):
    assert not list(root.folder.glob("usr/bin/*cc")) + list(root.folder.glob("usr/lib/*/libfftw*"))
    home = unpack(root.folder / "home/user/bundle").parent
    os.chown(home, NOBODY, NOBODY)
    assert "Linked the plug-in" in root.as_user("bundle/install")

    def start(variables):
        return root.as_user(*variables, "gimp-console", *GIMP_ARGUMENTS)

    assert_filters(start, home, "cpu")
    root.add("pocl-opencl-icd", "ocl-icd-libopencl1")
    assert_filters(start, home, "opencl")


def install_stub(folder, kind, name, metadata, environment):
    tree = folder / name
    for part in ("files/bin", "usr"):
        (tree / part).mkdir(parents=True)
    (tree / "export").mkdir()
    (tree / "metadata").write_text(metadata)
    (tree / "files/bin/stub").write_text('#!/bin/sh\nexec /usr/bin/gimp-console "$@"\n')
    (tree / "files/bin/stub").chmod(0o755)
    export = ["flatpak", "build-export", *["--runtime"] * (kind == "runtime"), folder / "repo"]
    output_of(*export, tree, **environment)
    add = ["flatpak", "--user", "remote-add", "--if-not-exists", "--no-gpg-verify", "stubs"]
    output_of(*add, folder / "repo", **environment)
    output_of(
        "flatpak", "--user", "install", "-y", "--noninteractive", "stubs", name, **environment
    )


@pytest.mark.clean_roots
def test_in_flatpak_on_a_stub_runtime(root, tmp_path):
    """The sandbox is Flatpak's own. The libraries are the root's, and not Flathub's."""
    flatpak = shutil.which("flatpak") or missing("flatpak")
    root.add("pocl-opencl-icd", "ocl-icd-libopencl1")
    home = unpack(tmp_path / "home/bundle").parent
    (tmp_path / "run").mkdir(mode=0o700)
    own = {"HOME": str(home), "XDG_RUNTIME_DIR": str(tmp_path / "run")}
    runtime = "org.clfx.Stub/x86_64/master"
    install_stub(tmp_path, "runtime", "org.clfx.Stub", "[Runtime]\nname=org.clfx.Stub\n", own)
    application = f"[Application]\nname=org.gimp.GIMP\nruntime={runtime}\ncommand=stub\n"
    # Of what the real one may see, only its own folder and the user's pictures.
    context = "[Context]\nfilesystems=xdg-config/GIMP:create;~/pictures;\n"
    install_stub(tmp_path, "app", "org.gimp.GIMP", application + context, own)
    (tmp_path / "bin").mkdir()
    wrapper = tmp_path / "bin/flatpak"
    wrapper.write_text(f'#!/bin/sh\nshift\nexec {flatpak} run --usr-path={root.folder}/usr "$@"\n')
    wrapper.chmod(0o755)
    said = output_of(home / "bundle/install", PATH=f"{wrapper.parent}:{os.environ['PATH']}", **own)
    assert "(Flatpak)" in said and "Linked the plug-in" in said, said

    def start(variables):
        options = [f"--env={each}" for each in (*variables, "OCL_ICD_VENDORS=libpocl.so.2")]
        options.append(f"--cwd={home}/pictures")
        return output_of(wrapper, "run", *options, "org.gimp.GIMP", *GIMP_ARGUMENTS, **own)

    for device in ("cpu", "opencl"):
        assert_filters(start, home / "pictures", device)
    assert list(home.glob(".var/app/org.gimp.GIMP/cache/clfx/*"))
