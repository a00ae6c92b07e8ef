"""Names and properties, presets, and what bad settings do."""

import json
from pathlib import Path

import numpy as np
import pytest

from support import reference
from support.degrading import white_noise
from support.gegl import Gegl, guide_of
from support.images import Image, scene
from support.programs import BUILD, ROOT, comma_locale
from support.recipes import declarations, step

STORED = Path(__file__).with_name("stored-format.json")
IMAGE = scene(45, 31, "rgb", "u8-perceptual")


def assert_passes_through(gegl, *words):
    reference.assert_same_bits(gegl.render(chunk=(29, 17)), IMAGE)
    lines = gegl.get("error").splitlines()
    assert len(lines) <= 5 and all(len(line.removesuffix("…")) <= 40 for line in lines)
    error = " ".join(lines).removesuffix("…")
    assert error and all(word in error for word in words), error
    assert {"notify error", "notify has-error"} <= set(gegl.log)
    assert (
        sum(
            line.startswith("clfx ") and "".join(error.split()) in "".join(line.split())
            for line in gegl.log
        )
        == 1
    ), gegl.log


def test_each_filter_has_its_operations(gegl):
    wanted = {"clfx:recipe": False}
    for name in declarations():
        guide = guide_of(name)
        wanted[f"clfx:{name}"] = bool(guide and guide["required"])
        if guide and not guide["required"]:
            wanted[f"clfx:{name}-guided"] = True
    operations = gegl.operations()
    assert {name: bool(each["aux"]) for name, each in operations.items()} == wanted
    grouped = {name for name, each in operations.items() if "OpenCL/" in (each["menu"] or "")}
    assert grouped | {"clfx:select-object"} == {f"clfx:{name}" for name in declarations()}
    assert not any(each["menu"] for name, each in operations.items() if name.endswith("-guided"))
    assert bool(operations["clfx:recipe"]["menu"]) != (BUILD / "clfx-plug-in-3").exists()
    assert len({each["title"] for each in operations.values()}) == len(wanted)


@pytest.mark.parametrize("name", declarations())
def test_properties_are_the_parameters(gegl, name):
    properties = gegl.operations()[f"clfx:{name}"]["properties"]
    params = {k: p for k, p in declarations()[name]["params"].items() if p["type"] != "guide"}
    own = {"by-hand", "look", "path", "tables", "shown-output", "masked", "error", "has-error"}
    own |= {"outlines"} if name == "select-object" else set()
    assert [key for key in properties if key not in own] == list(params)
    for key, param in params.items():
        found = properties[key]
        assert found["help"] == param["help"] and "_" not in found["label"]
        assert (
            list(found.get("choices", {})) == list(param["choices"]) or found["type"] == "gboolean"
        )
        if "min" in found:
            assert [found["min"], found["max"]] == pytest.approx([param["min"], param["max"]])


def test_units_and_pairs(gegl):
    blur = gegl.operations()["clfx:gaussian-blur"]["properties"]
    assert [(blur[key]["unit"], blur[key]["axis"]) for key in ("sigma-x", "sigma-y", "edge")] == [
        ("pixel-distance", "x"),
        ("pixel-distance", "y"),
        (None, None),
    ]


def test_focus_shows_only_with_a_guide_and_starts_on_the_subject(gegl):
    for name, visible in (("lens-blur", "0"), ("lens-blur-guided", None)):
        properties = gegl.operations()[f"clfx:{name}"]["properties"]
        assert [properties[key]["visible"] for key in ("focus", "focus-range")] == [visible] * 2
    gegl.node("clfx:lens-blur-guided")
    assert gegl.get("focus") == 1


def test_noise_by_hand_starts_at_what_was_measured(gegl):
    assert gegl.operations()["clfx:denoise"]["properties"]["noise"]["visible"] == "by-hand"
    gegl.run(step("denoise"), Image(white_noise(np.full((90, 90, 3), 128), 12)))
    gegl.set(**{"by-hand": "yes"})
    assert 255 * gegl.get("noise") == pytest.approx(12, rel=0.1)
    assert gegl.render().pixels.std() < 3
    gegl.set(**{"by-hand": "no"})
    assert gegl.get("noise") == 0


