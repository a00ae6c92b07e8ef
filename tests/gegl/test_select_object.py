"""select-object as an operation: its outlines, and where the network runs."""

from pathlib import Path

import pytest

from support.gegl import Gegl
from support.images import Image, photograph
from support.programs import need_model
from support.reference import assert_close

COINS = photograph("coins.png")
CLICK = "0.55 0.64"
RECIPE = f'select-object points="{CLICK}" as=Coin | adjust exposure=-2 mask=Coin'


def searches(gegl):
    return [line for line in gegl.log if "an object was found on cpu" in line]


def find_the_coin(folder):
    """The recipe's result, and the outlines that an XCF would store."""
    with Gegl(folder, environment=need_model()) as gegl:
        gegl.node("clfx:recipe", COINS, recipe=RECIPE)
        return gegl.render(), gegl.get("outlines")


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return find_the_coin(tmp_path_factory.mktemp("gegl"))


def test_the_network_runs_once_for_a_picture_and_never_in_the_host(tmp_path, back_end):
    with Gegl(tmp_path, environment=need_model()) as gegl:
        gegl.node("clfx:select-object", COINS.at(-30, 40), points=CLICK)
        assert_close(gegl.render((100, 90)), back_end("cpu").run(RECIPE.split(" as")[0], COINS), 1)
        gegl.set(reach=2)
        gegl.paint(Image(COINS.pixels[:9, :9] * 0).at(-30, 40))
        before = gegl.render()
        assert len(searches(gegl)) == 1
        gegl.paint(Image(COINS.pixels[:, ::-1].copy()).at(-30, 40))
        assert (gegl.render().pixels != before.pixels).mean() > 0.01 and len(searches(gegl)) == 2
        loaded = Path(f"/proc/{gegl.driver.process.pid}/maps").read_text()
        assert "clfx-gegl.so" in loaded
        assert not [name for name in ("clfx-blas", "clblast", "safetensors") if name in loaded]


def test_carried_outlines_need_no_model(each_gegl, found):
    result, outlines = found
    assert (result.pixels != COINS.pixels).mean() > 0.01
    each_gegl.node("clfx:recipe", COINS, recipe=RECIPE, outlines=outlines)
    assert_close(each_gegl.render((100, 90)), result, 1)
    assert each_gegl.get("error") == "" and each_gegl.get("outlines") == outlines


@pytest.mark.parametrize("fault", ["none carried", "another question", "cut short"])
def test_otherwise_it_says_how_to_get_the_model(gegl, found, fault):
    outlines = {"none carried": "", "cut short": found[1][:-40]}.get(fault, found[1])
    recipe = RECIPE.replace(CLICK, "0.1 0.1") if fault == "another question" else RECIPE
    gegl.node("clfx:recipe", COINS, recipe=recipe, outlines=outlines)
    assert_close(gegl.render(), COINS, 0.001)
    assert "clfx --get-model" in gegl.get("error")
