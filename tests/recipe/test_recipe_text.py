import os
import random

import numpy as np
import pytest

from support.programs import Refusal, comma_locale
from support.recipes import RecipeDriver, declarations, steps_of

CLEAN = "gaussian-blur sigma-x=1.5 sigma-y=2 edge=wrap\nsurface-blur sigma-color=0.25\n"
CLEAN += 'convolve matrix="-1 0 1"\n'
BLUR = {"sigma-x": 1.5, "sigma-y": 2, "edge": "wrap", "light": "linear"}


def test_values_and_defaults(recipes):
    blur, surface, convolve = recipes.parse(CLEAN)
    assert blur == {"filter": "gaussian-blur", "enabled": 1, **BLUR}
    assert (surface["sigma-space"], surface["sigma-color"], surface["guide"]) == (5, 0.25, None)
    assert convolve["matrix"] == [[-1, 0, 1]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.upper(),
        CLEAN.replace("a-", "a_").replace("n-", "n_"),
        CLEAN.replace("color", "colour"),
        CLEAN.replace("=", " = "),
        CLEAN.replace("\n", "|"),
        CLEAN.replace("\n", " "),
        CLEAN.replace("\n", "; "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", '  # sobel "amount=2\n\n'),
        CLEAN.replace(" s", "\n\ts"),
        CLEAN.replace("5 s", "5, s"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace(".", ","),
        CLEAN.replace("0.25", "1/4").replace("1.5", "+15e-1"),
        CLEAN.replace('"-1 0 1"', "“−1 0 1”"),
        CLEAN.replace('"-1 0 1"', "„–1 0 1“"),
        CLEAN.replace('"', "'"),
        CLEAN.replace('"-1 0 1"', "[[-1, 0, 1]]"),
        CLEAN.replace('"-1 0 1"', "-1,0,1"),
        CLEAN.replace("sigma-x", "sigma"),
        CLEAN.replace("sigma-x=1.5 sigma-y=2", "sigma-y=2 sigma=1.5"),
        "\ufeff# clfx recipe 1\n" + CLEAN,
    ],
    ids=repr,
)
def test_as_people_type_it(recipes, text):
    assert recipes.parse(text) == recipes.parse(CLEAN)


@pytest.mark.parametrize(
    ("text", "color"),
    [
        ("#C81e00", [200 / 255, 30 / 255, 0]),
        ("c81e00", [200 / 255, 30 / 255, 0]),
        ("#f08", [1, 0, 8 / 15]),
        ("#ffff00018000", [1, 1 / 65535, 32768 / 65535]),
        ("Green", [0, 128 / 255, 0]),
        ("rgb(200, 30, 0)", [200 / 255, 30 / 255, 0]),
        ("srgb(0.1 0.2 1)", [0.1, 0.2, 1]),
    ],
)
def test_colors(recipes, text, color):
    assert recipes.parse(f"replace-color from = {text} # to=#000")[0]["from"] == color


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no steps"),
        ("# only a comment", "no steps"),
        ("sobel gausian-blur", "Step 2.*“gausian-blur”.*“gaussian-blur”"),
        ("unsharp", "“unsharp-mask”"),
        ("sharpen", "Did you mean “unsharp-mask”"),
        ("kaleidoscope", r"“kaleidoscope”\. The choices are: gaussian-blur, .*preset\.$"),
        ("unsharp-mask radius=2", "Did you mean “sigma”"),
        ("gaussian-blur size=2", "Did you mean “sigma”"),
        ("sobel radius=2", r"“radius”\. The choices are: direction, amount, edge, opacity"),
        ("sobel edge=repeat", r"zero, keep\.$"),
        ("replace-color spare=#aa0000 #bb0000", "list of colours needs quotes"),
        ("replace-color catch=" + "red," * 9, "at most 8"),
        ("sobel opacity=50", "opacity.*0 to 1"),
        ("sobel invert-mask=maybe", "neither"),
        ('preset name="Soft skin" opacity=0.5', "no parameter “opacity”"),
        ("replace-color from=srgb(200 30 30)", "range"),
        ("sobel amont=2", "Step 1: sobel.*“amont”.*“amount”"),
        ("sobel edge=warp", "sobel: edge.*clamp, wrap, mirror, zero, keep.*“wrap”"),
        ("gaussian-blur edge=keep", "not a choice"),
        ("gaussian-blur sigma=1,500", "gaussian-blur: sigma.*“1,500”.*decimals or thousands"),
        ("gaussian-blur sigma=1501", "gaussian-blur: sigma.*0 to 1500"),
        ("gaussian-blur sigma=1 500", "“500” is not a filter"),
        ("gaussian-blur sigma=1, 5", "“5” is not a filter"),
        ("gaussian-blur sigma=nan", "not a number"),
        ("gaussian-blur sigma=0x10", "not a number"),
        ("gaussian-blur sigma=50%", "not a number"),
        ("gaussian-blur sigma=1/0", "not a finite number"),
        ("gaussian-blur sigma=1e999", "not a finite number"),
        ("gaussian-blur sigma=2#3", "not a number"),
        ("gaussian-blur sigma=\nsobel", "no value"),
        ("gaussian-blur sigma 3", "needs “=”"),
        ("gaussian-blur sigma=1 sigma=2", "twice"),
        ("sobel | amount=2", "needs a filter"),
        ("sobel enabled=maybe", "neither"),
        ("canny low=0.5", "canny: low.*above “high”"),
        ("depth-refine iterations=1.5", "whole number"),
        ("surface-blur guide=Layer #1", "needs quotes"),
        ('surface-blur guide="Layer', "not closed"),
        ("convolve matrix=1 2 1", "in quotes"),
        ("replace-color from=#12345", "not a colour"),
        ("replace-color from=rgb(1,0,0)", "out of 1 or out of 255"),
        ("replace-color from=rgb(300,0,0)", "range"),
        ("# clfx recipe 3\nsobel", "newer version"),
        ("preset", "preset name="),
        ('preset name="Soft skim"', "“Soft skin”"),
        ("sobel " * 65, "64 steps"),
        ("preset name=Portrait " * 22, "64 steps"),
        ("sobel" + " " * 2**21, "2 MiB"),
    ],
    ids=lambda text: repr(text[:40]),
)
def test_errors_name_their_cause(recipes, text, message):
    with pytest.raises(Refusal, match=message) as refusal:
        recipes.parse(text)
    assert refusal.value.code == "input"


