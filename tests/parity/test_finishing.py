"""What the finishing filters and the masks are for, on pictures whose right answer is known."""

import numpy as np
import pytest

from support.images import scene, store, to_linear
from support.libraries import ndimage
from support.programs import Refusal
from support.recipes import step
from support.reference import assert_close, assert_same_bits
from support.reference_color import to_lab
from tests.parity.cases import busy, guides_for, label

SKIN, SKY, LEAF, VIVID = (0.85, 0.64, 0.53), (0.45, 0.6, 0.8), (0.4, 0.52, 0.33), (0.05, 0.1, 0.95)


def flat(color, width, height):
    return np.ones((height, width, 1)) * color


def chroma(image):
    return np.hypot(*to_lab(to_linear(image.values))[0, :, 1:].T)


@pytest.mark.parametrize(
    "route",
    [step("dehaze"), step("smooth-skin"), step("grain"), step("refine-mask", guide="photo")],
    ids=label,
)
def test_a_picture_that_is_large_enough_to_be_halved(engine, route):
    image = scene(1061, 397, "rgba", "u16-perceptual")
    whole = engine.check(route, image, guides_for(image))
    region = (333, 101, 301, 150)
    part = engine.configure(block_size=96).run(route, image, guides_for(image), region)
    assert_close(part, whole.crop(region), 0.02)


@pytest.fixture(scope="module")
def hazy():
    """Ground under 50% haze, below a sky of the air's colour."""
    air = np.array([0.7, 0.75, 0.8])
    ground = np.random.default_rng(1).uniform(0, 0.3, (200, 75, 3)).repeat(8, axis=1)
    ground[..., 2] = 0
    return np.vstack([flat(air, 600, 200), (ground + air) / 2]), ground


def test_dehaze_takes_out_that_share_and_leaves_no_halo(engine, hazy):
    picture, ground = hazy
    for amount in (0.5, 1):
        result = engine.run(f"dehaze amount={amount}", store(picture, "float-linear")).values
        assert abs(result[:200] - picture[:200]).max() < 0.01
        haze = result[200:, :, 2].mean(axis=1) / 0.8
        share = amount * 0.5 * 0.95
        assert haze == pytest.approx((0.5 - share) / (1 - share), abs=0.04)
    assert abs(result[230:] - ground[30:]).mean() < 0.04


def test_dehaze_keeps_a_noisy_sky_calm(engine, hazy):
    noise = np.random.default_rng(2).normal(0, 0.005, hazy[0].shape)
    result = engine.run("dehaze", store(hazy[0] + noise, "float-linear")).values
    assert result[:180].std(axis=(0, 1)).max() < 1.6 * 0.005


