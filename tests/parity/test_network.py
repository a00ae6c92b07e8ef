"""The network's masks, against those of transformers.

sam-masks.npz holds what transformers gives for CASES. A slow test makes it afresh.
"""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest

from support.engine import BACK_ENDS, Engine, parity_back_ends
from support.images import Image, photograph, relight, sample_file, store
from support.libraries import cv2
from support.programs import BUILD, MODEL, ROOT, Refusal, missing, need_model

RECORDED = ROOT / "tests/parity/sam-masks.npz"
# A photograph, points on the object and off it, and a box.
CASES = [
    ("astronaut.png", [], [], [0.03, 0.02, 0.72, 1]),
    ("chelsea.png", [[0.5, 0.5]], [], []),
    ("coffee.png", [[0.48, 0.5], [0.3, 0.7]], [[0.9, 0.5]], [0.12, 0.03, 0.82, 0.98]),
    ("camera.png", [[0.25, 0.5]], [], []),
    ("motorcycle_left.png", [], [], [0.15, 0.13, 0.94, 0.92]),
    ("coins.png", [[0.55, 0.64]], [[0.5, 0.75]], []),
    ("rocket.jpg", [[0.503, 0.6]], [], [0.47, 0.28, 0.54, 0.96]),
    ("retina.jpg", [[0.5, 0.5]], [], []),
    ("clock_motion.png", [[0.5, 0.5]], [], []),
    ("cell.png", [], [], [0.64, 0.45, 0.92, 0.68]),
]
WHOLE, DETAIL, PART = 1, 2, 3
ON_GPU_OR_SLOW = [] if os.environ.get("CLFX_TEST_BACK_ENDS") else [pytest.mark.slow]


def question(case, more=""):
    points, exclude = ("; ".join(f"{x} {y}" for x, y in each) for each in case[1:3])
    box = " ".join(map(str, case[3]))
    return f'select-object points="{points}" exclude="{exclude}" box="{box}" {more}'


def masks_in(path):
    return np.unpackbits(np.load(path)["arr_0"], axis=-1).astype(bool)


def overlap(a, b):
    return (a & b).sum(axis=(-2, -1)) / (a | b).sum(axis=(-2, -1))


def outline(engine, recipe, image, **options):
    need_model()
    result = engine.run(recipe, image, outline=True, **options)
    return result.pixels[..., 0] > 32767, result.statistics


def check(engine, index):
    case, wanted = CASES[index], masks_in(RECORDED)[index]
    image = photograph(case[0])
    chosen = overlap(outline(engine, question(case), image, keep=True)[0], wanted).max()
    whole, statistics = outline(engine, question(case, "extent=whole"), image, keep=True)
    print(f"{case[0]} on {engine.name}: {chosen:.4f}, whole {overlap(whole, wanted[WHOLE]):.4f}")
    assert chosen >= 0.98 and overlap(whole, wanted[WHOLE]) >= 0.98
    assert statistics["passes_run"] == 2, "a further click does not encode the picture again"
    assert bool(statistics["bytes_downloaded"]) == engine.back_end.opencl


@pytest.mark.parametrize("index", range(len(CASES)))
def test_masks_overlap_those_of_transformers_on_the_cpu(back_end, index):
    check(back_end("cpu"), index)


@pytest.mark.parametrize("name", parity_back_ends())
def test_every_back_end_gives_them(back_end, name):
    if name == "aarch64":
        pytest.skip("LEFT OUT: the emulated engine has no OpenBLAS")
    check(back_end(name), 2)


@pytest.mark.parametrize("index", [pytest.param(i, marks=ON_GPU_OR_SLOW) for i in range(10)])
def test_all_of_them_on_opencl(back_end, index):
    check(back_end("opencl"), index)


