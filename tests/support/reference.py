"""What a chain of steps should give, in float64, and how near a result has to be."""

import hashlib
import pickle
from dataclasses import replace

import numpy as np

from support import reference_filters
from support.images import Image, relight
from support.recipes import as_list, recipe_text
from support.reference_color import blend
from support.reference_denoise import denoise
from support.reference_filters import Picture, matrix_and_divisor
from support.reference_finishing import (
    MASKS,
    color_mixer,
    curves,
    dehaze,
    grain,
    smooth_skin,
    vignette,
)
from support.reference_lens import lens_blur, median
from support.reference_paths import motion_blur, spin_blur, zoom_blur
from support.reference_restoration import deconvolve, local_contrast

FILTERS = (
    reference_filters.FILTERS
    | MASKS
    | {
        formula.__name__.replace("_", "-"): formula
        for formula in (
            lens_blur,
            motion_blur,
            spin_blur,
            zoom_blur,
            median,
            denoise,
            deconvolve,
            local_contrast,
            dehaze,
            smooth_skin,
            curves,
            color_mixer,
            vignette,
            grain,
        )
    }
)

GAUSSIAN_LEVELS, OTHER_LEVELS = 0.5, 0.05
BLURS = {
    "gaussian-blur",
    "unsharp-mask",
    "lens-blur",
    "motion-blur",
    "spin-blur",
    "zoom-blur",
    "deconvolve",
    "local-contrast",
    "refine-mask",
    "smooth-skin",
}
# Rounding may put another block into one of denoise's groups.
DENOISE_DECIBELS = 55
DECIDING_FILTERS, MAY_DIFFER = {"canny", "depth-refine"}, 0.001

_results = {}  # A cache: every back end is held to the same references.


def picture_of(image):
    finite = np.isfinite(image.values)
    values = np.where(finite, image.values, 0)
    alpha = values[..., -1:] if image.has_alpha else None
    holes = ~finite.all(axis=-1, keepdims=True)
    return Picture(values[..., : image.colors], alpha, image.light, holes, image.is_integer)


def aligned(guide, image):
    height, width = image.pixels.shape[:2]
    columns = np.clip(np.arange(width) - guide.offset[0], 0, guide.pixels.shape[1] - 1)
    rows = np.clip(np.arange(height) - guide.offset[1], 0, guide.pixels.shape[0] - 1)
    return picture_of(Image(guide.pixels[np.ix_(rows, columns)], guide.light))


def mask_weights(mask, image):
    picture = picture_of(mask)
    own = (picture.color * (1 if picture.alpha is None else picture.alpha)).mean(axis=-1)
    columns = np.arange(image.pixels.shape[1]) - mask.offset[0]
    rows = np.arange(image.pixels.shape[0]) - mask.offset[1]
    inside = np.ix_(rows.clip(-1, own.shape[0]) + 1, columns.clip(-1, own.shape[1]) + 1)
    return np.pad(own.clip(0, 1), 1)[inside][..., None]


def _as_guide(picture):
    """A kept picture is read as perceptual values."""
    light = "none" if picture.light == "none" else "perceptual"
    return replace(picture, color=picture.values(light), light=light)


def _take_blend(settings, image, guides, kept):
    """Takes the keys that every step has out of `settings`, as the weight and `apply`."""
    weight, inverted = settings.pop("opacity", 1), settings.pop("invert_mask", "no") == "yes"
    if "mask" in settings:
        name = settings.pop("mask")
        mask = _image_of(_as_guide(kept[name])) if name in kept else guides[name]
        weight = weight * abs(inverted - mask_weights(mask, image))
    return weight, settings.pop("apply", "all")


def _image_of(picture):
    planes = [picture.color] if picture.alpha is None else [picture.color, picture.alpha]
    return Image(np.dstack(planes), picture.light)


def _stored(picture, image):
    if not image.is_integer:
        return picture
    alpha = None if picture.alpha is None else picture.alpha.clip(0, 1)
    return replace(picture, color=picture.color.clip(0, 1), alpha=alpha, is_clipped=True)


def _compute(steps, image, guides):
    picture, kept = picture_of(image), {}
    drawable = {"has_bytes": image.pixels.dtype == np.uint8, "drawable_light": image.light}
    for step in steps:
        settings = dict(step.settings)
        on, name = settings.pop("on", None), settings.pop("as", None)
        before = replace(kept.get(on, picture), **drawable)
        if settings.pop("enabled", "yes") == "no":
            white = Picture(np.ones_like(picture.color[..., :1]), None, "none")
            kept |= {name: white if step.filter in MASKS and not on else before} if name else {}
            continue
        if guide := settings.get("guide"):
            settings["guide"] = (
                _as_guide(kept[guide]) if guide in kept else aligned(guides[guide], image)
            )
        elif on and step.filter == "refine-mask":
            settings["guide"] = picture
        weight, apply = _take_blend(settings, image, guides, kept)
        result = FILTERS[step.filter](before, **settings)
        if step.filter not in MASKS:
            result = _stored(result, image)
            if np.any(weight != 1) or apply != "all":
                result = _stored(blend(before, result, weight, apply), image)
        elif name or on:
            result = Picture(result * weight, None, "none")
        else:
            opaque = None if before.alpha is None else np.ones_like(result)
            color = result * weight * np.ones_like(before.color)
            result = replace(before, color=color, alpha=opaque, holes=False)
        if name or on:
            kept[name or on] = result
        else:
            picture = result
    return _image_of(picture)


