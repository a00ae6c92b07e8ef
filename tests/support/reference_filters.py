"""Formulas and defaults in plain float64. The other reference_*.py files hold the other filters.

A filter takes a Picture and its settings, and returns the result as a Picture.
"""

import functools
import math
from dataclasses import dataclass, replace

import numpy as np

from support.images import relight, to_linear, to_perceptual
from support.libraries import ndimage, signal
from support.reference_color import adjust, lut, object_weight, repainted, smoothstep
from support.reference_outline import unmix


@dataclass(frozen=True)
class Picture:
    color: np.ndarray  # height x width x (1 or 3), in `light`; NaN and Inf already read as 0
    alpha: np.ndarray | None  # height x width x 1
    light: str
    holes: np.ndarray | bool = False  # pixels that had a NaN or an Inf
    is_clipped: bool = False  # stored as integers
    has_bytes: bool = False  # the drawable has 8 bits
    drawable_light: str = ""

    def values(self, light="perceptual"):
        return relight(self.color, self.light, light)

    def with_values(self, color, light="perceptual", **changes):
        return replace(self, color=relight(color, light, self.light), holes=False, **changes)

    def where(self, chosen, other):
        """These pixels where `chosen`, and the other picture's elsewhere."""
        alpha = None if self.alpha is None else np.where(chosen, self.alpha, other.alpha)
        return replace(self, color=np.where(chosen, self.color, other.color), alpha=alpha)


def source_index(index, size, edge):
    """The pixel that stands at each index; `size` where it is a zero."""
    if edge == "wrap":
        return index % size
    if edge == "mirror":
        period = max(2 * size - 2, 1)
        return np.minimum(index % period, -index % period)
    if edge == "zero":
        return np.where((index < 0) | (index >= size), size, index)
    return np.clip(index, 0, size - 1)


def padded(v, rx, ry, edge):
    height, width = v.shape[:2]
    rows = source_index(np.arange(-ry, height + ry), height, edge)
    columns = source_index(np.arange(-rx, width + rx), width, edge)
    return np.pad(v, ((0, 1), (0, 1), (0, 0)))[np.ix_(rows, columns)]


def neighbours(v, radius, edge):
    """A function from (dx, dy) to every pixel's neighbour at that offset."""
    height, width = v.shape[:2]
    wide = padded(v, radius, radius, edge)
    return lambda dx, dy: wide[radius + dy :, radius + dx :][:height, :width]


def keep_edges(result, picture, rx, ry, edge):
    if edge != "keep":
        return result
    height, width = picture.color.shape[:2]
    y, x = np.mgrid[:height, :width]
    inside = (x >= rx) & (x < width - rx) & (y >= ry) & (y < height - ry)
    return result.where(inside[..., None], picture)


def mean_or(total, weight, fallback, least=1e-12):
    return np.where(weight > least, total / np.maximum(weight, least), fallback)


def alpha_weighted(average, v, alpha):
    """A normalised linear `average` of colour, and of alpha."""
    if alpha is None:
        return average(v), None
    blurred = average(alpha)
    return mean_or(average(v * alpha), blurred, v), blurred


def gaussian_taps(sigma):
    """Out to where the rest is below float64's precision."""
    d = np.arange(-math.ceil(8 * sigma) - 1, math.ceil(8 * sigma) + 2)
    taps = np.exp(-(d**2) / (2 * sigma**2)) if sigma > 0 else 1.0 * (d == 0)
    return d, taps / taps.sum()


@functools.lru_cache(maxsize=4)
def gaussian_operator(size, sigma, edge):
    d, taps = gaussian_taps(sigma)
    rows = [np.bincount(source_index(i + d, size, edge), taps, size + 1) for i in range(size)]
    return np.array(rows)[:, :size]


def blur(v, sigma_x, sigma_y, edge):
    down = np.tensordot(gaussian_operator(v.shape[0], sigma_y, edge), v, (1, 0))
    return np.tensordot(gaussian_operator(v.shape[1], sigma_x, edge), down, (1, 1)).swapaxes(0, 1)


