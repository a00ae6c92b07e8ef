"""heal as an operation."""

import numpy as np

from support.images import store
from support.reference import assert_close
from tests.parity.test_heal import DISC, bricks, mask

WALL = store(np.dstack([bricks(), np.ones(DISC.shape)]), "u16-perceptual")


def test_it_fills_transparency_in_any_chunks(each_gegl):
    each_gegl.node("clfx:heal", store(WALL.values * ~DISC[..., None], "u16-perceptual").at(30, -20))
    assert_close(each_gegl.render(chunk=(64, 50)), WALL, 1)
    assert all(device.startswith(each_gegl.device) for _, device in each_gegl.jobs)


def test_it_fills_the_hole_on_its_aux_pad(each_gegl):
    each_gegl.node(
        "clfx:heal-guided", store(np.where(DISC[..., None], 1, WALL.values), "u16-perceptual")
    )
    each_gegl.connect("aux", mask(DISC[60:160, 80:180]).at(80, 60))
    assert_close(each_gegl.render(), WALL, 1)


def test_with_nothing_to_heal_it_says_so(gegl):
    gegl.node("clfx:heal", WALL)
    assert_close(gegl.render(), WALL, 0.001)
    assert "nothing to heal" in gegl.get("error")
