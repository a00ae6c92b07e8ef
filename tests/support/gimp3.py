"""A real GIMP 3 with a scratch profile and the built module, driven by Python-Fu or Script-Fu."""

import contextlib
import os
import pickle
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from support import gimp as gimp_2
from support.gegl import MODULE, babl_name, image_from, link_modules, operation_of, properties_of
from support.programs import ANSWER_SECONDS, has_gimp_3, missing

SERVER = Path(__file__).with_name("gimp3_server.py")
LAYER_TYPES = {1: "GRAY_IMAGE", 2: "GRAYA_IMAGE", 3: "RGB_IMAGE", 4: "RGBA_IMAGE"}


def own_plug_in(name):
    prefix = Path(shutil.which("gimp")).parents[1]
    found = [
        *prefix.glob(f"lib*/gimp/3.*/plug-ins/{name}"),
        *prefix.glob(f"lib/*/gimp/3.*/plug-ins/{name}"),
    ]
    return found[0] if found else missing(f"GIMP 3's {name}")


def make_profile(profile, settings, plug_ins=("python-eval", "script-fu")):
    """With only a few of GIMP's plug-ins: a new profile would query them all."""
    (profile / "plug-ins").mkdir(parents=True, exist_ok=True)
    for name in plug_ins:
        if not (profile / "plug-ins" / name).exists():
            (profile / "plug-ins" / name).symlink_to(own_plug_in(name))
    (profile / "gimprc").write_text('(plug-in-path "${gimp_dir}/plug-ins")\n' + settings)


class Gimp3:
    """`call` runs a function of gimp3_server.py."""

    def __init__(self, folder, environment=None, install=True, settings=""):
        if not has_gimp_3():
            missing("GIMP 3")
        self.folder = Path(folder)
        make_profile(self.folder / "profile-3", settings)
        link_modules(self.folder / "data", **({"clfx": MODULE} if install else {}))
        (self.folder / "run").mkdir(mode=0o700, exist_ok=True)
        self.log = self.folder / "gimp.log"
        # A socket's path must be short.
        with tempfile.TemporaryDirectory() as near, socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"{near}/socket")
            listener.listen()
            listener.settimeout(ANSWER_SECONDS)
            self._start({"CLFX_TEST_SOCKET": f"{near}/socket"} | (environment or {}))
            with self._explained():
                self.connection = listener.accept()[0]
        self.connection.settimeout(600)
        self.stream = self.connection.makefile("rwb")

    def _start(self, environment):
        places = {
            "GIMP3_DIRECTORY": self.folder / "profile-3",
            "GIMP2_DIRECTORY": self.folder / "profile",
            "XDG_DATA_HOME": self.folder / "data",
            "XDG_CACHE_HOME": self.folder / "cache",
            "XDG_RUNTIME_DIR": self.folder / "run",
        }
        usual = {"CLFX_DEVICE": "cpu", "LC_ALL": "C.UTF-8", "LANGUAGE": ""}
        code = f"import runpy; runpy.run_path({str(SERVER)!r}, run_name='__main__')"
        batch = ["--batch-interpreter=python-fu-eval", "-b", code, "--quit"]
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen(
                ["gimp-console", "-i", "-d", "-f", "--stack-trace-mode=never", *batch],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={k: str(v) for k, v in (os.environ | places | usual | environment).items()},
                start_new_session=True,
            )

    @contextlib.contextmanager
    def _explained(self):
        try:
            yield
        except (OSError, EOFError) as error:
            self._kill()
            raise RuntimeError(f"GIMP did not answer:\n{self.messages()}") from error

    def _kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._kill()
        with contextlib.suppress(OSError), self.connection:
            self.stream.close()
        shutil.rmtree(self.folder / "run/clfx", ignore_errors=True)  # The helper then exits.

    def messages(self):
        return self.log.read_text(errors="replace")

    def call(self, function, *arguments, **options):
        with self._explained():
            pickle.dump((function, arguments, options), self.stream)
            self.stream.flush()
            value, failure = pickle.load(self.stream)
        assert not failure, failure + self.messages()
        return value

    def new_image(self, source):
        """Returns the image and its layer."""
        height, width = source.pixels.shape[:2]
        curve = "LINEAR" if source.light == "linear" else "NON_LINEAR"
        precision = f"{babl_name(source).split()[1].upper()}_{curve}"
        image = self.call("new_image", width, height, source.colors == 1, precision)
        return image, self.new_layer(image, source)

    def new_layer(self, image, source):
        height, width, channels = source.pixels.shape
        pixels = (babl_name(source), source.pixels.tobytes())
        return self.call("new_layer", image, width, height, LAYER_TYPES[channels], *pixels)

    def apply(self, layer, step, **options):
        return self.call("apply", layer, operation_of(step), properties_of(step), **options)

    def read(self, layer, like):
        """The layer's pixels, in the format of the image `like`."""
        pixels, width, height = self.call("read", layer, babl_name(like))
        return image_from(pixels, babl_name(like), width, height)


class ScriptFu3(gimp_2.Gimp):
    """GIMP 3 with the plug-in too, behind the interface of GIMP 2.10's class."""

    RENAMED = {  # noqa: RUF012
        "gimp-drawable-height": "gimp-drawable-get-height",
        "gimp-drawable-width": "gimp-drawable-get-width",
    }

    def _prepare(self, environment, plug_ins, gui, install):
        profile = self.folder / "profile-3"
        self.environment = gimp_2.make_profile(self.folder, install, profile.name)
        self.environment |= {"GIMP3_DIRECTORY": profile, "XDG_DATA_HOME": self.folder / "data"}
        self.environment = {k: str(v) for k, v in (self.environment | environment).items()}
        (self.folder / "profile").mkdir(exist_ok=True)
        version = subprocess.check_output(["gimp", "--version"], text=True).split()[-1]
        quiet = f'(config-version "{version}") (show-welcome-dialog no) (check-updates no)'
        make_profile(profile, quiet, ("script-fu", *plug_ins))
        link_modules(self.folder / "data", **({"clfx": MODULE} if install else {}))
        console = "(plug-in-script-fu-text-console #:run-mode RUN-NONINTERACTIVE)"
        interpreter = "--batch-interpreter=plug-in-script-fu-eval"
        return ["gimp" if gui else "gimp-console", "-c", interpreter, "-b", console]

    def call(self, procedure, *arguments, timeout=120):
        if procedure == "gimp-layer-new":
            image, width, height, kind, name, *rest = arguments
            arguments = (image, name, width, height, kind, *rest)
        return super().call(self.RENAMED.get(procedure, procedure), *arguments, timeout=timeout)

    def target(self, drawable):
        return [self.call("gimp-item-get-image", drawable), gimp_2.Code(f"(vector {drawable})")]

    def chain(self, drawable, recipe, timeout=120, live=False):
        return self.run("plug-in-clfx-chain", drawable, recipe, live, timeout=timeout)

    def procedures(self):
        names = self.eval("(apply append (oblist))")
        ours = {str(name) for name in names if str(name).startswith("plug-in-clfx-")}
        return {name.removeprefix("plug-in-clfx-") for name in ours if "-test-" not in name}

    def sample_type(self, drawable):
        precision = self.call("gimp-image-get-precision", self.target(drawable)[0])
        return next(k for k, v in gimp_2.PRECISION_BASES.items() if v == precision // 100 * 100)

    def filters(self, layer):
        """From the top down."""
        return self.call("gimp-drawable-get-filters", layer)
