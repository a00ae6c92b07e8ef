"""GIMP 3's live chains: made and edited in the editor, kept in an XCF, and turned into presets."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support import tables
from support.files import read_image, write_image
from support.gimp import Code, GimpError
from support.programs import has_gimp_3, wait_for
from tests.ui.session import HANDLE_PIXELS, Session, sample
from tests.ui.test_restarts import choose_from_the_menu, show

pytestmark = pytest.mark.skipif(not has_gimp_3(), reason="LEFT OUT: only GIMP 3 has live filters")
REPLACE = 2


def reopen(gimp, layer, *keys):
    gimp.start_procedure("chain", layer)
    gimp.desktop.window("^Live Chains$").keys(*keys)
    return gimp.desktop.window(r"Chain \(clfx\)$")


def add_operation(gimp, layer, operation, properties, opacity=1.0):
    call = f'layer "{operation}" 0 LAYER-MODE-REPLACE {opacity} {properties}'
    gimp.eval(f"(let ((layer {layer})) (gimp-drawable-append-new-filter {call}) 0)")


def test_from_a_new_chain_to_a_folder_of_results(desktop, tmp_path):
    look = tables.save(tables.wavy(5), tmp_path / "My look.cube")
    xcf = tmp_path / "edit.xcf"
    recolor = f"replace-color match=object from=#{bytes(sample()[150, 40]).hex()}"
    with Session(desktop, tmp_path / "first") as gimp:
        image, layer = gimp.new_image(sample())
        picked, made, edited = (
            gimp.result_of(layer, recipe)
            for recipe in (
                recolor,
                f'{recolor} | lut file="{look}"',
                f'{recolor} tolerance=0.2 | lut file="{look}"',
            )
        )
        unpicked = gimp.result_of(layer, "replace-color match=object")
        assert (made != edited).any()
        dialog = gimp.open_with("chain", layer, "replace-color match=object")
        x, y = dialog.wait_for_picture(unpicked)
        dialog.click(x + 40, y + 150)
        dialog.wait_for_picture(picked)
        gimp.add_step(dialog, "c", "l")
        dialog.click(*gimp.wait_for_widget("Choose any .cube.*").middle)
        gimp.choose_path("^Choose a Colour Table$", look)
        dialog.focus()
        dialog.wait_for_picture(made)
        assert gimp.accept(dialog) == ["live"]
        assert_array_equal(gimp.read(layer), made)
        gimp.call("gimp-file-save", 1, image, xcf, Code("-1"))
    (tmp_path / "My look.cube").unlink()
    shutil.rmtree(tmp_path / "first")

    with Session(desktop, tmp_path / "second") as gimp:
        (layer,) = gimp.call("gimp-image-get-layers", gimp.call("gimp-file-load", 1, xcf))
        assert_array_equal(gimp.read(layer), made)
        dialog = reopen(gimp, layer, "Return")
        dialog.wait_for_picture(made)
        dialog.enter("l", "0.2")
        dialog.wait_for_picture(edited)
        gimp.accept(dialog)
        assert len(gimp.filters(layer)) == 1
        assert_array_equal(gimp.read(layer), edited)

        prompt = gimp.open("save-preset", layer, "^Save Preset$")
        prompt.type("ZZ mine")
        gimp.leave(prompt, "Return")
        write_image(tmp_path / "in/a.png", sample())
        dialog = gimp.open("batch")
        dialog.enter("i", str(tmp_path / "in"))
        dialog.enter("o", str(tmp_path / "out"))
        dialog.keys("alt+p", "End")
        gimp.wait_for_widget("ZZ mine", "ComboBox")
        assert gimp.leave(dialog, "alt+s") == [1, 0, "", 0]
        assert_array_equal(read_image(tmp_path / "out/a.png"), edited)


def test_a_lower_chain_is_edited_in_its_place_and_the_image_is_then_unsaved(gimp):
    image, layer = gimp.new_image(sample())
    first, second = "gaussian-blur sigma=2", "sobel amount=4"
    below = gimp.result_of(layer, "gaussian-blur sigma=5")
    wanted = gimp.result_of(gimp.new_image(below)[1], second)
    gimp.chain(layer, first, live=True)
    gimp.chain(layer, second, live=True)
    gimp.call("gimp-image-clean-all", image)
    dialog = reopen(gimp, layer, "Tab", "Down", "alt+e")
    dialog.enter("x", "5")
    dialog.wait_for_picture(below)
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), wanted)
    assert gimp.call("gimp-image-is-dirty", image)

    dialog = reopen(gimp, layer, "Return")
    dialog.wait_for_picture(wanted)
    gimp.cancel(dialog)
    assert len(gimp.call("gimp-get-images")) == 2


def test_a_chain_in_a_selection_is_as_its_preview_and_keeps_the_selection(gimp):
    image, layer = gimp.new_image(sample())
    gimp.call("gimp-image-select-rectangle", image, REPLACE, 20, 30, 200, 120)
    weak, strong = (gimp.result_of(layer, f"zoom-blur amount={a}") for a in (0.2, 0.5))
    dialog = gimp.open_with("chain", layer, "zoom-blur amount=0.2")
    dialog.wait_for_picture(weak, covered=HANDLE_PIXELS)
    gimp.accept(dialog)
    gimp.call("gimp-selection-none", image)
    assert_array_equal(gimp.read(layer), weak)
    dialog = reopen(gimp, layer, "Return")
    gimp.wait_for_widget("This chain keeps its selection.*")
    dialog.enter("a", "0.5")
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), strong)


def test_an_edit_is_undone_and_ignores_a_later_selection(desktop, tmp_path):
    with Session(desktop, tmp_path) as gimp:
        image, layer = gimp.new_image(sample())
        before, after = (gimp.result_of(layer, f"sobel amount={a}") for a in (2, 5))
        gimp.chain(layer, "sobel amount=2", live=True)
        main = show(gimp, layer)
        gimp.call("gimp-image-select-rectangle", image, REPLACE, 20, 30, 40, 50)
        dialog = reopen(gimp, layer, "Return")
        dialog.enter("s", "5")
        gimp.accept(dialog)
        assert gimp.call("gimp-selection-bounds", image)[1:] == [20, 30, 60, 80]
        gimp.call("gimp-selection-none", image)
        assert_array_equal(gimp.read(layer), after)
        main.focus()
        main.keys("ctrl+z", "ctrl+z", "ctrl+z")
        wait_for("the old chain", lambda: np.array_equal(gimp.read(layer), before))


def test_a_chain_that_needs_another_layer_is_merged_and_says_so(gimp):
    image, layer = gimp.new_image(sample())
    gimp.new_layer(image, sample(seed=1), "Sky")
    wanted = gimp.result_of(layer, "sobel mask=Sky")
    with pytest.raises(GimpError, match="other layers"):
        gimp.chain(layer, "sobel mask=Sky", live=True)
    dialog = gimp.open_with("chain", layer, "sobel mask=Sky")
    gimp.wait_for_widget(".*OK merges the chain.*")
    gimp.accept(dialog)
    assert not gimp.filters(layer)
    assert_array_equal(gimp.read(layer), wanted)


def test_a_preset_has_every_visible_filter_of_clfx_s_and_names_the_rest(gimp):
    _, layer = gimp.new_image(sample())
    with pytest.raises(GimpError, match="no live filter"):
        gimp.run("plug-in-clfx-save-preset", layer, "Mine")
    add_operation(gimp, layer, "clfx:gaussian-blur", '"sigma-x" 3.0 "edge" "wrap"', opacity=0.5)
    add_operation(gimp, layer, "gegl:exposure", "")
    add_operation(gimp, layer, "clfx:sobel", "")
    gimp.call("gimp-drawable-filter-set-visible", gimp.filters(layer)[0], 0)
    gimp.chain(layer, "adjust exposure=0.3 | lut file=faded", live=True)
    assert "Exposure" in gimp.run("plug-in-clfx-save-preset", layer, "Mine")
    result = gimp.result_of(gimp.new_image(sample())[1], "preset name=Mine")
    assert_allclose(result, gimp.read(layer).astype(int), atol=2)


def test_gimp_s_own_dialogs(desktop, tmp_path):
    with Session(desktop, tmp_path) as gimp:
        main = show(gimp, gimp.new_image(sample())[1])
        # Here GIMP 3.2 accepts the first filter at once, even its own, so one is spent.
        choose_from_the_menu(gimp, main, "Pixelize")
        gimp.widgets("gimp")
        desktop.xdotool("key", "Escape")
        for name, controls in {
            "Replace Colour": ["Recoloured image"],
            "Colour Look": ["Choose a look", "From a file"],
        }.items():
            main.focus()
            dialog = choose_from_the_menu(gimp, main, f"{name} clfx", name)
            for control in controls:
                gimp.wait_for_widget(f"(?i){control}.*", program="gimp")
            dialog.keys("Escape")
            dialog.wait_until_closed()
        main.focus()
        main.keys("slash")
        desktop.window("^Search Actions$").type("sharpen")
        gimp.wait_for_widget("Deconvolve.*", "Row", "gimp")


def test_a_preset_with_masks_is_live_and_gives_the_command_s_pixels(gimp, tmp_path):
    recipe, picture = 'preset name="Hazy landscape"', sample(size=(700, 420))
    _, layer = gimp.new_image(picture)
    gimp.batch(write_image(tmp_path / "a.png", picture), tmp_path / "out", recipe)
    assert gimp.accept(gimp.open_with("chain", layer, recipe)) == ["live"]
    assert_array_equal(gimp.read(layer), read_image(tmp_path / "out/a.png"))
