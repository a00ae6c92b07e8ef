#include "ui/render/draft.h"

#include "ui/render/resample.h"

/* The margin round the region, in multiples of the recipe's lengths, and at least in pixels. */
#define MARGIN_LENGTHS 3
#define LEAST_MARGIN 16

typedef struct {
  ClfxPixels pixels;
  double scale;
} Reduced;

struct ClfxDraft {
  const ClfxPixels *drawable;
  const ClfxTones *tones;
  GHashTable *reduced; /* by the ClfxPixels that it came from */
  ClfxRecipe *recipe;
  ClfxGuide *guides;
  ClfxRect crop;
  double scale;
  ClfxJob job;
};

static void reduced_free(void *data) {
  Reduced *reduced = data;
  clfx_pixels_clear(&reduced->pixels);
  g_free(reduced);
}

ClfxDraft *clfx_draft_new(const ClfxPixels *drawable, const ClfxTones *tones) {
  ClfxDraft *draft = g_new0(ClfxDraft, 1);
  draft->drawable = drawable;
  draft->tones = tones;
  draft->reduced = g_hash_table_new_full(NULL, NULL, NULL, reduced_free);
  return draft;
}

void clfx_draft_free(ClfxDraft *draft) {
  g_hash_table_unref(draft->reduced);
  g_clear_pointer(&draft->recipe, clfx_recipe_free);
  g_free(draft->guides);
  g_free(draft);
}

/* Returns how far the scaled recipe reaches, roughly. */
static double scale_lengths(ClfxRecipe *recipe, double scale) {
  double reach = 0;
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxStep *step = g_ptr_array_index(recipe->steps, i);
    double longest = 0;
    for (int p = 0; p < step->filter->n_params; p++) {
      const ClfxParam *param = &step->filter->params[p];
      if (param->in_pixels) {
        step->values[p].number = MAX(step->values[p].number * scale, param->min);
        longest = MAX(longest, step->values[p].number);
      }
    }
    reach += step->enabled ? MARGIN_LENGTHS * longest : 0;
  }
  return reach;
}

static ClfxFormat reduced_format(ClfxFormat format) {
  if (format.type != CLFX_U8 || format.light == CLFX_LIGHT_LINEAR)
    format.type = CLFX_FLOAT;
  return format;
}

static ClfxSource describe(const ClfxDraft *draft, const ClfxPixels *pixels) {
  return clfx_pixels_source(
      &(ClfxPixels){.rect = draft->crop, .format = reduced_format(pixels->format)}, 0);
}

ClfxJob *clfx_draft_plan(ClfxDraft *draft, const ClfxFrameRequest *request, ClfxRect region,
                         double scale, ClfxRect *placed) {
  g_clear_pointer(&draft->recipe, clfx_recipe_free);
  draft->recipe = clfx_recipe_copy(request->recipe);
  const double reach = scale_lengths(draft->recipe, scale);
  int margin = LEAST_MARGIN; /* it grows in jumps, so that a moving slider reuses the sources */
  while (margin < reach)
    margin *= 4;
  *placed = clfx_rect_scale(region, scale);
  draft->scale = scale;
  draft->crop = clfx_rect_intersect(clfx_rect_grow(*placed, margin, margin),
                                    clfx_rect_scale(draft->drawable->rect, scale));

  draft->guides = g_renew(ClfxGuide, draft->guides, request->guides->len);
  for (guint i = 0; i < request->guides->len; i++) {
    const ClfxSceneGuide *guide = g_ptr_array_index(request->guides, i);
    draft->guides[i] = (ClfxGuide){.name = guide->name, .source = describe(draft, guide->pixels)};
  }
  draft->job = (ClfxJob){.recipe = draft->recipe,
                         .source = describe(draft, draft->drawable),
                         .region = {placed->x - draft->crop.x, placed->y - draft->crop.y,
                                    placed->width, placed->height},
                         .guides = draft->guides,
                         .n_guides = (int)request->guides->len};
  return &draft->job;
}

static gboolean fill_source(ClfxDraft *draft, const ClfxPixels *from, ClfxSource *source,
                            GError **error) {
  Reduced *reduced = g_hash_table_lookup(draft->reduced, from);
  if (!reduced) {
    reduced = g_new0(Reduced, 1);
    g_hash_table_insert(draft->reduced, (void *)from, reduced);
  }
  if (reduced->scale != draft->scale || !clfx_rect_equal(reduced->pixels.rect, draft->crop)) {
    if (!clfx_pixels_reserve(&reduced->pixels, draft->crop, source->format, error))
      return FALSE;
    clfx_reduce(draft->tones, from, draft->scale, &reduced->pixels);
    reduced->scale = draft->scale;
  }
  source->pixels = reduced->pixels.data;
  return TRUE;
}

gboolean clfx_draft_fill(ClfxDraft *draft, const ClfxFrameRequest *request, GError **error) {
  for (guint i = 0; i < request->guides->len; i++) {
    const ClfxSceneGuide *guide = g_ptr_array_index(request->guides, i);
    if (!fill_source(draft, guide->pixels, &draft->guides[i].source, error))
      return FALSE;
  }
  return fill_source(draft, draft->drawable, &draft->job.source, error);
}
