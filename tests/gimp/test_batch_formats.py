"""What survives a batch, as other libraries read its results."""

import numpy as np
import PIL.Image
import PIL.ImageCms
import pytest

from support import reference
from support.files import INVERT, read_image, write_image, write_picture
from support.images import Image, scene
from support.recipes import step

ARTIST, ORIENTATION = 0x013B, 0x0112


@pytest.fixture
def convert(file_gimp, tmp_path):
    def convert(source, extension="", recipe=INVERT):
        report = file_gimp.batch(source, tmp_path / "out", recipe, extension)
        assert report.done == 1, report.failures
        return (tmp_path / "out" / source.name).with_suffix("." + (extension or source.suffix[1:]))

    return convert


def picture(layout="rgb"):
    return PIL.Image.fromarray(scene(48, 32, layout, "u8-perceptual").pixels)


@pytest.mark.parametrize(
    "name, layout, precision",
    [
        ("a.png", "rgba", "u16-perceptual"),
        ("a.png", "y", "u8-perceptual"),
        ("a.TIF", "rgb", "u16-perceptual"),
        ("a.webp", "rgb", "u8-perceptual"),
        ("a.ppm", "rgb", "u16-perceptual"),
        ("a.bmp", "rgb", "u8-perceptual"),
    ],
)
def test_depth_and_alpha(convert, tmp_path, name, layout, precision):
    source = write_image(tmp_path / name, scene(48, 32, layout, precision).pixels)
    before, after = Image(read_image(source)), Image(read_image(convert(source)))
    assert after.pixels.dtype == before.pixels.dtype
    reference.assert_matches_reference(after, step("brightness-contrast", contrast=-1), before)


@pytest.mark.parametrize("extension", ["jpg", "png", "tif"])
def test_profile_metadata_and_orientation(convert, tmp_path, extension):
    profile = PIL.ImageCms.ImageCmsProfile(PIL.ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace("sRGB".encode("utf-16-be"), "Mine".encode("utf-16-be"))
    exif = PIL.Image.Exif()
    exif[ARTIST], exif[ORIENTATION] = "A camera", 6
    picture().save(tmp_path / "a.jpg", quality=95, icc_profile=profile, exif=exif, subsampling=0)

    path = convert(tmp_path / "a.jpg", extension)
    result = PIL.Image.open(path)
    assert result.info["icc_profile"] == profile
    assert result.getexif()[ARTIST] == "A camera"
    assert result.getexif().get(ORIENTATION, 1) == 1
    upright = np.rot90(np.array(picture()), -1)
    assert abs(255 - read_image(path).astype(int) - upright).mean() < 5


@pytest.mark.parametrize("tables", [{"quality": 60}, {"quality": 98}, {"qtables": [[3] * 64] * 2}])
def test_jpeg_quality_is_not_lowered(convert, tmp_path, tables):
    picture().save(tmp_path / "a.jpg", subsampling=0, **tables)
    before, after = (
        PIL.Image.open(each) for each in (tmp_path / "a.jpg", convert(tmp_path / "a.jpg"))
    )
    assert sum(map(sum, after.quantization.values())) <= sum(map(sum, before.quantization.values()))
    assert [component[1:3] for component in after.layer] == [(1, 1)] * 3


def test_jpeg_gets_white_for_transparency(convert, tmp_path):
    source = write_image(tmp_path / "a.png", np.full((16, 16, 4), (200, 200, 0, 0), np.uint8))
    assert read_image(convert(source, "jpg")).min() >= 254


@pytest.mark.parametrize("name, mode", [("a.png", "RGB"), ("a.gif", "P")])
def test_indexed_files_are_converted(convert, tmp_path, name, mode):
    indexed = picture().quantize(16)
    indexed.save(tmp_path / name)
    result = PIL.Image.open(convert(tmp_path / name))
    assert result.mode == mode
    assert np.array_equal(result.convert("RGB"), 255 - np.array(indexed.convert("RGB")))


@pytest.fixture
def layered(file_gimp, tmp_path):
    """An XCF with a patch and a hidden layer. Returns its path, that layer, and what shows."""
    pixels, hidden = (scene(48, 32, "rgb", "u8-perceptual", seed).pixels for seed in (0, 1))
    image, layer = file_gimp.new_image(pixels)
    file_gimp.new_layer(image, np.full((9, 9, 3), 70, np.uint8), offset=(-4, 3))
    file_gimp.call("gimp-item-set-visible", file_gimp.new_layer(image, hidden, "Photo"), False)
    file_gimp.call("gimp-image-select-rectangle", image, 2, 0, 0, 5, 5)
    file_gimp.call("gimp-file-save", 1, image, layer, tmp_path / "a.xcf", "a.xcf")
    pixels[3:12, :5] = 70
    return tmp_path / "a.xcf", Image(hidden), Image(pixels)


def test_layers_are_merged_and_can_be_guides(convert, layered):
    path, hidden, visible = layered
    blur = step("surface-blur", sigma_space=2, guide="Photo")
    result = Image(read_image(convert(path, "png", str(blur)))[..., :3])
    reference.assert_matches_reference(result, blur, visible, {"Photo": hidden})


def test_a_layered_file_is_never_replaced_by_its_result(file_gimp, layered):
    path = layered[0]
    before = path.read_bytes()
    assert "layers" in file_gimp.batch(path, path.parent, INVERT, overwrite=True).failures
    assert path.read_bytes() == before


def test_a_plain_file_can_be_replaced(file_gimp, tmp_path):
    path = write_picture(tmp_path / "a.png")
    before = read_image(path)
    assert file_gimp.batch(path, tmp_path, INVERT, overwrite=True).done == 1
    assert np.array_equal(read_image(path), 255 - before)
