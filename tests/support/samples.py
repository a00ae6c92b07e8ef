"""The motorcycle of the Middlebury 2014 stereo data, as scikit-image installs it."""

import functools

import numpy as np

from support.images import photograph, sample_file, store
from support.libraries import ndimage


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