def expected(steps, image, guides=None):
    """The result before the format's rounding: a float64 Image in the source's light."""
    key = hashlib.sha256(pickle.dumps((recipe_text(steps), image, guides))).digest()
    if key not in _results:
        _results[key] = _compute(as_list(steps), image, guides)
    return _results[key]


def gain(step):
    settings = step.settings
    if step.filter == "convolve":
        m, divisor = matrix_and_divisor(settings.get("matrix", "box"), settings.get("divisor", 0))
        return max(1, abs(m).sum() / abs(divisor))
    return max(1, abs(settings.get("contrast", 1)), settings.get("amount", 1))


def _matches_an_object(step):
    return step.settings.get("match") == "object"


def bound(steps, image):
    """In 8-bit levels. In a chain, each step's gain also scales the error that it is handed."""
    levels = 0
    for step in as_list(steps):
        blurs = step.filter in BLURS or _matches_an_object(step)
        levels = (levels + (GAUSSIAN_LEVELS if blurs else OTHER_LEVELS)) * gain(step)
    return levels * max(1, abs(picture_of(image).color).max())


def _displayed(values, image):
    """The colour on the sRGB curve, and the alpha, which is 1 where the image has none."""
    color = relight(values[..., : image.colors], image.light, "perceptual")
    return color, values[..., -1:] if image.has_alpha else np.ones_like(values[..., :1])


def errors(got, wanted):
    """Per sample, in 8-bit levels as displayed, on colour times alpha, less `got`'s rounding."""
    if got.is_integer:
        rounding = 0.5 / np.iinfo(got.pixels.dtype).max
    else:
        rounding = 0.5 * np.spacing(abs(got.pixels)).astype(float)
    ends = [_displayed(got.values + sign * rounding, got) for sign in (-1, 1)]
    corners = np.array([np.dstack([c * a, a]) for c, _ in ends for _, a in ends])
    color, alpha = _displayed(wanted.values, wanted)
    exact = np.dstack([color * alpha, alpha])
    beyond = np.maximum(corners.min(axis=0) - exact, exact - corners.max(axis=0)).clip(0)
    return 255 * np.where(np.isfinite(beyond), beyond, np.inf)


def _worst(distance, got, wanted):
    y, x, channel = np.unravel_index(distance.argmax(), distance.shape)
    return (
        f"worst {distance.max():.4g} at x={x} y={y} channel {channel} of "
        f"{got.pixels.shape[1]}x{got.pixels.shape[0]}: "
        f"got {got.values[y, x]}, wanted {wanted.values[y, x]}"
    )


def assert_close(got, wanted, levels, may_differ=0.0, label=""):
    __tracebackhide__ = True
    assert got.pixels.shape == wanted.pixels.shape, label
    with np.errstate(invalid="ignore"):
        distance = errors(got, wanted)
    wrong = (distance > levels).any(axis=-1)
    if wrong.sum() > may_differ * wrong.size:
        raise AssertionError(
            f"{label[:200]}: {wrong.sum()} pixels ({wrong.mean():.3%}) are more than "
            f"{levels:.3g} levels off; {_worst(distance, got, wanted)}"
        )


def assert_close_on_average(got, wanted, levels, label):
    __tracebackhide__ = True
    assert got.pixels.shape == wanted.pixels.shape, label
    with np.errstate(invalid="ignore"):
        distance = errors(got, wanted)
    mean = np.sqrt(np.mean(distance[..., : got.pixels.shape[2]] ** 2))
    assert mean <= levels, (
        f"{label[:200]}: on average {mean:.3g} levels off; {_worst(distance, got, wanted)}"
    )


def assert_within_accuracy(got, wanted, steps, image):
    """Holds `got` to the accuracy that these steps promise on this source image."""
    __tracebackhide__ = True
    if any(step.filter == "denoise" for step in as_list(steps)):
        assert_close_on_average(
            got,
            wanted,
            255 / 10 ** (DENOISE_DECIBELS / 20) * max(map(gain, as_list(steps))),
            recipe_text(steps),
        )
        return
    decides = any(
        step.filter in DECIDING_FILTERS or "spare" in step.settings for step in as_list(steps)
    )
    assert_close(got, wanted, bound(steps, image), MAY_DIFFER * decides, recipe_text(steps))


def assert_matches_reference(got, steps, image, guides=None, region=None):
    __tracebackhide__ = True
    wanted = expected(steps, image, guides)
    assert_within_accuracy(got, wanted.crop(region) if region else wanted, steps, image)


def assert_same_bits(got, wanted, where=True):
    """`where` selects samples: it broadcasts against height x width x channels."""
    __tracebackhide__ = True
    assert (got.pixels.shape, got.pixels.dtype) == (wanted.pixels.shape, wanted.pixels.dtype)
    bits = f"u{got.pixels.itemsize}"
    changed = (got.pixels.view(bits) != wanted.pixels.view(bits)) & where
    if changed.any():
        distance = np.where(changed, np.nan_to_num(abs(got.values - wanted.values)) + 1e-300, 0)
        raise AssertionError(f"{changed.sum()} samples differ; {_worst(distance, got, wanted)}")


def psnr(got, wanted):
    return -10 * np.log10(np.mean((got.values - wanted.values) ** 2) + 1e-30)
