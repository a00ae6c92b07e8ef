"""denoise, deconvolve and local-contrast, in plain float64."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from support.images import to_perceptual
from support.libraries import fft, ndimage
from support.reference_color import smoothstep
from support.reference_noise import BAND, OPPONENT, even_noise, measure_noise, opponent

BINOMIAL = np.array([1, 5, 10, 10, 5, 1]) / 32
WINDOW = np.outer(np.kaiser(8, 2), np.kaiser(8, 2))
LUMINANCE = np.array([0.22248840, 0.71690369, 0.06060791])
BLACK_LEVEL, PERIOD = 0.002, 1.4


def reduce(v):
    for axis in (0, 1):
        at = 2 * np.arange((v.shape[axis] + 1) // 2) - 2
        v = sum(w * v.take(at + i, axis, mode="clip") for i, w in enumerate(BINOMIAL))
    return v


def expand(v, shape):
    for axis in (0, 1):
        own, odd = np.divmod(np.arange(shape[axis]), 2)
        taps = [(10, own), (5, own + 2 * odd - 1), (1, own - 2 * odd + 1)]
        v = sum(w * v.take(at, axis, mode="clip") for w, at in taps) / 16
    return v


def haar(count):
    if count == 1:
        return np.ones((1, 1))
    return (
        np.vstack([np.kron(haar(count // 2), [1, 1]), np.kron(np.eye(count // 2), [1, -1])])
        / 2**0.5
    )


def along(matrix, groups):
    return np.einsum("ij,gj...->gi...", matrix, groups)


def block_sums(squares):
    for _ in range(2):
        fours = squares[0::4] + squares[1::4] + squares[2::4] + squares[3::4]
        squares = (fours[:-1] + fours[1:]).T
    return squares.ravel()


def best_matches(luma, pad, search, nearness):
    """For each block on the grid, the offsets of the 16 least distances. A distance counts to 14
    bits, and ties go to the offset that comes first."""
    rows, columns = (-(-(side - 2 * pad) // 4) + 2 for side in luma.shape)
    shifted = sliding_window_view(luma, (4 * rows, 4 * columns))[
        pad - 4 - search :, pad - 4 - search :
    ]
    offsets = np.mgrid[-search : search + 1, -search : search + 1].reshape(2, -1).T
    own = shifted[search, search]
    distances = np.array([block_sums((shifted[y, x] - own) ** 2) for y, x in offsets + search]).T
    distances += nearness * (offsets**2).sum(axis=1)
    fraction, exponent = np.frexp(distances)
    distances = np.ldexp(np.floor(fraction * 2**14), exponent - 14)
    order = np.argsort(distances, kind="stable")[:, :16]
    return offsets[order]


def collaborate(v, pilot, noise, variances, search, threshold):
    """One round of block matching and collaborative filtering. Returns the noise found in `v`."""
    height, width, channels = v.shape
    variances, pad = variances.clip(1e-14, 1e6), search + 8
    image, guide = (
        np.pad(opponent(each), ((pad, pad), (pad, pad), (0, 0)), "reflect")
        for each in (v, v if pilot is None else pilot)
    )
    corners = np.mgrid[-4:height:4, -4:width:4].reshape(2, -1).T + pad
    unit = 64 * variances[0, 1:4].mean()
    offsets = best_matches(guide[..., 0], pad, search, 5e-5 * unit)
    found, weights = np.zeros_like(image), np.zeros_like(image)
    y, x = np.moveaxis(corners[:, None] + offsets, 2, 0)
    blocks = [sliding_window_view(each, (8, 8), (0, 1))[y, x] for each in (image, guide)]
    gains = noise.gain_at(blocks[1][:, 0, 0].mean(axis=(1, 2)) / math.sqrt(channels))
    own, guiding = (along(haar(16), fft.dctn(each, axes=(3, 4), norm="ortho")) for each in blocks)
    ratio = guiding**2 / (threshold * np.multiply.outer(gains, variances[:, BAND])[:, None])
    share = 1 / (1 + ratio ** (3 if pilot is None else 1))
    share[:, 0, :, 0, 0] = 0
    weight = WINDOW / (1 + ((1 - share) ** 2).sum(axis=(1, 3, 4), keepdims=True))
    removed = fft.idctn(along(haar(16).T, own * share), axes=(3, 4), norm="ortho")
    c, dy, dx = np.ogrid[:channels, :8, :8]
    at = np.ravel_multi_index(
        (y[..., None, None, None] + dy, x[..., None, None, None] + dx, c), image.shape
    )
    for total, terms in ((found, weight * removed), (weights, weight + 0 * removed)):
        total += np.bincount(at.ravel(), terms.ravel(), total.size).reshape(total.shape)
    found = found[pad:-pad, pad:-pad] / weights[pad:-pad, pad:-pad]
    return found @ OPPONENT if channels == 3 else found


def denoise(picture, noise=0, amount=1, chroma=1):
    if amount == 0:
        return picture
    v = picture.values()
    model = even_noise(noise, v.shape[2]) if noise else measure_noise(v, picture.alpha)
    variances = model.variances * (amount * np.array([[1], [chroma], [chroma]])[: v.shape[2]]) ** 2
    pilot = v - collaborate(v, None, model, variances, 12, 10)
    estimate = v - collaborate(v, pilot, model, variances, 7, 0.65)
    if picture.is_clipped:
        sigmas = np.sqrt((model.level * min(amount, 1)) ** 2 * model.gains[[0, -1]] + 1e-14)
        low, high = (
            0.4 * s * 2 ** (1.345 - 3.36 * t / s).clip(-40, 1.345)
            for s, t in zip(sigmas, (estimate, 1 - estimate), strict=True)
        )
        estimate = estimate - low + high
    left = variances[:, :1] * np.outer([0.35, 0.6, 0.6][: v.shape[2]], 0.4 ** np.arange(5)) / 16
    half = reduce(estimate)
    blotches = collaborate(reduce(half), None, model, left, 3, 7)
    return picture.with_values(estimate - expand(expand(blotches, half.shape), v.shape))


def blur(v, sigma, **options):
    return ndimage.gaussian_filter(v, sigma, mode="nearest", **{"truncate": 8} | options)


def luminance_of(picture):
    linear = picture.values("linear")
    return (linear @ LUMINANCE if linear.shape[2] == 3 else linear[..., 0]).clip(0)


def filled(brightness, alpha, sigma, grey):
    if alpha is None:
        return brightness
    presence = (16 * alpha[..., 0]).clip(0, 1)
    fill = (blur(brightness * presence, sigma) + 0.01 * grey) / (blur(presence, sigma) + 0.01)
    return brightness * presence + (1 - presence) * fill


def brightened(picture, share):
    linear = picture.values("linear")
    return picture.with_values(linear + share[..., None] * (linear + BLACK_LEVEL), "linear")


def deconvolve(picture, sigma=1, iterations=20, threshold=0.01):
    if sigma == 0 or iterations == 0:
        return picture
    luminance = filled(luminance_of(picture), picture.alpha, 2 * sigma + 1, 0.18)
    estimate = given = luminance + BLACK_LEVEL
    reach = {"radius": math.ceil(4 * sigma)}
    for _ in range(iterations):
        estimate = estimate * blur(given / blur(estimate, sigma, **reach), sigma, **reach)
    smooth = blur(to_perceptual(luminance), 1)
    steepness = np.hypot(*(ndimage.sobel(smooth, axis, mode="nearest") for axis in (0, 1))) / 4
    weight = smoothstep(threshold, 2 * threshold, blur(steepness, 1.5 * sigma)) if threshold else 1
    return brightened(picture, weight * (estimate / given - 1))


def lightness_of(y):
    return np.where(y > 216 / 24389, 1.16 * np.cbrt(y) - 0.16, y * 24389 / 2700)


def luminance_at(lightness):
    return np.where(lightness > 0.08, ((lightness + 0.16) / 1.16) ** 3, lightness * 2700 / 24389)


def detail_function(difference):
    angle = np.pi * difference / PERIOD
    return PERIOD / np.pi * np.sin(angle) * np.cos(angle) ** 7


def local_laplacian(lightness):
    """The paper's fast form: a pyramid for each of many reference values, with cubic interpolation
    between them at each level's own lightness."""
    references = np.arange(-1, 66) / 64
    level, stack, laplacians = lightness, detail_function(lightness[..., None] - references), []
    while not laplacians or min(level.shape) > 16:
        coarser = reduce(stack)
        laplacian = stack - expand(coarser, level.shape)
        below = np.floor(level * 64).clip(0, 63).astype(int)
        t = level * 64 - below
        weights = [
            -t * (t - 1) * (t - 2) / 6,
            (t + 1) * (t - 1) * (t - 2) / 2,
            -(t + 1) * t * (t - 2) / 2,
            (t + 1) * t * (t - 1) / 6,
        ]
        laplacians.append(
            sum(
                w * np.take_along_axis(laplacian, below[..., None] + i, 2)[..., 0]
                for i, w in enumerate(weights)
            )
        )
        level, stack = reduce(level), coarser
    detail = laplacians.pop()
    for laplacian in reversed(laplacians):
        detail = laplacian + expand(detail, laplacian.shape)
    return detail


def local_contrast(picture, amount=0.5, shadows=0, highlights=0):
    if amount == shadows == highlights == 0:
        return picture
    luminance = luminance_of(picture)
    lightness = lightness_of(luminance)
    seen = filled(lightness.clip(0, 1), picture.alpha, min(lightness.shape) / 16, 0.5)
    detail = expand(local_laplacian(reduce(seen)), lightness.shape)
    base = (lightness - detail).clip(0, 1)
    wanted = amount * detail + base * (1 - base) * (
        shadows * (1 - base) ** 2 + highlights * base**2
    )
    room = np.where(wanted > 0, 1 - lightness, lightness).clip(0)
    change = wanted * room / np.sqrt(room**2 + wanted**2 + 1e-12)
    return brightened(
        picture, (luminance_at(lightness + change) - luminance) / (luminance + BLACK_LEVEL)
    )
