#include "ui/render/renderer.h"

#include "plugin/base/error.h"
#include "plugin/base/system/machine.h"
#include "plugin/recipe/outlines.h"
#include "plugin/runner/policy/finder.h"
#include "ui/render/compose.h"
#include "ui/render/draft.h"

#include <math.h>
#include <string.h>

#define SLOW_SECONDS 0.035  /* a settled frame that takes longer gets a draft first */
#define DRAFT_SECONDS 0.018 /* what a draft's job may take */
#define COARSEST_LEVEL 8    /* each level halves a draft's pixels */
#define HANDLING_SECONDS_PER_PIXEL 2e-9

struct ClfxRenderer {
  ClfxScene scene;
  ClfxTones *tones;
  ClfxComposer *composer;
  ClfxDraft *draft;
  ClfxRunner *runner;
  /* The network has a runner of its own, whose cache keeps the picture's encoding. */
  ClfxRunner *finder;
  ClfxRecipe *found; /* the last recipe whose outlines were found, or NULL */
  GCancellable *stop;
  ClfxPixels result;
  /* The last measured time divided by the forecast time: it corrects forecasts for the device. */
  double settled_correction, draft_correction;
  int draft_level;
  float measured[CLFX_MAX_STEPS];
};

void clfx_frame_free(ClfxFrame *frame) {
  g_bytes_unref(frame->before);
  g_bytes_unref(frame->after);
  g_free(frame->device);
  g_free(frame->notice);
  g_clear_pointer(&frame->found, clfx_recipe_free);
  g_clear_error(&frame->error);
  g_free(frame);
}

ClfxRenderer *clfx_renderer_new(const ClfxScene *scene) {
  ClfxRenderer *renderer = g_new0(ClfxRenderer, 1);
  renderer->scene = *scene;
  renderer->tones = clfx_tones_new();
  renderer->composer = clfx_composer_new(&renderer->scene, renderer->tones);
  renderer->draft = clfx_draft_new(scene->drawable, renderer->tones);
  renderer->runner = clfx_runner_new();
  clfx_runner_leave_out_warnings(renderer->runner);
  renderer->finder = clfx_runner_new();
  clfx_runner_leave_out_warnings(renderer->finder);
  renderer->stop = g_cancellable_new();
  renderer->settled_correction = renderer->draft_correction = 1.0 / clfx_usable_processors();
  return renderer;
}

void clfx_renderer_stop(ClfxRenderer *renderer) {
  g_cancellable_cancel(renderer->stop);
}

void clfx_renderer_free(ClfxRenderer *renderer) {
  g_object_unref(renderer->stop);
  g_clear_pointer(&renderer->found, clfx_recipe_free);
  clfx_runner_free(renderer->finder);
  clfx_runner_free(renderer->runner);
  clfx_draft_free(renderer->draft);
  clfx_composer_free(renderer->composer);
  clfx_pixels_clear(&renderer->result);
  g_free(renderer->tones);
  g_free(renderer);
}

static double seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

/* The drawable's pixels that must be filtered for a view. */
static ClfxRect region_of(const ClfxRenderer *renderer, ClfxFrameView view) {
  const ClfxRect part = clfx_scene_selected_part(&renderer->scene, view);
  return clfx_rect_is_empty(part) ? part
                                  : clfx_rect_intersect(clfx_rect_scale(part, 1 / view.zoom),
                                                        renderer->scene.drawable->rect);
}

/* On one core; 0 for a job that is sure to fail. */
static double forecast_seconds(const ClfxJob *job) {
  ClfxForecast forecast = {0};
  if (!clfx_job_forecast(job, &forecast, NULL))
    return 0;
  return forecast.cpu_seconds + (double)clfx_rect_area(job->region) * HANDLING_SECONDS_PER_PIXEL;
}

/* A scene's pixels never move or change, so their address names their content. */
static guint64 revision_of(const ClfxPixels *pixels) {
  return (guintptr)pixels->data;
}

