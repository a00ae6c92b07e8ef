"""The clfx command."""

import os
import re
import signal
from pathlib import Path

import numpy as np
import pytest

from support.gimp import OWN_PLUG_INS, find_gimp
from support.gimp_files import AWKWARD_NAMES, INVERT, names_in, read_image, write_picture
from support.programs import ROOT
from support.recipes import declarations


def test_awkward_names_stay_text(command, tmp_path):
    names = [f"{name}.png" for name in (*AWKWARD_NAMES, "two\nlines", os.fsdecode(b"latin\xe9"))]
    for seed, name in enumerate(names):
        write_picture(tmp_path / name, seed)
    output = 'é "out" (\\)'
    run = command.run("-r", INVERT, "-o", output, "--", *names, cwd=tmp_path, LC_ALL="C")
    assert run.returncode == 0
    assert set(re.findall(r"^clfx: (\w+)", run.stderr, re.MULTILINE)) <= {"latin"}  # GIMP warns
    assert re.search(r"\[5/10\] é .*crème brûlée 写真.png: filtered in \d+ ms on cpu", run.stdout)
    for name in names:
        assert np.array_equal(
            read_image(tmp_path / output / name), 255 - read_image(tmp_path / name)
        )


def test_a_failed_file_fails_the_command(command, tmp_path):
    write_picture(tmp_path / "z.png")
    (tmp_path / "bad.png").write_text("no picture")
    run = command.run("-r", INVERT, "-o", "out", "bad.png", "absent.png", "z.png", cwd=tmp_path)
    assert run.returncode == 1
    assert "clfx: bad.png: " in run.stderr and "clfx: absent.png: " in run.stderr
    assert "Done: 1." in run.stdout and "Failed: 2." in run.stdout
    assert names_in(tmp_path / "out") == ["z.png"]


def test_a_preset_from_the_users_gimp(command, tmp_path):
    source = write_picture(tmp_path / "a.png")
    presets = Path(command.environment["GIMP2_DIRECTORY"]) / "clfx/presets"
    presets.mkdir(parents=True, exist_ok=True)
    (presets / "My look.clfx").write_text(f"# clfx recipe 1\n{INVERT}\n")
    assert f"My look\t{INVERT}\n" in command.run("--presets").stdout
    run = command.run("-q", "-p", "my look", "-e", "ppm", "-o", tmp_path, source)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    assert np.array_equal(read_image(tmp_path / "a.ppm"), 255 - read_image(source))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["-r", "gaussian-blur sigam=2", "-o", "out", "a.png"], "sigma"),
        (["-p", "No such", "-o", "out", "a.png"], "No such"),
        (["-r", INVERT, "a.png"], "output folder"),
        (["-r", INVERT, "-o", "a.png/out", "a.png"], "a.png/out"),
        (["--frobnicate"], "frobnicate"),
    ],
)
def test_mistakes_are_found_before_gimp_starts(command, tmp_path, arguments, cause):
    write_picture(tmp_path / "a.png")
    run = command.run(*arguments, cwd=tmp_path, CLFX_GIMP="/no/gimp")
    assert run.returncode == 2
    assert cause in run.stderr and "/no/gimp" not in run.stderr


@pytest.mark.parametrize("gimp, cause", [("/no/gimp", "/no/gimp"), ("true", "did not start")])
def test_a_gimp_that_does_nothing_is_a_failure(command, tmp_path, gimp, cause):
    source = write_picture(tmp_path / "a.png")
    run = command.run("-r", INVERT, "-o", tmp_path / "out", source, CLFX_GIMP=gimp)
    assert run.returncode == 1 and cause in run.stderr


def test_a_loader_that_hangs_or_crashes_gimp_costs_one_file(command, tmp_path):
    """GIMP gets a PNM plug-in that registers as usual, and misbehaves when it is run."""
    plug_ins = tmp_path / "gimp/plug-ins"
    plug_ins.mkdir(parents=True)
    for name in ("script-fu", "file-png"):
        (plug_ins / name).symlink_to(OWN_PLUG_INS / name / name)
    (plug_ins / "file-pnm").write_text(f"""#!/bin/sh
        case "$*" in *-query*) exec {OWN_PLUG_INS}/file-pnm/file-pnm "$@";; esac
        mkdir {tmp_path}/once 2>/dev/null && echo $$ >{tmp_path}/once/pid && exec sleep 600
        grep -q ^gimp /proc/$PPID/comm && kill -KILL $PPID
    """)
    (plug_ins / "file-pnm").chmod(0o755)
    for name in ("a.ppm", "b.ppm", "c.png"):
        write_picture(tmp_path / "in" / name)

    run = command.run(
        "-r",
        INVERT,
        *("--timeout=4", "-o", "out", "in"),
        cwd=tmp_path,
        GIMP2_PLUGINDIR=str(plug_ins.parent),
        XDG_CACHE_HOME=str(tmp_path / "cache"),
        CLFX_GIMP=find_gimp(),
    )
    assert run.returncode == 1
    assert "a.ppm: GIMP was silent" in run.stderr and "b.ppm: GIMP crashed" in run.stderr
    assert names_in(tmp_path / "out") == ["c.png"]
    loader = Path("/proc", (tmp_path / "once/pid").read_text().strip(), "stat")
    assert not loader.exists() or loader.read_text().split()[2] == "Z"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_a_rerun_finishes_an_interrupted_one(command, tmp_path, how):
    sources = [write_picture(tmp_path / f"in/{seed}.png", seed) for seed in range(4)]
    arguments = ("-r", INVERT, "-o", tmp_path / "out", tmp_path / "in")
    with command.start(*arguments) as process:
        assert process.stdout.readline().startswith("[1/4]")
        process.send_signal(how)
    assert process.returncode != 0
    run = command.run(*arguments)
    assert run.returncode == 0
    assert "0.png: skipped" in run.stdout and "3.png: filtered" in run.stdout
    assert names_in(tmp_path / "out") == [source.name for source in sources]


def test_help_lists_every_filter_and_parameter(command):
    text = command.run("--help").stdout
    assert "sigma-x=1.5" in text and "clamp | wrap" in text
    assert declarations() and all(f"\n  {name}: " in text for name in declarations())


def test_the_manual_has_every_option(command):
    manual = (ROOT / "data/clfx.1").read_text().replace("\\-", "-")
    options = set(re.findall(r"--[a-z]+", command.run("--help").stdout))
    assert len(options) > 10 and options == set(re.findall(r"--[a-z]+", manual))


def test_version_and_devices(command):
    version = command.run("--version").stdout.split()[1]
    assert f'<release version="{version}"' in next((ROOT / "data").glob("*.xml")).read_text()
    assert re.match(r"cpu.*\nopencl:0", command.run("--devices").stdout)


def test_what_a_loader_prints_to_debug_itself_is_not_passed_on(command, tmp_path):
    write_picture(tmp_path / "a.tif")
    run = command.run("-r", INVERT, "-o", "out", "a.tif", cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
