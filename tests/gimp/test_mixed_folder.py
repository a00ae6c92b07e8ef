"""A folder as people really have them, through the command, killed and run again."""

import itertools
import re

import numpy as np
import PIL.Image
import pytest

from support.files import AWKWARD_NAMES, names_in, write_image
from support.gimp import NONINTERACTIVE
from support.images import scene
from support.libraries import tifffile
from support.programs import wait_for

RECIPE = "gaussian-blur sigma=2 | unsharp-mask amount=0.8"
KINDS = [
    (".png", "rgba", "u8"),
    (".PNG", "rgb", "u16"),
    (".jpg", "rgb", "u8"),
    (".tif", "rgb", "float"),
    (".png", "y", "u8"),
    (".png", "indexed", "u8"),
    (".JPG", "y", "u8"),
]


def fill(folder, count, size):
    folder.mkdir()
    (folder / "000 broken.jpg").write_text("no picture")
    files = zip(range(1, count), itertools.cycle(AWKWARD_NAMES), itertools.cycle(KINDS))
    for number, name, (suffix, layout, kind) in files:
        path = folder / f"{number:03} {name}{suffix}"
        pixels = scene(*size, layout.replace("indexed", "rgb"), f"{kind}-perceptual", number).pixels
        if layout == "indexed":
            PIL.Image.fromarray(pixels).quantize(32).save(path)
        elif kind == "float":
            tifffile.imwrite(path, pixels * 2, photometric="rgb")
        else:
            write_image(path, pixels)


def pixels_in_gimp(gimp, path, recipe=None):
    image = gimp.call("gimp-file-load", NONINTERACTIVE, path, path)
    if gimp.call("gimp-image-base-type", image) == 2:
        gimp.call("gimp-image-convert-rgb", image)
    layer = gimp.call("gimp-image-get-active-layer", image)
    if recipe:
        gimp.chain(layer, recipe)
    pixels = gimp.read(layer)
    gimp.call("gimp-image-delete", image)
    return pixels


@pytest.mark.parametrize(
    "count, size", [(15, (64, 48)), pytest.param(200, (640, 480), marks=pytest.mark.slow)]
)
def test_mixed_folder(command, file_gimp, tmp_path, count, size):
    source, output = tmp_path / "in", tmp_path / "out"
    fill(source, count, size)
    arguments = ("-r", RECIPE, "-o", output, source)

    with command.start(*arguments, "--jobs=1", FAULT_JPEG=str(tmp_path / "gate")) as process:
        wait_for("the first JPEG", lambda: [*tmp_path.glob("gate.*")])
        process.kill()
    assert [name[:3] for name in names_in(output)] == ["001", "002"]

    run = command.run(*arguments, timeout=900)
    assert run.returncode == 1 and "Failed: 1." in run.stdout
    assert set(re.findall(r"^clfx: .*?/in/(.*?): ", run.stderr, re.MULTILINE)) == {"000 broken.jpg"}
    assert names_in(output) == names_in(source)[1:]
    for name in names_in(output):
        wanted = pixels_in_gimp(file_gimp, source / name, RECIPE)
        result = pixels_in_gimp(file_gimp, output / name)
        assert (result.dtype, result.shape) == (wanted.dtype, wanted.shape), name
        if name.lower().endswith(".jpg"):
            assert abs(result.astype(int) - wanted).mean() < 2, name
        else:
            assert np.array_equal(result, wanted), name