def test_the_limits_themselves_are_accepted(recipes):
    assert len(recipes.parse(("sobel " * 64).ljust(2**21))) == 64


def test_an_8_bit_colour_is_written_as_hex_after_a_trip_through_floats(recipes):
    floats = " ".join(repr(float(np.float32(level / 255))) for level in (224, 106, 60))
    assert recipes.ask("parse", f"replace-color from=srgb({floats})")["line"].endswith("=#e06a3c")
    assert "srgb(" in recipes.ask("parse", "replace-color from=#e0e16a6a3c3c")["line"]


def test_the_keys_of_a_blend_are_written_only_where_they_are_set(recipes):
    text = 'sobel opacity=0.5 mask="mask-of:My sky" invert-mask=yes apply=color'
    assert recipes.ask("parse", text)["line"] == text
    assert recipes.parse(recipes.ask("parse", text)["file"]) == recipes.parse(text)
    assert "opacity" not in recipes.ask("parse", "sobel opacity=1")["file"]


def test_a_line_has_only_what_is_not_a_default(recipes):
    text = "gaussian-blur sigma-x=3 sigma-y=3 edge=clamp sobel enabled=no convolve matrix=[1 2 1]"
    line = 'gaussian-blur sigma=3 | sobel enabled=no | convolve matrix="1 2 1"'
    assert recipes.ask("parse", text)["line"] == line


def random_value(rng, param):
    if param["type"] == "matrix":
        width, height = rng.choices([1, 3, 5], k=2)
        rows = [[rng.gauss(0, 10 ** rng.randint(-9, 9))] * width for _ in range(height)]
        return f'"{rows}"', rows
    if param["type"] in ("curve", "strokes"):
        inputs = [(tenth + rng.random() / 2) / 10 for tenth in range(rng.randint(2, 10))]
        others = 1 if param["type"] == "curve" else 4
        rows = [[first, *(rng.random() for _ in range(others))] for first in inputs]
        return f'"{rows}"', rows
    if param["type"] in ("points", "box"):
        rows = [[rng.random(), rng.random()] for _ in range(rng.randint(1, 32))]
        if param["type"] == "box":
            rows = [[(half + rng.random()) / 2 for half in (0, 0, 1, 1)]]
        return f'"{rows}"', rows
    if param["type"] == "color":
        color = [rng.choice([rng.random(), 1]) for _ in range(3)]
        return "srgb({} {} {})".format(*color), color
    if param["type"] == "colors":
        colors = [[rng.uniform(-2, 2) for _ in range(3)] for _ in range(rng.randint(0, 8))]
        return '"' + ", ".join("srgb({} {} {})".format(*color) for color in colors) + '"', colors
    if param["type"] == "file":
        return (rng.choice(["faded", "warm-film"]),) * 2
    if param["type"] == "boolean":
        return rng.choice([("no", 0), ("yes", 1)])
    if param["type"] == "guide":
        name = "".join(rng.choices("a =|#@\"'\\“”é,;[\t\r\n", k=rng.randint(1, 8)))
        return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"', name
    if param["type"] == "choice":
        value = rng.choice(list(param["choices"]))
    elif param["type"] == "count":
        value = rng.randint(param["min"], param["max"])
    else:
        value = param["min"] if param["at_most"] else rng.uniform(param["min"], param["max"])
    return str(value), value


