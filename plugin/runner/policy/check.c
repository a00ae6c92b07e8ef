#include "plugin/runner/policy/check.h"

#include "kernels/api/filter.h"
#include "kernels/model/model.h"
#include "plugin/base/system/machine.h"
#include "plugin/engine/pattern.h"
#include "plugin/runner/policy/devices.h"
#include "plugin/runner/policy/settings.h"

#define GUIDE "guide"

/* Deep enough to show errors of less than an 8-bit level. */
static const ClfxFormat format = {CLFX_U16, 3, TRUE, CLFX_LIGHT_PERCEPTUAL};
static const ClfxRect size = {0, 0, 641, 401};

typedef struct {
  void (*print)(void *data, const char *line);
  void *data;
  GCancellable *cancellable;
  ClfxEngine *cpu;
  ClfxSource source;
  ClfxGuide guide;
  guint8 *found, *right;
} Check;

G_GNUC_PRINTF(2, 3) static void say(const Check *check, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  g_autofree char *line = g_strdup_vprintf(pattern, arguments);
  va_end(arguments);
  check->print(check->data, line);
}

static ClfxJob job_of(const Check *check, const ClfxRecipe *recipe, guint8 *result) {
  return (ClfxJob){.recipe = recipe,
                   .source = check->source,
                   .region = size,
                   .sink.pixels = result,
                   .guides = &check->guide,
                   .n_guides = 1};
}

/* The filter's defaults, with a guide where one is needed. While the step is neutral, each number
 * in turn is raised by a tenth of its slider, and a curve's black by a tenth. */
static ClfxRecipe *recipe_for(const Check *check, const ClfxFilter *filter) {
  ClfxStep *step = clfx_step_new(filter);
  ClfxRecipe *recipe = clfx_recipe_of_step(step);
  const ClfxJob job = job_of(check, recipe, NULL);
  clfx_pattern_fit_steps(recipe);
  for (int i = 0; i < filter->n_params; i++) {
    const ClfxParam *param = &filter->params[i];
    ClfxForecast forecast = {0};
    if (param->type == CLFX_PARAM_GUIDE && param->required)
      step->values[i].text = g_strdup(GUIDE);
    if (!clfx_job_forecast(&job, &forecast, NULL) || !forecast.neutral)
      continue;
    if (param->type == CLFX_PARAM_NUMBER)
      step->values[i].number += (param->slider_max - param->slider_min) / 10;
    if (param->type == CLFX_PARAM_CURVE)
      step->values[i].matrix->cells[1] += 0.1;
  }
  return recipe;
}

static double milliseconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
}

/* Returns why the device did not do the job, or NULL. */
static char *run_on_device(const Check *check, ClfxClient *client, const ClfxJob *job,
                           double *milliseconds) {
  g_auto(ClfxExchange) exchange = {.job = job, .cancellable = check->cancellable};
  const gint64 start = g_get_monotonic_time();
  const ClfxAttempt attempt = clfx_client_run(client, &exchange);
  *milliseconds = milliseconds_since(start);
  if (attempt == CLFX_ATTEMPT_FAILURE)
    return clfx_failure_describe(&exchange.reply.failure);
  if (attempt == CLFX_ATTEMPT_ERROR)
    return g_strdup(exchange.error->message);
  return exchange.reply.device ? NULL : g_strdup("The job was refused.");
}

static gboolean check_filter(const Check *check, ClfxClient *client, const ClfxFilter *filter) {
  g_autoptr(GError) error = NULL;
  if (filter->finds_object && !clfx_model_is_there(&error)) {
    say(check, "  %-20s left out: %s", filter->name, error->message);
    return TRUE;
  }
  g_autoptr(ClfxRecipe) recipe = recipe_for(check, filter);
  const ClfxJob on_device = job_of(check, recipe, check->found),
                on_cpu = job_of(check, recipe, check->right);
  double first = 0, warm = 0;
  g_autofree char *problem = run_on_device(check, client, &on_device, &first);
  if (!problem)
    problem = run_on_device(check, client, &on_device, &warm);
  const gint64 start = g_get_monotonic_time();
  if (problem || !clfx_engine_run(check->cpu, &on_cpu, check->cancellable, NULL, &error)) {
    say(check, "  %-20s FAILED  %s", filter->name, problem ? problem : error->message);
    return FALSE;
  }
  const double own = milliseconds_since(start);
  const ClfxDifference difference =
      clfx_pattern_compare(check->found, check->right, format, clfx_rect_area(size));
  say(check, "  %-20s %-6s %8.3f %8.4f %8.0f %8.1f %8.1f", filter->name,
      difference.is_wrong ? "WRONG" : "ok", 255 * difference.largest, 255 * difference.mean, first,
      warm, own);
  return !difference.is_wrong;
}

/* Returns how many filters failed. */
static int check_device(const Check *check, const ClfxDeviceEntry *entry, int index) {
  say(check, "\n%s: %s (%s)", entry->choice, entry->name, entry->details);
  if (entry->problem)
    say(check, "  %s  %s", entry->is_disabled ? "Earlier:" : "FAILED", entry->problem);
  if (entry->problem && !entry->is_disabled)
    return 1;
  ClfxSettings settings = clfx_settings_read(NULL);
  settings.use = CLFX_USE_OPENCL;
  settings.index = index;
  g_autoptr(ClfxClient) client = clfx_settings_new_client(&settings);
  clfx_client_insist(client);
  say(check, "  %-27s %8s %8s %8s %8s %8s", "", "worst", "mean", "first ms", "warm ms", "CPU ms");
  int failures = 0;
  for (int i = 0; i < clfx_filter_count() && !g_cancellable_is_cancelled(check->cancellable); i++)
    failures += !check_filter(check, client, clfx_filter_at(i));
  return failures;
}

gboolean clfx_check_devices(void (*print)(void *data, const char *line), void *data,
                            GCancellable *cancellable) {
  g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(ClfxEngine) cpu = clfx_engine_new(&(ClfxEngineOptions){0});
  g_autofree guint8 *found = g_malloc_n(clfx_rect_area(size), clfx_pixel_bytes(format));
  g_autofree guint8 *right = g_malloc_n(clfx_rect_area(size), clfx_pixel_bytes(format));
  const ClfxSource source = clfx_pattern_new(size, format, 1, owner);
  const Check check = {print, data, cancellable, cpu, source, {.name = GUIDE, .source = source},
                       found, right};
  g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
  g_autofree char *kernel = clfx_system_name();
  say(&check, "clfx %s on %s, %s", CLFX_VERSION, system ? system : "", kernel);
  say(&check, "Errors are in 8-bit levels, against %s, on %dx%d pixels.", clfx_engine_name(cpu),
      size.width, size.height);
  g_autoptr(ClfxDeviceReport) report = clfx_devices_report(cancellable);
  if (!report)
    return FALSE;
  int failures = report->has_failed;
  for (guint i = 1; i < report->entries->len; i++) /* the first is the CPU */
    failures += check_device(&check, report->entries->pdata[i], (int)i - 1);
  if (report->problem)
    say(&check, "\n%s", report->problem);
  say(&check, "\nDevices: %u. Failures: %d.", report->entries->len - 1, failures);
  return failures == 0;
}
