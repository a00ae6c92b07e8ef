"""Runs inside GIMP 3, as Python-Fu, and carries out the calls of tests/support/gimp3.py.

Images, layers and filters are named by their IDs.
"""

import os
import pickle
import socket
import time
import traceback

import gi

gi.require_versions({"Gimp": "3.0", "Gegl": "0.4"})
from gi.repository import Gegl, Gimp, Gio  # noqa: E402


def _whole(drawable):
    return Gegl.Rectangle.new(0, 0, drawable.get_width(), drawable.get_height())


def new_image(width, height, grey, precision):
    base = Gimp.ImageBaseType.GRAY if grey else Gimp.ImageBaseType.RGB
    precision = getattr(Gimp.Precision, precision)
    return Gimp.Image.new_with_precision(width, height, base, precision).get_id()


def assign_adobe_rgb(image):
    assert Gimp.Image.get_by_id(image).set_color_profile(Gimp.ColorProfile.new_rgb_adobe())


def assign_profile(image, icc):
    profile = Gimp.ColorProfile.new_from_icc_profile(icc)
    assert Gimp.Image.get_by_id(image).set_color_profile(profile)


def select(image, *box):
    """An ellipse, or without a box nothing."""
    image = Gimp.Image.get_by_id(image)
    assert (
        image.select_ellipse(Gimp.ChannelOps.REPLACE, *box) if box else Gimp.Selection.none(image)
    )


def layers(image):
    return {layer.get_name(): layer.get_id() for layer in Gimp.Image.get_by_id(image).get_layers()}


def rename(item, name):
    Gimp.Item.get_by_id(item).set_name(name)


def new_layer(image, width, height, kind, encoding, pixels):
    image, kind = Gimp.Image.get_by_id(image), getattr(Gimp.ImageType, kind)
    layer = Gimp.Layer.new(image, "layer", width, height, kind, 100, Gimp.LayerMode.NORMAL)
    image.insert_layer(layer, None, 0)
    paint(layer.get_id(), 0, 0, width, height, encoding, pixels)
    return layer.get_id()


def paint(layer, x, y, width, height, encoding, pixels):
    layer = Gimp.Drawable.get_by_id(layer)
    buffer = layer.get_buffer()
    buffer.set(Gegl.Rectangle.new(x, y, width, height), encoding, pixels)
    buffer.flush()
    layer.update(x, y, width, height)


def read(layer, encoding):
    layer = Gimp.Drawable.get_by_id(layer)
    pixels = layer.get_buffer().get(_whole(layer), 1, encoding, Gegl.AbyssPolicy.NONE)
    return pixels, layer.get_width(), layer.get_height()


def _as_property(kind, text):
    convert = {
        "gdouble": float,
        "gint": int,
        "gboolean": lambda word: word == "yes",
        "GeglColor": Gegl.Color.new,
    }
    return convert.get(kind, str)(text)


def apply(layer, operation, properties, live=False, aux=None):
    """The properties are text. Returns the milliseconds that GIMP took."""
    layer = Gimp.Drawable.get_by_id(layer)
    effect = Gimp.DrawableFilter.new(layer, operation, "")
    config = effect.get_config()
    for name, text in properties.items():
        config.set_property(name, _as_property(config.find_property(name).value_type.name, text))
    if aux:
        effect.set_aux_input("aux", Gimp.Drawable.get_by_id(aux))
    effect.update()
    start = time.perf_counter()
    (layer.append_filter if live else layer.merge_filter)(effect)
    return 1000 * (time.perf_counter() - start)


def live_filters(layer):
    """The operation and the text properties of each."""
    found = []
    for effect in Gimp.Drawable.get_by_id(layer).get_filters():
        config = effect.get_config()
        texts = [
            each.name for each in config.list_properties() if each.value_type.name == "gchararray"
        ]
        found.append(
            (effect.get_operation_name(), {key: config.get_property(key) for key in texts})
        )
    return found


def edit_live_filter(layer, name, value):
    (effect,) = Gimp.Drawable.get_by_id(layer).get_filters()
    effect.get_config().set_property(name, value)
    effect.update()


def merge_live_filters(layer):
    Gimp.Drawable.get_by_id(layer).merge_filters()


def visible(image):
    """A new layer, in no image's stack, with what the canvas shows."""
    image = Gimp.Image.get_by_id(image)
    return Gimp.Layer.new_from_visible(image, image, "visible").get_id()


def save(image, path):
    file = Gio.File.new_for_path(path)
    assert Gimp.file_save(Gimp.RunMode.NONINTERACTIVE, Gimp.Image.get_by_id(image), file, None)


def _with_top_layer(image):
    return image.get_id(), image.get_layers()[0].get_id()


def load(path):
    return _with_top_layer(Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path(path)))


def duplicate(image):
    """The copy keeps no undo steps."""
    copy = Gimp.Image.get_by_id(image).duplicate()
    copy.undo_disable()
    return _with_top_layer(copy)


def delete(image):
    Gimp.Image.get_by_id(image).delete()


def script_fu(code):
    procedure = Gimp.get_pdb().lookup_procedure("plug-in-script-fu-eval")
    config = procedure.create_config()
    config.set_property("run-mode", Gimp.RunMode.NONINTERACTIVE)
    config.set_property("script", code)
    assert procedure.run(config).index(0) == Gimp.PDBStatusType.SUCCESS


def serve():
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ["CLFX_TEST_SOCKET"])
        stream = connection.makefile("rwb")
        while stream.peek(1):
            function, arguments, options = pickle.load(stream)
            try:
                answer = (globals()[function](*arguments, **options), None)
            except Exception:
                answer = (None, traceback.format_exc())
            pickle.dump(answer, stream)
            stream.flush()


if __name__ == "__main__":
    serve()
