"""Heal Selection, and the dialog in which holes are brushed."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from support.gimp import GimpError
from support.programs import has_gimp_3, wait_for
from tests.parity.test_heal import DISC, X, Y, bricks
from tests.ui.session import HANDLE_PIXELS, Session
from tests.ui.test_restarts import choose_from_the_menu, show

REPLACE = 2
WALL = np.rint(255 * bricks()).astype(np.uint8)


def stained(*stains):
    return np.where(np.any(stains, axis=0)[..., None], np.uint8([0, 90, 255]), WALL)


def select_disc(gimp, image, x=0, y=0):
    """It is a pixel too small, as a selection by hand is."""
    gimp.call("gimp-image-select-ellipse", image, REPLACE, x + 94.5, y + 71.5, 74, 74)


def test_from_the_menu_it_is_one_undo_step_and_leaves_the_selection(desktop, tmp_path):
    with Session(desktop, tmp_path) as gimp:
        image, _ = gimp.new_image(np.zeros((300, 300, 3), np.uint8))
        layer = gimp.new_layer(image, stained(DISC), "wall", (17, -9))
        select_disc(gimp, image, 17, -9)
        gimp.call("gimp-selection-feather", image, 3)
        selection = gimp.call("gimp-image-get-selection", image)
        selected, window = gimp.read(selection), show(gimp, layer)
        for keys, wanted in ((None, WALL), ("ctrl+z", stained(DISC)), ("ctrl+y", WALL)):
            if keys:
                window.focus()
                window.keys(keys)
            else:
                choose_from_the_menu(gimp, window, "Heal Selection (clfx)")
            wait_for("the layer", lambda w=wanted: abs(gimp.read(layer) - w.astype(int)).max() < 3)
            assert_array_equal(gimp.read(selection), selected)
            assert not np.any(gimp.call("gimp-image-get-channels", image)[-1:])
            active = "selected-drawables" if has_gimp_3() else "active-drawable"
            assert gimp.call(f"gimp-image-get-{active}", image) in (layer, [layer]), keys


def test_with_nothing_to_heal_it_says_so_and_changes_nothing(gimp):
    image, layer = gimp.new_image(WALL)
    for everything, message in ((False, "nothing to heal. Select"), (True, "nothing to heal from")):
        if everything:
            gimp.call("gimp-selection-all", image)
        gimp.call("gimp-image-clean-all", image)
        gimp.start_procedure("heal-selection", layer, 1)
        with pytest.raises(GimpError, match=message):
            gimp.finish()
        assert not gimp.call("gimp-image-is-dirty", image)


def test_the_dialog_heals_the_selection_and_what_is_brushed(gimp):
    scratch = (abs(Y - 30) < 2) & (abs(X - 120) < 50)
    image, layer = gimp.new_image(stained(DISC, scratch))
    select_disc(gimp, image)
    dialog = gimp.open("heal", layer)
    x, y = dialog.wait_for_picture(stained(scratch), tolerance=3)
    dialog.enter("b", "12")
    dialog.drag((x + 70, y + 30), (x + 120, y + 31), (x + 170, y + 30))
    dialog.wait_for_picture(WALL, tolerance=3, covered=HANDLE_PIXELS // 4)
    dialog.keys("ctrl+z")
    dialog.wait_for_picture(stained(scratch), tolerance=3, covered=HANDLE_PIXELS // 4)
    dialog.keys("ctrl+y")
    dialog.click(*gimp.wait_for_widget("Another Try").middle)
    assert "seed=1 strokes=" in dialog.copy_script()
    gimp.accept(dialog)
    assert abs(gimp.read(layer) - WALL.astype(int)).max() < 3

    gimp.call("gimp-selection-none", image)
    dialog = gimp.open("heal", layer)
    x, y = dialog.wait_for_picture(WALL[80:], tolerance=3)
    assert "strokes" not in dialog.copy_script()
    dialog.click(x + 30, y + 30, modifier="ctrl")
    assert "avoid=" in dialog.copy_script()
    gimp.cancel(dialog)


def test_a_speck_that_a_draft_would_lose(gimp):
    picture = np.tile(WALL, (14, 12, 1))
    image, layer = gimp.new_image(picture)
    gimp.call("gimp-image-select-rectangle", image, REPLACE, 1001, 1001, 1, 1)
    dialog = gimp.open_with("chain", layer, "surface-blur sigma-space=8 | heal grow=0")
    gimp.wait_for_widget(r"cpu.*: \d+ ms")
    gimp.cancel(dialog)


@pytest.mark.skipif(not has_gimp_3(), reason="LEFT OUT: only GIMP 3 has live filters")
def test_a_chain_is_merged_for_a_selection_and_live_for_strokes(gimp):
    image, layer = gimp.new_image(stained(DISC))
    dialog = gimp.open_with("chain", layer, 'heal strokes="0.506 0.493 0.506 0.493 0.147"')
    assert gimp.accept(dialog) == ["live"]
    assert abs(gimp.read(layer) - WALL.astype(int)).max() < 3
    image, layer = gimp.new_image(stained(DISC))
    select_disc(gimp, image)
    dialog = gimp.open_with("chain", layer, "heal")
    gimp.wait_for_widget("A live filter cannot take the selection.*")
    assert gimp.accept(dialog) != ["live"]
    assert abs(gimp.read(layer) - WALL.astype(int)).max() < 3
