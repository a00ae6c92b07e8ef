"""In GEGL under Wine, every operation gives the pixels that it gives on Linux."""

import shutil
import subprocess

import pytest

from support import reference, tables
from support.engine import cpu_variants
from support.gegl import Gegl
from support.images import scene
from support.programs import comma_locale
from support.recipes import recipe_text, step
from tests.gegl.operations import EVERY_OPERATION
from tests.gegl.test_select_object import COINS, RECIPE, find_the_coin
from tests.parity.cases import guides_for, label, other_routes
from tests.windows.wine import WINDOWS_BUILD, WindowsGegl, windows_path

VARIANTS = ["baseline", "avx2", "avx512"]
ROUTES = [*EVERY_OPERATION, *(route for route in other_routes() if "mask" not in route.settings)]
IMAGES = [
    scene(311, 203, "rgba", "u8-perceptual"),
    scene(83, 59, "rgb", "u16-perceptual"),
    scene(83, 59, "ya", "float-linear"),
]


@pytest.fixture(scope="module")
def linux(tmp_path_factory):
    with Gegl(tmp_path_factory.mktemp("linux")) as host:
        yield host


@pytest.fixture(scope="module", params=["cpu", "opencl", *VARIANTS])
def windows(request, wine, tmp_path_factory):
    """The installed module on each device, and its code for each instruction set."""
    folder, name, places = tmp_path_factory.mktemp("windows"), request.param, {}
    if name in VARIANTS:
        if name not in cpu_variants():
            pytest.skip(f"LEFT OUT: this processor has no {name}")
        (folder / "gegl-0.4/plug-ins").mkdir(parents=True)
        shutil.copy(WINDOWS_BUILD / f"only-{name}/clfx-gegl.dll", folder / "gegl-0.4/plug-ins")
        places = {"XDG_DATA_HOME": windows_path(folder)}
    with WindowsGegl(wine, folder, "opencl" if name == "opencl" else "cpu", **places) as host:
        host.sign = cpu_variants()[0] if name == "cpu" else name
        yield host


@pytest.mark.parametrize("settings", ROUTES, ids=label)
def test_an_operation_gives_linux_s_pixels(windows, back_end, settings):
    """Linux's come from the same instruction set, or from the same device."""
    engine = back_end(windows.sign)
    for image in IMAGES:
        result, wanted = (
            each.run(settings, image, guides_for(image)) for each in (windows, engine)
        )
        assert windows.jobs or (settings.filter, image.colors) == ("color-mixer", 1)
        assert all(windows.sign in device for _, device in windows.jobs)
        if image.pixels.itemsize == 1:  # Both are rounded, so a tie can fall either way.
            reference.assert_close(result, wanted, levels=0.51)
        else:
            reference.assert_within_accuracy(result, wanted, settings, image)


def test_a_recipe_gives_linux_s_pixels(windows, linux):
    steps = [step("gaussian-blur", sigma=1.5), step("unsharp-mask", opacity=0.5)]
    for host in (windows, linux):
        host.node("clfx:recipe", IMAGES[1], recipe=recipe_text(steps))
    reference.assert_within_accuracy(windows.render(), linux.render(), steps, IMAGES[1])
    assert windows.jobs and all(windows.sign in device for _, device in windows.jobs)


def test_the_operations_and_their_properties_are_linux_s(wine, linux, tmp_path):
    with WindowsGegl(wine, tmp_path, GIMP2_DIRECTORY=windows_path(tmp_path)) as host:
        found, wanted = host.operations(), linux.operations()
        # Without clfx's own chain editor, the operation has its place in the menu.
        wanted["clfx:recipe"] |= {"menu": "<Image>/Filters/OpenCL", "title": "Filter Chain"}
        assert found == wanted


@pytest.mark.parametrize("name", ["é 李.cube", "é 李.png"])
def test_a_look_is_imported_from_a_windows_path(wine, tmp_path, name):
    path = tables.save(tables.wavy(9), tmp_path / name, 16)
    with WindowsGegl(wine, tmp_path) as host:
        host.node("clfx:lut", IMAGES[1])
        host.set(path=windows_path(path))
        reference.assert_matches_reference(host.render(), step("lut", file=path), IMAGES[1])
    assert (wine.home / "AppData/Local/GIMP/2.10/clfx/luts" / name).exists()


def test_the_translations_are_found(wine, tmp_path):
    with WindowsGegl(wine, tmp_path, **comma_locale()) as host:
        assert "ßscher Weichzeichner" in host.operations()["clfx:gaussian-blur"]["title"]


@pytest.mark.parametrize("name", VARIANTS)
def test_an_instruction_set_shares_no_code_and_assumes_no_aligned_stack(name):
    """This processor would run another set's code, and a stack can be aligned by chance."""

    def listing(tool, *options):
        command = [f"x86_64-w64-mingw32ucrt-{tool}", *options, WINDOWS_BUILD / f"variant-{name}.o"]
        return subprocess.check_output(command, text=True)

    assert listing("nm", "--extern-only", "--defined-only", "-j").split() == [
        f"clfx_variant_{name}"
    ]
    code = listing("objdump", "--disassemble")
    assert ("%ymm" in code) == (name != "baseline")
    assert not [move for move in ("vmovaps", "vmovapd", "vmovdqa") if move in code]


def test_healing_gives_linux_s_pixels(windows, back_end):
    image, stroke = (
        scene(200, 160, "rgb", "u8-perceptual"),
        step("heal", strokes="0.4 0.5 0.5 0.5 0.15"),
    )
    reference.assert_same_bits(
        windows.run(stroke, image), back_end(windows.sign).run(stroke, image)
    )


@pytest.fixture(scope="module")
def found_on_linux(tmp_path_factory):
    return find_the_coin(tmp_path_factory.mktemp("linux"))


def test_an_object_needs_its_carried_outline(windows, found_on_linux):
    wanted, outlines = found_on_linux
    windows.node("clfx:recipe", COINS, recipe=RECIPE, outlines=outlines)
    reference.assert_close(windows.render(), wanted, 1)
    windows.node("clfx:recipe", COINS, recipe=RECIPE)
    reference.assert_close(windows.render(), COINS, 0.001)
    assert "cannot find objects" in " ".join(windows.get("error").split())