@pytest.mark.parametrize("german", [False, True], ids=["C", "de_DE"])
def test_any_values_survive_both_styles(german):
    rng = random.Random(1)
    with RecipeDriver(**(comma_locale() if german else {})) as recipes:
        for name, declaration in list(declarations().items()) * 20:
            drawn = {key: random_value(rng, param) for key, param in declaration["params"].items()}
            text = " ".join([name, *(f"{key}={text}" for key, (text, _) in drawn.items())])
            wanted = [{"filter": name, "enabled": 1} | {key: v for key, (_, v) in drawn.items()}]
            answer = recipes.ask("parse", text)
            assert steps_of(answer) == wanted
            for style in ("line", "file"):
                assert steps_of(recipes.ask("parse-self-contained", answer[style])) == wanted


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_in_a_wide_encoding_is_told_what_to_do(recipes, tmp_path, encoding):
    (tmp_path / "recipe").write_text("sobel", encoding)
    with pytest.raises(Refusal, match="Save it .* in UTF-8"):
        recipes.parse(f"@{tmp_path}/recipe")


def test_a_latin_1_comment_does_no_harm(recipes, tmp_path):
    (tmp_path / "recipe").write_bytes(b"# caf\xe9\nsobel # \xe9\ncanny")
    assert recipes.parse(f"@{tmp_path}/recipe") == recipes.parse("sobel canny")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_with_and_without_a_byte_order_mark(recipes, tmp_path, encoding):
    path = tmp_path / "my recipe.txt"
    path.write_bytes("surface-blur guide=“Été” sigma-space=2\r\n".encode(encoding))
    for text in (f"@{path}", f'@"{path}" # note', f"@{path} | sobel"):
        assert recipes.parse(text)[0] == recipes.parse("surface-blur guide=Été sigma-space=2")[0]


def test_paths_start_from_the_file_that_names_them(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.clfx").write_text('@b.clfx\nconvolve matrix="@m m.csv"')
    (tmp_path / "in/b.clfx").write_text('convolve matrix=@"~/in/m m.csv"')
    (tmp_path / "in/m m.csv").write_text("1,2,3\n")
    with RecipeDriver(cwd=tmp_path, HOME=str(tmp_path)) as recipes:
        assert [each["matrix"] for each in recipes.parse("@in/a.clfx")] == [[[1, 2, 3]]] * 2


def test_bad_files(recipes, tmp_path):
    (tmp_path / "self").write_text("sobel @self")
    (tmp_path / "ping").write_text("@pong")
    (tmp_path / "pong").write_text("@ping")
    (tmp_path / "binary").write_bytes(b"PK\x03\x04\x14\x00 sobel and more")
    (tmp_path / "long").write_text("sobel".ljust(2**21 + 1))
    os.mkfifo(tmp_path / "pipe")
    for name, message in {
        "self": "names itself",
        "ping": "names itself",
        "binary": "not plain text",
        "long": "2 MiB",
        "pipe": "not a regular file",
        "gone": "No such file",
    }.items():
        with pytest.raises(Refusal, match=f"{name}: .*{message}"):
            recipes.parse(f"@{tmp_path / name}")


@pytest.mark.parametrize("text", ["@{}", "convolve matrix=@{}", 'preset name="Soft skin"'])
def test_self_contained_text_reads_no_file(recipes, tmp_path, text):
    with pytest.raises(Refusal, match="cannot be named here"):
        recipes.ask("parse-self-contained", text.format(tmp_path))
