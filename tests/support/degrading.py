"""What a camera does to a picture. Pixels are height x width x channels, from 0 to 255."""

import numpy as np

from support.images import to_linear, to_perceptual
from support.libraries import cv2, ndimage


def white_noise(pixels, levels, seed=0):
    noise = np.random.default_rng(seed).normal(0, levels, pixels.shape)
    return np.rint(pixels + noise).clip(0, 255).astype(np.uint8)


def camera_noise(pixels, gain=0.004, quality=90):
    """Shot and read noise on a Bayer mosaic, then demosaicing and JPEG. Also returns what the
    same mosaic gives without noise, which is what a denoiser could reach."""
    linear = to_linear(pixels / 255)
    mosaic = linear[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = linear[::2, ::2, 0], linear[1::2, 1::2, 2]

    def develop(raw):
        samples = np.rint(raw.clip(0, 1) * 65535).astype(np.uint16)
        return 255 * to_perceptual(cv2.cvtColor(samples, cv2.COLOR_BayerBG2RGB_EA) / 65535)

    deviation = np.sqrt(gain * mosaic + (1.5 * gain) ** 2)
    noisy = develop(mosaic + deviation * np.random.default_rng(0).normal(size=mosaic.shape))
    options = [cv2.IMWRITE_JPEG_QUALITY, quality]
    file = cv2.imencode(".jpg", np.rint(noisy).astype(np.uint8)[..., ::-1], options)[1]
    return np.ascontiguousarray(cv2.imdecode(file, cv2.IMREAD_COLOR)[..., ::-1]), develop(mosaic)


def soft_lens(pixels, sigma=1.0, levels=1.5):
    blurred = ndimage.gaussian_filter(to_linear(pixels / 255), (sigma, sigma, 0), mode="nearest")
    return white_noise(255 * to_perceptual(blurred), levels)


def decibels(pixels, clean):
    return 10 * np.log10(255**2 / (np.mean((pixels.astype(float) - clean) ** 2) + 1e-9))
