"""The references' images and steps, in a real GIMP."""

from dataclasses import replace

import numpy as np

from support import reference
from support.engine import names_seen
from support.gimp import Gimp
from support.images import Image
from support.recipes import recipe_text


class FilteringGimp(Gimp):
    """A GIMP in which one back end, "cpu" or "opencl", has to compute every result."""

    def __init__(self, folder, device, environment=None, **options):
        super().__init__(folder, {"CLFX_DEVICE": device} | (environment or {}), **options)
        self.device = device

    def load(self, source, size=None):
        """Returns the new image and its layer."""
        return self.new_image(source.pixels, source.light == "linear", size)

    def check_device(self, device):
        names_seen.add(f"{device}, in GIMP")
        assert device.startswith(self.device), self.messages()

    def apply(self, drawable, steps, light="perceptual"):
        self.check_device(self.chain(drawable, recipe_text(steps)))
        return Image(self.read(drawable), light)

    def filtered(self, source, steps):
        return self.apply(self.load(source)[1], steps, source.light)

    def check(self, source, steps):
        result = self.filtered(source, steps)
        reference.assert_matches_reference(result, steps, source)
        return result

    def selection_over(self, drawable):
        """How much each of the drawable's pixels is selected, from 0 to 1."""
        image = self.call("gimp-item-get-image", drawable)
        mask = Image(self.read(self.call("gimp-image-get-selection", image))).values
        x, y = self.call("gimp-drawable-offsets", drawable)
        height, width = self.read(drawable).shape[:2]
        margin = max(abs(x) + width, abs(y) + height)
        padded = np.pad(mask, ((margin, margin), (margin, margin), (0, 0)))
        return padded[margin + y :, margin + x :][:height, :width]

    def snapshot(self, drawable):
        """Marks the image clean, and returns a check that nothing has happened to it since.

        Every undo step makes an image dirty, even one that changes no pixel.
        """
        image = self.call("gimp-item-get-image", drawable)
        self.call("gimp-image-clean-all", image)
        before = Image(self.read(drawable))

        def assert_untouched():
            reference.assert_same_bits(replace(before, pixels=self.read(drawable)), before)
            assert not self.call("gimp-image-is-dirty", image)

        return assert_untouched
