"""The manual says what the code does."""

import os
import re
import subprocess
import sys

from support.programs import ROOT
from support.recipes import declarations

RECIPES = ROOT / "docs/recipes.md"


def test_the_filter_reference_is_current(tmp_path):
    command = [sys.executable, ROOT / "tools/filter_reference.py", tmp_path / "page"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT / "tests")}, check=True)
    written = (ROOT / "docs/filters.md").read_bytes()
    assert written == (tmp_path / "page").read_bytes(), "run make docs"


def test_only_numbers_are_given_a_range():
    assert "| 0 to 0 |" not in (ROOT / "docs/filters.md").read_text("utf-8")


def test_every_filter_has_a_picture():
    absent = [name for name in declarations() if not (ROOT / f"docs/pictures/{name}.jpg").exists()]
    assert not absent, "run make docs-pictures"


def test_the_examples_parse(recipes):
    blocks = re.findall(r"```recipe\n(.*?)```", RECIPES.read_text("utf-8"), re.DOTALL)
    assert blocks and all(recipes.parse(block) for block in blocks)


def test_the_shipped_presets_are_listed(recipes):
    rows = RECIPES.read_text("utf-8").replace(r"\|", "|")
    for name, preset in recipes.ask("presets").items():
        assert f"| {name} | `{preset['line']}` |" in rows


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
