"""plug-in-clfx-batch: which files it reads and writes."""

import fcntl
import os

import numpy as np
import PIL.Image
import pytest

from support.files import INVERT, flat, names_in, read_image, write_image, write_picture
from support.gimp import NONINTERACTIVE, Gimp, GimpError


def assert_inverted(output, source):
    assert np.array_equal(read_image(output), 255 - read_image(source))


def test_a_bad_file_is_named_and_the_rest_go_on(cpu_gimp, tmp_path):
    good = write_picture(tmp_path / "in/z.png")
    write_picture(tmp_path / "in/.hidden.png")
    write_picture(tmp_path / "in/inner/not-this.png")
    (tmp_path / "in/broken.png").write_text("no picture")
    os.mkfifo(tmp_path / "in/pipe.png")
    report = cpu_gimp.batch(tmp_path / "in", tmp_path / "new/out", INVERT)
    assert (report.done, report.failed, report.skipped) == (1, 2, 0)
    broken, pipe = report.failures.splitlines()
    assert "broken.png: It is not a picture" in broken and "pipe.png: It is not an ordinary" in pipe
    assert names_in(tmp_path / "new/out") == ["z.png"]
    assert_inverted(tmp_path / "new/out/z.png", good)


def test_nothing_is_overwritten_unless_asked(cpu_gimp, tmp_path):
    source = write_picture(tmp_path / "in/a.png")
    result = write_picture(tmp_path / "out/a.png", seed=1)
    before = result.read_bytes()
    assert cpu_gimp.batch(source, tmp_path / "out", INVERT) == (0, 0, "", 1)
    assert result.read_bytes() == before
    assert cpu_gimp.batch(source, tmp_path / "out", INVERT, overwrite=True) == (1, 0, "", 0)
    assert_inverted(result, source)


def test_a_failure_keeps_the_old_result(cpu_gimp, tmp_path):
    source = write_picture(tmp_path / "a.png")
    source.write_bytes(source.read_bytes()[:500])
    (tmp_path / "a.jpg").write_text("old")
    assert cpu_gimp.batch(source, tmp_path, INVERT, "jpg", overwrite=True).failed == 1
    assert (tmp_path / "a.jpg").read_text() == "old"
    assert names_in(tmp_path) == ["a.jpg", "a.png"]


def test_two_inputs_never_share_an_output(cpu_gimp, tmp_path):
    results = {
        "x/a.png": "a.png",
        "x/a.ppm": "a-ppm.png",
        "x/b.png": "b-x.png",
        "y/b.png": "b-y.png",
    }
    for seed, name in enumerate(results):
        write_picture(tmp_path / "in" / name, seed)
    pattern = tmp_path / "in/*/*.P?[GM]"
    assert cpu_gimp.batch(pattern, tmp_path / "out", INVERT, ".png", overwrite=True).done == 4
    for source, result in results.items():
        assert_inverted(tmp_path / "out" / result, tmp_path / "in" / source)


def test_names_that_differ_only_in_case_are_told_apart(cpu_gimp, tmp_path):
    write_picture(tmp_path / "in/a.png")
    write_picture(tmp_path / "in/A.png")
    assert cpu_gimp.batch(tmp_path / "in", tmp_path / "out", INVERT).done == 2
    assert len({name.lower() for name in names_in(tmp_path / "out")}) == 2


def test_results_beside_their_sources_are_not_filtered_again(cpu_gimp, tmp_path):
    write_picture(tmp_path / "a.ppm")
    assert cpu_gimp.batch(tmp_path, tmp_path, INVERT, "png").done == 1
    assert cpu_gimp.batch(tmp_path, tmp_path, INVERT, "png") == (0, 0, "", 2)


def test_a_list_of_files(cpu_gimp, tmp_path):
    source = write_picture(tmp_path / "[in]/a b.png")
    lines = [source, "", source.as_uri(), tmp_path / "[in]/*.png", tmp_path / "absent.png"]
    (tmp_path / "list").write_text("\r\n".join(map(str, lines)), encoding="utf-8-sig")
    report = cpu_gimp.batch(f"@{tmp_path}/list", tmp_path / "out", INVERT)
    assert (report.done, report.failed) == (1, 1)
    assert "absent.png: No such file" in report.failures


