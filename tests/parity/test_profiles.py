"""An image's ICC profile decides what linear light is, and what a colour parameter means."""

import numpy as np
import pytest

from support.images import Image, noise, photograph, scene, store
from support.profiles import ADOBE_RGB, PROPHOTO, SPACES, SRGB, Space
from support.recipes import step
from support.reference import assert_close, assert_same_bits, expected
from tests.parity.cases import NAMES, busy, guides_for, params

# These filters use both linear light and stored values, and have tests of their own.
USE_BOTH = ("adjust", "canny", "deconvolve", "local-contrast", "range")
every_space = pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)


def shown(engine, recipe, srgb, space, **icc):
    """The result of filtering these sRGB values in another space, as sRGB levels."""
    image = store(space.from_srgb(srgb), "u16-perceptual")
    return 255 * space.to_srgb(engine.run(recipe, image, profile=space.icc(**icc)).values)


def test_prophoto_stripes_blur_to_half_the_light(engine):
    stripes = store(np.indices((16, 16, 3))[1] % 2, "u8-perceptual")
    result = engine.run("gaussian-blur sigma=3 edge=wrap", stripes, profile=PROPHOTO.icc())
    assert abs(result.pixels - 255 * 0.5 ** (1 / 1.8)).max() < 0.6
    assert abs(255 * PROPHOTO.to_srgb(result.values) - 188).max() < 1


@every_space
@pytest.mark.parametrize(
    "recipe",
    [
        "gaussian-blur sigma=3",
        "gaussian-blur sigma=12 opacity=0.5 apply=lightness",
        "lut file=teal-and-orange",
        "adjust exposure=-0.4 temperature=0.3 saturation=0.7",
        "color-mixer orange-lightness=-0.3 orange-saturation=-0.3 blue-hue=10",
        "range low=0.5 softness=0.3 as=Light | vignette mask=Light",
    ],
)
def test_one_photograph_shows_alike_in_every_space(engine, space, recipe):
    photo = photograph("astronaut.png").crop((100, 250, 160, 140))
    wanted = engine.run(recipe, photo).pixels
    assert abs(shown(engine, recipe, photo.values, space).clip(0, 255) - wanted).max() < 1


@every_space
@pytest.mark.parametrize(
    "recipe", ["deconvolve iterations=2 threshold=0", "local-contrast amount=0.2"]
)
def test_restoring_shows_alike_but_where_a_gamut_clips(engine, space, recipe):
    photo = photograph("astronaut.png").crop((100, 250, 160, 140))
    wanted = engine.run(recipe, photo).pixels
    assert (
        abs(shown(engine, recipe, photo.values, space).clip(0, 255) - wanted) > 1
    ).mean() < 0.005


@every_space
@pytest.mark.parametrize("match", params("replace-color")["match"]["choices"])
def test_replace_color_gives_the_colour_that_was_asked_for(engine, space, match):
    orange = np.full((9, 9, 3), [0xE0, 0x6A, 0x3C]) / 255
    result = shown(engine, f"replace-color from=#e06a3c to=#3c78c0 match={match}", orange, space)
    assert abs(result - [0x3C, 0x78, 0xC0]).max() < 0.2


def test_a_colour_outside_srgb_keeps_its_colour(engine):
    green = np.array([0.1, 0.9, 0.2])
    text = "srgb({:.7f} {:.7f} {:.7f})".format(*PROPHOTO.to_srgb(green))
    image = store(np.zeros((3, 3, 3)), "u16-perceptual")
    result = engine.run(f"replace-color from=black to={text}", image, profile=PROPHOTO.icc())
    assert abs(result.values - green).max() < 1 / 255


@pytest.mark.parametrize("name", NAMES)
def test_every_filter_under_a_curve_of_its_own(engine, name):
    """A filter of linear light sees the decoded image, and any other the stored values."""
    space, route = Space(gamma=1.8), busy(name)
    image = scene(45, 31, "rgba", "u16-perceptual")
    result = engine.run(route, image, guides_for(image), profile=space.icc())
    decoded = store(
        np.dstack([space.decode(image.values[..., :3]), image.values[..., 3]]), "u32-linear"
    )
    if name in USE_BOTH:
        assert not np.array_equal(result.pixels, engine.run(route, image).pixels)
    elif (
        name in ("lut", "dehaze", "color-mixer", "vignette")
        or params(name).get("light", {}).get("initial") == "linear"
    ):
        light = np.dstack([space.decode(result.values[..., :3]), result.values[..., 3]])
        assert_close(
            Image(light, "linear"), expected(route, decoded, guides_for(image)), 0.6, 0.002
        )
    else:
        assert_same_bits(result, engine.run(route, image, guides_for(image)))


