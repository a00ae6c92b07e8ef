"""Refuses Windows programs that GIMP could not load, or that name the machine that built them.

usage: check_programs.py LIBRARIES PROGRAM...

LIBRARIES is the folder that build-library fills.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

WINDOWS = re.compile(r"(kernel32|advapi32|api-ms-win-crt-[a-z]+-l1-1-0)\.dll", re.IGNORECASE)
GLIB = {f"lib{name}-2.0-0.dll" for name in ("glib", "gobject", "gio", "gmodule")}
# Newer versions of these export only what exports.def lists.
LISTED = {"libgegl-0.4-0.dll", "libbabl-0.1-0.dll"}


def headers(program: Path) -> str:
    return subprocess.check_output(["x86_64-w64-mingw32ucrt-objdump", "-p", program], text=True)


def imports(program: Path) -> dict[str, list[str]]:
    """The symbols, by DLL."""
    tables = re.findall(r"DLL Name: (\S+)\n.*\n((?:\t.+\n)*)", headers(program))
    return {dll: [row.split()[-1] for row in rows.splitlines()] for dll, rows in tables}


def problems(program: Path, libraries: Path) -> Iterator[str]:
    """The linker has already held each symbol to the exports of Debian 13's versions."""
    listed = set((libraries / "exports.def").read_text().split())
    imported = imports(program)
    if "g_free" not in imported.get("libglib-2.0-0.dll", []):
        yield "its imports cannot be read"
    for dll, symbols in imported.items():
        if dll in LISTED:
            yield from (f"{dll} does not export {name}" for name in symbols if name not in listed)
        elif dll not in GLIB and not WINDOWS.fullmatch(dll):
            yield f"it imports {dll}, which is neither Windows' nor GIMP's"
    if program.suffix == ".exe" and "(Windows GUI)" not in headers(program):
        yield "it would open a console"
    for folder in (libraries.resolve().parent, Path.cwd()):
        if re.search(rb"(?<![\w.])" + re.escape(bytes(folder)) + b"/", program.read_bytes()):
            yield f"it holds the path {folder}"


def main() -> None:
    libraries, *programs = map(Path, sys.argv[1:])
    found = [f"{each.name}: {text}" for each in programs for text in problems(each, libraries)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
