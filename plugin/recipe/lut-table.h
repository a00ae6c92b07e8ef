/* Colour tables: making and sharing them, and their file formats. Errors are CLFX_ERROR_INPUT. */
#pragma once

#include "kernels/api/lut.h"

/* Enough for a side of 256 with six decimals. */
#define CLFX_MAX_CUBE_BYTES ((size_t)512 << 20)

static inline ClfxLutAxes clfx_lut_unit_axes(int size) {
  return (ClfxLutAxes){size, {0, 0, 0}, {1, 1, 1}};
}

/* All zeros. Fill it, and seal it before sharing it. */
ClfxLut *clfx_lut_new(ClfxLutAxes shaper, ClfxLutAxes cube);
ClfxLut *clfx_lut_seal(ClfxLut *lut);
ClfxLut *clfx_lut_ref(ClfxLut *lut);
void clfx_lut_unref(ClfxLut *lut);

/* Whether the inputs rise, by enough to divide by. */
gboolean clfx_lut_range_is_valid(const ClfxLutAxes *axes);

gboolean clfx_lut_axes_are_valid(const ClfxLutAxes *shaper, const ClfxLutAxes *cube);

/* A copy of a table's own bytes, such as another process sends. NULL if they are no table. */
ClfxLut *clfx_lut_from_bytes(const void *bytes, size_t length);

/* A .cube file's text (valid UTF-8), in Adobe's or Resolve's dialect. The error names the line. */
ClfxLut *clfx_cube_parse(const char *text, GError **error);

/* A Hald CLUT: a square PNG whose pixels are the cube's entries. The error names the file. */
ClfxLut *clfx_hald_load(const char *path, GError **error);

/* clfx's own compact form, which keeps every bit. */
GBytes *clfx_lut_pack(const ClfxLut *lut);
ClfxLut *clfx_lut_unpack(const void *bytes, size_t length, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxLut, clfx_lut_unref)
