"""No edit is lost or made by accident: undo and redo, the wheel, the focus, presets and windows."""

from functools import partial

import pytest
from numpy.testing import assert_array_equal

from support.programs import wait_for
from tests.ui.session import sample

CHAIN = "gaussian-blur sigma=3 sobel amount=4"
WHEEL_UP, WHEEL_DOWN = 4, 5


@pytest.fixture
def layer(gimp):
    return gimp.new_image(sample())[1]


def wait_for_rows(gimp, *rows):
    def shown():
        return [row.text.strip() for row in gimp.shown(".*", "Row")]

    wait_for(f"the rows {rows}", lambda: shown() == list(rows))


def blur_row(size):
    return f"Gaussian Blur\nSize X {size} · Size Y {size}"


def test_undo_brings_back_a_chain_that_a_preset_replaced(gimp, layer):
    expected = gimp.result_of(layer, "gaussian-blur sigma=5 sobel amount=4")
    edges = "Sobel Edges\nStrength 4"
    dialog = gimp.open_with("chain", layer, CHAIN)
    wait_for_rows(gimp, blur_row(3), edges)
    assert not gimp.wait_for_widget("Undo.*").sensitive
    dialog.enter("x", "5")
    dialog.keys("alt+p", "End")
    wait_for("the preset", lambda: not gimp.shown("Sobel.*4 ", "Row"))
    dialog.keys("ctrl+z")
    wait_for_rows(gimp, blur_row(5), edges)
    dialog.keys("ctrl+z")
    wait_for_rows(gimp, blur_row(3), edges)
    dialog.keys("ctrl+y")
    dialog.wait_for_picture(expected)
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), expected)


def test_a_drag_a_reset_and_a_removal_are_one_undo_step_each(gimp, layer):
    dialog = gimp.open_with("chain", layer, "sobel amount=0")
    slider = gimp.wait_for_widget("", "Scale")
    start, y = slider.x + 4, slider.middle[1]
    gimp.desktop.xdotool("mousemove", start, y, "mousedown", 1)

    def has_passed(x, strength):
        """GTK may drop a motion, so the pointer keeps moving as a hand would."""
        gimp.desktop.xdotool("mousemove", x - 1, y, "mousemove", x, y)
        return float(gimp.wait_for_widget(".*", "Spin").text) >= strength

    for strength in (2, 5, 10):
        x = start + slider.width * (strength + 0.5) // 10
        wait_for("the slider to move", partial(has_passed, int(x), strength))
    gimp.desktop.xdotool("mouseup", 1)
    wait_for_rows(gimp, "Sobel Edges\nStrength 10")
    dialog.keys("alt+r")
    wait_for_rows(gimp, "Sobel Edges\nStrength 1")
    dialog.click(*gimp.wait_for_widget("Remove this step").middle)
    wait_for_rows(gimp)
    for strength in (1, 10, 0):
        dialog.keys("ctrl+z")
        wait_for_rows(gimp, f"Sobel Edges\nStrength {strength}")
    assert not gimp.wait_for_widget("Undo.*").sensitive

    dialog.enter("s", "2")
    wait_for("an edit to end redo", lambda: not gimp.wait_for_widget("Redo.*").sensitive)
    gimp.cancel(dialog)


def test_the_wheel_changes_no_value(gimp, layer):
    expected = gimp.result_of(layer, "gaussian-blur sigma=3")
    dialog = gimp.open_with("gaussian-blur", layer, "gaussian-blur sigma=3")
    x, y = dialog.wait_for_picture(expected)
    controls = [w for kind in ("ComboBox", "Spin", "Scale") for w in gimp.shown(".*", kind)]
    assert len(controls) == 7
    for control in controls:
        dialog.click(*control.middle, WHEEL_DOWN)
    dialog.click(x, y, WHEEL_UP)  # the picture does zoom, which shows that the rest has arrived
    gimp.wait_for_widget("150%")
    assert not gimp.wait_for_widget("Undo.*").sensitive
    gimp.accept(dialog)
    assert_array_equal(gimp.read(layer), expected)


@pytest.mark.parametrize("name", ["gaussian-blur", "chain"])
def test_a_typed_value_and_enter_apply_that_value(gimp, layer, name):
    expected = gimp.result_of(layer, "gaussian-blur sigma=7")
    dialog = gimp.open_with(name, layer, "gaussian-blur sigma=3")
    dialog.type("7")
    gimp.leave(dialog, "Return")
    assert_array_equal(gimp.read(layer), expected)


