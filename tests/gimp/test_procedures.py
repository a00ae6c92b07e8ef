"""Each procedure, with its arguments in their released order."""

import re

import pytest

from support import reference
from support.gimp import NONINTERACTIVE
from support.images import Image, scene
from support.recipes import declarations, step

GUIDE = "guide"
# The positional arguments, and the same in words. Nothing is at its default or equal to its
# neighbour, so that a swap shows.
CALLS = [
    (
        [2.5, 1.0, 2, 1],
        step("gaussian-blur", sigma_x=2.5, sigma_y=1, edge="mirror", light="perceptual"),
    ),
    ([1], step("difference-edge", edge="wrap")),
    ([0.1, 1.3, 0], step("brightness-contrast", brightness=0.1, contrast=1.3, light="linear")),
    (
        ["1 2 0; 0 1 0; 0 0 -1", 4.0, 0.1, 4, 0],
        step(
            "convolve",
            matrix=[[1, 2, 0], [0, 1, 0], [0, 0, -1]],
            divisor=4,
            offset=0.1,
            edge="keep",
            light="linear",
        ),
    ),
    ([2, 1.5, 3], step("sobel", direction="vertical", amount=1.5, edge="zero")),
    ([1.0, 0.05, 0.15], step("canny", sigma=1, low=0.05, high=0.15)),
    (
        [(230, 25, 20), (30, 200, 90), 1, 0.1, 0.2, 0.4, 0],
        step(
            "replace-color",
            from_="#e61914",
            to="#1ec85a",
            match="color",
            tolerance=0.1,
            softness=0.2,
            saturation=0.4,
        ),
    ),
    ([2.0, 0.2, 1, -1], step("surface-blur", sigma_space=2, sigma_color=0.2, edge="wrap")),
    (
        [GUIDE, 2.0, 0.2, 0.05, 0.02, 0.03, 2, 1],
        step(
            "depth-refine",
            guide=GUIDE,
            sigma_space=2,
            sigma_color=0.2,
            limit=0.05,
            step=0.02,
            flat=0.03,
            iterations=2,
            holes="black",
        ),
    ),
    (
        [2.0, 0.8, 0.01, 2, 1],
        step(
            "unsharp-mask", sigma=2, amount=0.8, threshold=0.01, edge="mirror", light="perceptual"
        ),
    ),
]


@pytest.mark.parametrize("arguments, settings", CALLS, ids=[each.filter for _, each in CALLS])
def test_a_filters_own_procedure(gimp, arguments, settings):
    source = scene(150, 133, "rgb", "u16-perceptual")
    photograph = scene(150, 133, "rgb", "u16-perceptual", seed=1)
    image, layer = gimp.load(source)
    guide = gimp.new_layer(image, photograph.pixels)
    arguments = [guide if each == GUIDE else each for each in arguments]
    gimp.check_device(gimp.run(f"plug-in-clfx-{settings.filter}", layer, *arguments))
    result = Image(gimp.read(layer))
    reference.assert_matches_reference(result, settings, source, {GUIDE: photograph})


def test_every_declared_filter_has_a_procedure(cpu_gimp):
    others = {"chain", "batch", "export", "devices", "heal-selection"}
    assert cpu_gimp.procedures() == {*declarations(), *others}


def test_choices_are_documented_in_gimps_way(cpu_gimp):
    argument = cpu_gimp.call("gimp-procedural-db-proc-arg", "plug-in-clfx-difference-edge", 3)
    assert argument[1] == "edge"
    assert "{ CLAMP (0), WRAP (1), MIRROR (2), ZERO (3), KEEP (4) }" in argument[2]


def test_a_chain_is_its_steps_in_order(gimp):
    steps = [
        step("gaussian-blur", sigma=2),
        step("difference-edge", enabled="no"),
        step("convolve", matrix="shadow", offset=0.5),
        step("brightness-contrast", contrast=1.5),
    ]
    gimp.check(scene(300, 270, "rgba", "u8-perceptual"), steps)


def test_a_matrix_longer_than_a_script_fu_literal(gimp):
    matrix = [[(3 * x + 7 * y) % 11 for x in range(101)] for y in range(101)]
    gimp.check(scene(140, 130, "y", "float-linear"), step("convolve", matrix=matrix))


def test_devices_lists_the_cpu_and_opencl(cpu_gimp):
    listing = cpu_gimp.call("plug-in-clfx-devices", NONINTERACTIVE)
    assert listing.startswith("cpu")
    assert re.search(r"^opencl:0", listing, re.MULTILINE)


def test_last_values_start_as_the_defaults(cpu_gimp):
    source = scene(40, 30, "rgb")
    image, layer = cpu_gimp.load(source)
    with_last_values = 2
    cpu_gimp.call("plug-in-clfx-gaussian-blur", with_last_values, image, layer, 9, 9, 0, 0)
    reference.assert_matches_reference(Image(cpu_gimp.read(layer)), step("gaussian-blur"), source)
