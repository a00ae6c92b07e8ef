#include "plugin/recipe/deflate.h"

#include <gio/gio.h>

/* Higher levels take several times as long, and save a few per cent. */
#define COMPRESSION 3

GBytes *clfx_deflate_after(const void *head, size_t head_bytes, const void *data, size_t bytes) {
  g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
  g_autoptr(GZlibCompressor) zlib =
      g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, COMPRESSION);
  g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(zlib));
  g_output_stream_write_all(memory, head, head_bytes, NULL, NULL, NULL);
  g_output_stream_write_all(stream, data, bytes, NULL, NULL, NULL);
  g_output_stream_close(stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

gboolean clfx_inflate_exactly(const void *from, size_t length, void *to, size_t wanted) {
  g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  gsize taken = 0, written = 0;
  g_autoptr(GError) error = NULL;
  return g_converter_convert(G_CONVERTER(zlib), from, length, to, wanted, G_CONVERTER_INPUT_AT_END,
                             &taken, &written, &error) == G_CONVERTER_FINISHED &&
         written == wanted;
}