@pytest.mark.parametrize("by_hand", ["yes", "no"])
def test_a_given_noise_holds_whatever_the_box_says(gegl, by_hand):
    gegl.node("clfx:denoise")
    for _ in range(2):
        gegl.set(**{"by-hand": by_hand, "noise": 0.05})
        assert (gegl.get("by-hand"), gegl.get("noise")) == (True, 0.05)
    gegl.set(noise=0)
    assert (gegl.get("by-hand"), gegl.get("noise")) == (False, 0)


@pytest.mark.parametrize(
    ("stored", "light"),
    [
        ({"preset": "none"}, "linear"),
        ({"recipe-format": 2, "preset": "none"}, "perceptual"),
        ({}, "perceptual"),
    ],
)
def test_a_stored_chain_keeps_the_defaults_of_its_format(gegl, stored, light):
    gegl.node("clfx:recipe", IMAGE, recipe="unsharp-mask", **stored)
    reference.assert_matches_reference(gegl.render(), step("unsharp-mask", light=light), IMAGE)


def stored_format(operations):
    """Each property's type, or for an enum its values in order."""
    return {
        name: {
            key: sorted(found["numbers"], key=found["numbers"].get)
            if "numbers" in found
            else found["type"]
            for key, found in each["properties"].items()
            if key not in ("preset", "look")
        }
        for name, each in operations.items()
    }


def test_what_an_xcf_may_hold_keeps_its_meaning(gegl):
    operations = gegl.operations()
    assert {each["version"] for each in operations.values()} == {"0:0"}
    today = stored_format(operations)
    released = json.loads(STORED.read_text())
    assert released.keys() == today.keys(), "add a new operation to the file"
    for name, properties in released.items():
        for key, stored in properties.items():
            found = today[name][key]
            assert (found[: len(stored)] if isinstance(stored, list) else found) == stored, key


def test_the_manual_names_the_operations_that_have_a_guide(gegl):
    page = (ROOT / "docs/gegl.md").read_text("utf-8")
    assert all(f"`{name}`" in page for name, each in gegl.operations().items() if each["aux"])


def test_limits_survive_an_xcf_s_single_precision(gegl):
    for name, each in declarations().items():
        for key, param in each["params"].items():
            for limit in (param["min"], param["max"]) if param["type"] == "number" else ():
                # GLib warns about a value outside the property's range, which ends the driver.
                gegl.node(f"clfx:{name}", **{key: repr(float(np.float32(limit)))})


def test_a_number_means_the_same_after_an_xcf_has_rounded_it(gegl):
    """The divisor cancels the matrix only if it is read as exactly 0.1."""
    image = scene(45, 31, "rgb", "double-perceptual")
    results = []
    for divisor in (0.1, float(np.float32(0.1))):
        gegl.node("clfx:convolve", image, matrix="0.1", divisor=repr(divisor))
        results.append((gegl.render().pixels.tobytes(), len(gegl.jobs)))
    assert results[0] == results[1] == (image.pixels.tobytes(), 0)


def test_translations_and_the_locale(tmp_path):
    with Gegl(tmp_path, environment=comma_locale()) as gegl:
        blur = gegl.operations()["clfx:gaussian-blur"]
        assert "Weichzeichner" in blur["title"]
        assert blur["properties"]["edge"]["choices"]["wrap"] not in ("Wrap", "wrap")
        gegl.node("clfx:recipe", IMAGE, recipe="gaussian-blur sigma=1.5")
        reference.assert_matches_reference(gegl.render(), step("gaussian-blur", sigma=1.5), IMAGE)
        assert gegl.answer["decimal_point"] == ","


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("gausian-blur", ["gaussian-blur"]),
        ("gaussian-blur sigma=-1", ["sigma"]),
        ('surface-blur guide="Depth"', ["Depth", "layer"]),
        ('sobel mask="Sky"', ["Sky", "layer"]),
        ("depth-refine", ["guide"]),
        ('preset name="Sharpen"', []),
        ("sobel \udcff", []),
        ("sobel " + "x" * 300 + "=1", []),
    ],
)
def test_a_bad_recipe_passes_the_image_through(gegl, recipe, words):
    gegl.node("clfx:recipe", IMAGE, recipe=recipe)
    assert_passes_through(gegl, *words)
    gegl.set(recipe="sobel")
    reference.assert_matches_reference(gegl.render(), step("sobel"), IMAGE)
    assert gegl.get("error") == ""