def test_only_a_dead_batchs_partial_files_are_swept(cpu_gimp, tmp_path):
    source = write_picture(tmp_path / "a.png")
    for owner in ("dead", "live"):
        write_picture(tmp_path / f"out/.clfx-partial-{owner}/b.png")
    lock = os.open(tmp_path / "out/.clfx-partial-live", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    cpu_gimp.batch(source, tmp_path / "out", INVERT)
    os.close(lock)
    assert names_in(tmp_path / "out") == [".clfx-partial-live", "a.png"]


@pytest.mark.parametrize(
    "source, output, recipe, extension, cause",
    [
        ("*.jpg", "out", INVERT, "", "No files were found"),
        ("a.png", "out", "sobble", "", "sobel"),
        ("a.png", "a.png/out", INVERT, "", "output folder"),
        ("a.png", "out", INVERT, "../png", "not a file extension"),
    ],
)
def test_a_batch_that_cannot_start(cpu_gimp, tmp_path, source, output, recipe, extension, cause):
    write_picture(tmp_path / "a.png")
    with pytest.raises(GimpError, match=cause):
        cpu_gimp.batch(tmp_path / source, tmp_path / output, recipe, extension)
    assert names_in(tmp_path) == ["a.png"]


def test_export_has_the_commands_options(cpu_gimp, tmp_path):
    write_picture(tmp_path / "in/inner/a.png")
    files = (NONINTERACTIVE, tmp_path / "in", tmp_path / "out", "", "jpg", False)
    options = (24, 80, True, True, True, 2)
    trial = cpu_gimp.call("plug-in-clfx-export", *files, *options, True)
    assert trial == [1, 0, "", 0, f"{tmp_path}/out/inner/a.jpg: would be written"]
    assert names_in(tmp_path) == ["in"]
    assert cpu_gimp.call("plug-in-clfx-export", *files, *options, False)[:2] == [1, 0]
    assert read_image(tmp_path / "out/inner/a.jpg").shape == (16, 24, 3)


def test_a_drawable_of_an_open_image_can_be_the_mask(cpu_gimp, tmp_path):
    source = write_picture(tmp_path / "a.png")
    _, layer = cpu_gimp.new_image(flat(255, size=(20, 32)))
    assert cpu_gimp.batch(source, tmp_path / "out", f"{INVERT} mask={layer}").done == 1
    inverted = read_image(tmp_path / "out/a.png") == 255 - read_image(source)
    assert inverted[:, :20].all() and not inverted[:, 20:].any()


def test_a_mask_of_half_floats_is_shrunk_by_its_values(cpu_gimp, tmp_path):
    source = write_image(tmp_path / "a.png", flat(0, size=(64, 64)))
    stripes = np.tile(np.float16([0.25, 1]), (64, 32))[..., None]
    _, layer = cpu_gimp.new_image(stripes)
    _, even = cpu_gimp.new_image(np.full(stripes.shape, 0.625, np.float32))
    for mask in (layer, even):
        files = (NONINTERACTIVE, source, tmp_path / f"{mask}", f"{INVERT} mask={mask}", "", False)
        cpu_gimp.call("plug-in-clfx-export", *files, 32, 0, False, False, False, 1, False)
    result, wanted = (read_image(tmp_path / f"{mask}/a.png")[:, 2:-2] for mask in (layer, even))
    assert wanted.min() > 100 and abs(result.astype(int) - wanted).max() <= 1


def test_where_gimp_turns_no_picture_a_mask_is_not_turned_either(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 3
    halves = np.repeat(np.uint8([0, 255]), 16) * np.ones((32, 1), np.uint8)
    for name, pixels in (("a.jpg", 0 * halves), ("mask.jpg", halves)):
        PIL.Image.fromarray(pixels).save(tmp_path / name, exif=exif, quality=100)
    with Gimp(tmp_path, {"CLFX_DEVICE": "cpu"}) as gimp:
        gimp.eval("""(gimp-attach-parasite '("gimp-metadata-exif-rotate(gimp)" 1 "no"))""")
        recipe = f"{INVERT} mask=mask.jpg"
        assert gimp.batch(tmp_path / "a.jpg", tmp_path / "out", recipe).done == 1
    result = PIL.Image.open(tmp_path / "out/a.jpg")
    assert result.getexif()[0x0112] == 3
    assert abs(np.array(result, int) - halves).max() < 30


def test_gimps_preferences_for_metadata_apply(tmp_path):
    source = write_picture(tmp_path / "a.jpg")
    exif = PIL.Image.Exif()
    exif[0x013B] = "A camera"
    PIL.Image.open(source).save(source, exif=exif)
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/gimprc").write_text("(export-metadata-exif no)\n")
    with Gimp(tmp_path, {"CLFX_DEVICE": "cpu"}) as gimp:
        assert gimp.batch(source, tmp_path / "out", INVERT).done == 1
    assert b"A camera" not in (tmp_path / "out/a.jpg").read_bytes()
