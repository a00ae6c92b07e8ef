"""What a step does not change keeps its stored bits, at every precision."""

import numpy as np
import pytest

from support.images import LAYOUTS, PRECISIONS, Image, noise, scene, store
from support.recipes import step
from support.reference import assert_same_bits
from tests.parity.cases import NAMES, busy, by_transform, guides_for, label, random_matrix

BLURS = {f"{kind}-blur" for kind in ("gaussian", "lens", "motion", "spin", "zoom")}
CHANGE_ALPHA = BLURS | {"median", "depth-refine", "gradient", "range", "refine-mask"}
DIFFERENTIATE_STORED_COLOR = {"difference-edge", "sobel", "canny", "convolve"}
NEUTRAL = [
    "lens-blur radius=0",
    "motion-blur length=0 angle=30",
    "spin-blur angle=0",
    "zoom-blur amount=0",
    "median radius=0.9",
    "gaussian-blur sigma=0",
    "brightness-contrast",
    "brightness-contrast light=linear",
    "convolve",
    "convolve matrix=1 edge=zero",
    'convolve matrix="0 0 0 0 0; 0 0 3 0 0; 0 0 0 0 0" light=linear',
    "surface-blur sigma-space=0",
    "surface-blur sigma-color=0",
    "unsharp-mask amount=0",
    "unsharp-mask sigma=0",
    "sobel enabled=no",
    "curves | color-mixer | dehaze amount=0 | vignette amount=0 | grain amount=0",
    "smooth-skin amount=0",
    "gradient as=Unused | sobel as=Edges | gaussian-blur on=Edges",
    "gaussian-blur sigma=0 | convolve | canny enabled=no | brightness-contrast",
]


def any_bits(layout, precision):
    """Subnormals, NaNs and infinities included."""
    like = noise(37, 21, layout, precision)
    raw = np.random.default_rng(1).bytes(like.pixels.nbytes)
    return Image(np.frombuffer(raw, like.pixels.dtype).reshape(like.pixels.shape), like.light)


@pytest.mark.parametrize("recipe", NEUTRAL, ids=label)
def test_neutral_settings(engine, recipe):
    for index, precision in enumerate(PRECISIONS):
        image = any_bits(list(LAYOUTS)[index // 3], precision)
        assert_same_bits(engine.run(recipe, image), image)
        assert_same_bits(engine.run(recipe, image, region=(5, 3, 9, 8)), image.crop((5, 3, 9, 8)))


@pytest.mark.parametrize("name", sorted(set(NAMES) - CHANGE_ALPHA))
def test_alpha(engine, name):
    for precision in PRECISIONS:
        image = noise(37, 21, "rgba", precision)
        assert_same_bits(engine.run(busy(name), image), image, where=np.arange(4) == 3)


@pytest.mark.parametrize(
    ("kept", "rx", "ry"),
    [
        (step("difference-edge", edge="keep"), 1, 1),
        (step("sobel", edge="keep"), 1, 1),
        (step("convolve", matrix=random_matrix(7, 3, low=0), edge="keep", light="linear"), 3, 1),
        (step("convolve", matrix=random_matrix(31, 25), edge="keep"), 15, 12),
        (by_transform(edge="keep"), 18, 17),
    ],
    ids=label,
)
def test_the_border_under_edge_keep(engine, kept, rx, ry):
    border = np.ones((35, 41, 1), bool)
    border[ry:-ry, rx:-rx] = False
    for precision in PRECISIONS:
        image = noise(41, 35, "rgba", precision)
        assert_same_bits(engine.check(kept, image), image, where=border)


@pytest.mark.parametrize("output", ["image", "transparent"])
def test_colors_that_do_not_match(engine, output):
    for precision in PRECISIONS:
        image = noise(37, 21, "rgba", precision)
        greenest = image.values[..., [1]] > image.values[..., [0]] + 0.1
        result = engine.run(step("replace-color", output=output), image)
        assert_same_bits(result, image, where=greenest)


def test_color_where_a_key_adds_alpha(engine):
    for precision in PRECISIONS:
        image = noise(37, 21, "rgb", precision)
        result = engine.run(step("replace-color", output="transparent"), image)
        assert_same_bits(Image(result.pixels[..., :3], image.light), image)


@pytest.mark.parametrize("name", ["median", "sobel"])
def test_what_a_black_mask_covers(engine, name):
    mask = scene(37, 21, "y", "u8-perceptual")
    mask.pixels[:, :20] = 0
    for precision in PRECISIONS:
        image = noise(37, 21, "rgb", precision)
        result = engine.run(step(name, mask="m"), image, {"m": mask})
        assert_same_bits(result, image, where=mask.pixels == 0)


def test_flat_depth(engine):
    for precision in PRECISIONS:
        grainy = noise(37, 21, "y", precision)
        level = grainy.pixels.max() / 2
        image = Image((grainy.pixels / 300 + level).astype(grainy.pixels.dtype), grainy.light)
        assert_same_bits(engine.run(busy("depth-refine"), image, guides_for(image)), image)


@pytest.mark.parametrize(
    "route",
    [
        *(busy(name) for name in NAMES if name not in DIFFERENTIATE_STORED_COLOR),
        "deconvolve",
        "local-contrast",
        "range high=0.5 as=M | refine-mask on=M radius=5 | adjust exposure=-1 mask=M",
        'heal strokes="0.5 0.5 0.52 0.5 0.1"',
    ],
    ids=label,
)
def test_hidden_color_has_no_effect(back_end, route):
    results = []
    for hidden in (0, 1):
        values = scene(90, 70).values
        values[:, 50:] = (hidden, hidden, hidden, 0)
        image = store(values)
        results.append(back_end("cpu").run(route, image, guides_for(image)).crop((0, 0, 50, 70)))
    assert_same_bits(*results)


def test_hidden_color_stays_where_a_blur_leaves_no_alpha(engine):
    for precision in PRECISIONS:
        image = scene(90, 21, "rgba", precision)
        image.pixels[:, 10:, 3] = 0
        far = np.arange(90)[:, None] > 60
        for blur in (
            step("gaussian-blur", sigma=2),
            step("lens-blur", radius=20),
            step("motion-blur", length=40, angle=10),
            step("median"),
            step("convolve", matrix="box"),
            step("convolve", matrix=random_matrix(31, 31, low=0)),
            by_transform(),
        ):
            assert_same_bits(engine.run(blur, image), image, where=far)
