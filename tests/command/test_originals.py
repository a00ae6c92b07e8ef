"""No original is ever harmed."""

import os
import signal
import stat
import struct

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal

from support.files import INVERT, flat, names_in, png_chunk, read_image, write_image, write_picture
from support.images import noise
from support.libraries import tifffile
from support.programs import wait_for


def in_place(command, folder, **options):
    return command.run("-f", "-r", INVERT, "-o", folder, folder, **options)


@pytest.mark.parametrize("kind", ["bmp", "tif", "png", "jpg", "webp", "ppm"])
def test_a_write_error_commits_nothing(command, tmp_path, kind):
    source = write_image(tmp_path / f"a.{kind}", noise(300, 300, "rgb", "u8-perceptual").pixels)
    if kind == "bmp":  # GIMP's profile is set up without the limit.
        command.convert(source, "b.bmp").unlink()
    before = source.read_bytes()
    run = in_place(command, tmp_path, shell="trap '' XFSZ; ulimit -f 20")
    assert run.returncode == 1 and source.name in run.stderr
    assert (source.read_bytes(), names_in(tmp_path)) == (before, [source.name])


def frames(path):
    first, second = (PIL.Image.new("RGB", (32, 32), color) for color in ("red", "blue"))
    first.save(path, save_all=True, append_images=[second])


@pytest.mark.parametrize(
    "name, write, cause",
    [
        ("a.png", frames, "frames"),
        ("a.tif", lambda path: PIL.Image.new("CMYK", (9, 9)).save(path), "CMYK"),
        ("a.jpg", lambda path: PIL.Image.new("CMYK", (9, 9)).save(path), "CMYK"),
        ("a.tif", lambda path: PIL.Image.new("LAB", (9, 9)).save(path), "Lab"),
        (
            "a.tif",
            lambda path: tifffile.imwrite(
                path, flat([9] * 5), photometric="rgb", planarconfig="contig"
            ),
            "channels",
        ),
        ("a.tif", lambda path: tifffile.imwrite(path, np.full((9, 9), -5, np.int16)), "precision"),
        # A deep PNG with a JPEG's name would be saved as a JPEG.
        (
            "a.jpg",
            lambda path: write_image(path.with_suffix(".png"), flat(9, np.uint16)).rename(path),
            "precision",
        ),
    ],
)
def test_an_input_is_never_replaced_by_less(command, tmp_path, name, write, cause):
    source = tmp_path / "in" / name
    source.parent.mkdir()
    write(source)
    before = source.read_bytes()
    (tmp_path / "link").symlink_to("in")
    (tmp_path / "hard").mkdir()
    os.link(source, tmp_path / "hard" / name)
    for output in ("in", "link", "hard"):
        run = command.run("-f", "-r", INVERT, "-o", tmp_path / output, source)
        assert run.returncode == 1 and cause in run.stderr
        assert (tmp_path / output / name).read_bytes() == before
    assert command.run("-r", INVERT, "-o", tmp_path / "new", source).returncode == 0


def test_a_result_never_replaces_another_input(command, tmp_path):
    other = write_picture(tmp_path / "in/b.png", seed=1)
    write_picture(tmp_path / "in/a.png")
    before = other.read_bytes()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.png").symlink_to(other)
    run = command.run("-f", "-r", INVERT, "-o", "out", "in", cwd=tmp_path)
    assert "another input" in run.stderr and other.read_bytes() == before


def test_replacing_keeps_the_mode_the_owner_and_a_link(command, tmp_path):
    real = write_picture(tmp_path / "real/a.png")
    before = read_image(real)
    real.chmod(0o600)
    if os.geteuid() == 0:
        os.chown(real, 1234, 5678)
    owner = real.stat().st_uid, real.stat().st_gid
    (tmp_path / "links").mkdir()
    (tmp_path / "links/b.png").symlink_to("../real/a.png")
    assert in_place(command, tmp_path / "links").returncode == 0
    assert (tmp_path / "links/b.png").is_symlink()
    assert_array_equal(read_image(real), 255 - before)
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert (real.stat().st_uid, real.stat().st_gid) == owner


def test_a_read_only_file_is_refused(command, tmp_path):
    source = write_picture(tmp_path / "a.png")
    source.chmod(0o444)
    before = source.read_bytes()
    assert "read-only" in in_place(command, tmp_path).stderr and source.read_bytes() == before