def gaussian_blur(picture, sigma=1.5, sigma_x=None, sigma_y=None, edge="clamp", light="linear"):
    sigmas = [sigma if own is None else own for own in (sigma_x, sigma_y)]
    color, alpha = alpha_weighted(
        lambda v: blur(v, *sigmas, edge), picture.values(light), picture.alpha
    )
    return picture.with_values(color, light, alpha=alpha)


def unsharp_mask(picture, sigma=3, amount=0.5, threshold=0, edge="clamp", light="perceptual"):
    v = picture.values(light)
    d = v - gaussian_blur(picture, sigma, edge=edge, light=light).values(light)
    return picture.with_values(v + amount * np.sign(d) * np.maximum(abs(d) - threshold, 0), light)


def brightness_contrast(picture, brightness=0, contrast=1, light="perceptual"):
    return picture.with_values((picture.values(light) - 0.5) * contrast + brightness + 0.5, light)


def difference_edge(picture, edge="clamp"):
    at = neighbours(picture.values(), 1, edge)
    pairs = [abs(at(dx, dy) - at(-dx, -dy)) for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))]
    return keep_edges(picture.with_values(np.max(pairs, axis=0)), picture, 1, 1, edge)


NAMED_MATRICES = {
    "identity": [[0, 0, 0], [0, 1, 0], [0, 0, 0]],
    "shadow": [[-1, -1, 0], [-1, 0, 1], [0, 1, 1]],
    "emboss": [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]],
    "sharpen": [[0, -1, 0], [-1, 5, -1], [0, -1, 0]],
    "box": [[1, 1, 1], [1, 1, 1], [1, 1, 1]],
    "laplace": [[0, 1, 0], [1, -4, 1], [0, 1, 0]],
}


def matrix_and_divisor(matrix, divisor):
    m = np.array(NAMED_MATRICES[matrix] if isinstance(matrix, str) else matrix, float)
    return m, divisor or (m.sum() if abs(m.sum()) > 1e-6 * abs(m).sum() else 1)


def convolve(picture, matrix="identity", divisor=0, offset=0, edge="clamp", light="perceptual"):
    m, divisor = matrix_and_divisor(matrix, divisor)
    ry, rx = m.shape[0] // 2, m.shape[1] // 2
    v = picture.values(light)

    def total(plane):
        return signal.correlate(padded(plane, rx, ry, edge), m[..., None], "valid")

    if m.sum() > 0 and m.min() >= 0:
        mean, alpha = alpha_weighted(lambda plane: total(plane) / m.sum(), v, picture.alpha)
        color = mean * m.sum() / divisor + offset
        color = color if alpha is None else np.where(alpha > 1e-12, color, v)
    else:
        color, alpha = total(v) / divisor + offset, picture.alpha
    return keep_edges(picture.with_values(color, light, alpha=alpha), picture, rx, ry, edge)


def gradient(v, edge):
    at = neighbours(v, 1, edge)
    gx = sum(w * (at(1, d) - at(-1, d)) for d, w in ((-1, 1), (0, 2), (1, 1))) / 4
    gy = sum(w * (at(d, 1) - at(d, -1)) for d, w in ((-1, 1), (0, 2), (1, 1))) / 4
    return gx, gy


def sobel(picture, direction="both", amount=1, edge="clamp"):
    gx, gy = gradient(picture.values(), edge)
    size = {"both": np.hypot(gx, gy), "horizontal": abs(gx), "vertical": abs(gy)}[direction]
    return keep_edges(picture.with_values(amount * size), picture, 1, 1, edge)


def luminance(perceptual):
    if perceptual.shape[-1] == 1:
        return perceptual
    return to_perceptual(to_linear(perceptual) @ [[0.22248840], [0.71690369], [0.06060791]])


