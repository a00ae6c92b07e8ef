"""select-object from a given outline on, in plain float64, on sRGB images."""

import numpy as np
from scipy.spatial import cKDTree

from support.images import relight
from support.libraries import ndimage
from support.reference_color import smoothstep
from support.reference_finishing import as_rgb, count_halvings, enlarged, halved, mean

SIDE, RIDGE = 256, 1.5e-4


def cells_of(logits):
    return np.rint((0.5 + logits / 16).clip(0, 1) * 65535).astype(np.uint16)


def cleaned(cells):
    logits = cells / 65535 * 16 - 8
    binomial = np.outer([1, 2, 1], [1, 2, 1]) / 16
    logits = 0.4 * logits + 0.6 * ndimage.correlate(logits, binomial, mode="nearest")
    for sign in (1, -1):
        labels, count = ndimage.label(sign * logits > 0)
        is_small = np.bincount(labels.ravel()) < 0.02 * (logits > 0).sum()
        is_unsure = ndimage.maximum(sign * logits, labels, range(count + 1)) < 3
        logits = np.where((is_small & is_unsure)[labels] & (labels > 0), -sign, logits)
    return logits


def distances(logits, aspect):
    """To the nearest crossing of 0 between two cells, or to the line between a cell's own two."""
    sides, places, ways = np.array([1 / aspect, aspect]), np.indices(logits.shape).T, []
    crossings = []
    for axis, step in ((0, (1, 0)), (1, (0, 1))):
        padded = np.pad(logits, 1, "edge")
        both = [np.roll(padded, shift, axis)[1:-1, 1:-1] for shift in (-1, 1)]
        with np.errstate(all="ignore"):
            both = [np.where(logits * b < 0, logits / (logits - b), np.inf) for b in both]
        cut = np.isfinite(both[0])
        crossings.append(np.argwhere(cut) + both[0][cut][:, None] * step)
        ways.append(np.minimum(*both) * sides[axis])
    nearest = cKDTree(np.vstack(crossings) * sides).query(places * sides)[0].T
    with np.errstate(divide="ignore"):
        to_line = np.where(np.isfinite(sum(ways)), 1 / np.hypot(1 / ways[0], 1 / ways[1]), np.inf)
    return np.sign(logits) * np.minimum(nearest, to_line).clip(0, 10)


def catmull_rom(count, step):
    offsets = (np.arange(count)[:, None] + 0.5) * step - 0.5 - np.arange(-600, SIDE + 600)
    t = abs(offsets) / max(step, 1)
    weights = np.where(t < 1, 1.5 * t**3 - 2.5 * t**2 + 1, -0.5 * t**3 + 2.5 * t**2 - 4 * t + 2)
    weights = np.where(t < 2, weights, 0)
    matrix = np.zeros((count, SIDE))
    np.add.at(matrix.T, np.arange(-600, SIDE + 600).clip(0, SIDE - 1), weights.T)
    return matrix / matrix.sum(axis=1, keepdims=True)


def fit(colors, distance, sigma):
    """The discriminant with its constant, each side's variance of it, and the means' difference."""
    weights = [smoothstep(0, 2, distance) ** 2 + 1e-5, smoothstep(0, 4, -distance) ** 2 + 1e-5]

    def average(values, weight):
        return mean(values * weight, sigma) / mean(weight, sigma)

    inside, outside = (average(colors, weight) for weight in weights)
    residuals = colors - np.where(distance > 0, inside, outside)
    products = (residuals[..., None] * residuals[..., None, :]).reshape(*colors.shape[:2], 9)
    scatter = average(products, np.where(distance > 0, weights[0] / 2, weights[1]))
    gap = inside - outside
    w = np.linalg.solve(scatter.reshape(*gap.shape, 3) + RIDGE * np.eye(3), gap[..., None])[..., 0]
    line = np.dstack([w, 0.5 - dot(w, outside)]) / (dot(w, gap) + 1)
    share, noise = dot(line[..., :3], colors) + line[..., 3:], RIDGE * dot(*[line[..., :3]] * 2)
    errors = [average((share - aim) ** 2 + noise, weights[1 - aim]) for aim in (1, 0)]
    return line, errors, gap


def dot(a, b):
    return (a * b).sum(axis=-1, keepdims=True)


def matte(image, cells, reach=1):
    """The mask, and the cut-out's perceptual colours."""
    color = relight(image.values[..., : image.colors], image.light, "perceptual")
    alpha = image.values[..., -1:] if image.has_alpha else 1
    full = as_rgb(color.clip(0, 1) * alpha + 1 - alpha) - 0.5
    height, width = full.shape[:2]
    cell = np.sqrt(width * height) / SIDE
    halvings = count_halvings(cell, 1.5)
    colors, span = halved(full, halvings), SIDE * 2**halvings
    down, across = (
        catmull_rom(len(colors), span / height),
        catmull_rom(colors.shape[1], span / width),
    )
    distance = (down @ distances(cleaned(cells), np.sqrt(width / height)) @ across.T)[..., None]
    line, errors, gap = fit(colors, distance, 3 * cell / 2**halvings)
    low = 1.2 * np.sqrt(errors[1])
    both = low + 0.8 * np.sqrt(errors[0])
    slope = 1 / (1 - np.minimum(both, 0.45))
    line = (line - np.minimum(low, 0.45 * low / both) * [0, 0, 0, 1]) * slope
    pulls = np.minimum(4 / reach * slope * np.dstack(errors), 0.7 * max(cell, 2))
    line, distance, pulls, gap = (
        enlarged(v, halvings, full.shape) for v in (line, distance, pulls, gap)
    )
    growth = abs(distance) / reach
    pull = np.where(distance > 0, pulls[..., :1] + 0.18 * growth, pulls[..., 1:] + 0.004 * growth)
    share = (dot(line[..., :3], full) + line[..., 3:] + distance * pull).clip(0, 1)
    trusted = min(6 * reach, 6)
    start = max(trusted, 1 / cell)
    mask = share + smoothstep(start, start + trusted / 2, abs(distance)) * ((distance > 0) - share)
    change = (1 - mask) * np.minimum(64 * mask, 1) * alpha * gap[..., : image.colors]
    return mask, np.clip(color + change, np.minimum(color, 0), np.maximum(color, 1))
