"""Every operation gives its reference's pixels, whatever the format, the chunks and the device."""

import itertools

import numpy as np
import pytest

from support import reference
from support.degrading import white_noise
from support.gegl import babl_name
from support.images import LAYOUTS, PRECISIONS, Image, noise, scene, store, to_linear
from support.programs import skip_on_pocl_7_1
from support.recipes import recipe_text, step
from tests.gegl.operations import EVERY_OPERATION
from tests.parity.cases import (
    NAMES,
    busy,
    by_transform,
    each_choice,
    each_edge,
    guides_for,
    label,
    other_routes,
    plain,
)

every_operation = pytest.mark.parametrize("settings", EVERY_OPERATION, ids=label)
every_filter = pytest.mark.parametrize("name", NAMES)


def assert_same_picture(got, wanted):
    """A Fourier transform's rounding depends on the area that it covers."""
    __tracebackhide__ = True
    reference.assert_close(got, wanted, levels=0.01)


@every_operation
def test_every_precision_in_odd_chunks(each_gegl, settings):
    layouts = itertools.cycle([*LAYOUTS, "rgb"])
    for precision, layout in zip(PRECISIONS, layouts, strict=False):
        image = scene(45, 31, layout, precision)
        result = each_gegl.run(settings, image, guides_for(image), chunk=(29, 17))
        assert each_gegl.jobs or (settings.filter, image.colors) == ("color-mixer", 1)
        assert babl_name(result) == babl_name(image)
        reference.assert_matches_reference(result, settings, image, guides_for(image))


def test_a_matrix_by_fourier_transform(opencl_gegl):
    """On a device this is VkFFT's work, and each system has its own version of that."""
    skip_on_pocl_7_1("VkFFT gives wrong results")
    image = scene(83, 59)
    reference.assert_matches_reference(
        opencl_gegl.run(by_transform(), image), by_transform(), image
    )


@every_filter
def test_defaults_and_choices_are_the_engine_s(gegl, back_end, name):
    image = scene(53, 37)
    for settings in (plain(name), *each_choice(name)):
        wanted = back_end("cpu").run(settings, image, guides_for(image))
        assert_same_picture(gegl.run(settings, image, guides_for(image)), wanted)


@pytest.mark.parametrize(
    "settings",
    [*EVERY_OPERATION, *(r for r in other_routes() if "mask" not in r.settings)],
    ids=label,
)
def test_chunks_and_the_place_of_the_image_never_show(gegl, back_end, settings):
    image = scene(311, 203)
    wanted = back_end("cpu").run(settings, image, guides_for(image))
    for corner, chunk in [((0, 0), (128, 128)), ((-77, 1001), (101, 67))]:
        assert_same_picture(gegl.run(settings, image.at(*corner), guides_for(image), chunk), wanted)


@every_filter
def test_painting_under_a_live_filter_renews_all_that_it_affects(gegl, back_end, name):
    for settings in [step(name, noise=0.05)] if name == "denoise" else each_edge(name):
        image = scene(160, 120).at(7, -5)
        guides = guides_for(image)
        gegl.run(settings, image, guides)
        for x, y in [(0, 0), (101, 43)]:
            patch = noise(9, 7, seed=x)
            image.pixels[y : y + 7, x : x + 9] = patch.pixels
            gegl.paint(patch.at(x + 7, y - 5))
            result = gegl.render(chunk=(20, 20))
        assert_same_picture(result, back_end("cpu").run(settings, image.at(0, 0), guides))


def test_painting_renews_little_else(gegl):
    gegl.run(step("gaussian-blur", sigma=1), scene(640, 480))
    gegl.paint(noise(4, 4).at(300, 200))
    gegl.render(chunk=(32, 32))
    assert 0 < sum(pixels for pixels, _ in gegl.jobs) < 640 * 480 / 10


def noisy_grey(levels, side=768):
    return Image(white_noise(np.full((side, side, 1), 128), levels))


@pytest.mark.parametrize("recipe", ["denoise", "brightness-contrast contrast=0.9 | denoise"])
def test_a_stroke_under_denoise_renews_only_its_surroundings(each_gegl, recipe):
    each_gegl.node("clfx:recipe", noisy_grey(10), recipe=recipe)
    before = each_gegl.render().pixels
    each_gegl.paint(Image(np.zeros((9, 9, 1), np.uint8)).at(700, 700))
    after = each_gegl.render(chunk=(64, 64)).pixels
    assert 0 < sum(pixels for pixels, _ in each_gegl.jobs) < 768 * 768 / 8
    assert after[704, 704] < 20 and after[560:680].std() < 2
    assert all(device.startswith(each_gegl.device) for _, device in each_gegl.jobs)
    assert (after[:560] == before[:560]).all()


def test_denoise_measures_again_after_a_large_change(gegl, back_end):
    gegl.run(step("denoise"), noisy_grey(3, 200))
    image = noisy_grey(20, 200)
    for y in range(0, 200, 10):
        gegl.paint(Image(image.pixels[y : y + 10]).at(0, y))
    assert_same_picture(gegl.render(chunk=(64, 64)), back_end("cpu").run("denoise", image))


