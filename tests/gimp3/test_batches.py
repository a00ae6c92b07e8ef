"""What the command makes of an XCF with live filters, and what such a file stores."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.files import NEUTRAL, Command, read_image
from support.gegl import MODULE, link_modules
from support.gimp3 import Gimp3
from support.images import scene

PHOTO = scene(48, 32, "rgb", "u8-perceptual")
NEGATIVE = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """GIMP 3 and the command share it, and it has a look and the module."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "profile/clfx/luts").mkdir(parents=True)
    (folder / "profile/clfx/luts/My negative.cube").write_text(NEGATIVE)
    link_modules(folder / "data", clfx=MODULE)
    return folder


@pytest.fixture(scope="module")
def xcfs(home):
    with Gimp3(home, install=True) as gimp:
        for look in ("My negative", "My negativ"):
            image, layer = gimp.new_image(PHOTO)
            gimp.call("apply", layer, "clfx:lut", {"file": look}, live=True)
            gimp.call("visible", image)
            gimp.call("save", image, str(home / f"{look}.xcf"))
    return home / "My negative.xcf", home / "My negativ.xcf"


def export(home, xcf, result, data="data"):
    command = Command(home)
    assert Path(command.environment["GIMP2_DIRECTORY"]) == home / "profile"
    return command.run("-r", NEUTRAL, "--to", result, xcf, XDG_DATA_HOME=str(home / data))


def test_a_live_filter_is_applied(home, xcfs, tmp_path):
    assert export(home, xcfs[0], tmp_path / "a.png").returncode == 0
    assert_allclose(read_image(tmp_path / "a.png")[..., :3], 255 - np.int32(PHOTO.pixels), atol=1)


@pytest.mark.parametrize("which, data", [(1, "data"), (0, "no module")])
def test_a_live_filter_that_cannot_run_fails_the_file(home, xcfs, tmp_path, which, data):
    run = export(home, xcfs[which], tmp_path / "a.png", data)
    assert run.returncode == 1 and "live filters cannot run" in run.stderr
    assert not (tmp_path / "a.png").exists()


def test_an_xcf_does_not_store_the_error(home, xcfs):
    stored = xcfs[1].read_bytes()
    assert b"My negativ\0" in stored
    assert not any(text in stored for text in (home.name.encode(), b"negative", b"There is no"))
