"""Undo and the progress bar's Cancel, which exist only in a GIMP with windows."""

import numpy as np
import pytest

from support.gimp import NONINTERACTIVE, to_scheme
from support.gimp_filtering import FilteringGimp
from support.images import noise, scene
from support.programs import wait_for
from tests.ui.desktop import Desktop

KEY = "replace-color from=#e61914 output=transparent"


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("desktop")) as made:
        yield made


@pytest.fixture(scope="module")
def gimp(desktop):
    with FilteringGimp(desktop.folder, "cpu", desktop.environment, gui=True) as made:
        yield made


def show(gimp, desktop, source):
    image, layer = gimp.load(source)
    gimp.call("gimp-display-new", image)
    return image, layer, desktop.window(rf"-{image}\.0 ")


def undo(gimp, window, image):
    """One step, which has to be the only one since the image was marked clean."""
    assert gimp.call("gimp-image-is-dirty", image)
    window.focus()
    window.keys("ctrl+z")
    wait_for("the image to be clean again", lambda: not gimp.call("gimp-image-is-dirty", image))


@pytest.mark.parametrize("recipe", ["gaussian-blur sobel", f"gaussian-blur {KEY}"])
def test_one_undo_step(gimp, desktop, recipe):
    image, layer, window = show(gimp, desktop, scene(200, 150, "rgb", "u16-perceptual"))
    assert_untouched = gimp.snapshot(layer)
    gimp.chain(layer, recipe)
    undo(gimp, window, image)
    assert_untouched()


def test_cancel_leaves_the_history_as_it_was(gimp, desktop):
    source = noise(2048, 2048, "rgb", "u8-perceptual")
    image, layer, window = show(gimp, desktop, source)
    gimp.call("gimp-image-clean-all", image)
    gimp.chain(layer, "brightness-contrast contrast=-1")

    recipe = to_scheme("surface-blur sigma-space=8 " * 60 + KEY)
    gimp.start(f"(plug-in-clfx-chain {NONINTERACTIVE} {image} {layer} {recipe})")
    desktop.window("^Progress$").keys("alt+c")
    gimp.finish()
    assert not gimp.plug_in_processes()
    assert np.array_equal(gimp.read(layer), 255 - source.pixels)
    undo(gimp, window, image)
    assert np.array_equal(gimp.read(layer), source.pixels)
