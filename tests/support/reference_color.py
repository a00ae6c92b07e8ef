"""The formulas of the colour filters and of a step's blend, in plain float64, on sRGB images."""

import functools
from dataclasses import dataclass

import numpy as np

from support.images import to_linear, to_perceptual
from support.libraries import ndimage

# babl's sRGB, with white at (1, 1, 1).
_COLORANTS = np.array(
    [
        [0.43603516, 0.38511658, 0.14305115],
        [0.22248840, 0.71690369, 0.06060791],
        [0.01391602, 0.09706116, 0.71392822],
    ]
)
TO_XYZ = _COLORANTS / _COLORANTS.sum(axis=1, keepdims=True)


def to_lab(linear):
    xyz = (linear * np.ones(3)) @ TO_XYZ.T
    x, y, z = np.moveaxis(
        np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29), -1, 0
    )
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], -1)


def from_lab(lab):
    y = (lab[..., 0] + 16) / 116
    roots = np.stack([y + lab[..., 1] / 500, y, y - lab[..., 2] / 200], -1)
    return (
        np.where(roots > 6 / 29, roots**3, (roots - 4 / 29) * 108 / 841) @ np.linalg.inv(TO_XYZ).T
    )


def blend(before, after, weight, apply="all"):
    old, new = before.values("linear"), after.values("linear")
    if apply != "all":
        lightness, color = (new, old) if apply == "lightness" else (old, new)
        new = from_lab(np.dstack([to_lab(lightness)[..., :1], to_lab(color)[..., 1:]]))
        new = new[..., : old.shape[-1]]
    if after.alpha is None:
        return after.with_values(old + weight * (new - old), "linear")
    was = 1 if before.alpha is None else before.alpha
    alpha = was + weight * (after.alpha - was)
    total = old * was + weight * (new * after.alpha - old * was)
    color = np.where(alpha > 1e-12, total / np.maximum(alpha, 1e-12), old + weight * (new - old))
    return after.with_values(color, "linear", alpha=alpha)


def adjust(
    picture, exposure=0, temperature=0, tint=0, black=0, white=1, gamma=1, saturation=1, vibrance=0
):
    grey = picture.color.shape[-1] == 1
    gains = 2.0 ** np.array([temperature / 2, -tint, -temperature / 2])
    gains = 1 if grey else gains / (gains @ TO_XYZ[1])
    picture = picture.with_values(picture.values("linear") * gains * 2.0**exposure, "linear")
    v = (picture.values() - black) / (white - black or 1)
    picture = picture.with_values(np.where(v > 0, abs(v) ** (1 / gamma), v))
    if grey:
        return picture
    lab = to_lab(picture.values("linear"))
    chroma = lab[..., 1:2] + 1j * lab[..., 2:]
    like_skin = (chroma / np.exp(1j * np.radians(50))).real / np.hypot(abs(chroma), 1)
    share = (1 - 0.8 * smoothstep(0.7, 0.93, like_skin)) / (1 + abs(chroma / 40) ** 2)
    lab[..., 1:] *= saturation * (1 + vibrance * share)
    return picture.with_values(from_lab(lab), "linear")


@dataclass(frozen=True)
class Table:
    """Either part may be None. The cube's axes are red, green and blue."""

    cube: np.ndarray | None
    shaper: np.ndarray | None = None
    cube_range: tuple = (0, 1)
    shaper_range: tuple = (0, 1)

    @staticmethod
    def _position(v, ends, size):
        low, high = (np.asarray(end, float) for end in ends)
        return np.clip((v - low) / (high - low), 0, 1) * (size - 1)

    def __call__(self, v):
        if self.shaper is not None:
            at = self._position(v, self.shaper_range, len(self.shaper))
            steps = np.arange(len(self.shaper))
            v = np.stack([np.interp(at[..., c], steps, self.shaper[:, c]) for c in range(3)], -1)
        if self.cube is None:
            return v
        at = self._position(v, self.cube_range, len(self.cube))
        corner = np.minimum(at.astype(int), len(self.cube) - 2)
        fraction = at - corner
        result = entry = self.cube[tuple(np.moveaxis(corner, -1, 0))]
        for axis in np.moveaxis(np.argsort(-fraction, axis=-1), -1, 0):
            corner = corner + np.eye(3, dtype=int)[axis]
            previous, entry = entry, self.cube[tuple(np.moveaxis(corner, -1, 0))]
            result = result + np.take_along_axis(fraction, axis[..., None], -1) * (entry - previous)
        return result


def lattice(side):
    """The identity cube."""
    return np.moveaxis(np.indices((side,) * 3), 0, -1) / (side - 1)


@functools.cache
def _warm_film():
    v = lattice(33)
    grey = v @ [[0.3], [0.59], [0.11]]
    v = grey + 0.9 * (v - grey)
    v = 0.7 * v + 0.3 * v * v * (3 - 2 * v)
    tints = (1 - grey) * [-0.01, 0.005, 0.012] + grey * [0.04, 0.008, -0.04]
    return Table(0.03 + 0.95 * np.clip(v + 6.75 * grey * (1 - grey) * tints, 0, 1))


TABLES = {}  # By the path of the file that a test wrote for each.