def canny(picture, sigma=1.4, low=0.08, high=0.2):
    gx, gy = gradient(blur(luminance(picture.values()), sigma, sigma, "clamp"), "clamp")
    d, taps = gaussian_taps(sigma)
    magnitude = np.hypot(gx, gy) / taps[(d == 0) | (d == 1)].sum()
    at = neighbours(magnitude, 1, "zero")
    direction = np.rint(np.arctan2(gy, gx) / (np.pi / 4)) % 4
    ridge = np.zeros(magnitude.shape, bool)
    for index, (dx, dy) in enumerate(((1, 0), (1, 1), (0, 1), (-1, 1))):
        highest = (magnitude > at(-dx, -dy) + 1e-6) & (magnitude >= at(dx, dy) - 1e-6)
        ridge |= (direction == index) & highest
    weak = (ridge & (magnitude > low))[..., 0]
    paths, _ = ndimage.label(weak, np.ones((3, 3)))
    edges = np.isin(paths, paths[weak & (magnitude[..., 0] > high)])
    return picture.with_values(edges[..., None] * np.ones_like(picture.color))


def hue_chroma_saturation(v):
    """Hue is in turns."""
    r, g, b = (v[..., [channel]] for channel in range(3))
    top = v.max(axis=-1, keepdims=True)
    chroma = top - v.min(axis=-1, keepdims=True)
    c = np.where(chroma > 0, chroma, 1)
    sixths = np.select([top == r, top == g], [(g - b) / c, (b - r) / c + 2], (r - g) / c + 4)
    return sixths / 6, chroma, chroma / np.maximum(top, 0.1)


def below_white(v, knee, most):
    """Bends what lies above the knee, so that `most` above it reaches no further than white."""
    above, room = (v - knee).clip(0), np.maximum(1 - knee, 1e-6)
    return v - above + above / (1 + above * (1 / room - 1 / np.maximum(most, 1e-30)).clip(0))


def replace_color(
    picture,
    match="hue",
    tolerance=0.04,
    softness=0.06,
    saturation=0.5,
    output="image",
    surroundings=0.025,
    **colors,
):
    colors = {"from": "#ff0000", "to": "#0000ff", "catch": "", "spare": ""} | colors
    (old,), (new,), caught, spared = (
        [np.array(list(bytes.fromhex(word[1:]))) / 255 for word in colors[key].split()]
        for key in ("from", "to", "catch", "spare")
    )
    v = picture.values()
    if v.shape[-1] == 1:
        old, new = luminance(old), luminance(new)

    def near(d):
        return 1 - smoothstep(tolerance, tolerance + softness, d)

    if match == "color" or np.ptp(old) < 0.05:
        w, scale = near(abs(v - old).max(axis=-1, keepdims=True)), 1
    elif match == "object":
        w, is_spared = object_weight(
            picture, [old, *caught], spared, tolerance, softness, saturation, surroundings
        )
        light = picture.values("linear")
        own, share, trust = unmix(light, w, picture.alpha)
        trust = trust * (1 - is_spared)
        w, share = (1 - trust) * w, trust * share
        if output == "image":
            moves = (repainted(each, old, new) - each for each in (light, own))
            return picture.with_values(light + w * next(moves) + share * next(moves), "linear")
        if output == "transparent":
            rest = light + share * (light - own) / np.maximum(1 - share, 0.1)
            picture = picture.with_values(rest, "linear")
        w = w + share
    else:
        hue, chroma, s = hue_chroma_saturation(v)
        old_hue, old_chroma, old_s = hue_chroma_saturation(old)
        d = 2 * abs((hue - old_hue + 0.5) % 1 - 0.5)
        w, scale = near(d) * smoothstep(saturation / 2, saturation, s / old_s), chroma / old_chroma
    if output == "transparent":
        return replace(picture, alpha=(1 if picture.alpha is None else picture.alpha) * (1 - w))
    if output == "mask":
        return picture.with_values(w * np.ones_like(v))
    moved = v + w * scale * (new - old)
    if match != "color" and np.ptp(old) >= 0.05:
        moved = below_white(moved, np.maximum(v, new), new * (1 / old.max() - 1))
    return picture.with_values(moved).where(w > 0, picture)


def window_radius(sigma_space):
    return math.ceil(2 * sigma_space)