def test_denoise_measures_again_after_a_change_to_an_earlier_step(gegl, back_end):
    image = noisy_grey(5, 200)
    gegl.node("clfx:recipe", image)
    for recipe in (
        "brightness-contrast contrast=0.5 | denoise",
        "brightness-contrast contrast=3 | denoise",
        "brightness-contrast contrast=3 | denoise amount=0.5",
    ):
        gegl.set(recipe=recipe)
        assert_same_picture(gegl.render(chunk=(64, 64)), back_end("cpu").run(recipe, image))


def test_a_whole_image_step_is_computed_once(gegl):
    image = scene(300, 200)
    gegl.run(step("canny"), image, chunk=(37, 23))
    assert [pixels for pixels, _ in gegl.jobs] == [300 * 200]
    gegl.node("clfx:recipe", image, recipe="canny | gaussian-blur sigma=1")
    gegl.render(chunk=(37, 23))
    assert [pixels for pixels, _ in gegl.jobs] == [300 * 200]


def test_thin_chunks_do_not_each_pay_for_a_wide_margin(gegl):
    gegl.run(step("gaussian-blur", sigma=20), scene(200, 1500, "y"), chunk=(200, 10))
    assert 1 < len(gegl.jobs) < 15 and sum(pixels for pixels, _ in gegl.jobs) < 1.1 * 200 * 1500


def test_a_recipe_is_rounded_once(each_gegl):
    steps = [step("gaussian-blur", sigma=2), step("brightness-contrast", contrast=3), step("sobel")]
    image = scene(83, 59, "rgb", "u8-perceptual")
    each_gegl.node("clfx:recipe", image, recipe=recipe_text(steps))
    reference.assert_matches_reference(each_gegl.render(chunk=(29, 17)), steps, image)
    assert {device.split()[0] for _, device in each_gegl.jobs} == {each_gegl.device}


def test_a_change_of_settings_or_of_input_shows(gegl):
    image = scene(45, 31)
    gegl.run(step("gaussian-blur", sigma=1), image)
    gegl.set(**{"sigma-x": 3})
    wider = step("gaussian-blur", sigma_x=3, sigma_y=1)
    reference.assert_matches_reference(gegl.render(), wider, image)
    other = scene(60, 20, "y", "u16-linear")
    gegl.connect("input", other)
    reference.assert_matches_reference(gegl.render(), wider, other)


def test_a_guide_may_have_any_size_place_and_format(gegl):
    image = scene(60, 40, "y").at(100, 50)
    guides = {"photo": scene(50, 70, "rgba", "u16-linear", seed=2).at(15, -9)}
    result = gegl.run(busy("depth-refine"), image, guides, chunk=(29, 17))
    reference.assert_matches_reference(result, busy("depth-refine"), image.at(0, 0), guides)


def test_an_optional_guide_may_stay_unconnected(gegl):
    image = scene(45, 31)
    gegl.node("clfx:surface-blur-guided", image, **{"sigma-space": 2})
    reference.assert_matches_reference(gegl.render(), step("surface-blur", sigma_space=2), image)


def test_alpha_is_added_where_a_step_makes_pixels_transparent(gegl):
    image = scene(45, 31, "rgb", "u8-perceptual")
    settings = step("replace-color", tolerance=0.2, output="transparent")
    result = gegl.run(settings, image)
    assert babl_name(result) == "R'G'B'A u8"
    reference.assert_matches_reference(result, settings, image)


def test_a_color_matches_its_own_level_exactly(gegl):
    image = Image(np.array([[[201, 77, 13], [201, 78, 13]]], np.uint8))
    settings = step(
        "replace-color", from_="#c94d0d", to="#0a141e", match="color", tolerance=0, softness=0
    )
    assert gegl.run(settings, image).pixels.tolist() == [[[10, 20, 30], [201, 78, 13]]]


def test_neutral_settings_compute_nothing(gegl):
    image = scene(45, 31, "rgba", "u32-linear")
    reference.assert_same_bits(gegl.run(step("gaussian-blur", sigma=0), image), image)
    assert gegl.jobs == []


def test_a_format_that_the_engine_lacks_goes_through_float(gegl):
    image = store(scene(45, 31).values.clip(0.1), "float-linear")
    values = image.values
    values[..., :3] *= values[..., 3:]
    gegl.node("clfx:gaussian-blur")
    gegl.connect("input", store(values, "float-linear"), encoding="RaGaBaA float")
    result = gegl.render()
    assert gegl.answer["format"] == "RGBA float"
    reference.assert_matches_reference(result, step("gaussian-blur"), image)


@pytest.mark.parametrize(
    ("encoding", "to_light"),
    [("R'G'B' float", lambda v: v**2.2), ("R~G~B~ float", to_linear), ("RGB float", lambda v: v)],
)
def test_light_is_linear_in_the_image_s_own_space(gegl, encoding, to_light):
    """Adobe RGB's curve is a power of 2.2. Columns of 0.05 and 0.4 blur to their mean in light."""
    stripes = store(np.tile([[[0.05] * 3, [0.4] * 3]], (8, 32, 1)))
    gegl.node("clfx:gaussian-blur", **{"sigma-x": 3, "edge": "wrap"})
    gegl.connect("input", stripes, "Adobish", encoding)
    result = gegl.render()
    assert (gegl.answer["format"], gegl.answer["space"]) == (encoding, "Adobish")
    mean = to_light(np.array([0.05, 0.4])).mean()
    np.testing.assert_allclose(to_light(result.values), mean, rtol=2e-3)