/* Free `*guides` after the job. */
static ClfxJob settled_job(const ClfxRenderer *renderer, const ClfxFrameRequest *request,
                           ClfxGuide **guides) {
  *guides = g_new(ClfxGuide, request->guides->len);
  for (guint i = 0; i < request->guides->len; i++) {
    const ClfxSceneGuide *guide = g_ptr_array_index(request->guides, i);
    (*guides)[i] = clfx_scene_guide_source(guide, revision_of(guide->pixels));
  }
  return (ClfxJob){
      .recipe = request->recipe,
      .source = clfx_pixels_source(renderer->scene.drawable, revision_of(renderer->scene.drawable)),
      .region = region_of(renderer, request->view),
      .guides = *guides,
      .n_guides = (int)request->guides->len,
      .keep = TRUE};
}

static ClfxRecipe *with_outlines(const ClfxRenderer *renderer, const ClfxRecipe *recipe,
                                 gboolean exactly) {
  ClfxRecipe *copy = clfx_recipe_copy(recipe);
  clfx_recipe_borrow_outlines(copy, renderer->found, exactly);
  return copy;
}

gboolean clfx_renderer_is_slow(ClfxRenderer *renderer, const ClfxFrameRequest *request) {
  g_autofree ClfxGuide *guides = NULL;
  g_autoptr(ClfxRecipe) recipe = with_outlines(renderer, request->recipe, TRUE);
  ClfxJob job = settled_job(renderer, request, &guides);
  job.recipe = recipe;
  return !clfx_rect_is_empty(job.region) &&
         (clfx_recipe_needs_network(recipe) >= 0 ||
          forecast_seconds(&job) * renderer->settled_correction > SLOW_SECONDS);
}

/* While an earlier step's slider moves, drafts make do with the outlines of its last setting. A
 * search for a new object outlasts its frame, since the next needs the same encoding. */
static ClfxRecipe *find_outlines(ClfxRenderer *renderer, const ClfxFrameRequest *request,
                                 GCancellable *cancellable, ClfxFrame *frame) {
  g_autoptr(ClfxRecipe) rough = with_outlines(renderer, request->recipe, FALSE);
  const gboolean is_new = clfx_recipe_needs_network(rough) >= 0;
  if (!clfx_recipe_finds_objects(rough) || (frame->kind == CLFX_FRAME_DRAFT && !is_new))
    return g_steal_pointer(&rough);
  g_autoptr(ClfxRecipe) recipe = with_outlines(renderer, request->recipe, TRUE);
  g_autofree ClfxGuide *guides = NULL;
  const ClfxJob job = settled_job(renderer, request, &guides);
  g_auto(ClfxOutcome) outcome = {0};
  if (!clfx_find_outlines(renderer->finder, &job, recipe, is_new ? renderer->stop : cancellable,
                          &outcome, &frame->error))
    return NULL;
  frame->notice = g_steal_pointer(&outcome.notice);
  frame->found = clfx_recipe_copy(recipe);
  g_clear_pointer(&renderer->found, clfx_recipe_free);
  renderer->found = clfx_recipe_copy(recipe);
  return g_steal_pointer(&recipe);
}

/* Runs the job into `result`, which is to lie at `placed`, and updates `correction` from its time.
 */
static gboolean compute(ClfxRenderer *renderer, ClfxJob *job, ClfxRect placed, double *correction,
                        GCancellable *cancellable, ClfxFrame *frame) {
  if (!clfx_pixels_reserve(&renderer->result, placed, clfx_job_result_format(job), &frame->error))
    return FALSE;
  job->sink.pixels = renderer->result.data;
  const double expected = forecast_seconds(job);
  const gint64 start = g_get_monotonic_time();
  g_auto(ClfxOutcome) outcome = {0};
  const gboolean done =
      clfx_runner_run(renderer->runner, job, cancellable, &outcome, &frame->error);
  frame->device = g_steal_pointer(&outcome.device);
  if (!frame->notice)
    frame->notice = g_steal_pointer(&outcome.notice);
  /* A draft measures a smaller picture, and a frame from the cache measures nothing. */
  for (int i = 0; i < CLFX_MAX_STEPS && frame->kind == CLFX_FRAME_SETTLED; i++)
    if (outcome.statistics.figures[i].values[0] > 0)
      renderer->measured[i] = outcome.statistics.figures[i].values[0];
  memcpy(frame->measured, renderer->measured, sizeof frame->measured);
  if (expected > 0) {
    /* A job that was abandoned, or answered from the cache, gives only a lower bound. */
    const double measured = seconds_since(start) / expected;
    *correction = done && outcome.statistics.passes_run > 0 ? measured : MAX(*correction, measured);
  }
  return done;
}

