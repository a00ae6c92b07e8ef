"""Makes each filter's before and after picture with the plug-in, in the folder given."""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from filter_examples import Example, examples

from support.gimp import Gimp
from support.images import photograph
from support.programs import need_model
from support.samples import landscape

CROPS = {
    "coffee": (60, 0, 440, 400),
    "chelsea": (60, 0, 360, 300),
    "astronaut": (0, 0, 512, 512),
    "landscape": (0, 0, 480, 320),
}
GAP, BLOCK, QUALITY = 6, 10, 78


def drawn_depth() -> np.ndarray:
    """The cup and the saucer as ellipses, as blocky as a depth sensor would see them."""
    depth = np.full((400, 600, 3), 50, np.uint8)
    for centre, axes, level in [
        ((278, 228), (203, 160), 130),
        ((290, 200), (100, 105), 220),
        ((290, 112), (120, 97), 220),
    ]:
        cv2.ellipse(depth, centre, axes, 0, 0, 360, (level, level, level), cv2.FILLED)
    return depth[BLOCK // 2 :: BLOCK, BLOCK // 2 :: BLOCK].repeat(BLOCK, 0).repeat(BLOCK, 1)


def picture(gimp: Gimp, name: str, example: Example) -> np.ndarray:
    is_landscape = example.photograph == "landscape"
    photo = example.spoil(
        (landscape(480) if is_landscape else photograph(f"{example.photograph}.png")).pixels
    )
    panels = [photo, example.drawn(drawn_depth())] if example.drawn else [photo]
    image, layer = gimp.new_image(panels[-1])
    gimp.new_layer(image, photo, "photo")
    gimp.chain(layer, f"{name} {example.settings}")
    panels.append(gimp.read(layer))
    x, y, width, height = CROPS[example.photograph]
    gap = np.full((height, GAP, 3), 255, np.uint8)
    parts = [part for panel in panels for part in (gap, panel[y : y + height, x : x + width])]
    return np.hstack(parts[1:])


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    environment = {"CLFX_DEVICE": "cpu"} | need_model()
    with tempfile.TemporaryDirectory() as scratch, Gimp(scratch, environment) as gimp:
        for name, example in examples().items():
            options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
            pixels = picture(gimp, name, example)[..., ::-1]
            (folder / f"{name}.jpg").write_bytes(cv2.imencode(".jpg", pixels, options)[1])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
