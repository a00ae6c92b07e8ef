"""Masks that are made in the chain editor, and the curve that is dragged."""

import re

import pytest
from numpy.testing import assert_array_equal

from support.programs import wait_for
from tests.ui.session import HANDLE_PIXELS, sample

DARKEN = "adjust exposure=-2"
TINT = 'curves rgb="0 0.2; 1 1" red="0 0.5; 1 1" green="0 0; 1 0.25" blue="0 0; 1 0.25"'


@pytest.fixture
def layer(gimp):
    return gimp.new_image(sample())[1]


def add_mask(gimp, dialog, mnemonic):
    dialog.click(*gimp.wait_for_widget("Add Mask").middle)
    gimp.wait_for_widget("", "GtkMenu")
    dialog.keys(mnemonic)
    wait_for("the menu to close", lambda: not gimp.shown("", "GtkMenu"))


def test_a_gradient_is_added_shown_in_red_and_dragged(gimp, layer):
    first, dragged = (
        "gradient start-y=0.15 end-y=0.55 as=M",
        "gradient start-y=0.15 end-x=0.752 end-y=0.803 as=M",
    )
    everywhere, tinted, tinted_anew, masked = (
        gimp.result_of(layer, recipe)
        for recipe in (
            DARKEN,
            f"{first} {TINT} mask=M",
            f"{dragged} {TINT} mask=M",
            f"{dragged} {DARKEN} mask=M",
        )
    )
    dialog = gimp.open_with("chain", layer, DARKEN)
    x, y = dialog.wait_for_picture(everywhere)
    add_mask(gimp, dialog, "s")
    dialog.wait_for_picture(tinted, covered=3 * HANDLE_PIXELS)
    dialog.drag((x + 140, y + 110), (x + 170, y + 130), (x + 210, y + 160))
    dialog.wait_for_picture(tinted_anew, covered=3 * HANDLE_PIXELS)
    dialog.click(*gimp.wait_for_widget("Show the mask").middle)
    dialog.wait_for_picture(masked, covered=3 * HANDLE_PIXELS)
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), masked)


def test_a_pick_takes_the_colour_that_its_step_sees(gimp, layer):
    invert = "brightness-contrast contrast=-1"
    mask = f"{invert} range colors=#{bytes(255 - sample()[150, 40]).hex()} as=M"
    unpicked, picked, masked = (
        gimp.result_of(layer, recipe)
        for recipe in (f"{invert} {TINT}", f"{mask} {TINT} mask=M", f"{mask} adjust mask=M")
    )
    dialog = gimp.open_with("chain", layer, invert)
    dialog.wait_for_picture(masked)
    gimp.add_step(dialog, "c", "a")
    add_mask(gimp, dialog, "c")
    x, y = dialog.wait_for_picture(unpicked)
    dialog.click(x + 40, y + 150)
    dialog.wait_for_picture(picked, tolerance=1)
    gimp.cancel(dialog)


def test_masks_intersect_are_refined_and_leave_no_trace(gimp, layer):
    dialog = gimp.open_with("chain", layer, DARKEN)
    for mnemonic in "rlf":
        add_mask(gimp, dialog, mnemonic)
    one, two = (rf"\W+Mask {number}\W+" for number in (1, 2))
    steps = f"range [^|]*as={two} refine-mask on={two} gradient [^|]*mask={two}as={one}"
    steps += f" {DARKEN} mask={one}"
    assert re.search(steps, dialog.copy_script())
    remove = gimp.wait_for_widget("Remove this step").middle
    for _ in range(2):
        dialog.click(*remove)
    assert re.search(r'"range [^|]*\| adjust exposure=-2 mask=\W+Mask 2', dialog.copy_script())
    gimp.cancel(dialog)


def test_a_curve_gains_moves_and_loses_a_point(gimp, layer):
    dialog = gimp.open("curves", layer)
    dialog.wait_for_picture(sample())
    graph = gimp.wait_for_widget("Click to add a point.*")
    x, y = graph.middle
    dialog.drag((x, y), (x, y - 20), (x, y - 47))
    points = gimp.wait_for_widget(r"0 0; 0\.5(05)? 0\.75; 1 1", "Entry").text
    assert f'"{points}"' in dialog.copy_script()
    dialog.click(x, y - 47, 3)
    gimp.wait_for_widget("0 0; 1 1", "Entry")
    gimp.cancel(dialog)
