"""Profiles, masks and looks, as GIMP hands them over."""

import numpy as np
import pytest

from support.files import flat, need_all_of_gimp, read_image, write_png
from support.gimp import GimpError
from support.images import photograph, store
from support.profiles import PROPHOTO, SPACES

INVERT = "brightness-contrast contrast=-1"
HALF = np.repeat(np.arange(32)[None, :, None] >= 16, 32, 0).astype(np.uint8) * 255


def shown(gimp, folder, space, srgb, recipe):
    """The result of filtering these sRGB values in another space, as sRGB levels."""
    path = write_png(
        folder / "a.png", store(space.from_srgb(srgb), "u16-perceptual").pixels, space.icc()
    )
    layer = gimp.call("gimp-image-get-active-layer", gimp.call("file-png-load", 1, path, path))
    gimp.chain(layer, recipe)
    return 255 * space.to_srgb(gimp.read(layer) / 65535).clip(0, 1)


@pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)
def test_one_photograph_shows_alike_in_every_profile(cpu_gimp, tmp_path, space):
    photo = photograph("astronaut.png").crop((100, 250, 160, 140))
    for recipe in ("gaussian-blur sigma=3", "lut file=teal-and-orange"):
        wanted = cpu_gimp.filtered(photo, [recipe]).pixels
        assert abs(shown(cpu_gimp, tmp_path, space, photo.values, recipe) - wanted).max() < 2
    orange = np.full((9, 9, 3), [0xE0, 0x6A, 0x3C]) / 255
    blue = shown(cpu_gimp, tmp_path, space, orange, "replace-color from=#e06a3c to=#3c78c0")
    assert abs(blue - [0x3C, 0x78, 0xC0]).max() < 1


def test_prophoto_stripes_blur_to_half_the_light(cpu_gimp, command, tmp_path):
    stripes, recipe = np.indices((16, 16, 3))[1] % 2.0, "gaussian-blur sigma=3 edge=wrap"
    assert abs(shown(cpu_gimp, tmp_path, PROPHOTO, stripes, recipe) - 188).max() < 1
    result = read_image(command.convert(tmp_path / "a.png", "b.png", "-r", recipe))
    assert abs(255 * PROPHOTO.to_srgb(result / 65535) - 188).max() < 1


@pytest.mark.parametrize("kind", ["layer", "channel", "layer mask"])
def test_what_can_be_a_mask(cpu_gimp, kind):
    image, layer = cpu_gimp.new_image(flat((40, 40, 40)))
    if kind == "layer":
        cpu_gimp.new_layer(image, HALF.repeat(3, 2), "Sky")
    elif kind == "channel":
        mask = cpu_gimp.call("gimp-channel-new", image, 32, 32, "Sky", 50, (0, 0, 0))
        cpu_gimp.call("gimp-image-insert-channel", image, mask, 0, 0)
        cpu_gimp.write(mask, HALF)
    else:
        owner = cpu_gimp.new_layer(image, flat((0, 0, 0)), "Sky")
        mask = cpu_gimp.call("gimp-layer-create-mask", owner, 0)
        cpu_gimp.call("gimp-layer-add-mask", owner, mask)
        cpu_gimp.write(mask, HALF)
    cpu_gimp.chain(layer, f"{INVERT} mask={'mask-of:' * (kind == 'layer mask')}Sky")
    assert np.array_equal(cpu_gimp.read(layer), np.where(HALF, 215, 40).repeat(3, 2))
    with pytest.raises(GimpError, match="Sea"):
        cpu_gimp.chain(layer, f"{INVERT} mask=Sea")


def test_a_masked_chain_in_gimp_and_from_the_shell(cpu_gimp, command, tmp_path):
    recipe = "surface-blur opacity=0.7 mask=Skin | lut file=warm-film"
    need_all_of_gimp()
    face = photograph("astronaut.png").crop((190, 100, 32, 32)).pixels
    results = []
    for skin in (0 * HALF, HALF):
        image, layer = cpu_gimp.new_image(face)
        cpu_gimp.new_layer(image, skin.repeat(3, 2), "Skin")
        cpu_gimp.chain(layer, recipe)
        results.append(cpu_gimp.read(layer))
    unmasked, masked = results
    assert np.array_equal(masked[:, :8], unmasked[:, :8]) and (masked != unmasked).any()

    cpu_gimp.call("gimp-item-set-visible", cpu_gimp.call("gimp-image-get-active-layer", image), 0)
    cpu_gimp.write(layer, face)
    cpu_gimp.call("gimp-xcf-save", 1, image, layer, tmp_path / "a.xcf", "a.xcf")
    result = read_image(command.convert(tmp_path / "a.xcf", "b.png", "-r", recipe))
    assert np.array_equal(result[..., :3], masked)
