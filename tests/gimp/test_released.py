"""What was written against 0.1.0 keeps working, and what 0.1.0 stored still opens.

Everything in released/0.1.0/ was written by that version's code, and never changes.
"""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from support.files import read_image, write_image
from support.gimp import Gimp
from support.images import Image
from support.recipes import step
from support.reference import assert_matches_reference

RELEASED = Path(__file__).with_name("released") / "0.1.0"
SIGNATURES, RESULTS = (
    json.loads((RELEASED / f"{name}.json").read_text()) for name in ("signatures", "results")
)
WITH_LAST_VALUES = 2
# These presets now use the filters that they are named for. The changelog gives their old steps.
OLD_STEPS = {
    "Soft skin": [
        "chain",
        "surface-blur sigma-space=4 sigma-color=0.12 "
        "unsharp-mask sigma=1.5 amount=0.5 threshold=0.01 light=linear",
    ],
    "Remove noise": ["chain", "surface-blur sigma-space=2 sigma-color=0.15"],
    "Local contrast": ["chain", "unsharp-mask sigma=40 amount=0.35"],
}


def pixels_of(text):
    return np.frombuffer(bytes.fromhex(text), np.uint8).reshape(10, 12, 3)


def assert_released(pixels, name):
    """Rounding may fall either way."""
    assert abs(pixels.astype(int) - pixels_of(RESULTS["results"][name])).max() <= 1


def new_layer(gimp):
    image, layer = gimp.new_image(pixels_of(RESULTS["source"]))
    return image, layer, gimp.new_layer(image, pixels_of(RESULTS["guide"]), "guide")


def signature(gimp, name):
    """The type and the name of each argument, and of each result."""
    procedure = f"plug-in-clfx-{name}"
    counts = gimp.call("gimp-procedural-db-proc-info", procedure)[6:]
    return [
        " ".join(
            "{}:{}".format(*gimp.call(f"gimp-procedural-db-proc-{kind}", procedure, index))
            for index in range(count)
        )
        for kind, count in zip(("arg", "val"), counts, strict=True)
    ]


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(cpu_gimp, name):
    assert signature(cpu_gimp, name) == SIGNATURES[name]


@pytest.mark.parametrize("name", RESULTS["calls"])
def test_results(gimp, name):
    _, layer, guide = new_layer(gimp)
    call = (RESULTS["calls"] | OLD_STEPS)[name]
    procedure, *arguments = (guide if each == "GUIDE" else each for each in call)
    gimp.check_device(gimp.run(f"plug-in-clfx-{procedure}", layer, *arguments))
    assert_released(gimp.read(layer), name)


def test_a_profile_of_that_version(tmp_path):
    shutil.copytree(RELEASED / "profile", tmp_path / "profile/clfx")
    write_image(tmp_path / "my photos/a.png", pixels_of(RESULTS["source"]))
    with Gimp(tmp_path) as gimp:
        _, layer, _ = new_layer(gimp)
        assert gimp.chain(layer, "preset name=Mine").startswith("opencl")
        assert_released(gimp.read(layer), "stored preset")

        image, layer, _ = new_layer(gimp)
        gimp.call("plug-in-clfx-gaussian-blur", WITH_LAST_VALUES, image, layer, 0, 0, 0, 0)
        assert_released(gimp.read(layer), "gaussian-blur")

        assert gimp.call("plug-in-clfx-batch", WITH_LAST_VALUES, "", "", "", "", 0)[:2] == [1, 0]
        assert_released(read_image(tmp_path / "out/a.ppm"), "sobel")


def test_the_last_batch_of_that_version_keeps_its_defaults(tmp_path):
    """Its dialog wrote only the values that were not defaults, and the light was linear."""
    shutil.copytree(RELEASED / "profile", tmp_path / "profile/clfx")
    last = tmp_path / "profile/clfx/last-batch.ini"
    last.write_text(re.sub("recipe=.*", "recipe=unsharp-mask", last.read_text()))
    source = Image(pixels_of(RESULTS["source"]))
    write_image(tmp_path / "my photos/a.png", source.pixels)
    with Gimp(tmp_path) as gimp:
        assert gimp.call("plug-in-clfx-batch", WITH_LAST_VALUES, "", "", "", "", 0)[:2] == [1, 0]
    result = Image(read_image(tmp_path / "out/a.ppm"))
    assert_matches_reference(result, step("unsharp-mask", light="linear"), source)