def test_an_empty_recipe_is_no_error(gegl):
    gegl.node("clfx:recipe", IMAGE)
    reference.assert_same_bits(gegl.render(), IMAGE)
    assert gegl.get("error") == ""


def test_no_property_reads_a_file(gegl, recipes, tmp_path):
    (tmp_path / "matrix").write_text("1 1 1")
    (tmp_path / "recipe").write_text("sobel")
    (tmp_path / "a.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    texts = [f"@{tmp_path}/recipe", f"convolve matrix=@{tmp_path}/matrix"]
    settings = [("convolve", {"matrix": f"@{tmp_path}/matrix"})]
    texts.append(f"lut file={tmp_path}/a.cube")
    settings.append(("lut", {"file": tmp_path / "a.cube"}))
    for text in texts:
        assert recipes.parse(text), "anywhere else, this is a good recipe"
        settings.append(("recipe", {"recipe": text}))
    for name, properties in settings:
        gegl.node(f"clfx:{name}", IMAGE, **properties)
        assert_passes_through(gegl)


@pytest.mark.parametrize(
    ("name", "properties", "words"),
    [
        ("convolve", {"matrix": "1 2; 3"}, ["Matrix"]),
        ("canny", {"low": 0.5, "high": 0.1}, ["low"]),
        ("depth-refine", {}, ["guide"]),
    ],
)
def test_bad_settings_pass_the_image_through(gegl, name, properties, words):
    gegl.node(f"clfx:{name}", IMAGE, **properties)
    assert_passes_through(gegl, *words)


def test_a_remembered_error_is_corrected(gegl):
    gegl.node("clfx:sobel", IMAGE, error="from last time")
    assert gegl.get("error") == "" and gegl.log.count("notify error") == 2


def test_an_endless_input_is_refused(gegl):
    gegl.node("clfx:canny")
    gegl.ask("source", "gegl:checkerboard")
    gegl.area = (0, 0, 40, 40)
    assert gegl.render().pixels.any() and "Crop" in gegl.get("error")


def test_no_input_gives_nothing(gegl):
    gegl.node("clfx:canny")
    gegl.area = (0, 0, 40, 40)
    assert not gegl.render().pixels.any() and gegl.get("error") == ""


def test_a_preset_fills_in_its_steps_and_leaves_no_name(tmp_path, recipes):
    """The preset is saved as the 2.10 plug-in and the command keep it."""
    text = "gaussian-blur sigma=1.5 | brightness-contrast contrast=2"
    recipes.ask("save-preset", "My “look”", text)
    with Gegl(tmp_path) as gegl:
        offered = gegl.operations()["clfx:recipe"]["properties"]["preset"]["choices"]
        assert set(offered) == {"none", *recipes.ask("presets")}
        gegl.node("clfx:recipe", IMAGE, preset="My “look”")
        assert recipes.parse(gegl.get("recipe")) == recipes.parse(text)
        assert gegl.get("preset") == 0 and gegl.log.count("notify preset") == 2
        assert "notify recipe" in gegl.log and "edge=clamp light=linear" in gegl.get("recipe")

        recipes.ask("delete-preset", "My “look”")
        steps = [step("gaussian-blur", sigma=1.5), step("brightness-contrast", contrast=2)]
        reference.assert_matches_reference(gegl.render(), steps, IMAGE)
        gegl.set(preset="My “look”")
        assert recipes.parse(gegl.get("recipe")) == recipes.parse(text)
        assert any(line.startswith("GEGL clfx: ") and "look" in line for line in gegl.log)


def test_a_new_preset_is_offered_without_a_restart(tmp_path, recipes):
    with Gegl(tmp_path) as gegl:
        gegl.operations()
        recipes.ask("save-preset", "Later", "sobel")
        gegl.node("clfx:recipe", IMAGE, preset="Later")
        reference.assert_matches_reference(gegl.render(), step("sobel"), IMAGE)


def test_the_dialog_s_output_is_the_stored_one(gegl):
    gegl.node("clfx:replace-color", IMAGE, **{"shown-output": "mask"})
    assert gegl.get("output") == 1
    reference.assert_matches_reference(gegl.render(), step("replace-color", output="mask"), IMAGE)
    gegl.set(output="transparent")
    assert gegl.get("shown-output") == 2
