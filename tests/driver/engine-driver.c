/* Runs the tests' jobs on an engine, and stays running so that one OpenCL context serves them all.
 * Requests: `variants`, `open` (the best OpenCL device), `engine OPTIONS` and `job OPTIONS`. */
#include "kernels/api/variants.h"
#include "tests/driver/best-device.h"
#include "tests/driver/job-request.h"
#include "tests/driver/json.h"

#include <locale.h>

typedef struct {
  ClfxDevice *device;
  ClfxEngine *engine;
  char *variant;
} Driver;

static gboolean replace_engine(Driver *driver, char ***words, GString *answer, GError **error) {
  g_clear_pointer(&driver->engine, clfx_engine_free);
  g_clear_pointer(&driver->variant, g_free);
  ClfxEngineOptions options = {.device = driver->device};
  gint64 device_memory = 0;
  const GOptionEntry entries[] = {
      {"variant", 0, 0, G_OPTION_ARG_STRING, &driver->variant, "The instruction set", "NAME"},
      {"threads", 0, 0, G_OPTION_ARG_INT, &options.threads, "Threads", "N"},
      {"block-size", 0, 0, G_OPTION_ARG_INT, &options.block_size, "A block's side", "PIXELS"},
      {"device-memory", 0, 0, G_OPTION_ARG_INT64, &device_memory, "Device memory", "BYTES"},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse_strv(context, words, error))
    return FALSE;
  options.variant = driver->variant;
  options.device_memory = (size_t)device_memory;
  driver->engine = clfx_engine_new(&options);
  json_add_text(answer, "name", clfx_engine_name(driver->engine));
  return TRUE;
}

static gboolean run_on_engine(void *engine, const ClfxJob *job, GCancellable *cancellable,
                              ClfxStatistics *statistics, GError **error) {
  return clfx_engine_run(engine, job, cancellable, statistics, error);
}

static gboolean handle(void *data, char ***words, GString *answer, GError **error) {
  Driver *driver = data;
  if (g_str_equal(**words, "open")) {
    driver->device = open_best_device(error);
    return driver->device != NULL;
  }
  if (g_str_equal(**words, "engine"))
    return replace_engine(driver, words, answer, error);
  if (g_str_equal(**words, "job"))
    return job_request_run(words, run_on_engine, driver->engine, answer, error);
  g_assert_cmpstr(**words, ==, "variants");
  g_autofree char *variants = g_strjoinv(" ", (char **)clfx_cpu_variants());
  json_add_text(answer, "variants", variants);
  return TRUE;
}

int main(void) {
  setlocale(LC_ALL, "");
  Driver driver = {0};
  json_serve(handle, &driver);
  g_clear_pointer(&driver.engine, clfx_engine_free);
  g_clear_pointer(&driver.device, clfx_device_close);
  g_free(driver.variant);
  return 0;
}