@pytest.mark.slow
def test_the_recorded_masks_are_those_of_transformers(tmp_path):
    python = BUILD / "torch/bin/python"
    if not python.exists():
        missing("PyTorch, which `make torch` installs")
    cases = json.dumps([[str(sample_file(case[0])), *case[1:]] for case in CASES])
    command = [python, ROOT / "tests/support/in_transformers.py", tmp_path / "masks.npz"]
    subprocess.run(command, input=cases, text=True, check=True, env=os.environ | need_model())
    assert overlap(masks_in(tmp_path / "masks.npz"), masks_in(RECORDED)).min() > 0.995


def test_a_click_steps_from_a_detail_to_the_whole_and_the_most_points_fit(back_end):
    engine, case = back_end("cpu"), CASES[3]
    image, areas = photograph(case[0]), []
    for extent, mask in (("detail", DETAIL), ("part", PART), ("whole", WHOLE)):
        found = outline(engine, question(case, f"extent={extent}"), image, keep=True)[0]
        assert overlap(found, masks_in(RECORDED)[3]).argmax() == mask
        areas.append(found.sum())
    assert areas == sorted(areas)
    on, off = ([[x, 0.4 + i / 100] for i in range(32)] for x in (0.15, 0.9))
    found = outline(engine, question(("", on, off, [0, 0.1, 0.65, 1])), image, keep=True)[0]
    assert found[128, 38] and not found[128, 230]


def test_a_click_off_the_object_takes_that_part_away(back_end):
    engine, image = back_end("cpu"), photograph("astronaut.png")
    suit, face = 'select-object points="0.3 0.7"', (56, 112)
    assert outline(engine, suit, image, keep=True)[0][face]
    found = outline(engine, f'{suit} exclude="0.44 0.22"', image, keep=True)[0]
    assert found[179, 77] and not found[face]


def product():
    """The motorcycle on a studio's backdrop, and where it is."""
    cover = cv2.resize(masks_in(RECORDED)[4, 0].astype(float), (741, 500))[..., None] > 0.5
    backdrop = np.linspace(245, 215, 500)[:, None, None]
    return Image(np.where(cover, photograph(CASES[4][0]).pixels, backdrop).astype(np.uint8)), cover


@pytest.mark.parametrize("form", ["u8", "linear float, on transparency"])
def test_with_no_marks_it_takes_what_stands_on_a_plain_background(back_end, form):
    need_model()
    image, cover = product()
    if form != "u8":
        color = relight(np.where(cover, image.values, 0), "perceptual", "linear")
        image = store(np.dstack([color, cover]), "float-linear")
    found = back_end("cpu").run("select-object", image).values[..., :1] > 0.5
    assert overlap(found[..., 0], cover[..., 0]) > 0.93
    assert not found[:5].any() and not found[-5:].any()


def test_threads_change_no_bit_and_a_small_device_leaves_it_to_the_host(back_end):
    need_model()
    image, recipe = photograph("coins.png"), question(CASES[5])
    one = back_end("cpu").configure(threads=5).run(recipe, image, outline=True)
    two = back_end("cpu").run(recipe, image, outline=True)
    assert (one.pixels == two.pixels).all()
    small = back_end("opencl").configure(device_memory=64 << 20).run(recipe, image, outline=True)
    assert abs(small.pixels.astype(int) - one.pixels).max() < 40


@pytest.mark.parametrize(
    ("damage", "message"),
    [("missing", "not on this computer"), ("cut", "incomplete"), ("altered", "has been altered")],
)
def test_a_bad_model_is_a_clear_error_and_other_filters_work(tmp_path, damage, message):
    need_model()
    if damage != "missing":
        with open(shutil.copy(next(MODEL.iterdir()), tmp_path), "r+b") as file:
            file.seek(90_000_001)
            _ = file.truncate() if damage == "cut" else file.write(b"?")
    engine = Engine(BACK_ENDS["cpu"], {"CLFX_MODEL_FOLDER": str(tmp_path)})
    with pytest.raises(Refusal, match=f"{message}.*clfx --get-model"):
        engine.run("select-object", photograph("coins.png"))
    engine.run("sobel | select-object enabled=no", photograph("coins.png"))
    engine.close()
    for copy in tmp_path.iterdir():
        copy.unlink()
