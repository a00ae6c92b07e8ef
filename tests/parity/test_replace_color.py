import numpy as np
import pytest

from support.images import noise, store
from support.recipes import step
from support.samples import motorcycle
from tests.parity.cases import label


def recolor(engine, recipe, *colors):
    return engine.run(recipe, store([colors])).values[0]


def test_shadows_and_highlights_follow(engine):
    result = recolor(engine, "replace-color", (1, 0, 0), (0.3, 0, 0), (1, 0.4, 0.4), (1, 0.6, 0))
    wanted = [(0, 0, 1), (0, 0, 0.3), (0.4, 0.4, 1), (1, 0.6, 0)]
    assert result == pytest.approx(np.array(wanted), abs=1e-6)


def test_hue_is_measured_round_the_circle(engine):
    result = recolor(engine, "replace-color output=mask", (1, 0, 0.1), (1, 0.1, 0), (1, 0, 0.21))
    assert result[:, 0] == pytest.approx([1, 1, 0.5], abs=1e-4)


def test_a_hard_tolerance_includes_its_limit(engine):
    recipe = "replace-color match=color tolerance=0.25 softness=0 output=mask"
    assert recolor(engine, recipe, (0.75, 0, 0), (0.749, 0, 0))[:, 0].tolist() == [1, 0]


@pytest.mark.parametrize("kind", ["u8", "u16"])
def test_no_tolerance_still_matches_the_exact_color(engine, kind):
    colors = np.array([[(200, 30, 77), (201, 30, 77)]]) / 255
    recipe = "replace-color from=#c81e4d match=color tolerance=0 softness=0 output=mask"
    result = engine.run(recipe, store(colors, f"{kind}-perceptual"))
    assert result.values[0, :, 0].tolist() == [1, 0]


def test_a_chroma_key_adds_alpha(engine):
    result = recolor(engine, "replace-color from=#00ff00 output=transparent", (0, 1, 0), (1, 0, 1))
    assert result.tolist() == [[0, 1, 0, 0], [1, 0, 1, 1]]


@pytest.mark.parametrize("color", ["#c81e1e", "#20c040", "#101828", "#808080", "#ff00ff"])
@pytest.mark.parametrize("output", ["image", "mask", "transparent"], ids=label)
def test_other_colors(engine, color, output):
    for layout, match in [("rgb", "hue"), ("rgba", "color"), ("ya", "hue")]:
        settings = {"from_": color, "to": "#e0c020", "tolerance": 0.15, "softness": 0.2}
        engine.check(
            step("replace-color", match=match, output=output, **settings), noise(64, 48, layout)
        )


def test_the_motorcycle_turns_blue_and_its_surroundings_stay(engine):
    before = motorcycle().pixels.astype(int)
    after = engine.run("replace-color", motorcycle()).pixels.astype(int)
    tank, rear_fender, front_fender = (215, 380), (222, 175), (285, 600)
    for place in (tank, rear_fender, front_fender):
        assert before[place].argmax() == 0 and after[place].argmax() == 2
        assert abs(after[place].max() - before[place].max()) < 40  # its shade
    changed = abs(after - before).max(axis=2) > 20
    indicator, bench = changed[180:193, 468:481], changed[110:120, 60:270]
    wall = changed[:110, 20:195]  # a few of its patches are as red as the paint
    assert indicator.mean() < 0.05 and bench.mean() < 0.01 and wall.mean() < 0.1
