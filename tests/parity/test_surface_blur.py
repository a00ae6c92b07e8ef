import cv2
import pytest

from support import reference
from support.images import Image, photograph, scene, store
from support.programs import Refusal
from support.recipes import step
from tests.parity.cases import busy, label

FACE = (170, 60, 112, 96)


@pytest.mark.parametrize(("space", "color"), [(0.2, 0.1), (1, 0.005), (3.3, 3), (8, 0.2)])
def test_exact_sizes(engine, space, color):
    engine.check(step("surface-blur", sigma_space=space, sigma_color=color), scene(61, 43))


@pytest.mark.parametrize(("space", "color"), [(2, 0.05), (5, 0.1), (8, 0.3)])
def test_agrees_with_opencv(engine, space, color):
    image = photograph("astronaut.png").crop((120, 20, 220, 200))
    ours = engine.run(
        step("surface-blur", sigma_space=space, sigma_color=color, edge="mirror"), image
    )
    theirs = cv2.bilateralFilter(image.pixels.copy(), 4 * space + 1, color * 255, space)
    assert abs(ours.pixels.astype(int) - theirs).max() <= 1


WIDE = [(8.1, 0.1), (12, 0.04), (16, 0.3)]
WIDER = [pytest.param(*each, marks=pytest.mark.slow) for each in [(25, 0.1), (50, 0.1), (50, 1)]]


@pytest.mark.parametrize(("space", "color"), WIDE + WIDER)
def test_wide_windows_reach_45_db_and_are_alike_everywhere(engine, back_end, space, color):
    image = store(photograph("astronaut.png").crop(FACE).values)
    blur = step("surface-blur", sigma_space=space, sigma_color=color)
    result = engine.run(blur, image)
    assert reference.psnr(result, reference.expected(blur, image)) >= 45
    reference.assert_within_accuracy(result, back_end("cpu").run(blur, image), blur, image)


@pytest.mark.parametrize("edge", ["clamp", "wrap", "mirror", "zero"])
@pytest.mark.parametrize("guide", [{}, {"guide": "photo"}], ids=["alone", "guided"])
def test_wide_windows_do_not_depend_on_blocks(engine, edge, guide):
    image, guides = scene(150, 90), {"photo": scene(120, 100, "y", seed=2).at(11, -5)}
    blur = step("surface-blur", sigma_space=14, edge=edge, **guide)
    whole = engine.run(blur, image, guides)
    region = (37, 21, 100, 60)
    part = engine.configure(block_size=32).run(blur, image, guides, region)
    reference.assert_within_accuracy(part, whole.crop(region), blur, image)


@pytest.mark.parametrize(
    "guide",
    [
        ("rgba", "float-linear", 60, 44, 0, 0),
        ("y", "u8-perceptual", 30, 20, 13, 9),
        ("ya", "u16-linear", 90, 70, -7, -13),
        ("y", "half-none", 60, 44, 25, -20),
        ("rgb", "double-perceptual", 9, 9, 500, 500),
        ("rgb", "u32-linear", 1, 1, 0, 0),
    ],
    ids=label,
)
def test_a_guide_of_any_format_is_aligned_and_clamped(engine, guide):
    layout, precision, width, height, x, y = guide
    guides = {"photo": scene(width, height, layout, precision, seed=2).at(x, y)}
    engine.configure(block_size=32)
    for edge in ("clamp", "wrap", "mirror", "zero"):
        engine.check(busy("surface-blur", guide="photo", edge=edge), scene(60, 44), guides)
    engine.check(busy("depth-refine"), scene(60, 44, "y"), guides)


def test_each_step_has_its_own_guide(engine):
    guides = {"a": scene(60, 44, "y", seed=1), "b c": Image(scene(60, 44, seed=2).pixels, "linear")}
    engine.check([busy("surface-blur", guide=name) for name in guides], scene(60, 44), guides)


@pytest.mark.parametrize("recipe", ["surface-blur guide=gone", "depth-refine"], ids=label)
def test_a_missing_guide_is_a_clear_error(engine, recipe):
    with pytest.raises(Refusal, match="guide") as refusal:
        engine.run(recipe, scene(20, 20))
    assert refusal.value.code == "input"
