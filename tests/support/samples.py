"""Installed photographs: scikit-image's motorcycle with its depth, and a hazy landscape."""

import functools

import numpy as np

from support.images import Image, photograph, sample_file, store
from support.libraries import cv2, ndimage


@functools.cache
def motorcycle():
    return photograph("motorcycle_left.png")


@functools.cache
def true_disparity():
    """Inf where it is unknown."""
    return np.load(sample_file("motorcycle_disp.npz"))["arr_0"]


@functools.cache
def coarse_depth():
    """The disparity over 64, with the centre of each 8x8 block repeated across the block."""
    truth = true_disparity()
    nearest = ndimage.distance_transform_edt(~np.isfinite(truth), return_indices=True)[1]
    rows, columns = (np.minimum(np.arange(n) // 8 * 8 + 4, n - 1) for n in truth.shape)
    return store(truth[tuple(nearest)][np.ix_(rows, columns)] / 64, "float-linear")


def landscape(width):
    pixels = cv2.imread("/usr/share/backgrounds/aitzgorri_by_Aitzol_Berasategi.jpg")[..., ::-1]
    return Image(cv2.resize(pixels, (width, width * 2 // 3), interpolation=cv2.INTER_AREA))
