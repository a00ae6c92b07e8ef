"""The translations keep up with the sources."""

import os
import shutil
import subprocess

import pytest

from support.programs import ROOT, missing

TEMPLATE = ROOT / "po/clfx.pot"
CATALOGUES = sorted(ROOT.glob("po/*.po"))


@pytest.fixture(params=CATALOGUES, ids=lambda path: path.stem)
def catalogue(request):
    return request.param


def run(*command):
    if not shutil.which("msgfmt"):
        missing("gettext")
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert result.returncode == 0, result.stderr


def test_released_languages_stay():
    assert {path.stem for path in CATALOGUES} >= {"de", "es", "fr"}


def test_formats_and_mnemonics_are_kept(catalogue):
    run("msgfmt", "--check", "--check-accelerators=_", "--output-file", os.devnull, catalogue)


def test_every_string_is_translated(catalogue):
    """msgcmp refuses absent, untranslated and fuzzy entries alike."""
    run("msgcmp", catalogue, TEMPLATE)


def test_the_header_says_model_written(catalogue):
    assert "model-written" in catalogue.read_text("utf-8").partition("\n\n")[0]


def test_the_template_is_current(tmp_path):
    """If it is not, run make update-po."""
    fresh = tmp_path / "fresh.pot"
    run("make", "-C", ROOT, "update-pot", f"POT={fresh}")
    run("msgcmp", "--use-untranslated", TEMPLATE, fresh)
    run("msgcmp", "--use-untranslated", fresh, TEMPLATE)
