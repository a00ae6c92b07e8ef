/* A table in a compact form that keeps every bit, for XCF files and for the looks taken from them.
 *
 * After MARK comes the header, in little-endian words of 32 bits: the number of levels, then for
 * the shaper and the cube the size, three lows and three highs. A zlib stream follows. Its words
 * are each sample less that of the entry before, with all the lowest bytes first. A sample is a
 * whole level, or a float's bits where the number of levels is 0. */
#include "plugin/recipe/deflate.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/lut-table.h"

#include <math.h>
#include <string.h>

#define MARK "clfx look 1\n"

enum { MARK_BYTES = sizeof MARK - 1, PLANES = 4 };

typedef union {
  struct {
    guint32 levels;
    ClfxLutAxes shaper, cube;
  };
  guint32 words[15];
} Header;

typedef union {
  float value;
  guint32 bits;
} Sample;

static Header in_other_order(Header header) {
  for (size_t i = 0; i < G_N_ELEMENTS(header.words); i++)
    header.words[i] = GUINT32_TO_LE(header.words[i]);
  return header;
}

static guint32 word_of(float value, guint32 levels) {
  return levels ? (guint32)lrintf(CLAMP(value, 0, 1) * (float)levels) : (Sample){value}.bits;
}

static float value_of(guint32 word, guint32 levels) {
  return levels ? (float)word / (float)levels : (Sample){.bits = word}.value;
}

static gboolean has_only_levels(const ClfxLut *lut, size_t samples, guint32 levels) {
  for (size_t i = 0; i < samples; i++) {
    const float value = lut->entries[i / 3][i % 3];
    if (value_of(word_of(value, levels), levels) != value || signbit(value))
      return FALSE;
  }
  return TRUE;
}

GBytes *clfx_lut_pack(const ClfxLut *lut) {
  const size_t samples = 3 * clfx_lut_entries(lut->shaper, lut->cube);
  const guint32 levels = has_only_levels(lut, samples, G_MAXUINT8)    ? G_MAXUINT8
                         : has_only_levels(lut, samples, G_MAXUINT16) ? G_MAXUINT16
                                                                      : 0;
  g_autofree guint8 *planes = g_malloc_n(PLANES, samples);
  guint32 before[3] = {0};
  for (size_t i = 0; i < samples; i++) {
    const guint32 word = word_of(lut->entries[i / 3][i % 3], levels);
    for (size_t plane = 0; plane < PLANES; plane++)
      planes[plane * samples + i] = (guint8)((word - before[i % 3]) >> 8 * plane);
    before[i % 3] = word;
  }
  const Header header = in_other_order((Header){{levels, lut->shaper, lut->cube}});
  guint8 head[MARK_BYTES + sizeof header] = MARK;
  memcpy(head + MARK_BYTES, &header, sizeof header);
  return clfx_deflate_after(head, sizeof head, planes, PLANES * samples);
}

static ClfxLut *unpack(const guint8 *bytes, size_t length) {
  Header header;
  const size_t start = MARK_BYTES + sizeof header;
  if (length <= start || memcmp(bytes, MARK, MARK_BYTES) != 0)
    return NULL;
  memcpy(&header, bytes + MARK_BYTES, sizeof header);
  header = in_other_order(header);
  if (!clfx_lut_axes_are_valid(&header.shaper, &header.cube))
    return NULL;
  const size_t samples = 3 * clfx_lut_entries(header.shaper, header.cube);
  g_autofree guint8 *planes = g_try_malloc_n(PLANES, samples);
  if (!planes || !clfx_inflate_exactly(bytes + start, length - start, planes, PLANES * samples))
    return NULL;
  g_autoptr(ClfxLut) lut = clfx_lut_new(header.shaper, header.cube);
  guint32 words[3] = {0};
  for (size_t i = 0; i < samples; i++) {
    for (size_t plane = 0; plane < PLANES; plane++)
      words[i % 3] += (guint32)planes[plane * samples + i] << 8 * plane;
    const float value = lut->entries[i / 3][i % 3] = value_of(words[i % 3], header.levels);
    if (!(fabsf(value) <= CLFX_MAX_LUT_VALUE))
      return NULL;
  }
  return clfx_lut_seal(g_steal_pointer(&lut));
}

ClfxLut *clfx_lut_unpack(const void *bytes, size_t length, GError **error) {
  ClfxLut *lut = unpack(bytes, length);
  if (!lut)
    clfx_refuse(error, _("The table is damaged, or was saved by a newer version of clfx."));
  return lut;
}
