"""The dialogs' objects need nothing of GIMP's side, and their folders' links point one way."""

import subprocess

from support.programs import BUILD, ROOT

# Each folder may use those after it.
FOLDERS = [
    "plugin/gimp",
    "plugin/gimp/host",
    "ui",
    "ui/editor",
    "ui/preview",
    "ui/toolkit",
    "ui/render",
]


def symbols(folder, option):
    sources = (ROOT / folder).glob("*.c")
    objects = [BUILD / "obj" / folder / source.with_suffix(".o").name for source in sources]
    listing = subprocess.check_output(["nm", "-A", "--extern-only", option, *objects], text=True)
    return {line.split()[-1] for line in listing.splitlines()}


def test_no_folder_of_ui_needs_a_symbol_from_above():
    assert {f"ui/{path.parent.name}" for path in ROOT.glob("ui/*/*.c")} <= set(FOLDERS)
    above = set()
    for folder in FOLDERS:
        if folder.startswith("ui"):
            assert above and not symbols(folder, "--undefined-only") & above, folder
        above |= symbols(folder, "--defined-only")
