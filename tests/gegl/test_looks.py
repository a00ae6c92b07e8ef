"""How a look gets into an operation, and travels with it."""

import base64
import shutil

import numpy as np
import pytest

from support import reference, tables
from support.gegl import Gegl
from support.images import scene
from support.programs import wait_for
from support.recipes import step
from support.reference_color import Table

IMAGE = scene(45, 31, "rgb", "float-perceptual")
SHAPED = tables.wavy(5, shaper=np.linspace([-0.1] * 3, [1.2] * 3, 7).round(6), shaper_range=(0, 2))


@pytest.fixture
def host(tmp_path):
    with Gegl(tmp_path) as started:
        yield started


@pytest.mark.parametrize(
    ("table", "name", "bits"),
    [(SHAPED, "é 100%.cube", 16), (tables.wavy(9), "a.png", 8), (tables.wavy(4), "a.png", 16)],
)
def test_a_chosen_file_joins_the_looks_and_is_carried_bit_for_bit(
    host, tmp_path, table, name, bits
):
    path = tables.save(table, tmp_path / name, bits)
    host.node("clfx:lut", IMAGE)
    host.set(path=path)
    result = host.render()
    reference.assert_matches_reference(result, step("lut", file=path), IMAGE)
    assert (host.get("file"), host.get("path")) == (name, None)
    carried = host.get("tables")

    host.node("clfx:lut", IMAGE, look=name)
    reference.assert_same_bits(host.render(), result)
    assert (host.get("file"), host.get("look")) == (name, 0)

    shutil.rmtree(tmp_path / "profile")
    host.node("clfx:recipe", IMAGE, recipe=f'lut file="{name}"', tables=carried)
    reference.assert_same_bits(host.render(), result)
    host.set(recipe="lut")
    assert host.get("tables") == ""


def test_another_table_of_the_same_name_replaces_nothing(host, tmp_path):
    host.node("clfx:lut", IMAGE)
    for side, name in ((3, "a.cube"), (4, "a 2.cube"), (3, "a.cube")):
        host.set(path=tables.save(tables.wavy(side), tmp_path / "a.cube"))
        assert host.get("file") == name


def test_a_path_that_a_loader_sets_is_not_read(host, tmp_path):
    host.node("clfx:lut", IMAGE, path=tables.save(SHAPED, tmp_path / "a.cube"))
    reference.assert_matches_reference(host.render(), step("lut"), IMAGE)
    assert not (tmp_path / "profile").exists()


def test_a_preset_s_path_becomes_a_carried_look(host, tmp_path):
    path = tables.save(SHAPED, tmp_path / "a.cube")
    (tmp_path / "profile/clfx/presets").mkdir(parents=True)
    (tmp_path / "profile/clfx/presets/Mine.clfx").write_text(f'lut file="{path}"')
    host.node("clfx:recipe", IMAGE, preset="Mine")
    reference.assert_matches_reference(host.render(), step("lut", file=path), IMAGE)
    assert tmp_path.name not in host.get("recipe") and host.get("tables").startswith("a.cube ")


def test_a_missing_look_costs_only_its_step_and_is_taken_when_it_appears(host, tmp_path):
    host.node("clfx:recipe", IMAGE, recipe="lut file=late | sobel")
    reference.assert_matches_reference(host.render(), step("sobel"), IMAGE)
    assert "late" in host.get("error")
    (tmp_path / "profile/clfx/luts").mkdir(parents=True)
    path = tables.save(SHAPED, tmp_path / "profile/clfx/luts/late.cube")
    wait_for("the error to clear", lambda: not host.get("has-error"))
    reference.assert_matches_reference(
        host.render(), [step("lut", file=path), step("sobel")], IMAGE
    )


def test_a_damaged_table_is_an_error(host, tmp_path):
    host.node("clfx:lut", IMAGE)
    host.set(
        path=tables.save(Table(None, shaper=np.array([[1.0] * 3, [0.0] * 3])), tmp_path / "a.cube")
    )
    packed = base64.b64decode(host.get("tables").split()[1])
    sizes = (16, 44)  # of the shaper and of the cube
    damaged = [packed[:length] for length in range(0, len(packed), 5)]
    damaged += [packed[:at] + bytes([size]) + packed[at + 1 :] for at in sizes for size in (1, 255)]
    for each in damaged:
        host.node("clfx:lut", IMAGE, file="b", tables=f"b {base64.b64encode(each).decode()}\n")
        reference.assert_same_bits(host.render(), IMAGE)
        assert "damaged" in host.get("error")
