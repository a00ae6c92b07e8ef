"""Steps for any filter, derived from its declaration."""

import numpy as np

from support.images import scene
from support.recipes import declarations, step

# No formula gives their results, so they have tests of their own.
WITHOUT_FORMULA = {"heal", "select-object"}
NAMES = [name for name in declarations() if name not in WITHOUT_FORMULA]
LOPSIDED = [[1, -2, 0, 0.5, 0], [0, 3, -1, 0, 0.25], [-0.5, 0, 0, 1, -0.75]]

# Where the defaults change nothing, find nothing in a scene, or make the reference slow.
_BUSY = {
    "brightness-contrast": {"brightness": 0.1, "contrast": 1.3},
    "adjust": {
        "exposure": 0.3,
        "temperature": 0.4,
        "tint": -0.1,
        "black": -0.02,
        "gamma": 1.2,
        "saturation": 1.3,
        "vibrance": 0.4,
    },
    "convolve": {"matrix": LOPSIDED},
    "replace-color": {"tolerance": 0.1, "softness": 0.3},
    "surface-blur": {"sigma_space": 2},
    "motion-blur": {"length": 9, "angle": 25},
    "lens-blur": {"radius": 4},
    "median": {"radius": 2},
    "depth-refine": {"sigma_space": 1.5},
    "denoise": {"noise": 0.02},
    "deconvolve": {"iterations": 4},
    "local-contrast": {"shadows": 0.5, "highlights": -0.3},
    "smooth-skin": {"size": 9, "texture": 0.6},
    "curves": {
        "rgb": "0 0.03; 0.3 0.24; 0.7 0.8; 1 1",
        "red": "0.1 0; 0.5 0.6; 0.9 1",
        "blue": "0 0.1; 1 0.9",
    },
    "color-mixer": {
        "red_hue": 20,
        "orange_lightness": 0.3,
        "green_saturation": -0.6,
        "aqua_hue": -30,
        "blue_lightness": -0.5,
        "magenta_saturation": 0.4,
    },
    "grain": {"size": 40},
    "gradient": {
        "start_x": 0.4,
        "start_y": 0.3,
        "end_x": 0.7,
        "end_y": 0.8,
        "aspect": 1.4,
        "core": 0.2,
    },
    "range": {"low": 0.4, "high": 0.7, "softness": 0.3},
    "refine-mask": {"guide": "photo", "radius": 4, "grow": 1, "feather": 1},
}


def params(name):
    return {key.replace("-", "_"): param for key, param in declarations()[name]["params"].items()}


def plain(name, **settings):
    """The defaults, with a guide where one is required."""
    needed = {key: "photo" for key, param in params(name).items() if param["required"]}
    return step(name, **needed | settings)


def busy(name, **settings):
    """A step that visibly changes a scene."""
    return plain(name, **_BUSY.get(name, {}) | settings)


def each_choice(name):
    return [
        busy(name, **{key: choice})
        for key, param in params(name).items()
        for choice in param["choices"]
    ]


def each_edge(name, **settings):
    choices = params(name).get("edge", {}).get("choices")
    return [busy(name, edge=edge, **settings) for edge in choices] if choices else [busy(name)]


def random_matrix(width, height, low=-1.0, seed=0):
    return np.random.default_rng(seed).uniform(low, 1, (height, width)).round(4)


def separable_matrix(width, height, low=-1.0):
    return random_matrix(1, height, low, seed=1) * random_matrix(width, 1, low, seed=2)


def by_transform(**settings):
    """A matrix large enough for a device, too, to take a Fourier transform."""
    return step("convolve", matrix=random_matrix(37, 35, low=0), **settings)


def other_routes():
    """Settings that a filter is likely to compute by another algorithm than busy()'s."""
    return [
        step("gaussian-blur", sigma=7),
        step("gaussian-blur", sigma=40),
        step("gaussian-blur", sigma_x=0, sigma_y=25, edge="wrap"),
        step("unsharp-mask", sigma=20, edge="mirror"),
        step("convolve", matrix="box"),
        step("convolve", matrix=separable_matrix(15, 11, low=0), edge="zero"),
        step("convolve", matrix=separable_matrix(13, 9), divisor=20, edge="keep"),
        step("convolve", matrix=random_matrix(31, 27), divisor=100, offset=0.5, edge="wrap"),
        step("convolve", matrix=random_matrix(27, 31, low=0), edge="keep"),
        by_transform(),
        step("adjust", black=0.1, white=0.8),
        step("gaussian-blur", sigma=7, opacity=0.6, mask="photo", apply="color"),
        step("canny", sigma=0),
        step("canny", sigma=6),
        step("surface-blur", sigma_space=1.5, guide="photo"),
        step("replace-color", tolerance=0.2, output="transparent"),
        step("replace-color", match="object", catch="#3399cc", spare="#cc3366 #808080"),
        busy("depth-refine", iterations=2, holes="black"),
        step("motion-blur", length=70, angle=-58, edge="mirror"),
        step("spin-blur", angle=70, center_x=0.4, center_y=0.3),
        step("zoom-blur", amount=0.9, center_x=0.1, center_y=0.8),
        step("lens-blur", radius=19, blades=5, rotation=10, highlights=0.1, edge="wrap"),
        step("lens-blur", radius=2, guide="photo", focus=0.4),
        step("median", radius=7, percentile=30),
        step("denoise", noise=0.05, chroma=2),
        step("dehaze", amount=-0.6),
        step("smooth-skin", size=35),
        busy("color-mixer", monochrome="yes"),
        step("range", colors="#3399cc #cc3366", softness=0.4),
        busy("gradient", shape="radial", opacity=0.8, mask="photo"),
        step("refine-mask", guide="photo", radius=17),
        step("refine-mask", grow=-7),
    ]


def guides_for(image):
    height, width = image.pixels.shape[:2]
    return {"photo": scene(width, height, "rgb", "u8-perceptual", seed=5)}


def label(value):
    return str(value).replace(" ", ",")[:70]
