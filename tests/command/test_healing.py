"""One dust mask for a folder."""

import numpy as np

from support.files import read_image, write_image
from tests.parity.test_heal import HOLES, bricks


def test_one_dust_mask_cleans_a_folder(command, tmp_path):
    dust = HOLES["dust"][..., None]
    walls = {"a.png": bricks(), "b.png": bricks(26, 12)}
    for name, wall in walls.items():
        write_image(tmp_path / "in" / name, np.rint(255 * wall * ~dust).astype(np.uint8))
    hole = write_image(tmp_path / "dust.png", (255 * dust).astype(np.uint8))
    command.run("-r", f"heal hole={hole}", "-o", tmp_path / "out", tmp_path / "in")
    for name, wall in walls.items():
        assert (abs(read_image(tmp_path / "out" / name) / 255 - wall) > 0.05).mean() < 0.001
