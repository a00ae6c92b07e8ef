"""The shortest way through every kernel, for systems on which the whole suite takes too long."""

import numpy as np
import pytest

from support.images import Image, scene
from support.programs import skip_on_pocl_7_1
from support.reference import assert_same_bits, assert_within_accuracy
from tests.parity.cases import NAMES, busy, by_transform, guides_for, label, other_routes


@pytest.mark.parametrize("route", [*map(busy, NAMES), *other_routes()], ids=label)
def test_a_route_agrees_with_the_cpu(engine, back_end, route):
    if engine.back_end.opencl and label(route) == label(by_transform()):
        skip_on_pocl_7_1("VkFFT gives wrong results")
    image = scene(83, 59, "rgba", "u16-perceptual")
    result, wanted = (e.run(route, image, guides_for(image)) for e in (engine, back_end("cpu")))
    assert_within_accuracy(result, wanted, route, image)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("sample", ["u1", "u2"])
def test_every_level_is_loaded_and_stored(engine, sample, channels):
    levels = np.arange(67 * 257 * channels).astype(sample).reshape(67, 257, channels)
    wanted = levels.copy()
    wanted[..., : 3 if channels > 2 else 1] ^= np.iinfo(sample).max
    assert_same_bits(engine.run("brightness-contrast contrast=-1", Image(levels)), Image(wanted))
