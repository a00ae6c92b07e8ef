"""A preview's job rereads and reruns only what changed, and gives the same pixels."""

import random

import pytest

from support.images import scene
from support.programs import Refusal
from support.recipes import step
from support.reference import assert_within_accuracy
from tests.parity.cases import NAMES, busy, guides_for, other_routes

IMAGE = scene(200, 140, "rgb", "u16-perceptual")
GUIDES = guides_for(IMAGE)
HEAD = [step("gaussian-blur", sigma=3), step("convolve", matrix="sharpen")]


def preview(engine, steps, image=IMAGE, guides=GUIDES, region=None, **options):
    """Runs with `keep`, holds the result to a plain run's, and returns the statistics."""
    kept = engine.run(steps, image, guides, region, keep=True, **options)
    assert_within_accuracy(kept, engine.plain(steps, image, guides, region), steps[-1:], image)
    return kept.statistics


@pytest.fixture
def engine(engine, back_end):
    """A plain run goes to another process, where it cannot disturb what is kept."""
    engine.plain = back_end("cpu").run
    return engine


def test_a_new_last_step_is_all_that_runs(engine):
    first = preview(engine, [*HEAD, step("brightness-contrast", contrast=1.2)])
    last = [step("brightness-contrast", contrast=1.4)]
    second = preview(engine, [*HEAD, *last])
    assert (second["bytes_read"], second["transfers"] > 0) == (0, True)
    assert second["bytes_uploaded"] < 1000
    alone = engine.configure().run(last, IMAGE, keep=True).statistics
    assert 0 < second["passes_run"] <= alone["passes_run"] < first["passes_run"]


def test_a_new_first_step_rereads_nothing(engine):
    preview(engine, HEAD)
    assert preview(engine, [step("gaussian-blur", sigma=1), HEAD[1]])["bytes_read"] == 0


@pytest.mark.parametrize("name", NAMES)
def test_the_same_job_again_reads_nothing(engine, name):
    first = preview(engine, [busy(name)], region=(30, 20, 150, 100))
    again = preview(engine, [busy(name)], region=(30, 20, 150, 100))
    assert again["bytes_read"] == 0
    assert first["bytes_read"] > 0 or name == "gradient"
    assert again["passes_run"] < first["passes_run"]


def test_a_new_revision_is_read(engine):
    steps = [step("surface-blur", sigma_space=2, guide="photo")]
    preview(engine, steps)
    other = scene(200, 140, "rgb", "u16-perceptual", seed=9)
    read = preview(engine, steps, other, revisions={"source": 7})["bytes_read"]
    assert read == other.pixels.nbytes
    preview(engine, steps, other, {"photo": IMAGE}, revisions={"source": 7, "photo": 8})
    preview(engine, steps, other, {"photo": IMAGE.at(9, 4)}, revisions={"source": 7, "photo": 8})


@pytest.mark.parametrize("fault", ["cancel_at", "fail_at"])
def test_an_abandoned_frame_leaves_nothing_half_done(engine, fault):
    with pytest.raises(Refusal):
        engine.run(HEAD, IMAGE, keep=True, **{fault: 1})
    preview(engine, HEAD)


@pytest.mark.parametrize("steps", [HEAD[1:], HEAD], ids=["source", "step"])
def test_a_pan_into_the_margin_of_what_was_kept(engine, steps):
    tall = scene(40, 700, "rgb", "u16-perceptual")
    preview(engine, steps, tall, region=(0, 400, 40, 100))
    for top in (350, 450):
        assert preview(engine, steps, tall, region=(0, top, 40, 100))["bytes_read"] == 0


def test_a_session_of_edits_and_pans(engine):
    rng = random.Random(4)
    pool = [each for each in [*map(busy, NAMES), *other_routes()] if each.filter != "depth-refine"]
    region = None
    for _ in range(40):
        if rng.random() < 0.4:
            region = (rng.randrange(60), rng.randrange(40), 140, 100)
        preview(engine, [*HEAD[: rng.randrange(3)], rng.choice(pool)], region=region)
