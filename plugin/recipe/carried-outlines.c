#include "plugin/recipe/carried-outlines.h"

#include "plugin/recipe/deflate.h"
#include "plugin/recipe/outlines.h"

#include <string.h>

#define MARK "clfx outline 1\n"

enum { MARK_BYTES = sizeof MARK - 1, CELLS = CLFX_OUTLINE_CELLS, BYTES = 2 * CELLS };

static char *start_of_line(const char *question) {
  g_autofree char *escaped = g_uri_escape_string(question, "|", FALSE);
  return g_strconcat(escaped, " ", NULL);
}

char *clfx_outlines_text(const ClfxRecipe *recipe) {
  GString *text = g_string_new(NULL);
  for (guint step = 0; step < recipe->steps->len; step++) {
    const ClfxOutline *outline = clfx_step_outline(recipe->steps->pdata[step]);
    if (!outline)
      continue;
    g_autofree guint8 *planes = g_malloc(BYTES);
    for (size_t i = 0; i < CELLS; i++) {
      planes[i] = (guint8)(outline->cells[i] >> 8);
      planes[CELLS + i] = (guint8)outline->cells[i];
    }
    g_autoptr(GBytes) packed = clfx_deflate_after(MARK, MARK_BYTES, planes, BYTES);
    g_autofree char *start = start_of_line(outline->question);
    g_autofree char *coded =
        g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    g_string_append_printf(text, "%s%s\n", start, coded);
  }
  return g_string_free(text, FALSE);
}

static void unpack(const char *coded, ClfxStep *step) {
  gsize length = 0;
  g_autofree guint8 *packed = g_base64_decode(coded, &length), *planes = g_malloc(BYTES);
  if (length <= MARK_BYTES || memcmp(packed, MARK, MARK_BYTES) != 0 ||
      !clfx_inflate_exactly(packed + MARK_BYTES, length - MARK_BYTES, planes, BYTES))
    return;
  g_autofree guint16 *cells = g_malloc(BYTES);
  for (size_t i = 0; i < CELLS; i++)
    cells[i] = (guint16)(planes[i] << 8 | planes[CELLS + i]);
  clfx_step_set_outline(step, cells);
}

void clfx_outlines_attach(const char *text, ClfxRecipe *recipe) {
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", CLFX_MAX_STEPS + 2);
  for (guint step = 0; step < recipe->steps->len; step++) {
    g_autofree char *question = clfx_step_question(recipe->steps->pdata[step]);
    g_autofree char *start = question ? start_of_line(question) : NULL;
    for (char **line = lines; start && *line; line++)
      if (g_str_has_prefix(*line, start)) {
        unpack(*line + strlen(start), recipe->steps->pdata[step]);
        **line = '\0';
        break;
      }
  }
}
