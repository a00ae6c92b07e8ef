"""An operation on a machine that seems to have no memory left."""

import numpy as np
import pytest

from support import reference
from support.gegl import Gegl
from support.images import Image, scene
from support.programs import BUILD, wait_for
from support.recipes import step

WIDE = Image(np.tile(scene(200, 150, "rgba", "float-linear").pixels, (14, 14, 1)), "linear")


@pytest.fixture
def starved(tmp_path):
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/meminfo").write_text("MemAvailable: 1 kB\n")
    faults = {"LD_PRELOAD": BUILD / "command-faults.so", "FAULT_ROOT": tmp_path}
    with Gegl(tmp_path, environment=faults) as host:
        yield host


def test_an_area_is_finished_in_pieces(starved, back_end):
    settings = step("lens-blur", radius=250)
    result = starved.run(settings, WIDE)
    assert len(starved.jobs) > 1
    reference.assert_close(result, back_end("cpu").run(settings, WIDE), 0.01)


def test_the_error_clears_once_there_is_room(starved, tmp_path):
    large = Image(np.tile(WIDE.pixels[..., :1], (2, 2, 1)), "linear")
    starved.node("clfx:canny", large)
    reference.assert_same_bits(starved.render(), large)
    assert "memory" in starved.get("error")
    (tmp_path / "proc/meminfo").unlink()
    starved.paint(Image(large.pixels[:1, :1], "linear"))
    assert (starved.render().pixels != large.pixels).any()
    wait_for("the error to clear", lambda: not starved.get("has-error"))
