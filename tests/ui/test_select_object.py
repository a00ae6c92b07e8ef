"""Select Object: its dialog, and what its procedure makes of an object."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support.gimp import Code, GimpError
from support.images import photograph
from support.libraries import ndimage
from support.programs import MODEL, has_gimp_3, need_model, wait_for
from tests.ui.session import HANDLE_PIXELS, Session
from tests.ui.test_finishing import TINT
from tests.ui.test_restarts import choose_from_the_menu, show

COINS = photograph("coins.png").pixels[140:, 104:].repeat(3, axis=2)[:160]
FIRST, SECOND = (108, 53), (170, 53)
CLICK = f"{(FIRST[0] + 0.5) / 280:.4f} {(FIRST[1] + 0.5) / 160:.4f}"
SELECT, ADD, SUBTRACT, LAYER_MASK, CHANNEL, CUT_OUT, BLUR, REMOVE = range(8)
REPLACE = 2


@pytest.fixture(scope="module")
def gimp(desktop, tmp_path_factory):
    with Session(desktop, tmp_path_factory.mktemp("gimp"), need_model()) as session:
        yield session


@pytest.fixture(scope="module")
def coin(gimp):
    mask = gimp.result_of(gimp.new_image(COINS)[1], f'select-object points="{CLICK}"')[..., :1]
    assert 1400 < (mask > 127).sum() < 2400 and mask[FIRST[::-1]] == 255
    return mask


def select(gimp, layer, result):
    gimp.run("plug-in-clfx-select-object", layer, CLICK, "", "", 0, 1, result)


def selection(gimp, image):
    return gimp.read(gimp.call("gimp-image-get-selection", image))


def on_a_canvas(gimp):
    """A layer that is partly off the canvas, and a selection that cuts its coin."""
    image, _ = gimp.new_image(np.zeros((150, 300, 3), np.uint8))
    layer = gimp.new_layer(image, COINS, "coins", (30, -10))
    gimp.call("gimp-image-select-rectangle", image, REPLACE, 0, 0, 138, 100)
    return image, layer, selection(gimp, image)


@pytest.mark.parametrize("result", [SELECT, ADD, SUBTRACT, LAYER_MASK, CHANNEL])
def test_the_mask_becomes_what_the_script_asks_for(gimp, coin, result):
    image, layer, before = on_a_canvas(gimp)
    placed = np.pad(coin[10:, :270], ((0, 0), (30, 0), (0, 0)))
    select(gimp, layer, result)
    wanted = {SELECT: placed, ADD: np.maximum(before, placed)}
    wanted[SUBTRACT] = np.minimum(before, 255 - placed)
    assert_array_equal(selection(gimp, image), wanted.get(result, before))
    assert_array_equal(gimp.read(layer), COINS)
    if result == LAYER_MASK:
        assert_array_equal(gimp.read(gimp.call("gimp-layer-get-mask", layer)), coin)
        with pytest.raises(GimpError, match="no mask yet"):
            select(gimp, layer, result)
    if result == CHANNEL:
        channel = gimp.call("gimp-image-get-channel-by-name", image, "Object")
        assert_array_equal(gimp.read(channel), placed)


def test_a_cut_out_ignores_the_selection_and_bad_input_changes_nothing(gimp, coin):
    image, layer, before = on_a_canvas(gimp)
    gimp.call("gimp-image-clean-all", image)
    for arguments, message in (
        (("108 53", "", "", 0, 1, 0), "108 is no fraction"),
        (("", "", "0.9 0 0.1 1", 0, 1, 0), "left, top, right and bottom"),
        ((CLICK, "", "", 0, 1, 8), "from 0 to 7"),
    ):
        with pytest.raises(GimpError, match=message):
            gimp.run("plug-in-clfx-select-object", layer, *arguments)
    assert not gimp.call("gimp-image-is-dirty", image)
    select(gimp, layer, CUT_OUT)
    assert_array_equal(gimp.read(layer)[..., 3:], coin)
    assert_array_equal(selection(gimp, image), before)


def test_clicks_add_and_take_away_and_ok_is_one_undo_step(gimp, coin):
    image, layer = gimp.new_image(COINS)
    tinted = gimp.result_of(layer, f'select-object points="{CLICK}" as=M {TINT} mask=M')
    window = show(gimp, layer)
    gimp.call("gimp-image-clean-all", image)
    choose_from_the_menu(gimp, window, "Select Object (clfx)...")
    dialog = gimp.desktop.window(r"^Select Object \(clfx\)$")
    x, y = dialog.wait_for_picture(COINS)
    assert not gimp.shown("OK", "Label")[0].sensitive and not gimp.shown("Download")

    def is_red(at):
        red, green, _ = gimp.desktop.screenshot()[y + at[1], x + at[0] + 12].astype(int)
        return red > green + 50

    for at, modifier, wanted in (
        (FIRST, None, (True, False)),
        (SECOND, None, (True, True)),
        ((SECOND[0] - 7, SECOND[1]), None, (True, False)),
        (SECOND, "ctrl", (True, False)),
    ):
        dialog.click(x + at[0], y + at[1], modifier=modifier)
        wait_for("the mask", lambda w=wanted: (is_red(FIRST), is_red(SECOND)) == w)
    wait_for("the points", lambda: sum(w.sensitive for w in gimp.shown("Clear")) == 2)
    dialog.keys("ctrl+z")
    dialog.wait_for_picture(tinted, tolerance=1, covered=HANDLE_PIXELS // 3)
    dialog.keys("alt+o")
    dialog.wait_until_closed()
    wait_for("the selection", lambda: np.array_equal(selection(gimp, image), coin))
    wait_for("the plug-in's end", lambda: not gimp.plug_in_processes())
    window.focus()
    window.keys("ctrl+z")
    wait_for("no selection", lambda: not selection(gimp, image).any())
    assert not gimp.call("gimp-image-is-dirty", image)


def disc_on_stripes():
    y, x = np.indices((400, 400))
    disc = np.hypot(x - 200, y - 200) < 90
    stripes = np.dstack([0 * x, 80 + 60 * (x // 2 % 2), 120 + 0 * x])
    return np.where(disc[..., None], [250, 40, 30], stripes).astype(np.uint8), disc, stripes


def test_a_click_and_one_button_remove_an_object(gimp):
    picture, _, stripes = disc_on_stripes()
    _, layer = gimp.new_image(picture)
    dialog = gimp.open("select-object", layer)
    x, y = dialog.wait_for_picture(picture)
    dialog.click(x + 190, y + 210)
    wait_for("the button", lambda: gimp.shown("Remove", "Label")[0].sensitive)
    gimp.leave(dialog, "alt+e")
    assert abs(gimp.read(layer) - stripes).mean() < 1 and gimp.read(layer)[..., 0].max() < 5


def test_a_box_and_one_button_blur_the_background_with_no_halo(gimp, desktop, tmp_path):
    picture, disc, _ = disc_on_stripes()
    image, layer = gimp.new_image(picture)
    gimp.call("gimp-image-select-rectangle", image, REPLACE, 0, 0, 20, 20)
    dialog = gimp.open("select-object", layer)
    left, top = dialog.wait_for_picture(picture)
    dialog.drag((left + 300, top + 300), (left + 200, top + 200), (left + 100, top + 100))
    wait_for("the button", lambda: gimp.shown("Blur Background", "Label")[0].sensitive)
    assert (gimp.leave(dialog, "alt+b") == ["live"]) == has_gimp_3()
    result = gimp.read(layer)
    outside = ~ndimage.binary_dilation(disc, iterations=2)
    assert result[outside, 0].max() <= 12 and result[outside, 1].std() < 6
    inside = ndimage.binary_erosion(disc, iterations=2)
    assert_allclose(result[inside], picture[inside], atol=1)
    if not has_gimp_3():
        return
    gimp.call("gimp-file-save", 1, image, tmp_path / "live.xcf", Code("-1"))
    with Session(desktop, tmp_path / "no model") as other:
        (layer,) = other.call(
            "gimp-image-get-layers", other.call("gimp-file-load", 1, tmp_path / "live.xcf")
        )
        assert_array_equal(other.read(layer), result)
        other.start_procedure("chain", layer)
        desktop.window("^Live Chains$").keys("Return")
        dialog = desktop.window(r"Chain \(clfx\)$")
        other.wait_for_widget(r"cpu.*: \d+ ms")
        other.accept(dialog)
        assert_array_equal(other.read(layer), result)


def test_without_the_model_the_dialog_offers_it_and_goes_on(desktop, tmp_path):
    need_model()
    with Session(desktop, tmp_path, {"HF_ENDPOINT": "http://127.0.0.1:9"}) as gimp:
        _, layer = gimp.new_image(COINS)
        with pytest.raises(GimpError, match="clfx --get-model"):
            select(gimp, layer, SELECT)
        dialog = gimp.open("select-object", layer)
        gimp.wait_for_widget(".*Apache License.*155.9.MB from http://127.0.0.1:9/facebook.*")
        dialog.click(*gimp.wait_for_widget("From a Folder…").middle)
        gimp.choose_path("^Choose the Model's Folder$", MODEL)
        wait_for("the model", lambda: not gimp.shown("Download"))
        gimp.wait_for_widget(r"cpu.*: \d+ ms")
        dialog.focus()
        gimp.cancel(dialog)
    (tmp_path / "model/sam2.1-hiera-tiny.safetensors").unlink()


def test_a_chain_s_step_gets_an_object_for_its_mask(gimp):
    _, layer = gimp.new_image(COINS)
    masked = f'select-object points="{CLICK}" as=M | adjust exposure=-2 mask=M'
    darker, wanted = (gimp.result_of(layer, recipe) for recipe in ("adjust exposure=-2", masked))
    dialog = gimp.open_with("chain", layer, "adjust exposure=-2")
    x, y = dialog.wait_for_picture(darker)
    dialog.click(*gimp.wait_for_widget("Add Mask").middle)
    gimp.wait_for_widget("", "GtkMenu")
    dialog.keys("o")
    gimp.wait_for_widget("Drag a box round.*")
    dialog.click(x + FIRST[0], y + FIRST[1])
    assert CLICK.split()[0].rstrip("0") in dialog.copy_script()
    gimp.accept(dialog)
    assert_allclose(gimp.read(layer), wanted, atol=1)
