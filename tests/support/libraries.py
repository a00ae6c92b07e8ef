"""Libraries that are imported on first use, so that only the tests that need one miss it."""

import importlib

from support.programs import missing


class _Library:
    def __init__(self, name):
        self._name = name

    def __getattr__(self, attribute):
        if attribute.startswith("_"):  # pytest probes every global of a test module.
            raise AttributeError(attribute)
        try:
            module = importlib.import_module(self._name)
        except ImportError as error:
            missing(f"the Python module {self._name} ({error})")
        return getattr(module, attribute)


cv2 = _Library("cv2")
ndimage = _Library("scipy.ndimage")
interpolate = _Library("scipy.interpolate")
signal = _Library("scipy.signal")
tifffile = _Library("tifffile")
fft = _Library("scipy.fft")
restoration = _Library("skimage.restoration")