def extended(table, linear):
    """Each colour's result lies on the line from mid-grey's through that of the last colour that
    the table has on the way."""
    ends = table.cube_range if table.shaper is None else table.shaper_range
    low, high = to_linear(np.minimum(ends[0], 0)), to_linear(np.maximum(ends[1], 1))
    way = linear - 0.18
    times = np.maximum(way / (low - 0.18), way / (high - 0.18)).max(-1, keepdims=True).clip(1)
    grey, last = (to_linear(table(to_perceptual(0.18 + each))) for each in (0 * way, way / times))
    return to_perceptual(grey + times * (last - grey))


def lut(picture, file="warm-film", space="srgb"):
    table = _warm_film() if file == "warm-film" else TABLES[file]
    light = "perceptual" if space == "srgb" else picture.light
    v = picture.values(light) * np.ones(3)
    v = extended(table, to_linear(v)) if space == "srgb" and picture.light != "none" else table(v)
    if picture.color.shape[-1] == 1:
        weights = TO_XYZ[1:2].T
        v = v @ weights if light == "linear" else to_perceptual(to_linear(v) @ weights)
    return picture.with_values(v, light)


CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def smoothstep(start, end, x):
    t = np.clip((x - start) / (end - start), 0, 1) if end > start else 1.0 * (x > start)
    return t * t * (3 - 2 * t)


def shade(linear):
    """Oklab's lightness, chroma over lightness, and the hue as a complex number of size 1."""
    lightness, a, b = np.moveaxis(np.cbrt((linear @ CONES.T).clip(1e-12)) @ OKLAB.T, -1, 0)
    chroma = np.hypot(a, b)
    return lightness, chroma / (lightness.clip(0) + 0.05), (a + 1j * b) / np.maximum(chroma, 1e-3)


def object_weight(picture, caught, spared, tolerance, softness, saturation, surroundings):
    lightness, vivid, hue = shade(picture.values("linear"))
    caught, spared = ([shade(to_linear(color)) for color in each] for each in (caught, spared))
    caught = caught[:1] + [color for color in caught[1:] if color[1] >= 0.01]

    def likeness(hues, shares, count=None):
        return np.max(
            [
                (1 - smoothstep(*hues, abs(hue - h) / np.pi)) * smoothstep(*shares, vivid / s)
                for _, s, h in caught[:count]
            ],
            axis=0,
        )

    def distance(colors):
        terms = [
            [abs(hue - h), (vivid - s) / (vivid + s) / 2, 0.15 * (lightness - light)]
            for light, s, h in colors
        ]
        return np.linalg.norm(terms, axis=1).min(axis=0)

    def around(votes, share=1, most=np.inf):
        sigma = min(share * surroundings * min(votes.shape), most)
        return ndimage.gaussian_filter(votes, sigma, mode="nearest", truncate=8)

    outer = tolerance + softness
    sure = likeness((tolerance, outer), (0.75 * saturation, 1.25 * saturation))
    possible = likeness((outer, 2 * outer), (0.4 * saturation, 0.8 * saturation))
    lean = np.ones_like(sure)
    if spared:
        lean = (distance(spared) - distance(caught)) / (distance(spared) + distance(caught) + 0.01)
    present = 1 if picture.alpha is None else picture.alpha[..., 0].clip(0, 1)
    votes = present * sure * smoothstep(-0.1, 0.3, lean)
    yes, no = around(votes), around(present * possible * smoothstep(0, 0.3, -lean))
    weak = (lean < 0.05) & (possible > 0.02)
    areas, _ = ndimage.label(weak, np.ones((3, 3)))
    joined = np.isin(areas, areas[weak & (no > 2 * yes + 0.02)])
    beside = smoothstep(0.05, 0.2, around(1.0 * joined, 0.25))
    kept = 1 - beside * (1 - smoothstep(0.25, 0.35, around(votes, 0.25)))
    exact = sure * likeness((tolerance / 2, tolerance + softness / 4), (0.6, 0.85), 1)
    thin = around(present * exact * smoothstep(0.3, 0.6, lean), most=5)
    yes = kept * np.maximum(yes, 0.45 * smoothstep(0.052, 0.08, thin))
    weight = np.maximum(sure * smoothstep(0.1, 0.22, yes), possible * smoothstep(0.2, 0.45, yes))
    is_spared = joined * smoothstep(-0.05, 0.1, -lean)
    return (weight * (1 - is_spared))[..., None], is_spared[..., None]


def repainted(linear, old, new):
    lightness, vivid, _ = shade(linear)
    (old_light, old_vivid, _), (new_light, new_vivid, hue) = (
        shade(to_linear(c)) for c in (old, new)
    )
    slope, rise = (1 - new_light) / (1 - old_light), (lightness - old_light).clip(0)
    highlight = np.clip(slope, 1e-6, 1.5) * rise
    if slope < 1:
        highlight = rise / (1 + (1 / max(slope, 1e-6) - 1) * rise / (1 - old_light))
    painted = new_light * np.minimum(lightness / old_light, 1) + highlight
    share = vivid / old_vivid
    lightness = lightness + smoothstep(0, 0.7, share) * (painted - lightness)
    ab = new_vivid * np.where(share > 1, 2 - 1 / share.clip(1), share) * (lightness + 0.05) * hue
    return (np.dstack([lightness, ab.real, ab.imag]) @ np.linalg.inv(OKLAB).T) ** 3 @ np.linalg.inv(
        CONES
    ).T
