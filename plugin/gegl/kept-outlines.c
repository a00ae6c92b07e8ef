#include "plugin/gegl/kept-outlines.h"

#include "kernels/model/model.h"
#include "plugin/gegl/runners.h"
#include "plugin/recipe/carried-outlines.h"
#include "plugin/recipe/outlines.h"

#include <stdlib.h>

/* Retouching a few spots leaves it the same picture. Another product on the same white does not. */
enum { SIDE = 32, SAMPLES = SIDE * SIDE, MOST_CHANGED = SAMPLES / 200, TOLERANCE = 6 };

static void take_samples(GeglBuffer *input, GeglRectangle bounds, guint8 *samples) {
  for (int i = 0; i < SAMPLES; i++) {
    const GeglRectangle pixel = {bounds.x + (2 * (i % SIDE) + 1) * bounds.width / (2 * SIDE),
                                 bounds.y + (2 * (i / SIDE) + 1) * bounds.height / (2 * SIDE), 1,
                                 1};
    gegl_buffer_get(input, &pixel, 1, babl_format("Y' u8"), &samples[i], 1, GEGL_ABYSS_NONE);
  }
}

/* NULL where the text has none. */
static guint8 *read_samples(const char *text) {
  g_autofree char *line = g_strndup(text ? text : "", text ? strcspn(text, " \n") : 0);
  gsize length = 0;
  g_autofree guint8 *samples = g_base64_decode(line, &length);
  return length == SAMPLES ? g_steal_pointer(&samples) : NULL;
}

static gboolean differ(const guint8 *a, const guint8 *b) {
  int changed = 0;
  for (int i = 0; i < SAMPLES; i++)
    changed += abs(a[i] - b[i]) > TOLERANCE;
  return changed > MOST_CHANGED;
}

gboolean clfx_outlines_bring_up_to_date(char **text, ClfxRecipe *recipe, const ClfxJob *job,
                                        GeglBuffer *input, GeglRectangle bounds, GError **error) {
  guint8 samples[SAMPLES];
  take_samples(input, bounds, samples);
  g_autofree guint8 *earlier = read_samples(*text);
  const gboolean is_stale = earlier && differ(earlier, samples) && clfx_model_is_there(NULL);
  g_autoptr(ClfxRecipe) found = clfx_recipe_copy(recipe);
  if (is_stale)
    clfx_recipe_forget_outlines(found);
  if (!clfx_find_shared(job, found, error))
    return FALSE;
  clfx_recipe_forget_outlines(recipe);
  clfx_recipe_borrow_outlines(recipe, found, FALSE);
  g_autofree char *first = g_base64_encode(earlier && !is_stale ? earlier : samples, SAMPLES);
  g_autofree char *rest = clfx_outlines_text(found);
  g_free(*text);
  *text = g_strconcat(first, "\n", rest, NULL);
  return TRUE;
}
