#include "plugin/helper/known-answer.h"

#include "kernels/api/variants.h"
#include "plugin/base/error.h"

#include <math.h>

/* Rounding, and the yes/no decisions of some filters, may differ; a broken driver differs more. */
#define TOLERANCE (2.5 / 255)
#define WRONG_SHARE 0.01

/* The sides are odd, so that work-groups overhang. The larger pattern is for passes that only a
 * larger image takes. */
static const ClfxRect SIZES[] = {{0, 0, 75, 53}, {0, 0, 419, 301}};

static double noise(guint32 key) {
  key = (key ^ key >> 15) * 0x2c1b3c6dU;
  key = (key ^ key >> 12) * 0x297a2d39U;
  return (key >> 8) / (double)(1 << 24);
}

/* Patches of colour with some grain: edges and texture for every kind of filter. */
static ClfxSource make_pattern(ClfxRect size, ClfxFormat format, double contrast,
                               GPtrArray *owner) {
  guint8 *pixels = g_malloc(clfx_rect_area(size) * clfx_pixel_bytes(format));
  g_ptr_array_add(owner, pixels);
  const int channels = clfx_format_channels(format);
  g_autofree float *values = g_new(float, clfx_rect_area(size) * (size_t)channels);
  size_t at = 0;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      for (int channel = 0; channel < channels; channel++, at++) {
        const guint32 patch = (guint32)((y / 9 * size.width + x / 11) * channels + channel);
        values[at] = (float)(0.5 + contrast * (0.8 * noise(~patch) + 0.09 * noise(at) - 0.4));
      }
  clfx_variant_find(NULL)->write_samples(format.type, values, pixels, at);
  return (ClfxSource){
      .width = size.width, .height = size.height, .format = format, .pixels = pixels};
}

/* `job`, with a pattern in place of each of its images. */
static ClfxJob make_miniature(const ClfxJob *job, ClfxRect size, double contrast,
                              GPtrArray *owner) {
  ClfxGuide *guides = g_new0(ClfxGuide, job->n_guides);
  g_ptr_array_add(owner, guides);
  for (int i = 0; i < job->n_guides; i++) {
    guides[i].name = job->guides[i].name;
    guides[i].source = make_pattern(size, job->guides[i].source.format, 1, owner);
  }
  ClfxSource source = make_pattern(size, job->source.format, contrast, owner);
  source.profile = job->source.profile;
  return (ClfxJob){.recipe = job->recipe,
                   .source = source,
                   .region = size,
                   .guides = guides,
                   .n_guides = job->n_guides};
}

static gboolean takes_passes(const ClfxJob *miniature, const char *passes) {
  g_autofree char *own = clfx_job_device_passes(miniature);
  if (!own)
    return FALSE;
  g_auto(GStrv) taken = g_strsplit(own, " ", -1);
  g_auto(GStrv) wanted = g_strsplit(passes, " ", -1);
  for (char **pass = wanted; *pass; pass++)
    if (!g_strv_contains((const char *const *)taken, *pass))
      return FALSE;
  return TRUE;
}

/* Colour counts by its alpha: under none it is rounding noise. */
static float *read_weighted(const guint8 *pixels, ClfxFormat format, size_t samples) {
  const size_t colors = (size_t)format.colors;
  float *values = g_new(float, samples);
  clfx_variant_find(NULL)->read_samples(format.type, pixels, values, samples);
  for (size_t first = 0; format.alpha && first < samples; first += colors + 1)
    for (size_t channel = 0; channel < colors; channel++)
      values[first + channel] *= values[first + colors];
  return values;
}

static ClfxAnswer compare(const guint8 *found_pixels, const guint8 *right_pixels, ClfxFormat format,
                          size_t pixels) {
  const size_t samples = pixels * (size_t)clfx_format_channels(format);
  g_autofree float *found = read_weighted(found_pixels, format, samples);
  g_autofree float *right = read_weighted(right_pixels, format, samples);
  float least = INFINITY, most = -INFINITY;
  for (size_t at = 0; at < samples; at++) {
    least = fminf(least, right[at]);
    most = fmaxf(most, right[at]);
  }
  const double allowed = TOLERANCE * fmaxf(1, fmaxf(-least, most));
  size_t wrong = 0;
  for (size_t at = 0; at < samples; at++)
    wrong += fabsf(found[at] - right[at]) > allowed;
  if ((double)wrong > WRONG_SHARE * (double)samples)
    return CLFX_ANSWER_WRONG;
  return most - least > TOLERANCE ? CLFX_ANSWER_RIGHT : CLFX_ANSWER_BLANK;
}

static ClfxAnswer check_miniature(ClfxEngine *engine, ClfxJob miniature, GError **error) {
  const ClfxFormat format = clfx_job_result_format(&miniature);
  const size_t pixels = clfx_rect_area(miniature.region);
  g_autofree guint8 *found = g_malloc0_n(pixels, clfx_pixel_bytes(format));
  g_autofree guint8 *right = g_malloc0_n(pixels, clfx_pixel_bytes(format));
  g_autoptr(ClfxEngine) cpu = clfx_engine_new(&(ClfxEngineOptions){.threads = 1});
  miniature.sink.pixels = right;
  if (!clfx_engine_run(cpu, &miniature, NULL, NULL, error))
    return CLFX_ANSWER_FAILED;
  miniature.sink.pixels = found;
  if (!clfx_engine_run(engine, &miniature, NULL, NULL, error))
    return CLFX_ANSWER_FAILED;
  return compare(found, right, format, pixels);
}

/* After the whole recipe came out wrong. */
static ClfxAnswer check_each_step(ClfxEngine *engine, ClfxJob miniature, GError **error) {
  const GPtrArray *steps = miniature.recipe->steps;
  for (guint i = 0; i < steps->len; i++) {
    g_autoptr(ClfxRecipe) single = clfx_recipe_of_step(clfx_step_copy(steps->pdata[i]));
    miniature.recipe = single;
    const ClfxAnswer answer = check_miniature(engine, miniature, error);
    if (answer == CLFX_ANSWER_WRONG || answer == CLFX_ANSWER_FAILED)
      return answer;
  }
  return CLFX_ANSWER_UNSURE;
}

static ClfxAnswer check_at_contrast(ClfxEngine *engine, const ClfxJob *job, const char *passes,
                                    double contrast, GError **error) {
  g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(g_free);
  ClfxJob miniature = make_miniature(job, SIZES[0], contrast, owner);
  if (!takes_passes(&miniature, passes))
    miniature = make_miniature(job, SIZES[1], contrast, owner);
  const ClfxAnswer answer = check_miniature(engine, miniature, error);
  if (answer == CLFX_ANSWER_WRONG && job->recipe->steps->len > 1)
    return check_each_step(engine, miniature, error);
  return answer;
}

/* A filter may refuse the pattern and still take the user's image, as depth-refine does where the
 * pattern spans too many steps. It is then offered flatter ones. */
ClfxAnswer clfx_known_answer_check(ClfxEngine *engine, const ClfxJob *job, const char *passes,
                                   GError **error) {
  static const double contrasts[] = {1, 0.1, 0.01, 0.001};
  for (size_t i = 0; i < G_N_ELEMENTS(contrasts); i++) {
    g_autoptr(GError) cause = NULL;
    const ClfxAnswer answer = check_at_contrast(engine, job, passes, contrasts[i], &cause);
    if (g_error_matches(cause, CLFX_ERROR, CLFX_ERROR_INPUT))
      continue;
    if (cause)
      g_propagate_error(error, g_steal_pointer(&cause));
    return answer;
  }
  return check_at_contrast(engine, job, passes, 0, error);
}
