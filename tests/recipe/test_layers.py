"""Includes and links point down the table of folders in docs/architecture.md."""

import functools
import re
import subprocess
from pathlib import Path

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


def test_links_point_down():
    assert len(links()) > 100
    assert not [(user, used) for user, used in links() if level(used) < level(user)]


def test_links_form_no_circle():
    matrix = np.zeros((len(SOURCES),) * 2)
    for user, used in links():
        matrix[SOURCES.index(user), SOURCES.index(used)] = 1
    _, circles = connected_components(matrix, connection="strong")
    in_circles = np.array(SOURCES)[np.bincount(circles)[circles] > 1]
    # A format that only GIMP knows is opened and saved by way of a TIFF, which is true recursion.
    assert {Path(name).name for name in in_circles} == {"converter.c", "picture.c", "save.c"}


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
    assert "libglib" in needed and not re.search(rf"\[lib({unwanted})", needed)
