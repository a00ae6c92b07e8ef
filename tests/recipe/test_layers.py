"""Includes and links point down the table of folders in docs/architecture.md."""

import functools
import re
import subprocess

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from support.programs import BUILD, ROOT

FOLDERS = re.findall(r"^\| `([\w/]+/)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
SOURCES = sorted(
    str(path.relative_to(ROOT))
    for top in ("kernels", "plugin", "ui")
    for path in (ROOT / top).rglob("*.[ch]")
)


def level(path):
    return next(index for index, folder in enumerate(FOLDERS) if path.startswith(folder))


@functools.cache
def links():
    """For each source that this system builds, the sources whose symbols it uses."""
    objects = {str(BUILD / "obj" / f"{name[:-2]}.o"): name for name in SOURCES if name[-1] == "c"}
    built = [path for path in objects if (ROOT / path).exists()]
    listing = subprocess.check_output(["nm", "--portability", "-A", "-g", *built], text=True)
    rows = re.findall(r"^(.*): (clfx_\w+) (\w)", listing, re.M)
    owners = {symbol: objects[path] for path, symbol, kind in rows if kind != "U"}
    return {(objects[path], owners[s]) for path, s, kind in rows if kind == "U" and s in owners}


def test_includes_point_down():
    for source in SOURCES:
        for header in re.findall(r'#include "(.*)"', (ROOT / source).read_text("utf-8")):
            assert level(header) >= level(source), f"{source}: {header}"


def test_only_the_system_layer_has_a_system_s_headers():
    standard = "errno float limits locale math setjmp stdarg stdatomic stdbool stddef stdint stdio"
    standard += " stdlib string immintrin xmmintrin arm_neon"
    libraries = "CL babl cblas curl fftw3 gdk gegl gexiv2 gio/gio glib gmodule gtk jxl lcms2"
    libraries += " libgimp libheif libintl libxml png tiff vips vkFFT webp zlib"
    for source in SOURCES:
        for header in re.findall(r"#include <(.*)\.h>", (ROOT / source).read_text("utf-8")):
            is_portable = header in standard.split() or header.startswith(tuple(libraries.split()))
            is_portable &= "unix" not in header
            assert is_portable or source.startswith("plugin/base/system/"), f"{source}: {header}"


@pytest.mark.parametrize("program", ["clfx-helper", "clfx", "clfx-gegl.so"])
def test_only_the_helper_has_the_opencl_back_end_and_the_kernels(program):
    content = (BUILD / program).read_bytes()
    for sign in (b"clCreateBuffer", b"VkFFT", b"__kernel void"):
        assert (sign in content) == (program == "clfx-helper"), sign


@pytest.mark.parametrize("program", ["clfx-helper", "clfx", "clfx-gegl.so"])
def test_the_module_and_the_helper_cannot_download(program):
    assert (b"curl_easy_perform" in (BUILD / program).read_bytes()) == (program == "clfx")


def test_a_missing_library_stops_the_build_with_its_name(tmp_path):
    command = ["make", f"BUILD={tmp_path}", "ENGINE_PACKAGES=gio-2.0 no-such-library"]
    made = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert made.returncode and "does not find no-such-library." in made.stderr
    assert not list(tmp_path.rglob("*.o"))


def test_links_point_down():
    assert len(links()) > 100
    assert not [(user, used) for user, used in links() if level(used) < level(user)]


def test_links_form_no_circle():
    matrix = np.zeros((len(SOURCES),) * 2)
    for user, used in links():
        matrix[SOURCES.index(user), SOURCES.index(used)] = 1
    _, circles = connected_components(matrix, connection="strong")
    in_circles = np.array(SOURCES)[np.bincount(circles)[circles] > 1]
    assert not list(in_circles)


@pytest.mark.parametrize(
    ("program", "unwanted"),
    [
        ("clfx-helper", "gtk|gimp|vips|OpenCL"),
        ("clfx", "gtk|gimp|OpenCL"),
        ("clfx-gegl.so", "gtk|gimp|vips|OpenCL"),
    ],
)
def test_a_program_links_only_what_it_needs(program, unwanted):
    needed = subprocess.check_output(["readelf", "--dynamic", BUILD / program], text=True)
    assert "libglib" in needed and not re.search(
        rf"\[lib({unwanted}|openblas|clblast|curl)", needed
    )