def test_the_focus_rounds_no_value(gimp, layer):
    dialog = gimp.open_with("gaussian-blur", layer, "gaussian-blur sigma=3.14159")
    assert " 3.14159 3.14159 " in dialog.copy_arguments()
    dialog.keys("Tab", "Tab", "Tab")
    assert " 3.14159 3.14159 " in dialog.copy_arguments()
    gimp.cancel(dialog)


def test_an_edited_preset_keeps_its_name_with_a_mark(gimp, layer):
    preset = gimp.result_of(layer, 'preset name="Seamless blur"')
    dialog = gimp.open_with("gaussian-blur", layer, 'preset name="Seamless blur"')
    gimp.wait_for_widget("Seamless blur", "ComboBox")
    dialog.enter("x", "2")
    gimp.wait_for_widget(r"Seamless blur \(edited\)", "ComboBox")
    dialog.keys("alt+p", "Up")
    gimp.wait_for_widget("Seamless blur", "ComboBox")
    dialog.wait_for_picture(preset)
    dialog.keys("ctrl+z")
    gimp.wait_for_widget(r"Seamless blur \(edited\)", "ComboBox")
    dialog.keys("alt+r")
    gimp.wait_for_widget("None", "ComboBox")
    gimp.cancel(dialog)


def test_the_window_starts_aside_and_remembers_its_size_and_place(gimp, layer):
    def place():
        return gimp.wait_for_widget(r".*\(clfx\)", "Dialog")[2:6]

    screen_height, screen_width = gimp.desktop.screenshot().shape[:2]
    dialog = gimp.open("sobel", layer)
    x, y, width, height = place()
    assert x > screen_width / 3 and width * height < screen_width * screen_height * 0.6
    gimp.desktop.xdotool("windowmove", dialog.identifier, 40, 30)
    gimp.desktop.xdotool("windowsize", dialog.identifier, 1000, 600)
    moved = wait_for("the new size", lambda: (p := place())[2:] == (1000, 600) and p[0] < 99 and p)
    gimp.cancel(dialog)
    dialog = gimp.open("chain", layer)
    assert place() == moved
    gimp.cancel(dialog)

    gimp.save_geometry((900, 9000), (5000, -4000))  # on a monitor that is gone
    dialog = gimp.open("sobel", layer)
    x, y, width, height = place()
    assert 0 <= x < screen_width - 800 and 0 <= y < 99 and height <= screen_height
    gimp.cancel(dialog)


def test_fit_enlarges_a_small_image(gimp, layer):
    dialog = gimp.open("gaussian-blur", layer)
    area = gimp.wait_for_widget("", "PreviewArea")
    zoom = min(area.width / 280, area.height / 200)
    assert 1.1 < zoom < 2
    dialog.click(*gimp.wait_for_widget("Fit").middle)
    gimp.wait_for_widget(f"{zoom * 100:.0f}%")
    gimp.cancel(dialog)


def test_a_filter_of_fine_detail_opens_at_100_percent(gimp):
    _, layer = gimp.new_image(sample(size=(1200, 900)))
    middle = gimp.result_of(layer, "unsharp-mask light=perceptual")[350:550, 460:740]
    dialog = gimp.open("unsharp-mask", layer)
    dialog.wait_for_picture(middle)
    gimp.cancel(dialog)
    dialog = gimp.open("gaussian-blur", layer)
    gimp.wait_for_widget(r"\d\d%")
    gimp.cancel(dialog)


def test_a_double_click_zooms_and_picks_nothing(gimp, layer):
    dialog = gimp.open_with("replace-color", layer, "replace-color")
    x, y = gimp.wait_for_widget("", "PreviewArea").middle
    gimp.wait_for_widget("cpu.* ms")
    dialog.click(x, y)
    wait_for("the pick", lambda: gimp.wait_for_widget("Undo.*").sensitive)
    dialog.click(x, y)
    gimp.wait_for_widget(r"1[1-9]\d%")
    assert "'(255 0 0) '(0 0 255)" in dialog.copy_arguments()
    gimp.cancel(dialog)


def test_a_warning_about_the_settings_shows_while_it_holds(gimp, layer):
    dialog = gimp.open_with("convolve", layer, 'convolve matrix="1 -2.0004 1"')
    gimp.wait_for_widget(".*divisor.*", "Label")
    dialog.enter("d", "1")
    wait_for("the warning to go", lambda: not gimp.shown(".*divisor.*", "Label"))
    gimp.cancel(dialog)
