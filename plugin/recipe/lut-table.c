#include "plugin/recipe/lut-table.h"

#include "plugin/base/hash.h"

#include <math.h>

ClfxLut *clfx_lut_new(ClfxLutAxes shaper, ClfxLutAxes cube) {
  ClfxLut *lut = g_atomic_rc_box_alloc0(clfx_lut_bytes(&(ClfxLut){0, shaper, cube}));
  lut->shaper = shaper;
  lut->cube = cube;
  return lut;
}

ClfxLut *clfx_lut_seal(ClfxLut *lut) {
  lut->hash = 0;
  lut->hash = clfx_hash_add_bytes(0, lut, clfx_lut_bytes(lut));
  return lut;
}

ClfxLut *clfx_lut_ref(ClfxLut *lut) {
  return g_atomic_rc_box_acquire(lut);
}

void clfx_lut_unref(ClfxLut *lut) {
  g_atomic_rc_box_release(lut);
}

gboolean clfx_lut_range_is_valid(const ClfxLutAxes *axes) {
  gboolean valid = TRUE;
  for (int channel = 0; channel < 3; channel++) {
    const float span = axes->high[channel] - axes->low[channel];
    valid &= span >= 1 / CLFX_MAX_LUT_VALUE && span <= 2 * CLFX_MAX_LUT_VALUE;
  }
  return valid;
}

static gboolean axes_are_valid(const ClfxLutAxes *axes, int most) {
  return axes->size == 0 ||
         (axes->size >= 2 && axes->size <= most && clfx_lut_range_is_valid(axes));
}

gboolean clfx_lut_axes_are_valid(const ClfxLutAxes *shaper, const ClfxLutAxes *cube) {
  return axes_are_valid(shaper, CLFX_MAX_SHAPER_SIZE) && axes_are_valid(cube, CLFX_MAX_LUT_SIDE) &&
         (shaper->size || cube->size);
}

ClfxLut *clfx_lut_from_bytes(const void *bytes, size_t length) {
  ClfxLut head;
  if (length <= sizeof head)
    return NULL;
  memcpy(&head, bytes, sizeof head);
  if (!clfx_lut_axes_are_valid(&head.shaper, &head.cube) || length != clfx_lut_bytes(&head))
    return NULL;
  return memcpy(g_atomic_rc_box_alloc(length), bytes, length);
}
