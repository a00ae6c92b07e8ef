"""An XCF that 0.2.0 saved, with a layer for each live filter, and the pixels that 0.2.0 gave."""

from pathlib import Path

import numpy as np
import pytest

from support import reference
from support.gimp3 import Gimp3
from support.images import Image
from tests.parity.cases import busy

FOLDER = Path(__file__).with_name("released") / "0.2.0"
RELEASED = {name: Image(pixels) for name, pixels in np.load(FOLDER / "results.npz").items()}
SOURCE = RELEASED["source"]
# The changelog names these.
CORRECTED = {"deconvolve", "denoise", "local-contrast", "replace-color"}


def open_layers(gimp, path=FOLDER / "live-filters.xcf"):
    image, _ = gimp.call("load", str(path))
    return image, gimp.call("layers", image)


def merged(gimp, layer):
    gimp.call("merge_live_filters", layer)
    return gimp.read(layer, SOURCE)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Each layer's result, and the same file as today's version saves it."""
    folder = tmp_path_factory.mktemp("released")
    (folder / "profile/clfx/luts").mkdir(parents=True)
    (folder / "profile/clfx/luts/negative.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    with Gimp3(folder) as gimp:
        image, layers = open_layers(gimp)
        gimp.call("save", image, str(folder / "again.xcf"))
        results = {name: merged(gimp, layer) for name, layer in layers.items()}
        assert "XCF Warning" not in gimp.messages()
    return results, folder / "again.xcf"


@pytest.mark.parametrize("name", RELEASED)
def test_the_pixels_stay(opened, name):
    if name in CORRECTED:
        reference.assert_matches_reference(opened[0][name], busy(name), SOURCE)
    else:
        assert abs(opened[0][name].values - RELEASED[name].values).max() < 1.01 / 255


def test_saved_again_it_needs_no_looks_folder(opened, tmp_path):
    results, again = opened
    with Gimp3(tmp_path) as gimp:
        for name, layer in open_layers(gimp, again)[1].items():
            reference.assert_same_bits(merged(gimp, layer), results[name])


def test_its_missing_look_is_reported(tmp_path):
    with Gimp3(tmp_path) as gimp:
        reference.assert_same_bits(merged(gimp, open_layers(gimp)[1]["own look"]), SOURCE)
        assert "clfx: There is no look “negative”" in gimp.messages()


def test_an_xcf_cannot_make_the_file_button_read(tmp_path):
    (tmp_path / "secret.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    file = tmp_path / "crafted.xcf"
    with Gimp3(tmp_path) as gimp:
        image, layer = gimp.new_image(SOURCE)
        gimp.call("apply", layer, "clfx:lut", {"file": str(tmp_path / "secret.cube")}, live=True)
        gimp.call("save", image, str(file))
        assert file.read_bytes().count(b"\x05file\0") == 1
        file.write_bytes(file.read_bytes().replace(b"\x05file\0", b"\x05path\0"))
        result = merged(gimp, gimp.call("load", str(file))[1])
        reference.assert_matches_reference(result, busy("lut"), SOURCE)
    assert not (tmp_path / "profile/clfx/luts").exists()