def test_curves_by_hand(engine):
    image = store([[(0.25, 0.25, 0.5), (1.5, -0.5, 0.1)]])
    result = engine.run(
        'curves rgb="0 0; 0.5 0.3; 1 0.9" red="0.2 0; 0.25 0.5; 1 1" blue="0.2 0; 0.5 1"', image
    )
    assert result.values[0, :, [0, 2]].ravel() == pytest.approx([0.3, 1.4, 0.9, 0], abs=1e-5)
    assert result.values[0, 1, 1] == pytest.approx(-0.5, abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_any_curve_is_scipy_s(engine, seed):
    rng = np.random.default_rng(seed)
    inputs = rng.choice(101, rng.integers(2, 33), replace=False) / 100
    text = "; ".join(f"{x} {rng.integers(0, 11) / 10}" for x in inputs)
    engine.check(step("curves", rgb=text), store([np.linspace(0, 1, 999)]))


@pytest.mark.parametrize(
    "text",
    ["0 0; 0,25 0,2; 1 1", "0,0; 0.25,0.2; 1,1;", "1 1;0 0;1/4 0.2", "0\t0\r\n0.25\t0.2\r\n1\t1"],
)
def test_a_curve_as_people_type_it(recipes, text):
    assert recipes.parse(f'curves rgb="{text}"')[0]["rgb"] == [[0, 0], [0.25, 0.2], [1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0; 128 140; 255 255", "Divide levels by 255"),
        ("0.5 0.5", "2 to 32 points"),
        ("0 0 0; 1 1 1", "2 to 32 points"),
        ("; ".join(f"{i / 40} 0" for i in range(33)), "2 to 32 points"),
        ("0 0; 0.5 0.2; 0.5 0.4", "the same input"),
    ],
    ids=label,
)
def test_a_bad_curve(recipes, text, message):
    with pytest.raises(Refusal, match=message):
        recipes.parse(f'curves rgb="{text}"')


def test_the_mixer_leaves_greys_and_other_bands(engine):
    greys = store(np.linspace(0, 1, 50)[None, :, None] * np.ones(3), "u16-perceptual")
    assert_close(engine.run(busy("color-mixer"), greys), greys, 0.02)
    image = store([[SKIN, LEAF, SKY]])
    result = engine.run(
        "color-mixer blue-saturation=-1 aqua-saturation=-1 purple-saturation=-1", image
    )
    assert chroma(result) == pytest.approx([*chroma(image)[:2], 0], abs=0.01)


def test_a_red_filter_darkens_the_sky_and_lightens_skin(engine):
    image = store([[SKIN, SKY]])
    plain = engine.run("color-mixer monochrome=yes", image).values[0]
    red = engine.run(
        "color-mixer monochrome=yes blue-lightness=-1 orange-lightness=0.5", image
    ).values[0]
    assert np.ptp(red, axis=1).max() < 1e-6
    assert red[0, 0] > plain[0, 0] + 0.08 and red[1, 0] < plain[1, 0] - 0.2


def test_vibrance_spares_skin_and_what_is_vivid(engine):
    image = store([[SKIN, LEAF, VIVID]])
    skin, leaf, vivid = chroma(engine.run("adjust vibrance=1", image)) / chroma(image)
    assert 1 < skin < 1.2 and leaf > 1.6 and 1 < vivid < 1.15


def test_a_vignette_has_its_stops_in_the_corners_and_no_rings(engine):
    grey = flat([0.5], 900, 600)
    light = engine.run("vignette", store(grey, "float-linear")).values
    assert light[300, 450] == 0.5 and light[0, 0] == pytest.approx(0.5 * 2**-0.7, 1e-4)
    image = store(grey, "u8-perceptual")
    exact = engine.run("vignette amount=-0.1", store(image.values)).values
    result = engine.run("vignette amount=-0.1", image)
    # Plain rounding would leave 0.4 of a level after this blur.
    assert 255 * abs(ndimage.gaussian_filter(result.values - exact, (6, 6, 0))).max() < 0.15
    assert_same_bits(result.crop((420, 280, 60, 40)), image.crop((420, 280, 60, 40)))


def test_grain_keeps_the_mean_and_is_strongest_in_the_middle(engine):
    tones = np.array([0, 0.1, 0.5, 0.9, 1]).repeat(60)[:, None] * np.ones(2048)
    result = engine.run("grain", store(tones)).values.reshape(5, -1)
    assert result.mean(axis=1) == pytest.approx([0, 0.1, 0.5, 0.9, 1], abs=0.001)
    assert result.std(axis=1) == pytest.approx([0, 0.0108, 0.03, 0.0108, 0], abs=0.001)
    other = engine.run("grain seed=1", store(tones)).values.reshape(5, -1)
    assert abs(np.corrcoef(result[2], other[2])[0, 1]) < 0.03


def test_grain_looks_alike_at_2048_and_6144_pixels(engine):
    small, large = (
        engine.run("grain", store(flat([0.5], 2048 * n, 40 * n))).values for n in (1, 3)
    )
    assert abs(large[::3, ::3] - small).max() < 0.002


def test_smooth_skin_takes_blotches_and_keeps_pores_hair_and_other_things(engine):
    y, x = np.mgrid[:200, :600]
    blotches = 0.02 * np.sin(x / 4) * np.sin(y / 4)
    pores = np.random.default_rng(3).normal(0, 0.01, x.shape)
    picture = flat(SKIN, 600, 200)
    picture[:, 200:400] *= 0.5 + 0.2 * np.sin(x[:, 200:400, None] / 1.5)
    picture[:, 400:] = SKY
    picture += (blotches + pores)[..., None]
    result = engine.run("smooth-skin size=40", store(picture)).values
    skin = np.s_[30:170, 30:140]

    def share_left(part):
        return ((result[..., 1] - SKIN[1]) * part)[skin].sum() / (part**2)[skin].sum()

    assert 0.4 < share_left(blotches) < 0.6 and share_left(pores) > 0.95
    assert (
        abs(result - picture)[:, 250:350].max() < 0.004
        and abs(result - picture)[:, 470:].max() < 0.001
    )


@pytest.mark.parametrize("rough", ["end-y=0.521 start-y=0.52", "start-y=0.44 end-y=0.52"])
def test_a_rough_mask_moves_onto_the_edge_and_its_hairs(engine, rough):
    y, x = np.mgrid[:200, :200]
    is_sky = (y < 100) & ~((x % 20 == 0) & (y > 92))
    picture = store(np.where(is_sky[..., None], SKY, LEAF))
    show = 'curves rgb="0 0; 1 0" | curves rgb="0 1; 1 1" mask=M'
    result = engine.run(f"gradient {rough} as=M | refine-mask on=M radius=20 | {show}", picture)
    assert abs(to_linear(result.values[..., 0]) - is_sky).max() < 0.1


@pytest.mark.parametrize("hidden", [SKY, LEAF])
def test_a_mask_snaps_to_a_cut_out_s_edge_whatever_colour_is_hidden(engine, hidden):
    is_shown = (np.arange(120) < 60)[:, None] * np.ones((80, 1, 1))
    guide = store(np.dstack([np.where(is_shown, LEAF, hidden), is_shown]))
    rough = store(flat([1], 120, 80) * (np.arange(120) < 56)[:, None], "u16-none")
    result = engine.run("refine-mask guide=G radius=20", rough, {"G": guide})
    assert abs(result.values - is_shown).max() < 0.1


def test_grow_and_shrink_move_an_edge_by_whole_pixels(engine):
    def left_of(column):
        return store(flat([1], 80, 30) * (np.arange(80) < column)[:, None], "u8-none")

    for growth in (1, 2, 13, -5, -24):
        assert_same_bits(
            engine.run(f"refine-mask grow={growth}", left_of(40)), left_of(40 + growth)
        )
