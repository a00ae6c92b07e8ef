"""Clicks and drags in the preview."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from support.programs import wait_for
from tests.ui.session import HANDLE_PIXELS, sample


def wait_for_numbers(gimp, *expected, tolerance=0):
    """The first numbers among the step's settings."""

    def are_shown():
        shown = [float(spin.text) for spin in gimp.shown(".*", "Spin")][: len(expected)]
        return np.allclose(shown, expected, rtol=0, atol=tolerance + 1e-9)

    wait_for(f"the numbers {expected}", are_shown)


@pytest.mark.parametrize(("name", "size"), [("spin-blur", 10), ("zoom-blur", 0.2)])
def test_a_centre_is_dragged_and_clicked(gimp, name, size):
    _, layer = gimp.new_image(sample())
    default = gimp.result_of(layer, name)
    expected = gimp.result_of(layer, f"{name} center-x=0.752 center-y=0.103")
    dialog = gimp.open(name, layer)
    gimp.wait_for_widget("Drag the cross.*")
    x, y = dialog.wait_for_picture(default, covered=HANDLE_PIXELS)
    assert not dialog.find(default), "the cross is not drawn"
    dialog.drag((x + 143, y + 98), (x + 100, y + 120), (x + 70, y + 150))
    wait_for_numbers(gimp, size, 70.5 / 280, 150.5 / 200, tolerance=0.0005)
    dialog.click(x + 210, y + 20)
    dialog.wait_for_picture(expected, covered=HANDLE_PIXELS)
    dialog.keys("ctrl+z", "ctrl+z")
    wait_for_numbers(gimp, size, 0.5, 0.5)
    dialog.keys("ctrl+y", "ctrl+y")
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), expected)


def test_a_centre_is_a_fraction_of_the_whole_layer_in_a_zoomed_view(gimp):
    _, layer = gimp.new_image(sample(size=(1600, 1000)))
    part = gimp.result_of(layer, "spin-blur angle=2")[400:600, 840:960]
    dialog = gimp.open_with("spin-blur", layer, "spin-blur angle=2")
    dialog.keys("alt+1")
    x, y = dialog.wait_for_picture(part)
    dialog.click(x + 40, y + 20)
    wait_for_numbers(gimp, 2, 880.5 / 1600, 420.5 / 1000, tolerance=0.0005)
    gimp.cancel(dialog)


def test_a_motion_is_dragged_by_its_ends_or_drawn(gimp):
    _, layer = gimp.new_image(sample())
    start = gimp.result_of(layer, "motion-blur length=60")
    dialog = gimp.open_with("motion-blur", layer, "motion-blur length=60")
    gimp.wait_for_widget("Drag an end.*")
    left, top = dialog.wait_for_picture(start, covered=HANDLE_PIXELS)
    x, y = left + 140, top + 100
    dialog.drag((x + 30, y), (x + 40, y - 30))
    wait_for_numbers(gimp, 100, 36.9)
    dialog.drag((x - 40, y + 30), (x, y + 20))
    wait_for_numbers(gimp, 40, 90)

    dialog.click(x, y, 4)  # the wheel, to 150%
    gimp.wait_for_widget("150%")
    dialog.drag((x - 90, y - 80), (x - 30, y - 20), modifier="shift")
    wait_for_numbers(gimp, 56.6, -45)
    gimp.cancel(dialog)


@pytest.mark.parametrize("kind", ["bytes", "disparities"])
def test_a_click_focuses(gimp, kind):
    """The map's three bands are near, between and far. Disparities are scaled to their span."""
    if kind == "bytes":
        pixels, bands, depths = sample(), np.uint8([204, 51, 0]), (0.8, 0.2)
    else:
        pixels, bands, depths = (
            sample(precision="float-perceptual"),
            np.float32([50, 20, 10]),
            (1, 0.25),
        )
    image, layer = gimp.new_image(pixels)
    depth = np.broadcast_to(np.repeat(bands, 100)[None, :, None], (200, 300, 3))
    gimp.new_layer(image, depth, "depth", (-20, 0))
    dialog = gimp.open_with("lens-blur", layer, "lens-blur radius=3 guide=depth")
    gimp.wait_for_widget(".*click in the preview to focus.*")
    gimp.wait_for_widget("cpu.* ms")
    x, y = gimp.wait_for_widget("", "PreviewArea").middle
    for column, expected in zip((70, 90), depths, strict=True):
        dialog.click(x - 140 + column, y)
        wait_for_numbers(gimp, 3, 0, 0, 0, expected)
    assert re.search(rf'"depth"\)\) {depths[1]} ', dialog.copy_arguments())
    gimp.cancel(dialog)
