"""A live filter gives the same pixels wherever it stands among a layer's filters."""

import pytest

from support import reference
from support.gimp3 import Gimp3
from support.images import scene
from support.profiles import PROPHOTO
from support.recipes import step
from tests.parity.cases import NAMES, busy, label

PHOTO = scene(90, 70, "rgb", "u8-perceptual")
NEUTRAL = {"clfx:brightness-contrast": {}, "gegl:exposure": {}}
ZOOM = step("zoom-blur", amount=0.4)


@pytest.fixture(scope="module")
def gimp(tmp_path_factory):
    with Gimp3(tmp_path_factory.mktemp("gimp3")) as started:
        yield started


def shown(gimp, settings, source, below=None, profile=None, box=(), live=True):
    image, layer = gimp.new_image(source)
    if profile:
        gimp.call("assign_profile", image, profile)
    if below:
        gimp.call("apply", layer, below, NEUTRAL[below], live=True)
    gimp.call("select", image, *box)
    gimp.apply(layer, settings, live=live)
    gimp.call("merge_live_filters", layer)
    result = gimp.read(layer, source)
    gimp.call("delete", image)
    return result


def assert_place_is_immaterial(gimp, settings, source=PHOTO, levels=0.01, **options):
    first = shown(gimp, settings, source, **options)
    assert (first.pixels != source.pixels).any()
    for below in NEUTRAL:
        # An opaque alpha channel can move a sum across the middle of two levels.
        later = shown(gimp, settings, source, below, **options)
        assert abs(later.values - first.values).max() < 1.01 / 255, below
        reference.assert_close(later, first, levels, may_differ=0.002, label=below)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "depth-refine"])
def test_each_filter(gimp, name):
    unguided = step(name, grow=1, feather=1) if name == "refine-mask" else busy(name)
    assert_place_is_immaterial(gimp, unguided)


@pytest.mark.parametrize("layout", ["rgb", "rgba", "y"])
@pytest.mark.parametrize(
    "settings", [step("lut", space="image"), step("gaussian-blur", sigma=4, edge="zero")], ids=label
)
def test_curves_and_edges(gimp, settings, layout):
    assert_place_is_immaterial(gimp, settings, scene(90, 70, layout, "u16-perceptual"))


def test_tones_in_prophoto(gimp):
    """GIMP's own conversion to linear floats and back moves the darkest tones a little."""
    source = scene(90, 70, "rgb", "u16-perceptual")
    assert_place_is_immaterial(
        gimp, busy("brightness-contrast"), source, 0.5, profile=PROPHOTO.icc()
    )


@pytest.mark.parametrize("box", [(30, 10, 40, 30), (0, 0, 40, 30), (60, -20, 90, 60)])
def test_a_centre_in_a_selection(gimp, box):
    assert_place_is_immaterial(gimp, ZOOM, box=box)


@pytest.mark.parametrize("live", [True, False])
def test_a_filter_sees_past_its_selection(gimp, live):
    result = shown(gimp, ZOOM, PHOTO, box=(30, 10, 40, 30), live=live)
    inside = (slice(18, 32), slice(38, 62))
    everywhere = shown(gimp, ZOOM, PHOTO)
    assert abs(result.values - everywhere.values)[inside].max() < 1.01 / 255
    assert (result.pixels[:, :30] == PHOTO.pixels[:, :30]).all()