def bilateral_window(guide, sigma_space, sigma_color, edge):
    """Yields each offset in the disc, with the logarithm of its weight at every pixel."""
    radius = window_radius(sigma_space)
    at = neighbours(guide, radius, edge)
    for dy in range(-radius, radius + 1):
        for dx in range(-radius, radius + 1):
            if dx * dx + dy * dy <= radius * radius:
                sad = abs(at(dx, dy) - guide) @ np.full((guide.shape[2], 1), 3 / guide.shape[2])
                yield dx, dy, -((dx * dx + dy * dy) / sigma_space**2 + (sad / sigma_color) ** 2) / 2


def surface_blur(picture, sigma_space=5, sigma_color=0.1, edge="clamp", guide=None):
    if sigma_space == 0 or sigma_color == 0:
        return picture
    v = picture.values()
    at = neighbours(v, window_radius(sigma_space), edge)
    if picture.alpha is not None:
        alpha_at = neighbours(picture.alpha, window_radius(sigma_space), edge)
    total = weight = 0
    likeness = v if guide is None else guide.values()
    for dx, dy, log_w in bilateral_window(likeness, sigma_space, sigma_color, edge):
        w = np.exp(log_w) * (1 if picture.alpha is None else alpha_at(dx, dy))
        total, weight = total + w * at(dx, dy), weight + w
    return picture.with_values(mean_or(total, weight, v, least=1e-300))


def refine_once(depth, known, window, radius, limit, step, flat):
    """The new depth, and where it replaces the old."""
    depth_at, known_at = (neighbours(plane, radius, "clamp") for plane in (depth, known))
    there = np.array([known_at(dx, dy) for dx, dy, _ in window])
    depths = np.array([depth_at(dx, dy) for dx, dy, _ in window])
    reached = there.any(axis=0)
    least = np.where(reached, np.where(there, depths, np.inf).min(axis=0), 0)
    most = np.where(reached, np.where(there, depths, -np.inf).max(axis=0), 0)
    log_w = np.where(there, [log_w for _, _, log_w in window], -1e300)
    weights = np.exp(log_w - log_w.max(axis=0)) * there

    first, last = np.floor(least / step), np.ceil(most / step)
    multiples = np.arange(first.min() - 1, last.max() + 2)
    # Less limit² for every neighbour: a constant, which would swamp the smallest weights.
    penalty = np.minimum((multiples * step - depth) ** 2 - limit**2, 0)
    penalty_at = neighbours(penalty, radius, "clamp")
    cost = sum(w * penalty_at(dx, dy) for w, (dx, dy, _) in zip(weights, window, strict=True))
    allowed = (multiples >= first) & (multiples <= last)
    best = np.where(allowed, cost, np.inf).argmin(axis=-1)[..., None]
    below, at, above = (np.take_along_axis(cost, best + d, -1) for d in (-1, 0, 1))
    shift = mean_or(below - above, 2 * (below - 2 * at + above), 0, least=1e-300).clip(-0.5, 0.5)
    refined = np.clip((multiples[best] + shift) * step, least, most)
    return refined, np.where(known, most - least >= flat, reached)


def depth_refine(
    picture,
    guide,
    sigma_space=4,
    sigma_color=0.15,
    limit=0.02,
    step=0.01,
    flat=0.01,
    iterations=1,
    holes="transparent",
):
    if sigma_space == 0 or sigma_color == 0:
        return picture
    window = list(bilateral_window(guide.values(), sigma_space, sigma_color, "clamp"))
    color, alpha, not_finite = picture.color, picture.alpha, picture.holes
    for _ in range(iterations):
        depth = color.mean(axis=-1, keepdims=True)
        hole = not_finite | ((depth == 0) & (holes == "black")) | (alpha is not None and alpha <= 0)
        refined, changed = refine_once(
            depth, ~hole, window, window_radius(sigma_space), limit, step, flat
        )
        color = np.where(changed, refined, color)
        alpha = None if alpha is None else np.where(hole & changed, 1, alpha)
        not_finite = not_finite & ~changed
    return Picture(color, alpha, picture.light)


FILTERS = {
    formula.__name__.replace("_", "-"): formula
    for formula in (
        gaussian_blur,
        difference_edge,
        brightness_contrast,
        convolve,
        sobel,
        canny,
        replace_color,
        surface_blur,
        depth_refine,
        unsharp_mask,
        adjust,
        lut,
    )
}
