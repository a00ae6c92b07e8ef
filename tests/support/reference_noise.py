"""How much noise a picture has, by channel, frequency and brightness, in plain float64."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIDE, BRIGHTNESSES = 8, 8
_k = np.arange(SIDE)
DCT = np.cos(np.pi * np.outer(_k, _k + 0.5) / SIDE) * np.where(_k == 0, 8**-0.5, 0.5)[:, None]
BAND = np.digitize(np.add.outer(_k, _k), [3, 5, 7, 10])
COUNTS = np.bincount(BAND.ravel()[1:])
OPPONENT = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])
TINY = 1e-10


@dataclass
class Noise:
    variances: np.ndarray  # channels x bands
    gains: np.ndarray  # of the variances, by brightness
    level: float

    def gain_at(self, brightness):
        return np.interp(brightness * BRIGHTNESSES - 0.5, range(BRIGHTNESSES), self.gains)


def opponent(v):
    return v @ OPPONENT.T if v.shape[2] == 3 else v


def even_noise(level, channels):
    return Noise(np.full((channels, 5), level**2), np.ones(BRIGHTNESSES), level)


def samples_of(v, alpha):
    """For each usable block: its bands' energies, its neighbours' roughness and its brightness."""
    step = max(int(math.sqrt(v.shape[0] * v.shape[1] / 30000)), 3) | 1

    def blocks(planes):
        return sliding_window_view(planes, (SIDE, SIDE), (0, 1))[::step, ::step]

    powers = (DCT @ blocks(opponent(v)) @ DCT.T) ** 2
    powers[..., 0, 0] = 0
    energy = np.stack([powers[..., band == BAND].sum(-1) for band in range(5)], -1) / COUNTS
    bins = (blocks(v).mean(axis=(2, 3, 4)) * BRIGHTNESSES).clip(0, BRIGHTNESSES - 1).astype(int)
    usable = blocks(abs(abs(v - 0.5) - 0.5) < 1e-4).mean(axis=(2, 3, 4)) < 0.15
    usable &= energy.sum(axis=(2, 3)) > TINY
    if alpha is not None:
        usable &= (blocks(alpha) > 0).all(axis=(2, 3, 4))
    apart, (rows, columns) = -(-SIDE // step), bins.shape
    own = np.pad(np.sqrt(energy[..., 0, :2].sum(-1)), apart, mode="edge")
    corners = [(0, apart), (2 * apart, apart), (apart, 0), (apart, 2 * apart)]
    roughness = sum(own[y : y + rows, x : x + columns] for y, x in corners)
    return energy[usable], roughness[usable], bins[usable]


def typical(energy, roughness):
    """The median of the flattest tenth, as the mean of a χ² distribution."""
    chosen = np.argsort(roughness, kind="stable")[: max(int(0.1 * len(roughness)), 16)]
    return np.sort(energy[chosen], axis=0)[len(chosen) // 2] / (1 - 2 / (9 * COUNTS)) ** 3


def gains_of(energy, roughness, bins):
    levels, tilts = np.zeros(BRIGHTNESSES), np.full(BRIGHTNESSES, np.inf)
    for index in range(BRIGHTNESSES):
        if (bins == index).sum() >= max(128, len(bins) // 100):
            bands = typical(energy[bins == index, 0], roughness[bins == index])
            levels[index] = (bands[2:] + TINY).sum()
            tilts[index] = (bands[:2].sum() + TINY) / levels[index]
    if np.isinf(tilts).all():
        return np.ones(BRIGHTNESSES)
    distances = abs(np.subtract.outer(range(BRIGHTNESSES), range(BRIGHTNESSES)))
    weights = ((1.4 - tilts / tilts.min()) / 0.4).clip(0, 1) * 0.1**distances
    gains = (weights @ levels / weights.sum(axis=1) * 1.7**distances).min(axis=1)
    return gains / gains[bins].mean()


def measure_noise(v, alpha):
    channels = v.shape[2]
    if min(v.shape[:2]) < SIDE:
        return even_noise(0, channels)
    energy, roughness, bins = samples_of(v, alpha)
    if len(bins) < 32:
        return even_noise(0, channels)
    gains = gains_of(energy, roughness, bins)
    bands = typical(energy / gains[bins, None, None], roughness / np.sqrt(gains[bins]))
    even = (1.5 * bands[:, 4:] - 0.5 * bands[:, 3:4]).clip(0, bands[:, 4:])
    rest = (bands - even).clip(0)
    share = 1 - (even / (even + rest[:, 2:3] + TINY)) ** 2
    share[0] *= np.clip(2.4 - rest[0, 0] / (rest[0, 1] + TINY), 0, 1)
    rest[0, 0] = min(rest[0, 0], 1.4 * rest[0, 1])
    if channels == 3:
        inferred = 8 * (share * rest)[1:, 1].min() / (rest[0, 1] + TINY)
        share[0] = max(share[0, 0], min(inferred, 1))
        share[0] *= np.clip(1 - even[1:].min() / (even[0, 0] + rest[0, 3] + TINY) / 0.4, 0, 1)
    level = math.sqrt(((even + share * rest) @ COUNTS).mean() / COUNTS.sum())
    weights = np.array([[1.9, 3, 4.8, 7.7, 12.3], [2.5] * 5, [2.5] * 5])
    return Noise(even + weights[:channels] * share * rest, gains, level)
