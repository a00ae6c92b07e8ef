import numpy as np
import pytest

from support.images import scene, store
from support.programs import Refusal
from support.recipes import step
from support.samples import coarse_depth, motorcycle, true_disparity
from tests.parity.cases import busy, guides_for, label

REFINE = step("depth-refine", guide="photo")


def share_off(depth):
    truth = true_disparity()
    known = np.isfinite(truth)
    return np.mean(abs(depth.values[..., 0] * 64 - truth)[known] > 1)


def test_it_improves_a_real_depth_map(engine):
    assert share_off(coarse_depth()) == pytest.approx(0.070, abs=0.001)
    assert share_off(engine.run(REFINE, coarse_depth(), {"photo": motorcycle()})) <= 0.048


def test_real_data_matches_the_reference(engine):
    depth = coarse_depth().crop((300, 120, 120, 90))
    engine.check(REFINE, depth, {"photo": motorcycle().at(-300, -120)})


def halves(left, right, edge):
    return store(np.tile(np.where(np.arange(40) < edge, left, right), (20, 1)))


def test_a_step_stays_two_levels_and_snaps_to_the_guide(engine):
    result = engine.run(REFINE, halves(0.2, 0.7, 18), {"photo": halves(0, 1, 20)})
    assert result.values == pytest.approx(halves(0.2, 0.7, 20).values, abs=1e-5)


@pytest.mark.parametrize(
    ("hole", "rule"),
    [((0.9, 0), "transparent"), ((0, 1), "black"), ((np.nan, 1), "black"), ((np.inf, 1), "black")],
    ids=label,
)
def test_holes_are_filled_opaque_as_far_as_the_window_reaches(engine, hole, rule):
    values = np.tile([0.4, 1], (9, 30, 1))
    values[:, 10:] = hole
    guides = {"photo": halves(0, 1, 10)}
    for iterations in (1, 3):
        fill = busy("depth-refine", sigma_color=0.01, holes=rule, iterations=iterations)
        result = engine.run(fill, store(values), guides).values
        reach = 10 + 3 * iterations
        assert result[:, :reach] == pytest.approx(np.tile([0.4, 1], (9, reach, 1)), abs=1e-6)
        beyond = (np.nan_to_num(v[:, reach:], posinf=0) for v in (result, store(values).values))
        assert np.array_equal(*beyond)


def test_black_is_a_depth_unless_holes_says_otherwise(engine):
    image = halves(0, 0.5, 20)
    assert not engine.run(REFINE, image, {"photo": image}).values[:, :20].any()


@pytest.mark.parametrize(
    "settings",
    [{"step": 0.003}, {"limit": 0.2}, {"step": 0.05, "limit": 0.06}, {"sigma_space": 9}],
    ids=label,
)
def test_other_settings(engine, settings):
    image = scene(64, 48, "y")
    engine.check(busy("depth-refine", **settings), image, guides_for(image))


def test_too_many_steps_are_refused_with_advice(engine):
    with pytest.raises(Refusal, match="step") as refusal:
        engine.run(REFINE, halves(0, 50, 20), {"photo": halves(0, 1, 20)})
    assert refusal.value.code == "input"


def test_only_known_depths_count_towards_the_span(engine):
    values = np.tile([50.0, 1], (9, 37, 1))
    values[:, 5], values[:, 20], values[:, 30] = (900, 0), (np.inf, 1), (0, 1)
    fill = step("depth-refine", guide="photo", holes="black")
    result = engine.run(fill, store(values), {"photo": halves(0, 1, 20)})
    assert result.values == pytest.approx(np.tile([50, 1], (9, 37, 1)), abs=1e-4)
