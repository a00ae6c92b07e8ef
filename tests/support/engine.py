"""The engine on each back end, through tests/driver/engine-driver.c."""

import functools
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from support import reference
from support.images import LIGHTS, TYPES, Image
from support.programs import BUILD, MODEL, Driver, Refusal, missing, not_on_debian_13
from support.recipes import recipe_text

names_seen = set()


@dataclass(frozen=True)
class BackEnd:
    build: str = "."
    opencl: bool = False
    variant: str | None = None
    wrapper: tuple = ()
    oclgrind: bool = False
    silent: bool = True  # OpenCL compilers may chatter

    @property
    def program(self):
        return BUILD / self.build / "engine-driver"


OCLGRIND = {
    # The `oclgrind` command preloads a library, which dlopen("libOpenCL.so.1") would go round.
    "OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
    "OCLGRIND_DATA_RACES": "1",
    "OCLGRIND_UNIFORM_WRITES": "1",
    "OCLGRIND_CHECK_API": "1",
    "OCLGRIND_MAX_ERRORS": "3",
    # It cannot run what LLVM makes of an inlined `restrict`, and counts warnings on standard error.
    "OCLGRIND_BUILD_OPTIONS": "-Drestrict= -fno-caret-diagnostics",
}
# PoCL's LLVM sets its own signal stack. GCC 14 misaligns AVX-512 vectors on the stack that finds
# uses after a return (its bug 110027).
ASAN_WORKAROUNDS = "use_sigaltstack=0:detect_stack_use_after_return=0"
BACK_ENDS = {
    "cpu": BackEnd(),
    "opencl": BackEnd(opencl=True, silent=False),
    "asan": BackEnd("asan"),
    "asan-opencl": BackEnd("asan", opencl=True, silent=False),
    # ThreadSanitizer cannot start where the kernel randomises addresses widely.
    "tsan": BackEnd("tsan", wrapper=("setarch", "--addr-no-randomize")),
    "oclgrind": BackEnd(opencl=True, oclgrind=True),
    "aarch64": BackEnd("aarch64", wrapper=("qemu-aarch64", "-L", BUILD / "aarch64/root")),
}


@functools.cache
def cpu_variants():
    if not BackEnd().program.exists():
        return ["baseline"]
    with Driver([BackEnd().program]) as driver:
        return driver.ask("variants")["variants"].split()


def parity_back_ends():
    """Those that run every parity test. The slower checkers run a selection."""
    if chosen := os.environ.get("CLFX_TEST_BACK_ENDS"):
        return chosen.split()
    return [*cpu_variants(), "opencl", *(["asan"] if BACK_ENDS["asan"].program.exists() else [])]


@dataclass(frozen=True)
class Result(Image):
    statistics: dict | None = None


class Engine:
    def __init__(self, back_end, environment=None):
        self.back_end = back_end
        for program in (back_end.program, *back_end.wrapper[:1]):
            if not shutil.which(program):
                missing(program)
        self.folder = tempfile.TemporaryDirectory(prefix="clfx-test-")
        settings = {
            "XDG_CACHE_HOME": str(BUILD / "test-cache"),
            "GIMP2_DIRECTORY": self.folder.name,
            "CLFX_MODEL_FOLDER": str(MODEL),
            "G_SLICE": "always-malloc",
            # An OpenCL driver's leaks are not ours.
            "ASAN_OPTIONS": f"detect_leaks={int(not back_end.opencl)}:allocator_may_return_null=1"
            f":{ASAN_WORKAROUNDS}",
            "UBSAN_OPTIONS": "print_stacktrace=1",
        }
        if back_end.oclgrind:
            if not Path(OCLGRIND["OCL_ICD_VENDORS"]).exists():
                not_on_debian_13("Oclgrind")
                missing("Oclgrind")
            settings |= OCLGRIND
        command = [*back_end.wrapper, back_end.program]
        self.driver = Driver(command, settings | (environment or {}), back_end.silent)
        if back_end.oclgrind:  # A simulated job can take many minutes on a busy machine.
            self.driver.answer_seconds = 1800
        try:
            if back_end.opencl:
                self.driver.ask("open")
        except Refusal as refusal:
            self.close()
            missing(f"an OpenCL device ({refusal})")
        self.configure()

    def close(self):
        with self.folder:
            self.driver.close()

    def configure(self, **options):
        """Starts afresh, with any of the options in engine-driver.c."""
        if self.back_end.variant:
            options["variant"] = self.back_end.variant
        if self.back_end.oclgrind:
            options["threads"] = 1  # It crashes when two threads call it at once.
        self.name = self.driver.ask("engine", *_flags(options))["name"]
        assert self.name.startswith("opencl" if self.back_end.opencl else "cpu")
        assert (self.back_end.variant or "") in self.name
        assert ("Oclgrind" in self.name) == self.back_end.oclgrind
        names_seen.add(self.name.split(",")[0].rstrip(")") + ")")
        return self

    def _describe(self, image, file, revision):
        path = Path(self.folder.name, file)
        image.pixels.tofile(path)
        height, width = image.pixels.shape[:2]
        kind = list(TYPES.values()).index(image.pixels.dtype.str[1:])
        layout = [kind, image.colors, int(image.has_alpha), LIGHTS.index(image.light)]
        return ",".join(map(str, [*layout, width, height, revision, *image.offset, path]))

    def run(self, steps, image, guides=None, region=None, revisions=None, **options):
        """`steps` may also be a recipe's text. `revisions` has "source" and guides' names as keys.

        Options: in_memory, keep, any_thread, outline, fail_at and cancel_at; and as bytes, profile
        (ICC) and found (an outline's cells).
        """
        revisions = revisions or {}
        region = (0, 0, 256, 256) if options.get("outline") else region
        region = region or (0, 0, image.pixels.shape[1], image.pixels.shape[0])
        output = Path(self.folder.name, "result")
        for name in {"profile", "found"} & options.keys():
            Path(self.folder.name, name).write_bytes(options[name])
            options[name] = Path(self.folder.name, name)
        options |= {
            "recipe": steps if isinstance(steps, str) else recipe_text(steps),
            "source": self._describe(image, "source", revisions.get("source", 1)),
            "region": ",".join(map(str, region)),
            "output": os.fspath(output),
        }
        words = _flags(options)
        for index, (name, guide) in enumerate((guides or {}).items()):
            description = self._describe(guide, f"guide{index}", revisions.get(name, 2 + index))
            words += _flags({"guide": description, "guide_name": name})
        statistics = self.driver.ask("job", *words)
        kind = np.uint16 if options.get("outline") else image.pixels.dtype
        pixels = np.fromfile(output, kind).reshape(region[3], region[2], -1)
        return Result(pixels, image.light, statistics=statistics)

    def check(self, steps, image, guides=None, region=None, **options):
        """Runs the steps, and holds the result to the reference."""
        __tracebackhide__ = True
        result = self.run(steps, image, guides, region, **options)
        reference.assert_matches_reference(result, steps, image, guides, region)
        return result


def _flags(options):
    return [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in options.items()
        if value is not False
    ]


class Pool:
    """One process per back end, started on first use and again after a crash."""

    def __init__(self):
        self.engines = {}

    def get(self, name):
        if name in self.engines and not self.engines[name].driver.alive:
            self.engines.pop(name).close()
        if name not in self.engines:
            self.engines[name] = Engine(BACK_ENDS.get(name) or BackEnd(variant=name))
        return self.engines[name].configure()

    def close(self):
        for engine in self.engines.values():
            engine.close()
