"""The finishing filters and the masks, in plain float64, on sRGB images."""

import math
from dataclasses import replace

import numpy as np

from support.images import relight, to_linear
from support.libraries import interpolate, ndimage
from support.reference_color import CONES, OKLAB, TO_XYZ, smoothstep, to_lab
from support.reference_filters import blur
from support.reference_restoration import reduce

IDENTITY = "0 0; 1 1"
BANDS = ("red", "orange", "yellow", "green", "aqua", "blue", "purple", "magenta")
BAND_HUES = (22, 58, 100, 140, 195, 252, 300, 342, 382)


def places(picture):
    """The column and the row of each pixel, and the picture's width and height."""
    height, width = picture.color.shape[:2]
    y, x = np.mgrid[:height, :width][..., None]
    return x, y, width, height


def alpha_of(picture):
    return 1 if picture.alpha is None else picture.alpha


def as_rgb(v):
    return v * np.ones(3)


def mean(v, sigma):
    return blur(v, sigma, sigma, "clamp")


def count_halvings(length, least):
    return max(math.floor(math.log2(length / least)), 0)


def halved(v, halvings):
    for _ in range(halvings):
        v = reduce(v)
    return v


def enlarged(v, halvings, shape):
    at = (np.indices(shape[:2]) + 0.5) / 2**halvings - 0.5
    planes = np.moveaxis(v, -1, 0)
    return np.dstack([ndimage.map_coordinates(p, at, order=1, mode="nearest") for p in planes])


def follow(v, text):
    x, y = np.array(sorted([float(n) for n in point.split()] for point in text.split(";"))).T
    return interpolate.PchipInterpolator(x, y)(v.clip(x[0], x[-1])) + v - v.clip(0, 1)


def curves(picture, rgb=IDENTITY, red=IDENTITY, green=IDENTITY, blue=IDENTITY):
    v = picture.values()
    if v.shape[-1] == 3:
        v = np.dstack([follow(v[..., c], text) for c, text in enumerate((red, green, blue))])
    return picture.with_values(follow(v, rgb))


def color_mixer(picture, monochrome="no", **bands):
    """Each of `bands`, such as red_hue, is 0 by default."""
    light = picture.values("linear")
    if light.shape[-1] == 1:
        return picture
    cones = light @ CONES.T
    roots = np.where(cones > (6 / 29) ** 3, np.cbrt(cones), cones * 841 / 108 + 4 / 29)
    lightness, a, b = np.moveaxis(roots @ OKLAB.T, -1, 0)
    chroma = a + 1j * b
    hue = (np.angle(chroma, deg=True) - BAND_HUES[0]) % 360 + BAND_HUES[0]
    band, past = np.divmod(np.interp(hue, BAND_HUES, range(9)), 1)

    def mixed(values):
        own, following = (np.take(values, band.astype(int) + i, mode="wrap") for i in (0, 1))
        return own + smoothstep(0, 1, past) * (following - own)

    hues, saturations, lightnesses = (
        np.array([bands.get(f"{name}_{kind}", 0) for name in BANDS])
        for kind in ("hue", "saturation", "lightness")
    )
    vividness = abs(chroma) ** 2 / (abs(chroma) ** 2 + (0.07 * lightness) ** 2 + 1e-6)
    gain = 4 ** (mixed(lightnesses) * vividness)[..., None]
    if monochrome == "yes":
        return picture.with_values(as_rgb(gain * (light @ TO_XYZ[1])[..., None]), "linear")
    chroma = chroma * mixed((1 + saturations) * np.exp(1j * np.radians(hues)))
    roots = np.dstack([lightness, chroma.real, chroma.imag]) @ np.linalg.inv(OKLAB).T
    cones = np.where(roots > 6 / 29, roots**3, (roots - 4 / 29) * 108 / 841)
    return picture.with_values(gain * (cones @ np.linalg.inv(CONES).T), "linear")


def random_at(x, y, seed):
    word = 2**32
    bits = (x * 0x9E3779B1 + y * 0x7FEB352D + seed * 0x846CA68B) % word
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        bits = (bits ^ bits >> shift) * factor % word
    return (bits >> 9) / 2**23 - 0.5


def vignette(
    picture, amount=-0.7, midpoint=0.7, roundness=0, softness=0.7, center_x=0.5, center_y=0.5
):
    if amount == 0:
        return picture
    x, y, width, height = places(picture)
    stretch = (width / height) ** max(roundness, 0)
    u, v = 2 * ((x + 0.5) / width - center_x), 2 * ((y + 0.5) / height - center_y)
    distance = np.hypot(u * stretch, v) / np.hypot(stretch, 1)
    distance += max(-roundness, 0) * (((u**8 + v**8) / 2) ** (1 / 8) - distance)
    start = midpoint * (1 - softness)
    gain = 2 ** (amount * smoothstep(start, start + softness, distance))
    picture = picture.with_values(picture.values("linear") * gain, "linear")
    dither = 0.98 / 255 * random_at(x, y, -1) * picture.has_bytes
    return replace(picture, color=picture.color + dither)


