#include "ui/render/draft.h"

#include "ui/render/resample.h"

#include <string.h>

#define CELL 32 /* the side of the squares in which a source is reduced */

/* A source at a draft's scale. Its buffer spans the job's whole image, but pages that are never
 * filled take no memory. */
typedef struct {
  const ClfxDraft *draft;
  const ClfxPixels *original;
  ClfxPixels pixels;
  double scale;
  guint8 *is_filled; /* for each cell, row by row */
} Reduced;

struct ClfxDraft {
  const ClfxPixels *drawable;
  const ClfxTones *tones;
  GHashTable *reduced; /* by its `original` */
  ClfxRecipe *recipe;
  ClfxGuide *guides;
  double scale;
  ClfxRect bounds; /* of the job's image, in the reduced drawable */
  ClfxRect needed; /* of the job's image */
  ClfxJob job;
};

static void reduced_free(void *data) {
  Reduced *reduced = data;
  clfx_pixels_clear(&reduced->pixels);
  g_free(reduced->is_filled);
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

/* Fills the cells under `rect`, which is in the job's image, unless they are filled already. */
static void reduce_part(Reduced *reduced, ClfxRect rect) {
  const ClfxRect bounds = reduced->pixels.rect;
  const size_t columns = (size_t)clfx_divide_up(bounds.width, CELL);
  ClfxRect missing = {0};
  for (int y = rect.y / CELL; y * CELL < rect.y + rect.height; y++)
    for (int x = rect.x / CELL; x * CELL < rect.x + rect.width; x++) {
      guint8 *is_filled = &reduced->is_filled[(size_t)y * columns + (size_t)x];
      if (!*is_filled)
        missing = clfx_rect_union(missing,
                                  (ClfxRect){bounds.x + x * CELL, bounds.y + y * CELL, CELL, CELL});
      *is_filled = TRUE;
    }
  clfx_reduce(reduced->draft->tones, reduced->original, reduced->scale,
              clfx_rect_intersect(missing, bounds), &reduced->pixels);
}

/* A forecast says what is needed of the source only, so a guide is reduced as the job reads it. */
static gboolean read_guide(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                           G_GNUC_UNUSED GError **error) {
  Reduced *reduced = data;
  const ClfxPixels *from = &reduced->pixels;
  reduce_part(reduced, rect);
  for (int y = 0; y < rect.height; y++)
    memcpy(pixels + (size_t)y * stride,
           clfx_pixels_at(from, from->rect.x + rect.x, from->rect.y + rect.y + y),
           (size_t)rect.width * clfx_pixel_bytes(from->format));
  return TRUE;
}

static void scale_lengths(ClfxRecipe *recipe, double scale) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxStep *step = g_ptr_array_index(recipe->steps, i);
    for (int p = 0; p < step->filter->n_params; p++) {
      const ClfxParam *param = &step->filter->params[p];
      if (param->in_pixels)
        step->values[p].number = MAX(step->values[p].number * scale, param->min);
    }
  }
}

static gboolean has_position(const ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = g_ptr_array_index(recipe->steps, i);
    for (int p = 0; step->enabled && p < step->filter->n_params; p++)
      if (step->filter->params[p].type == CLFX_PARAM_POSITION)
        return TRUE;
  }
  return FALSE;
}

/* Its `data` is the Reduced that will hold its pixels. */
static ClfxSource describe_source(ClfxDraft *draft, const ClfxPixels *original) {
  Reduced *reduced = g_hash_table_lookup(draft->reduced, original);
  if (!reduced) {
    reduced = g_new(Reduced, 1);
    *reduced = (Reduced){.draft = draft, .original = original};
    g_hash_table_insert(draft->reduced, (void *)original, reduced);
  }
  ClfxFormat format = original->format;
  if (format.type != CLFX_U8 || format.light == CLFX_LIGHT_LINEAR)
    format.type = CLFX_FLOAT;
  return (ClfxSource){.width = draft->bounds.width,
                      .height = draft->bounds.height,
                      .format = format,
                      .profile = original->profile,
                      .data = reduced};
}

