"""lens-blur and median in plain float64.

As with the path blurs, lens_blur() follows the method in docs/architecture.md.
test_lens_blur.py holds that method to the definition: the convolution with aperture().
"""

import functools
import math
from dataclasses import replace

import numpy as np

from support.libraries import ndimage
from support.reference_filters import mean_or, padded
from support.reference_paths import bilinear, pixel_positions

KNEE, GROWTH = 3, 1.25


@functools.cache
def aperture(radius, blades, rotation):
    """What a point of light becomes. Each pixel's coverage is summed over 1,000 thin rows."""
    if radius <= 0.5:
        return np.ones((1, 1))
    reach = math.ceil(radius)
    y = (np.arange((2 * reach + 1) * 1000) + 0.5) / 1000 - reach - 0.5
    right = np.sqrt(np.maximum(radius**2 - y**2, 0))
    left = -right
    for side in range(blades if blades >= 3 else 0):
        angle = math.radians(rotation) + 2 * np.pi * (side + 0.5) / blades
        across, down = -math.sin(angle) or 1e-20, -math.cos(angle)
        limit = (radius * math.cos(np.pi / blades) - down * y) / across
        left, right = (
            (left, np.minimum(right, limit)) if across > 0 else (np.maximum(left, limit), right)
        )
    x = np.arange(-reach, reach + 1)
    covered = np.minimum(right[:, None], x + 0.5) - np.maximum(left[:, None], x - 0.5)
    weights = covered.clip(0).reshape(len(x), -1, len(x)).sum(axis=1)
    return weights / weights.sum()


def spread(v, weights):
    """The valid part of the convolution. A transform's noise would pass for coverage."""
    side = len(weights)
    return sum(
        ndimage.convolve1d(v[side - 1 - y : len(v) - y], row, axis=1)
        for y, row in enumerate(weights)
    ).reshape(len(v) - side + 1, v.shape[1], -1)[:, side // 2 : v.shape[1] - side // 2]


def aperture_mean(wide, margin, radius, shape, cell=1):
    """`wide` is an image with a margin, which is a multiple of the cell."""
    height, width = (size // cell for size in wide.shape[:2])
    cells = (
        wide[: height * cell, : width * cell].reshape(height, cell, width, cell, -1).mean((1, 3))
    )
    weights = aperture(radius / cell, *shape)
    at = pixel_positions(wide[margin:-margin, margin:-margin]) + (margin + 0.5) * (1 + 1j)
    return bilinear(spread(cells, weights), at / cell - len(weights) / 2 * (1 + 1j), "clamp")


def cell_side(radius, finest):
    return 1 if radius <= finest else 2 if radius <= 48 else 4 if radius <= 144 else 8


def margin_for(radius):
    return 8 * math.ceil(radius / 8 + 1) + (24 if radius > 48 else 0)


def brightened(v, colors, highlights, radius):
    brightness = (v[..., :colors] * [0.25, 0.625, 0.125]).sum(axis=-1, keepdims=True)
    whiteness = np.clip(3 * brightness - 2, 0, 1)
    gain = 1 + 15 * highlights * min(radius / 6, 1) ** 2 * whiteness**3
    return np.dstack([v[..., :colors] * gain, v[..., colors:]])


def depth_of(guide):
    depth = guide.color.mean(axis=-1, keepdims=True)
    known = ~(guide.holes | (guide.alpha is not None and guide.alpha <= 0)) & np.isfinite(depth)
    if known.any() and (depth[known].min() < 0 or depth[known].max() > 1):
        depth = (depth - depth[known].min()) / max(np.ptp(depth[known]), 1e-300)
    return np.where(known, depth, 0)


def by_depth(wide, radii, radius, blur):
    """`radii` is each pixel's, negative before the focus. blur(v, radius) drops the margin."""
    whole = math.log1p(radius / KNEE)
    last = math.ceil(whole / math.log(GROWTH))
    exact = np.log1p(abs(radii) / KNEE) / whole * last
    slices = np.sign(radii) * (np.floor(exact) + np.clip(3 * (exact % 1) - 1, 0, 1))
    own = slices[(inner := slice(margin_for(radius), -margin_for(radius))), inner]
    covering = np.dstack([wide, np.ones_like(slices)])
    result, veils, room = 0, 0, 1
    for k in range(math.floor(slices.min()), math.ceil(slices.max()) + 1):
        size = radius if abs(k) == last else KNEE * math.expm1(abs(k) / last * whole)
        taken = np.clip(np.minimum(2 + 2 * (own - k), 1 - 2 * (own - k)), 0, 1)
        backdrop = blur(covering, np.clip(1 + slices - k, 0, 1), size)
        result += taken * (veils + room * mean_or(backdrop[..., :-1], backdrop[..., -1:], 0, 1e-20))
        veil = blur(covering, np.clip(1 - abs(slices - k), 0, 1), size)
        veils += veil[..., :-1] * np.minimum(mean_or(room, veil[..., -1:], 1, 1e-20), 1)
        room = np.maximum(room - veil[..., -1:], 0)
    return result


def lens_blur(
    picture,
    radius=10,
    blades=0,
    rotation=0,
    highlights=0,
    guide=None,
    focus=0.5,
    focus_range=0.05,
    edge="clamp",
    light="linear",
):
    divisor = max(focus, 1 - focus) - focus_range
    if radius == 0 or (guide and divisor <= 0):
        return picture
    v, margin = picture.values(light), margin_for(radius)
    colors = v.shape[-1]
    weighted = v if picture.alpha is None else np.dstack([v * picture.alpha, picture.alpha])
    wide = padded(weighted, margin, margin, edge)

    def blur(planes, share, size):
        lit = share * brightened(planes, colors, highlights, size)
        cell = cell_side(size, 10 if guide else 16)
        return aperture_mean(lit, margin, size, (int(blades), rotation), cell)

    if guide:
        behind = focus - padded(depth_of(guide), margin, margin, edge.replace("zero", "clamp"))
        radii = radius * np.sign(behind) * np.maximum(abs(behind) - focus_range, 0) / divisor
        mean = by_depth(wide, radii, radius, blur)
    else:
        mean = blur(wide, 1, radius)
    if picture.alpha is None:
        return picture.with_values(mean, light)
    return picture.with_values(
        mean_or(mean[..., :-1], mean[..., -1:], v), light, alpha=mean[..., -1:]
    )


def disc(radius):
    d = np.arange(-int(radius), int(radius) + 1)
    return d[:, None] ** 2 + d**2 <= radius**2


def ranked(v, counts, radius, percentile, edge):
    """Of the values in each pixel's disc that count; the pixel's own where none does."""
    inside, reach = disc(radius), int(radius)
    wide = padded(v, reach, reach, edge)
    if counts is not None:
        wide = np.where(padded(counts, reach, reach, edge), wide, np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(wide, inside.shape, axis=(0, 1))
    result = np.empty_like(v)
    for y, row in enumerate(windows):
        values = np.sort(row[..., inside])
        n = np.isfinite(values).sum(axis=-1, keepdims=True)
        rank = np.floor(percentile * np.maximum(n - 1, 0) / 100 + 0.5).astype(int)
        result[y] = np.where(n[..., 0] > 0, np.take_along_axis(values, rank, -1)[..., 0], v[y])
    return result


def median(picture, radius=3, percentile=50, edge="clamp"):
    alpha, window = picture.alpha, (radius, percentile, edge)
    color = ranked(picture.color, None if alpha is None else alpha > 0, *window)
    alpha = None if alpha is None else ranked(alpha, None, *window)
    return replace(picture, color=color, alpha=alpha, holes=False)