def lattice_noise(x, y, pitch, angle, seed):
    at = (x + 1j * y) * np.exp(-1j * angle) / max(pitch, 1)
    column, row = np.floor(at.real).astype(int), np.floor(at.imag).astype(int)
    corners = [(column + i, row + j) for i in (0, 1) for j in (0, 1)]
    weights = np.array([(1 - abs(at.real - i)) * (1 - abs(at.imag - j)) for i, j in corners])
    total = (weights * [random_at(i, j, seed) for i, j in corners]).sum(axis=0)
    return total / np.linalg.norm(weights, axis=0) * math.sqrt(12) * min(pitch, 1)


def grain(picture, amount=0.3, size=1, roughness=0.5, seed=0):
    x, y, width, height = places(picture)
    pitch, mix, seed = size * max(width, height) / 2048, roughness * math.pi / 3, 2 * int(seed)
    noise = math.cos(mix) * lattice_noise(x, y, pitch, 0.55, seed)
    noise += math.sin(mix) * lattice_noise(x, y, 2.3 * pitch, 1.25, seed + 1)
    v = picture.values()
    return picture.with_values(v + 0.4 * amount * noise * v.clip(0, 1) * (1 - v.clip(0, 1)))


def air_of(coarse):
    """`coarse` is premultiplied RGBA."""
    height, width = coarse.shape[:2]
    cells = [coarse[y : y + 4, x : x + 4] for y in range(0, height, 4) for x in range(0, width, 4)]
    sums = sum((c.clip(0, 1).min() + 1e-3) ** 16 * c.clip(0, 1e6).mean((0, 1)) for c in cells)
    air = sums[:3] / (sums[3] + 1e-300)
    return air.clip(max(air.max() / 2, 0.05))