/* Returns whether some pass needs the whole of the job's image. */
static gboolean describe_job(ClfxDraft *draft, const GPtrArray *guides, ClfxRect bounds,
                             ClfxRect region) {
  draft->bounds = bounds;
  draft->guides = g_renew(ClfxGuide, draft->guides, guides->len);
  for (guint i = 0; i < guides->len; i++) {
    const ClfxSceneGuide *guide = g_ptr_array_index(guides, i);
    draft->guides[i] =
        (ClfxGuide){.name = guide->name, .source = describe_source(draft, guide->pixels)};
    draft->guides[i].source.read = read_guide;
  }
  draft->job =
      (ClfxJob){.recipe = draft->recipe,
                .source = describe_source(draft, draft->drawable),
                .region = {region.x - bounds.x, region.y - bounds.y, region.width, region.height},
                .guides = draft->guides,
                .n_guides = (int)guides->len};
  ClfxForecast forecast = {0};
  clfx_job_forecast(&draft->job, &forecast, NULL); /* running a bad job reports its error */
  draft->needed = forecast.needed;
  return forecast.whole;
}

ClfxJob *clfx_draft_plan(ClfxDraft *draft, const ClfxFrameRequest *request, ClfxRect region,
                         double scale, ClfxRect *placed) {
  g_clear_pointer(&draft->recipe, clfx_recipe_free);
  draft->recipe = clfx_recipe_copy(request->recipe);
  scale_lengths(draft->recipe, scale);
  draft->scale = scale;
  *placed = clfx_rect_scale(region, scale);
  const ClfxRect whole = clfx_rect_scale(draft->drawable->rect, scale);
  /* A pass over the whole image would force a very coarse draft of a zoomed view, so such a job is
   * given only the view's surroundings. That is no option where a position, or the span of a
   * guide's values, refers to the whole drawable. */
  if (describe_job(draft, request->guides, whole, *placed) && request->guides->len == 0 &&
      !has_position(draft->recipe)) {
    const ClfxRect around = clfx_rect_grow(*placed, placed->width / 8, placed->height / 8);
    describe_job(draft, request->guides, clfx_rect_intersect(around, whole), *placed);
  }
  return &draft->job;
}

gboolean clfx_draft_fits_memory(const ClfxDraft *draft) {
  gboolean fits = clfx_pixels_fit_memory(draft->bounds, draft->job.source.format);
  for (int i = 0; i < draft->job.n_guides; i++)
    fits = fits && clfx_pixels_fit_memory(draft->bounds, draft->guides[i].source.format);
  return fits;
}

static gboolean reserve_source(const ClfxDraft *draft, const ClfxSource *source, GError **error) {
  Reduced *reduced = source->data;
  if (reduced->scale == draft->scale && clfx_rect_equal(reduced->pixels.rect, draft->bounds))
    return TRUE;
  if (!clfx_pixels_reserve(&reduced->pixels, draft->bounds, source->format, error))
    return FALSE;
  reduced->scale = draft->scale;
  g_free(reduced->is_filled);
  reduced->is_filled = g_malloc0_n((size_t)clfx_divide_up(source->width, CELL),
                                   (size_t)clfx_divide_up(source->height, CELL));
  return TRUE;
}

gboolean clfx_draft_fill(ClfxDraft *draft, GError **error) {
  for (int i = 0; i < draft->job.n_guides; i++)
    if (!reserve_source(draft, &draft->guides[i].source, error))
      return FALSE;
  if (!reserve_source(draft, &draft->job.source, error))
    return FALSE;
  Reduced *reduced = draft->job.source.data;
  reduce_part(reduced, draft->needed);
  draft->job.source.pixels = reduced->pixels.data;
  return TRUE;
}