@pytest.mark.parametrize("output", ["in", "out"])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_an_interrupted_run_that_is_run_again_filters_no_file_twice(command, tmp_path, how, output):
    names = ["a.png", "b.png", "c.jpg", "d.png"]
    for name in names:
        write_image(tmp_path / "in" / name, flat(40))
    arguments = (
        "-r",
        INVERT,
        "--jobs=1",
        "-o",
        tmp_path / output,
        tmp_path / "in",
        *["-f"] * (output == "in"),
    )
    with command.start(*arguments, FAULT_JPEG=str(tmp_path / "gate")) as process:
        wait_for("the JPEG's turn", lambda: [*tmp_path.glob("gate.*")])
        process.send_signal(how)
        assert how == signal.SIGKILL or "The same command" in process.stderr.read()
    assert process.returncode != 0
    run = command.run(*arguments)
    assert run.returncode == 0 and "Done: 2." in run.stdout
    assert names_in(tmp_path / output) == names
    assert [read_image(tmp_path / output / name).max() for name in names] == [215] * 4
    if output == "in":  # A run that has finished is forgotten.
        assert "Done: 4." in command.run(*arguments).stdout


def test_a_run_in_place_with_a_failure_warns_against_repeating_it(command, tmp_path):
    write_picture(tmp_path / "in/a.png")
    assert in_place(command, tmp_path / "in").stderr == ""
    (tmp_path / "in/b.png").write_text("no picture")
    assert "a second time" in in_place(command, tmp_path / "in").stderr
    elsewhere = command.run("-f", "-r", INVERT, "-o", tmp_path / "out", tmp_path / "in")
    assert elsewhere.returncode == 1 and "a second time" not in elsewhere.stderr


@pytest.mark.parametrize("faults", [{}, {"FAULT_NO_XATTR": "1"}], ids=["xattr", "memory card"])
def test_skipping_the_result_of_another_picture_is_reported(command, tmp_path, faults):
    june, july = (write_picture(tmp_path / f"{month}/a.png", month) for month in (6, 7))
    runs = [
        command.run("-r", INVERT, "-o", tmp_path / "out", each, **faults)
        for each in (june, june, july)
    ]
    assert ["different picture" in run.stderr for run in runs] == [False, False, True]


def test_two_batches_over_one_folder_do_not_fail_each_other(command, tmp_path):
    for seed in range(5):
        write_picture(tmp_path / f"in/{seed}.jpg", seed)
    arguments = ("-r", INVERT, "--jobs=1", "-o", tmp_path / "out", tmp_path / "in")
    gate = tmp_path / "gate"
    both = [command.start(*arguments, FAULT_JPEG=str(gate)) for _ in range(2)]
    wait_for("both to be at one file", lambda: len([*tmp_path.glob("gate.*")]) == 2)
    gate.touch()
    assert [(process.communicate()[1], process.returncode) for process in both] == [("", 0)] * 2
    assert names_in(tmp_path / "out") == names_in(tmp_path / "in")


def claim(path, side):
    plain = write_picture(path).read_bytes()
    if path.suffix == ".png":
        plain = (
            plain[:8]
            + png_chunk(b"IHDR", struct.pack(">II", side, side) + plain[24:29])
            + plain[33:]
        )
    elif path.suffix == ".jpg":
        at = plain.index(b"\xff\xc0") + 5
        plain = plain[:at] + struct.pack(">HH", side, side) + plain[at + 4 :]
    else:
        plain = plain[:18] + struct.pack("<ii", side, side) + plain[26:]
    path.write_bytes(plain)
    return path


@pytest.mark.parametrize("kind", ["png", "jpg", "bmp"])
def test_a_header_that_claims_too_much_is_refused(command, tmp_path, kind):
    source = claim(tmp_path / f"a.{kind}", 60000)
    run = command.run("-r", INVERT, "-o", tmp_path / "out", source, shell="ulimit -v 2000000")
    assert run.returncode == 1 and "1000 megapixels" in run.stderr


def test_a_picture_too_large_for_a_memory_cap_is_refused(command, tmp_path):
    source = claim(tmp_path / "a.jpg", 30000)
    run = command.run("-r", INVERT, "-o", tmp_path / "out", source, shell="ulimit -v 2000000")
    assert run.returncode == 1 and "not enough memory" in run.stderr
