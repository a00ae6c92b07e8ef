"""Colour tables as people really have them, and how a name finds one."""

import os

import numpy as np
import pytest

from support import tables
from support.libraries import cv2
from support.programs import Refusal
from support.recipes import RecipeDriver

TABLE = tables.wavy(3)
CLEAN = tables.cube_text(TABLE)
BODY = CLEAN.split("\n", 2)[2]


@pytest.fixture
def load(recipes, tmp_path):
    def entries(content, name="a.cube"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        recipes.ask("lut", tmp_path / name, tmp_path / "entries")
        return np.fromfile(tmp_path / "entries", "f4").reshape(-1, 4)[:, :3]

    return entries


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n\n  "),
        CLEAN.rstrip(),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace(".", ","),
        CLEAN.replace("\n", " # 1 2 3\n"),
        CLEAN.lower(),
        CLEAN.replace('"A test"', "Été 3 # 400 “pushed”"),
        CLEAN.replace('"A test"', "x" * 5000),
        "#" + "x" * 5000 + "\n" + CLEAN,
        CLEAN.replace("A test", "Été").encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        "DOMAIN_MAX 1.0 1.0 1.0\nLUT_3D_SIZE 3\nDOMAIN_MIN 0 0 0\n" + BODY,
        "LUT_3D_SIZE 3\n"
        + "\n".join("{:+.5e} {:.5E} {}".format(*row) for row in tables.rows(TABLE)),
    ],
    ids=lambda content: repr(content[:36]),
)
def test_as_programs_save_it(load, content):
    assert np.allclose(load(content), tables.rows(TABLE), atol=1e-7)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Line 1: .*without a table"),
        (BODY, "Line 1: LUT_3D_SIZE"),
        ("LUT_3D_SIZE 257\n" + BODY, "Line 1: .*2 to 256"),
        ("LUT_3D_SIZE 1\n0 0 0", "Line 1: .*2 to 256"),
        ("#\nLUT_3D_SIZE 2.5\n", "Line 2: .*whole number"),
        ("LUT_1D_SIZE 65537\n", "Line 1: .*2 to 65536"),
        ("LUT_3D_SIZE 256\n" + BODY, "Line 28: .*after 27 of its 16777216 rows"),
        ("LUT_3D_SIZE 3\n" + CLEAN, "Line 3: .*twice"),
        (CLEAN + "0 0 0\n", "Line 30: .*more than the 27 rows"),
        (CLEAN[:-12], "Line 29: .*is 2, and should be 3"),
        (CLEAN.replace("\n", "\r\n") + "DOMAIN_MIN 0 0 0", "Line 30: .*among the table"),
        ("LUT_3D_SIZE 2\n0 0 0 0\n", "Line 2: .*is 4"),
        ("LUT_3D_SIZE 2\n0 nan 0\n", "Line 2: .*not a number"),
        ("LUT_3D_SIZE 2\n0 1e38 0\n", "Line 2: .*too large"),
        ("LUT_3D_SIZE 2\n0 1,000 0\n", "Line 2: .*decimals or thousands"),
        ("LUT_3D_INPUT_RANGE 1 1\n" + CLEAN, "Line 4: .*does not rise"),
        ("LUT_2D_SIZE 3\n" + CLEAN, "Line 1: “LUT_2D_SIZE”"),
        ("LUT_IN_VIDEO_RANGE 0\n" + CLEAN, "Line 1: .*is 1, and should be 0"),
        ("1 " * 600, "Line 1: .*too long"),
        (b"PK\3\4\0\0 zip", "not plain text"),
    ],
    ids=lambda content: repr(content[:30]),
)
def test_a_damaged_file_names_the_line(load, content, message):
    with pytest.raises(Refusal, match=f"a.cube: .*{message}"):
        load(content)


def test_a_table_may_be_longer_than_other_text(load):
    table = tables.wavy(45)
    assert np.allclose(load(tables.cube_text(table)), tables.rows(table), atol=1e-7)


def test_a_file_past_the_limit_is_not_read(load, tmp_path):
    (tmp_path / "a.cube").touch()
    os.truncate(tmp_path / "a.cube", 2**29 + 1)
    with pytest.raises(Refusal, match="512 MiB"):
        load(None)


def png(pixels):
    return cv2.imencode(".png", pixels)[1].tobytes()


def test_hald_pictures(load):
    pixels = np.random.default_rng(0).integers(0, 256, (8, 8, 4), "u1")
    colors = pixels[..., 2::-1].reshape(-1, 3) / 255
    assert np.allclose(load(png(pixels), "a.PNG"), colors)
    assert np.allclose(load(png(pixels[..., 2]), "a.png"), colors[:, :1])
    for content, name, message in [
        (png(pixels[:7]), "a.png", "This picture is 8×7"),
        (png(pixels)[:150], "a.png", "damaged"),
        (CLEAN, "a.png", "damaged"),
        (b"II*\0", "a.tif", "as a PNG"),
    ]:
        with pytest.raises(Refusal, match=message):
            load(content, name)


def test_how_a_name_finds_its_table(tmp_path):
    looks = tmp_path / "profile/clfx/luts"
    looks.mkdir(parents=True)
    (tmp_path / "in").mkdir()
    for path in (looks / "My look.CUBE", tmp_path / "near.cube", tmp_path / "in/near.cube"):
        path.write_text(CLEAN)
    (tmp_path / "in/r.clfx").write_text("lut file=near.cube")
    with RecipeDriver(cwd=tmp_path, GIMP2_DIRECTORY=str(tmp_path / "profile")) as recipes:
        for text, name in {
            "lut file=faded": "faded",
            'lut file="My look"': "My look.CUBE",
            'lut file="My look.CUBE"': "My look.CUBE",
            "lut file=near.cube": str(tmp_path / "near.cube"),
            "lut file=@in/near.cube": str(tmp_path / "in/near.cube"),
            "@in/r.clfx": str(tmp_path / "in/near.cube"),
        }.items():
            assert recipes.parse(text)[0]["file"] == name
        with pytest.raises(Refusal, match=r"no look “My lok.CUBE”\. Did you mean “My look"):
            recipes.parse('lut file="My lok.CUBE"')

        assert recipes.ask("parse-self-contained", 'lut file="My look"')
        for name in ("near.cube", "./near.cube", "@near.cube", "../luts/My look.CUBE", ".."):
            with pytest.raises(Refusal, match="no look|cannot be named here"):
                recipes.ask("parse-self-contained", f'lut file="{name}"')
