"""A call that is wrong, fails or is cancelled leaves the image and its undo history alone."""

import os
import signal
import time

import pytest

from support.gimp import NONINTERACTIVE, Code, GimpError, to_scheme
from support.images import noise, scene
from support.programs import wait_for
from support.recipes import step

CALLING_ERROR = "failed on invalid input arguments"
NAN, INFINITY = Code("(sqrt -1)"), Code("(exp 1000)")
RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def layer(cpu_gimp):
    """An RGB layer that the test must leave as it is."""
    _, layer = cpu_gimp.load(scene(30, 20, "rgb", "u8-perceptual"))
    assert_untouched = cpu_gimp.snapshot(layer)
    yield layer
    assert_untouched()


def refused(cause):
    return pytest.raises(GimpError, match=f"(?s){CALLING_ERROR}.*{cause}")


@pytest.mark.parametrize(
    "name, arguments, cause",
    [
        ("gaussian-blur", [NAN, 1, 0, 0], "sigma-x"),
        ("gaussian-blur", [1, INFINITY, 0, 0], "sigma-y"),
        ("gaussian-blur", [-1, 1, 0, 0], "sigma-x.*1500"),
        ("gaussian-blur", [1, 1, 4, 0], "edge"),
        ("gaussian-blur", [1, 1, 0, -1], "light"),
        ("canny", [1, 0.5, 0.1], "low.*high"),
        ("convolve", ["1 2; 3 4", 0, 0, 0, 0], "odd"),
        ("surface-blur", [2, 0.1, 0, 987654], "invalid ID.*guide"),
        ("surface-blur", [2, 0.1, 0, 0], "guide.*ID 0"),
        ("depth-refine", [-1, 4, 0.15, 0.02, 0.01, 0.01, 1, 0], "guide"),
        ("chain", ["gausian-blur"], "gaussian-blur"),
        ("chain", ["@/no/such/recipe"], "/no/such/recipe"),
        ("chain", ["replace-color output=transparent surface-blur guide=Absent"], "Absent"),
    ],
)
def test_bad_arguments(cpu_gimp, layer, name, arguments, cause):
    with refused(cause):
        cpu_gimp.run(f"plug-in-clfx-{name}", layer, *arguments)


@pytest.mark.parametrize(
    "wrong, cause",
    [({0: 7}, "run mode"), ({1: -1}, "image.*-1"), ({2: -1}, "ID -1"), ({2: 987654}, "invalid ID")],
)
def test_bad_ids(cpu_gimp, layer, wrong, cause):
    right = [NONINTERACTIVE, cpu_gimp.call("gimp-item-get-image", layer), layer, "sobel"]
    with refused(cause):
        cpu_gimp.call("plug-in-clfx-chain", *[wrong.get(i, each) for i, each in enumerate(right)])


@pytest.mark.parametrize(
    "name, count", [("sobel", 0), ("sobel", 2), ("sobel", 3), ("chain", 3), ("batch", 1)]
)
def test_too_few_arguments(cpu_gimp, layer, name, count):
    with refused("Too few arguments"):
        cpu_gimp.run("plug-in-clfx-test-call", layer, f"plug-in-clfx-{name}", count)


def test_an_indexed_image_is_told_to_convert(cpu_gimp):
    image, layer = cpu_gimp.load(scene(30, 20, "rgb", "u8-perceptual"))
    cpu_gimp.call("gimp-image-convert-indexed", image, 0, 0, 16, False, False, "")
    with refused("Image > Mode > RGB"):
        cpu_gimp.chain(layer, "sobel")


def test_groups_and_locks_are_told_what_to_do(cpu_gimp):
    image, layer = cpu_gimp.load(scene(30, 20))
    group = cpu_gimp.call("gimp-layer-group-new", image)
    cpu_gimp.call("gimp-image-insert-layer", image, group, 0, 0)
    cpu_gimp.call("gimp-image-reorder-item", image, layer, group, 0)
    mask = cpu_gimp.call("gimp-layer-create-mask", layer, 0)
    cpu_gimp.call("gimp-layer-add-mask", layer, mask)
    with refused("Choose a layer inside"):
        cpu_gimp.chain(group, "sobel")
    with refused("cannot be made transparent"):
        cpu_gimp.run("plug-in-clfx-replace-color", mask, RED, BLUE, 0, 0.04, 0.06, 0.5, 2)
    for locked in (layer, group):
        cpu_gimp.call("gimp-item-set-lock-content", locked, True)
        for drawable in (layer, mask):
            with refused("Lock pixels"):
                cpu_gimp.chain(drawable, "sobel")
        cpu_gimp.call("gimp-item-set-lock-content", locked, False)


def test_a_layer_outside_any_image(cpu_gimp, layer):
    with refused("Insert it first"):
        cpu_gimp.chain(cpu_gimp.call("gimp-layer-copy", layer, False), "sobel")


def test_a_failure_in_mid_job_adds_no_alpha(gimp):
    source = noise(150, 140, "rgb")
    source.pixels[-1, -1] = 1e6  # too many steps, which only its pixels can show
    _, layer = gimp.load(source)
    assert_untouched = gimp.snapshot(layer)
    with refused("step"):
        gimp.chain(layer, "replace-color output=transparent depth-refine guide=layer")
    assert_untouched()


@pytest.mark.parametrize("last_step", ["", "replace-color output=transparent"])
def test_cancel_in_mid_job(gimp, last_step):
    """GIMP's Cancel button kills the plug-in's process, and so does this."""
    image, layer = gimp.load(noise(4096, 2048, "rgb", "u8-perceptual"))
    assert_untouched = gimp.snapshot(layer)
    recipe = to_scheme("surface-blur sigma-space=50 " * 60 + last_step)
    gimp.start(f"(plug-in-clfx-chain {NONINTERACTIVE} {image} {layer} {recipe})")
    running = wait_for("the plug-in has started", gimp.plug_in_processes)
    time.sleep(0.3)  # The job takes seconds on the fastest GPU.
    os.kill(running[0], signal.SIGKILL)
    with pytest.raises(GimpError):
        gimp.finish()
    assert_untouched()
    gimp.call("gimp-image-delete", image)
    gimp.check(scene(30, 20), step("sobel"))