def dehaze(picture, amount=0.5):
    light, alpha = picture.values("linear"), alpha_of(picture)
    halvings = count_halvings(max(light.shape[:2]), 256)
    coarse = halved(
        np.dstack([as_rgb(light * alpha), alpha * np.ones_like(light[..., :1])]), halvings
    )
    air, side = air_of(coarse), max(coarse.shape[:2])

    def dark_channel(v):
        return (v / air).min(axis=-1, keepdims=True).clip(0, 1)

    dark = (dark_channel(coarse[..., :3]) + 1 - coarse[..., 3:]).clip(0, 1)
    window = 2 * (side // 100) + 3
    opened = ndimage.grey_opening(dark, (window, window, 1), mode="nearest")
    d, o, dd, do = (mean(v, side / 40) for v in (dark, opened, dark**2, dark * opened))
    slope = (do - d * o) / (dd - d * d + 1e-3)
    slope, offset = (
        enlarged(mean(v, side / 40), halvings, light.shape) for v in (slope, o - slope * d)
    )
    veil = (slope * dark_channel(light) + offset).clip(0, dark_channel(light))
    share = veil * (0.95 - 0.3 * veil**6)
    gain = 1 / (1 - amount * share) if amount > 0 else 1 + amount * (0.8 * share + 0.2)
    air = air[: light.shape[-1]]
    return picture.with_values(air + gain * (light - air), "linear")


def likeness_to_skin(color):
    r, g, b = np.split(color, 3, -1)
    over_green, over_blue = ((r - other) / (r.clip(0) + 0.02) for other in (g, b))
    return (
        smoothstep(0.02, 0.08, over_green)
        * (1 - smoothstep(0.45, 0.6, over_green))
        * smoothstep(0.15, 0.3, r)
        * smoothstep(0.04, 0.14, over_blue)
        * (1 - smoothstep(0.7, 0.85, over_blue))
    )


def smooth_skin(picture, size=0, amount=0.6, texture=1):
    v = picture.values()
    size = size or math.sqrt(v.shape[0] * v.shape[1]) / 60
    halvings = count_halvings(size, 8)
    coarse_size = size / 2**halvings
    seen = v.clip(-16, 16) * np.clip(alpha_of(picture), 0, 1)
    poreless = mean(seen, max(size / 20, 0.6))
    color, square = (
        mean(halved(each, halvings), 0.4 * coarse_size)
        for each in (seen, seen.mean(axis=-1, keepdims=True) ** 2)
    )
    tone = color.mean(axis=-1, keepdims=True)
    unrest = (square - tone**2).clip(0) / (0.11 * (0.95 * tone.clip(0) + 0.02)) ** 2
    skin = (likeness_to_skin(color) if v.shape[-1] == 3 else 1) / (1 + unrest**2)
    even, skin = (
        enlarged(mean(each, 0.2 * coarse_size), halvings, v.shape) for each in (skin * color, skin)
    )
    change = even - skin * poreless
    contrast = np.mean((change / skin.clip(1e-4) / 0.16) ** 2, axis=-1, keepdims=True)
    pores = skin * (texture - 1) * (v * alpha_of(picture) - poreless)
    return picture.with_values(v + (amount * change + pores) / (1 + contrast**2))


# A mask filter returns its values, as height x width x 1.


def gradient(
    picture, shape="linear", start_x=0.5, start_y=0, end_x=0.5, end_y=0.5, aspect=1, core=0
):
    x, y, width, height = places(picture)
    way = complex((end_x - start_x) * width, (end_y - start_y) * height) or 1e-3j
    at = (x + 0.5 - start_x * width + 1j * (y + 0.5 - start_y * height)) / way
    if shape == "linear":
        return 1 - smoothstep(0, 1, at.real)
    return 1 - smoothstep(core, 1, np.hypot(at.real, at.imag / aspect * (shape == "radial")))


def range_(picture, low=0, high=1, softness=0.1, colors="", tolerance=0.08):
    lab = to_lab(picture.values("linear")) / 100
    lightness = lab[..., :1].clip(0, 1)
    weight = np.clip(16 * alpha_of(picture), 0, 1)
    for beyond in (low - lightness, lightness - high):
        weight = weight * (1 - smoothstep(0, softness, beyond))
    counted = [0.3, 1, 1] if picture.color.shape[-1] == 3 else [0.3, 0, 0]
    picked = [to_linear(np.array(list(bytes.fromhex(word[1:]))) / 255) for word in colors.split()]
    distances = [np.linalg.norm((lab - to_lab(c) / 100) * counted, axis=-1) for c in picked]
    nearest = np.min(distances, axis=0)[..., None] if picked else 0
    return weight * (1 - smoothstep(tolerance, tolerance + softness, nearest))


def fit_colors(colors, mask, radius):
    """By weighted least squares: the colours' weights, and a constant."""
    weight = 0.02 + ((2 * mean(mask, radius / 2) - 1) * (2 * mask - 1)) ** 4
    terms = np.dstack([colors, np.ones_like(mask)])
    outer = (terms[..., None] * terms[..., None, :]).reshape(*mask.shape[:2], 16)
    normal = (mean(weight * outer, radius) / mean(weight, radius)).reshape(*mask.shape[:2], 4, 4)
    wanted = mean(weight * terms * mask, radius) / mean(weight, radius)
    fit = np.linalg.solve(normal + np.diag([4e-4, 4e-4, 4e-4, 0]), wanted[..., None])
    return mean(fit[..., 0], radius / 4)


def snapped(rough, guide, radius):
    halvings = count_halvings(radius, 8)
    colors = (as_rgb(guide.values().clip(0, 1)) - 0.5) * np.clip(alpha_of(guide), 0, 1)
    near_edge, mask = smoothstep(0.002, 0.042, 0.5 - abs(mean(rough, radius / 2) - 0.5)), rough
    for _ in range(2):
        fit = fit_colors(halved(colors, halvings), halved(mask, halvings), radius / 2**halvings)
        fit = enlarged(fit, halvings, rough.shape)
        fitted = (fit[..., :3] * colors).sum(axis=-1, keepdims=True) + fit[..., 3:]
        mask = rough + near_edge * (((fitted - 0.15) / 0.7).clip(0, 1) - rough)
    return mask


def grown(mask, growth):
    radius = math.floor(abs(growth) + 0.5)
    turned = int(0.293 * radius + 0.25)
    y, x = abs(np.mgrid[-radius : radius + 1, -radius : radius + 1])
    octagon = (x + y <= 2 * (radius - turned))[..., None]
    extreme = ndimage.maximum_filter if growth > 0 else ndimage.minimum_filter
    return extreme(mask, footprint=octagon, mode="nearest")


def refine_mask(picture, guide=None, radius=0, grow=0, feather=0):
    stored = relight(picture.color, picture.light, picture.drawable_light or picture.light)
    mask = (stored.mean(axis=-1, keepdims=True) * alpha_of(picture)).clip(0, 1)
    if guide is not None:
        mask = snapped(mask, guide, max(radius or math.sqrt(mask.size) / 50, 1))
    return mean(grown(mask, grow), feather / 2)


MASKS = {"gradient": gradient, "range": range_, "refine-mask": refine_mask}
