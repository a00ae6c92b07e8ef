#include "ui/render/probe.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/profile.h"
#include "ui/render/draft.h"

#define HISTOGRAM_SIDE 384.0

static gboolean run_into(ClfxJob *job, ClfxPixels *result) {
  if (!clfx_pixels_reserve(result, job->region, clfx_job_result_format(job), NULL))
    return FALSE;
  job->sink.pixels = result->data;
  g_autoptr(ClfxEngine) engine = clfx_engine_new(&(ClfxEngineOptions){0});
  return clfx_engine_run(engine, job, NULL, NULL, NULL);
}

gboolean clfx_probe_color(const ClfxScene *scene, const ClfxFrameRequest *request, int x, int y,
                          double color[3]) {
  g_autofree ClfxGuide *guides = g_new(ClfxGuide, request->guides->len);
  for (guint i = 0; i < request->guides->len; i++)
    guides[i] = clfx_scene_guide_source(request->guides->pdata[i], 0);
  ClfxJob job = {.recipe = request->recipe,
                 .source = clfx_pixels_source(scene->drawable, 0),
                 .region = {x, y, 1, 1},
                 .guides = guides,
                 .n_guides = (int)request->guides->len};
  g_auto(ClfxPixels) pixel = {0};
  if (!run_into(&job, &pixel))
    return FALSE;
  double stored[3];
  clfx_tones_read_color(pixel.format, pixel.data, stored);
  clfx_profile_to_srgb(scene->drawable->profile, pixel.format, stored, color);
  return TRUE;
}

static void count_pixels(const ClfxTones *tones, const ClfxPixels *pixels,
                         ClfxHistogram *histogram) {
  const size_t area = clfx_rect_area(pixels->rect);
  g_autofree float *scratch = g_new(float, 4 * area);
  g_autofree guint8 *rgba = g_new(guint8, 4 * area);
  clfx_tones_to_rgba(tones, pixels->format, pixels->data, (int)area, scratch, rgba);
  *histogram = (ClfxHistogram){0};
  for (const guint8 *pixel = rgba; pixel < rgba + 4 * area; pixel += 4)
    for (int channel = 0; pixel[3] && channel < 3; channel++) {
      const int bin = pixel[channel] * CLFX_HISTOGRAM_BINS / 256;
      histogram->counts[0][bin]++;
      histogram->counts[1 + channel][bin]++;
    }
}

gboolean clfx_probe_histogram(const ClfxScene *scene, const ClfxFrameRequest *request,
                              ClfxHistogram *histogram) {
  const ClfxRect all = scene->drawable->rect;
  g_autofree ClfxTones *tones = clfx_tones_new();
  ClfxDraft *draft = clfx_draft_new(scene->drawable, tones);
  ClfxRect placed;
  ClfxJob *job = clfx_draft_plan(draft, request, all,
                                 MIN(HISTOGRAM_SIDE / MAX(all.width, all.height), 1), &placed);
  g_auto(ClfxPixels) result = {0};
  const gboolean done = clfx_draft_fill(draft, NULL) && run_into(job, &result);
  if (done)
    count_pixels(tones, &result, histogram);
  clfx_draft_free(draft);
  return done;
}