static void render_settled(ClfxRenderer *renderer, const ClfxFrameRequest *request,
                           GCancellable *cancellable, ClfxFrame *frame) {
  g_autofree ClfxGuide *guides = NULL;
  ClfxJob job = settled_job(renderer, request, &guides);
  if (compute(renderer, &job, job.region, &renderer->settled_correction, cancellable, frame))
    frame->after =
        clfx_composer_after(renderer->composer, request->view, &renderer->result, 1, &frame->error);
}

static void render_draft(ClfxRenderer *renderer, const ClfxFrameRequest *request,
                         GCancellable *cancellable, ClfxFrame *frame) {
  const ClfxRect region = region_of(renderer, request->view);
  ClfxJob *job = NULL;
  ClfxRect placed = {0};
  double scale = 1;
  int level = 0;
  for (;; level++) {
    scale = MIN(request->view.zoom, 1) * exp2(-0.5 * level);
    job = clfx_draft_plan(renderer->draft, request, region, scale, &placed);
    /* A new level has to be reduced afresh and makes the picture jump, so a finer level than the
     * previous draft's must fit a tighter budget. */
    const double allowed = DRAFT_SECONDS * (level < renderer->draft_level ? 0.7 : 1.2);
    if (level == COARSEST_LEVEL || (clfx_draft_fits_memory(renderer->draft) &&
                                    forecast_seconds(job) * renderer->draft_correction <= allowed))
      break;
  }
  renderer->draft_level = level;
  if (clfx_draft_fill(renderer->draft, &frame->error) &&
      compute(renderer, job, placed, &renderer->draft_correction, cancellable, frame))
    frame->after = clfx_composer_after(renderer->composer, request->view, &renderer->result, scale,
                                       &frame->error);
}

static void render_recipe(ClfxRenderer *renderer, ClfxFrameRequest request,
                          GCancellable *cancellable, ClfxFrame *frame) {
  g_autoptr(ClfxRecipe) recipe = find_outlines(renderer, &request, cancellable, frame);
  request.recipe = recipe;
  if (recipe && frame->kind == CLFX_FRAME_DRAFT)
    render_draft(renderer, &request, cancellable, frame);
  else if (recipe)
    render_settled(renderer, &request, cancellable, frame);
}

ClfxFrame *clfx_renderer_render(ClfxRenderer *renderer, const ClfxFrameRequest *request,
                                ClfxFrameKind kind, GCancellable *cancellable) {
  const gint64 start = g_get_monotonic_time();
  ClfxFrame *frame = g_new0(ClfxFrame, 1);
  frame->kind = kind;
  frame->view = request->view;
  frame->before = clfx_composer_before(renderer->composer, request->view, &frame->error);
  if (!frame->before)
    return frame;
  if (kind == CLFX_FRAME_ORIGINAL || clfx_rect_is_empty(region_of(renderer, request->view)))
    frame->after = g_bytes_ref(frame->before);
  else
    render_recipe(renderer, *request, cancellable, frame);
  /* A step may refuse a reduced picture, in which a small hole has vanished, and take the real one.
   */
  if (kind == CLFX_FRAME_DRAFT && g_error_matches(frame->error, CLFX_ERROR, CLFX_ERROR_INPUT)) {
    clfx_frame_free(frame);
    return clfx_renderer_render(renderer, request, CLFX_FRAME_SETTLED, cancellable);
  }
  frame->seconds = seconds_since(start);
  return frame;
}
