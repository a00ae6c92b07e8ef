/* A colour lookup table: a curve for each channel (the shaper), a cube, or one after the other. */
#pragma once

#include <glib.h>

#define CLFX_MAX_LUT_SIDE 256
#define CLFX_MAX_SHAPER_SIZE 65536
/* Far above any light, and low enough that no interpolation overflows. */
#define CLFX_MAX_LUT_VALUE 1e30f

/* Red, green, blue and an unused fourth, so that one load fetches an entry. */
typedef float ClfxLutEntry[4];

typedef struct {
  int size;              /* entries along an axis; 0 where the table lacks this part */
  float low[3], high[3]; /* the inputs that the first and the last entry stand for */
} ClfxLutAxes;

/* Immutable, free of pointers, and shared as a GAtomicRcBox. */
typedef struct {
  guint64 hash; /* of all that follows */
  ClfxLutAxes shaper, cube;
  ClfxLutEntry entries[]; /* the shaper's, then the cube's with red changing fastest */
} ClfxLut;

static inline size_t clfx_lut_entries(ClfxLutAxes shaper, ClfxLutAxes cube) {
  return (size_t)shaper.size + (size_t)cube.size * (size_t)cube.size * (size_t)cube.size;
}

static inline size_t clfx_lut_bytes(const ClfxLut *lut) {
  return sizeof *lut + clfx_lut_entries(lut->shaper, lut->cube) * sizeof(ClfxLutEntry);
}
