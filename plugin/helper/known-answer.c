#include "plugin/helper/known-answer.h"

#include "plugin/base/error.h"
#include "plugin/engine/pattern.h"

/* The sides are odd, so that work-groups overhang. The larger pattern is for passes that only a
 * larger image takes. */
static const ClfxRect SIZES[] = {{0, 0, 75, 53}, {0, 0, 419, 301}};

typedef struct {
  ClfxEngine *cpu, *device;
} Engines;

/* `job`, with a pattern in place of each of its images, and nothing selected. */
static ClfxJob make_miniature(const ClfxJob *job, ClfxRect size, double contrast,
                              GPtrArray *owner) {
  ClfxGuide *guides = g_new0(ClfxGuide, job->n_guides);
  g_ptr_array_add(owner, guides);
  int n_guides = 0;
  for (int i = 0; i < job->n_guides; i++)
    if (!g_str_equal(job->guides[i].name, CLFX_SELECTION))
      guides[n_guides++] =
          (ClfxGuide){.name = job->guides[i].name,
                      .source = clfx_pattern_new(size, job->guides[i].source.format, 1, owner)};
  ClfxSource source = clfx_pattern_new(size, job->source.format, contrast, owner);
  source.profile = job->source.profile;
  ClfxJob miniature = {.recipe = job->recipe,
                       .source = source,
                       .wants_outline = job->wants_outline,
                       .guides = guides,
                       .n_guides = n_guides};
  miniature.region = clfx_job_result_bounds(&miniature);
  return miniature;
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

static ClfxAnswer check_miniature(Engines engines, ClfxJob miniature, GError **error) {
  const ClfxFormat format = clfx_job_result_format(&miniature);
  const size_t pixels = clfx_rect_area(miniature.region);
  g_autofree guint8 *found = g_malloc0_n(pixels, clfx_pixel_bytes(format));
  g_autofree guint8 *right = g_malloc0_n(pixels, clfx_pixel_bytes(format));
  miniature.sink.pixels = right;
  if (!clfx_engine_run(engines.cpu, &miniature, NULL, NULL, error))
    return CLFX_ANSWER_FAILED;
  miniature.sink.pixels = found;
  if (!clfx_engine_run(engines.device, &miniature, NULL, NULL, error))
    return CLFX_ANSWER_FAILED;
  const ClfxDifference difference = clfx_pattern_compare(found, right, format, pixels);
  return difference.is_wrong  ? CLFX_ANSWER_WRONG
         : difference.is_flat ? CLFX_ANSWER_BLANK
                              : CLFX_ANSWER_RIGHT;
}

/* A copy of a step that works on the picture, and reads no kept result. */
static ClfxStep *without_names(const ClfxRecipe *recipe, int index) {
  ClfxStep *step = clfx_step_copy(recipe->steps->pdata[index]);
  for (int i = 0; i < clfx_step_n_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    const gboolean is_kept = param->type == CLFX_PARAM_GUIDE &&
                             clfx_recipe_find_result(recipe, index, step->values[i].text) >= 0;
    if (is_kept || param->type == CLFX_PARAM_NAME)
      clfx_value_clear(&step->values[i]);
    step->enabled &= !(is_kept && param->required);
  }
  return step;
}

/* After the whole recipe came out wrong. */
static ClfxAnswer check_each_step(Engines engines, ClfxJob miniature, GError **error) {
  const ClfxRecipe *whole = miniature.recipe;
  const GPtrArray *steps = whole->steps;
  miniature.wants_outline = FALSE;
  miniature.region = clfx_job_result_bounds(&miniature);
  for (guint i = 0; i < steps->len; i++) {
    g_autoptr(ClfxRecipe) single = clfx_recipe_of_step(without_names(whole, (int)i));
    miniature.recipe = single;
    const ClfxAnswer answer = check_miniature(engines, miniature, error);
    if (answer == CLFX_ANSWER_WRONG || answer == CLFX_ANSWER_FAILED)
      return answer;
  }
  return CLFX_ANSWER_UNSURE;
}

static ClfxAnswer check_at_contrast(Engines engines, const ClfxJob *job, const char *passes,
                                    double contrast, GError **error) {
  g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(g_free);
  ClfxJob miniature = make_miniature(job, SIZES[0], contrast, owner);
  if (!takes_passes(&miniature, passes))
    miniature = make_miniature(job, SIZES[1], contrast, owner);
  const ClfxAnswer answer = check_miniature(engines, miniature, error);
  if (answer == CLFX_ANSWER_WRONG && job->recipe->steps->len > 1)
    return check_each_step(engines, miniature, error);
  return answer;
}

/* A filter may refuse the pattern and still take the user's image, as depth-refine does where the
 * pattern spans too many steps. It is then offered flatter ones. */
ClfxAnswer clfx_known_answer_check(ClfxDevice *device, ClfxWatch watch, const ClfxJob *job,
                                   const char *passes, GError **error) {
  static const double contrasts[] = {1, 0.1, 0.01, 0.001};
  g_autoptr(ClfxEngine) cpu = clfx_engine_new(&(ClfxEngineOptions){.watch = watch});
  g_autoptr(ClfxEngine) own =
      clfx_engine_new(&(ClfxEngineOptions){.device = clfx_device_back_end(device), .watch = watch});
  const Engines engines = {cpu, own};
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_copy(job->recipe);
  clfx_pattern_fit_steps(recipe);
  ClfxJob fitted = *job;
  fitted.recipe = recipe;
  for (size_t i = 0; i < G_N_ELEMENTS(contrasts); i++) {
    g_autoptr(GError) cause = NULL;
    const ClfxAnswer answer = check_at_contrast(engines, &fitted, passes, contrasts[i], &cause);
    if (g_error_matches(cause, CLFX_ERROR, CLFX_ERROR_INPUT))
      continue;
    if (cause)
      g_propagate_error(error, g_steal_pointer(&cause));
    return answer;
  }
  return check_at_contrast(engines, &fitted, passes, 0, error);
}
