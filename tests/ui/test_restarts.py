"""What outlives a dialog: presets, last values, Repeat Last; and GIMP's language."""

import re

from numpy.testing import assert_array_equal

from support.programs import has_gimp_3, wait_for
from support.recipes import declarations
from tests.ui.session import Session, sample


def test_a_preset_and_the_last_values_come_back_after_a_restart(desktop, tmp_path):
    with Session(desktop, tmp_path) as gimp:
        _, layer = gimp.new_image(sample())
        preset, last = (gimp.result_of(layer, f"sobel amount={a}") for a in (5, 2))
        dialog = gimp.open("sobel", layer)
        dialog.enter("s", "5")
        dialog.keys("ctrl+s")
        prompt = desktop.window("^Save Preset$")
        prompt.type("My/edges")
        prompt.keys("Return")
        prompt.wait_until_closed()
        dialog.focus()
        dialog.enter("s", "2")
        gimp.accept(dialog)

    with Session(desktop, tmp_path) as gimp:
        _, layer = gimp.new_image(sample())
        assert_array_equal(gimp.result_of(layer, 'preset name="My/edges"'), preset)
        dialog = gimp.open("sobel", layer)
        dialog.wait_for_picture(last)
        dialog.keys("alt+p", "End")
        dialog.wait_for_picture(preset)

        dialog.keys("Tab", "Tab", "space")
        question = desktop.window("^Confirm$")
        question.keys("alt+d")
        wait_for("the preset to go", lambda: not any((gimp.profile / "clfx/presets").iterdir()))
        dialog.focus()
        gimp.accept(dialog)
        assert_array_equal(gimp.read(layer), preset)


def choose_from_the_menu(gimp, image_window, label, title=None):
    """Through the action search: only a menu's action enters GIMP's list of recent filters."""
    desktop = gimp.desktop
    image_window.keys("slash")
    search = desktop.window("^Search Actions$")
    search.type(label)
    gimp.wait_for_widget(re.escape(label), "Entry", "gimp")

    def is_chosen():
        # GTK 3 ignores a key that is sent to one window.
        desktop.xdotool("key", *["--window", search.identifier] * (not has_gimp_3()), "Return")
        gimp.widgets("gimp")
        return search.identifier not in desktop.visible(".")

    wait_for("the search to find the entry", is_chosen)
    return desktop.window(title) if title else None


def show(gimp, layer):
    image = gimp.call("gimp-item-get-image", layer)
    gimp.call("gimp-display-new", image)
    return gimp.desktop.window("[0-9]+x[0-9]+")


def test_repeat_last_and_reshow_last(desktop, tmp_path):
    recipe = "brightness-contrast brightness=0.1 "
    with Session(desktop, tmp_path) as gimp:
        _, layer = gimp.new_image(sample())
        once, twice, thrice = (gimp.result_of(layer, recipe * n) for n in (1, 2, 3))
        main = show(gimp, layer)

        def wait_for_layer(expected):
            wait_for("the result", lambda: abs(gimp.read(layer) - expected.astype(int)).max() <= 1)
            wait_for("the plug-in to end", lambda: not gimp.plug_in_processes())
            main.focus()
            gimp.widgets("gimp")  # its answer waits for GIMP to bring its menus up to date

        # In GIMP 3 a filter's entry is its operation's.
        label = "Filter Chain" if has_gimp_3() else "Brightness and Contrast"
        gimp.remember("chain", "brightness-contrast")
        title = rf"^{label} \(clfx\)$"
        dialog = choose_from_the_menu(gimp, main, f"{label} (clfx)", title)
        dialog.enter("b", "0.1")
        dialog.keys("alt+o")
        wait_for_layer(once)
        main.keys("ctrl+f")
        wait_for_layer(twice)
        main.keys("ctrl+shift+f")
        if has_gimp_3():
            desktop.window("^Live Chains$").keys("alt+n")
        dialog = desktop.window(title)
        dialog.wait_for_picture(thrice, tolerance=2)
        dialog.keys("Escape")
        wait_for_layer(twice)


def test_the_menu_has_groups_and_sets_the_tools_apart(desktop, tmp_path):
    with Session(desktop, tmp_path) as gimp:
        show(gimp, gimp.new_image(sample())[1])
        entries = [w.text.split("/")[3:] for w in gimp.shown("/Filters/OpenCL/.*", "Entry", "gimp")]
        filters = len(declarations()) - has_gimp_3()  # There, Select Object is in no group.
    tools = ["Batch", "Devices", "Filter Chain", *["Save Filters as Preset"] * has_gimp_3()]
    groups = ["Blur", "Colour", "Edges", "Enhance", "Masks", "Other"]
    top = [path[0] for path in entries if len(path) == 1]
    tools = [f"{name} (clfx)..." for name in tools]
    tools += ["Heal (clfx)...", "Select Object (clfx)..."] * has_gimp_3()
    tools = sorted([*tools, "Heal Selection (clfx)"])
    if has_gimp_3():  # It lists a plug-in's entries first, and GEGL's as their titles come.
        assert top[: len(tools)] == tools and sorted(top[len(tools) :]) == groups
    else:
        assert [name for name in top if name != "-"] == groups + tools
    assert ["Blur", "Gaussian Blur..." if has_gimp_3() else "Gaussian Blur (clfx)..."] in entries
    assert len([path for path in entries if len(path) == 2 and path[1] != "-"]) == filters
