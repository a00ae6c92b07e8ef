#include "ui/render/draft.h"

#include "ui/render/resample.h"

#define CELL 32 /* the side of the squares in which the drawable is reduced */

/* A guide at the draft's scale. */
typedef struct {
  const ClfxPixels *original;
  ClfxRect rect; /* in the reduced drawable */
  double scale;
} Sampled;

struct ClfxDraft {
  const ClfxPixels *drawable;
  const ClfxTones *tones;

  /* The planned job */
  ClfxJob job;
  ClfxRecipe *recipe;
  ClfxGuide *guides;
  Sampled *sampled; /* one per guide */
  double scale;
  ClfxRect bounds; /* of the job's image, in the reduced drawable */
  ClfxRect needed; /* of the job's image */

  /* The buffer spans the job's whole image, but pages that are never filled take no memory. */
  ClfxPixels reduced;
  double reduced_scale;
  guint8 *is_filled; /* for each cell, row by row */
};

ClfxDraft *clfx_draft_new(const ClfxPixels *drawable, const ClfxTones *tones) {
  ClfxDraft *draft = g_new0(ClfxDraft, 1);
  draft->drawable = drawable;
  draft->tones = tones;
  return draft;
}

void clfx_draft_free(ClfxDraft *draft) {
  g_clear_pointer(&draft->recipe, clfx_recipe_free);
  clfx_pixels_clear(&draft->reduced);
  g_free(draft->is_filled);
  g_free(draft->guides);
  g_free(draft->sampled);
  g_free(draft);
}

/* Guides are reduced by nearest neighbour. Averaging a depth map would invent depths between near
 * and far objects, and at the rim of every hole. */
static gboolean read_guide(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                           G_GNUC_UNUSED GError **error) {
  const Sampled *guide = data;
  const ClfxRect part = {guide->rect.x + rect.x, guide->rect.y + rect.y, rect.width, rect.height};
  clfx_sample(guide->original, guide->scale, part, pixels, stride);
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

static gboolean sees_frame(const ClfxRecipe *recipe) {
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxStep *step = g_ptr_array_index(recipe->steps, i);
    if (step->enabled && step->filter->sees_frame)
      return TRUE;
  }
  return FALSE;
}

static void describe_guides(ClfxDraft *draft, const GPtrArray *guides) {
  draft->guides = g_renew(ClfxGuide, draft->guides, guides->len);
  draft->sampled = g_renew(Sampled, draft->sampled, guides->len);
  for (guint i = 0; i < guides->len; i++) {
    const ClfxSceneGuide *guide = g_ptr_array_index(guides, i);
    const ClfxRect rect = clfx_rect_scale(guide->pixels->rect, draft->scale);
    draft->sampled[i] = (Sampled){guide->pixels, rect, draft->scale};
    const ClfxSource source = {.width = rect.width,
                               .height = rect.height,
                               .format = guide->pixels->format,
                               .read = read_guide,
                               .data = &draft->sampled[i]};
    draft->guides[i] = (ClfxGuide){guide->name, source, rect.x, rect.y};
  }
}

/* Sets up the job on `bounds` of the reduced drawable. Returns whether a whole-image pass or a
 * reduction reads all of `bounds`. */
static gboolean describe_job(ClfxDraft *draft, int n_guides, ClfxRect bounds, ClfxRect region) {
  ClfxFormat format = draft->drawable->format;
  if (format.type != CLFX_U8 || format.light == CLFX_LIGHT_LINEAR)
    format.type = CLFX_FLOAT;
  draft->bounds = bounds;
  draft->job =
      (ClfxJob){.recipe = draft->recipe,
                .source = {.width = bounds.width,
                           .height = bounds.height,
                           .format = format,
                           .profile = draft->drawable->profile},
                .region = {region.x - bounds.x, region.y - bounds.y, region.width, region.height},
                .guides = draft->guides,
                .n_guides = n_guides};
  ClfxForecast forecast = {0};
  clfx_job_forecast(&draft->job, &forecast, NULL); /* running a bad job reports its error */
  draft->needed = forecast.needed;
  return forecast.whole || forecast.reduces;
}

ClfxJob *clfx_draft_plan(ClfxDraft *draft, const ClfxFrameRequest *request, ClfxRect region,
                         double scale, ClfxRect *placed) {
  g_clear_pointer(&draft->recipe, clfx_recipe_free);
  draft->recipe = clfx_recipe_copy(request->recipe);
  scale_lengths(draft->recipe, scale);
  draft->scale = scale;
  *placed = clfx_rect_scale(region, scale);
  describe_guides(draft, request->guides);
  const int n_guides = (int)request->guides->len;
  const ClfxRect whole = clfx_rect_scale(draft->drawable->rect, scale);
  /* A pass over the whole image would force a very coarse draft of a zoomed view, so such a job is
   * given only the view's surroundings. That is no option where a step, or the span of a
   * guide's values, refers to the whole drawable. */
  if (describe_job(draft, n_guides, whole, *placed) && n_guides == 0 &&
      !sees_frame(draft->recipe)) {
    const ClfxRect around = clfx_rect_grow(*placed, placed->width / 8, placed->height / 8);
    describe_job(draft, n_guides, clfx_rect_intersect(around, whole), *placed);
  }
  return &draft->job;
}

gboolean clfx_draft_fits_memory(const ClfxDraft *draft) {
  return clfx_pixels_fit_memory(draft->bounds, draft->job.source.format);
}

/* Returns the bounds of the needed cells that were still empty, in the reduced drawable. */
static ClfxRect claim_needed_cells(ClfxDraft *draft) {
  const ClfxRect bounds = draft->bounds, needed = draft->needed;
  const size_t columns = (size_t)clfx_divide_up(bounds.width, CELL);
  ClfxRect empty = {0};
  for (int y = needed.y / CELL; y * CELL < needed.y + needed.height; y++)
    for (int x = needed.x / CELL; x * CELL < needed.x + needed.width; x++) {
      guint8 *is_filled = &draft->is_filled[(size_t)y * columns + (size_t)x];
      if (!*is_filled)
        empty = clfx_rect_union(empty,
                                (ClfxRect){bounds.x + x * CELL, bounds.y + y * CELL, CELL, CELL});
      *is_filled = TRUE;
    }
  return clfx_rect_intersect(empty, bounds);
}

gboolean clfx_draft_fill(ClfxDraft *draft, GError **error) {
  const ClfxRect bounds = draft->bounds;
  if (draft->reduced_scale != draft->scale || !clfx_rect_equal(draft->reduced.rect, bounds)) {
    if (!clfx_pixels_reserve(&draft->reduced, bounds, draft->job.source.format, error))
      return FALSE;
    draft->reduced_scale = draft->scale;
    g_free(draft->is_filled);
    draft->is_filled = g_malloc0_n((size_t)clfx_divide_up(bounds.width, CELL),
                                   (size_t)clfx_divide_up(bounds.height, CELL));
  }
  clfx_reduce(draft->tones, draft->drawable, draft->scale, claim_needed_cells(draft),
              &draft->reduced);
  draft->job.source.pixels = draft->reduced.data;
  return TRUE;
}