def test_levels_act_on_the_stored_values(engine):
    image = scene(45, 31, "rgb", "float-perceptual")
    result = engine.run("adjust exposure=1 black=0.1 white=1.5", image, profile=ADOBE_RGB.icc())
    wanted = (image.values * 2 ** (1 / ADOBE_RGB.gamma) - 0.1) / 1.4
    assert abs(result.values - wanted).max() < 0.05 / 255


@every_space
def test_canny_finds_the_same_edges(engine, space):
    photo = photograph("astronaut.png").crop((100, 50, 160, 140))
    differ = (
        abs(shown(engine, "canny", photo.values, space) - engine.run("canny", photo).pixels) > 1
    )
    assert differ.mean() < 0.002


@pytest.mark.parametrize(
    ("space", "icc"),
    [
        (PROPHOTO, {"entries": 1024}),
        (ADOBE_RGB, {"entries": 1024, "lookup": True}),
        (Space(gamma=(1.9, 2.2, 2.5)), {}),
    ],
    ids=["tabulated", "lookup-tables", "a-curve-for-each-channel"],
)
def test_other_kinds_of_profile(engine, space, icc):
    photo = photograph("coffee.png").crop((200, 100, 90, 70))
    wanted = engine.run("gaussian-blur sigma=3", photo).pixels
    assert (
        abs(shown(engine, "gaussian-blur sigma=3", photo.values, space, **icc) - wanted).max() < 1
    )


def test_a_grey_profile(engine):
    stripes = store(np.indices((8, 8))[1] % 2, "u16-perceptual")
    result = engine.run("gaussian-blur sigma=3 edge=wrap", stripes, profile=PROPHOTO.icc(grey=True))
    assert abs(result.values - 0.5 ** (1 / 1.8)).max() < 1e-4


def test_linear_pixels_take_only_the_primaries(engine):
    image = scene(45, 31, "rgb", "float-linear")
    blurred = engine.run("gaussian-blur", image, profile=PROPHOTO.icc())
    assert_same_bits(blurred, engine.run("gaussian-blur", image))


def test_every_level_survives_a_trip_through_the_curve(engine):
    levels = Image(np.arange(65536, dtype="u2").reshape(256, 256, 1).repeat(3, 2))
    nowhere = {"m": store(np.zeros((256, 256)), "u8-none")}
    assert_same_bits(engine.run("sobel mask=m", levels, nowhere, profile=ADOBE_RGB.icc()), levels)


def test_values_beyond_black_and_white_follow_the_curve(engine):
    image = store(noise(20, 9, "rgb").values * 9 - 1)
    result = engine.run("adjust exposure=1", image, profile=PROPHOTO.icc())
    assert np.allclose(result.values, image.values * 2 ** (1 / 1.8), rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    "profile",
    [
        SRGB.icc(),
        SRGB.icc(entries=1024),
        PROPHOTO.icc()[:200],
        b"no profile",
        PROPHOTO.icc(grey=True),
    ],
    ids=["srgb", "tabulated-srgb", "cut-short", "text", "grey-on-rgb"],
)
def test_srgb_and_unusable_profiles_keep_the_pixels_and_the_passes(engine, profile):
    image, steps = scene(45, 31), [step("unsharp-mask"), step("lut"), busy("replace-color")]
    plain, tagged = engine.run(steps, image), engine.run(steps, image, profile=profile)
    assert_same_bits(tagged, plain)
    assert tagged.statistics["passes_run"] == plain.statistics["passes_run"]


def test_a_preview_follows_a_change_of_profile(engine):
    image = scene(45, 31)
    for space in (PROPHOTO, ADOBE_RGB):
        kept = engine.run("gaussian-blur | sobel", image, profile=space.icc(), keep=True)
        assert_same_bits(kept, engine.run("gaussian-blur | sobel", image, profile=space.icc()))
