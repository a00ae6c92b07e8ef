#include "tests/driver/job-request.h"

#include "plugin/recipe/outlines.h"
#include "plugin/recipe/recipe-text.h"
#include "tests/driver/json.h"
#include "tests/driver/transport.h"

#include <string.h>
#include <unistd.h>

/* An image is described as TYPE,COLORS,ALPHA,LIGHT,WIDTH,HEIGHT,REVISION,X,Y,PATH. */
enum { TYPE, COLORS, ALPHA, LIGHT, WIDTH, HEIGHT, REVISION, X, Y, IMAGE_NUMBERS };

typedef struct {
  char *recipe, *source, *region, *output, *profile, *found;
  char **guides, **guide_names;
  gboolean in_memory, keep, wants_outline;
  Traffic traffic;
  GPtrArray *canvases;
  double progress;
} Request;

static void request_clear(Request *request) {
  g_free(request->recipe);
  g_free(request->source);
  g_free(request->region);
  g_free(request->output);
  g_free(request->profile);
  g_free(request->found);
  g_strfreev(request->guides);
  g_strfreev(request->guide_names);
  g_object_unref(request->traffic.cancellable);
  g_ptr_array_unref(request->canvases);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static gboolean read_options(Request *request, char ***words, GError **error) {
  const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
  const GOptionEntry entries[] = {
      {"recipe", 0, 0, text, &request->recipe, "The steps", "TEXT"},
      {"source", 0, 0, text, &request->source, "The input", "IMAGE"},
      {"region", 0, 0, text, &request->region, "The part that is wanted", "X,Y,WIDTH,HEIGHT"},
      {"output", 0, 0, text, &request->output, "Where the region's bytes go", "PATH"},
      {"profile", 0, 0, text, &request->profile, "The input's ICC profile", "PATH"},
      {"found", 0, 0, text, &request->found, "An outline for each step that needs one", "PATH"},
      {"guide", 0, 0, texts, &request->guides, "A guide", "IMAGE"},
      {"guide-name", 0, 0, texts, &request->guide_names, "Its name", "NAME"},
      {"in-memory", 0, 0, G_OPTION_ARG_NONE, &request->in_memory, "Use no callbacks", NULL},
      {"keep", 0, 0, G_OPTION_ARG_NONE, &request->keep, "As a preview does", NULL},
      {"outline", 0, 0, G_OPTION_ARG_NONE, &request->wants_outline, "The last step's", NULL},
      {"any-thread", 0, 0, G_OPTION_ARG_NONE, &request->traffic.any_thread, "As GEGL does", NULL},
      {"fail-at", 0, 0, G_OPTION_ARG_INT, &request->traffic.fail_at, "Fail a transfer", "N"},
      {"cancel-at", 0, 0, G_OPTION_ARG_INT, &request->traffic.cancel_at, "Cancel in one", "N"},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  return g_option_context_parse_strv(context, words, error);
}

/* Returns what follows the numbers. */
static const char *read_numbers(const char *text, int *numbers, int count) {
  for (int i = 0; i < count; i++) {
    char *end = NULL;
    numbers[i] = (int)g_ascii_strtoll(text, &end, 10);
    text = end + (*end == ',');
  }
  return text;
}

static Canvas *add_canvas(Request *request, ClfxRect extent, ClfxFormat format) {
  Canvas *canvas = g_new(Canvas, 1);
  *canvas = (Canvas){&request->traffic, extent, clfx_pixel_bytes(format), NULL, NULL};
  g_ptr_array_add(request->canvases, canvas);
  return canvas;
}

static ClfxGuide load_image(Request *request, const char *description, const char *name) {
  int n[IMAGE_NUMBERS];
  const char *path = read_numbers(description, n, IMAGE_NUMBERS);
  ClfxSource source = {.width = n[WIDTH],
                       .height = n[HEIGHT],
                       .format = {n[TYPE], n[COLORS], n[ALPHA], n[LIGHT]},
                       .revision = (guint64)n[REVISION]};
  Canvas *canvas = add_canvas(request, (ClfxRect){0, 0, n[WIDTH], n[HEIGHT]}, source.format);
  char *bytes = NULL;
  gsize length = 0;
  g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
  g_assert_cmpuint(length, ==, clfx_rect_area(canvas->extent) * canvas->pixel_bytes);
  /* With no byte to spare, so that a sanitizer sees any overrun. */
  canvas->pixels = g_realloc(bytes, length);
  source.pixels = request->in_memory ? canvas->pixels : NULL;
  source.read = request->in_memory ? NULL : canvas_read;
  source.data = canvas;
  return (ClfxGuide){name, source, n[X], n[Y]};
}

static const Canvas *add_sink(Request *request, ClfxJob *job) {
  Canvas *canvas = add_canvas(request, job->region, clfx_job_result_format(job));
  const size_t area = clfx_rect_area(job->region);
  canvas->pixels = memset(g_malloc(area * canvas->pixel_bytes), 0xa5, area * canvas->pixel_bytes);
  canvas->written = g_malloc0(area);
  job->sink = request->in_memory ? (ClfxSink){.pixels = canvas->pixels}
                                 : (ClfxSink){.write = canvas_write, .data = canvas};
  return canvas;
}

static void note_progress(void *data, double fraction) {
  Request *request = data;
  g_assert_true(g_thread_self() == request->traffic.thread);
  g_assert_cmpfloat(fraction, >=, 0);
  g_assert_cmpfloat(fraction, <=, 1);
  request->progress = fraction;
}

static void add_statistics(GString *answer, const ClfxStatistics *statistics) {
  json_add_number(answer, "work", statistics->work);
  json_add_number(answer, "passes_run", statistics->passes_run);
  json_add_number(answer, "blocks", statistics->blocks);
  json_add_number(answer, "image_reads", statistics->image_reads);
  json_add_number(answer, "measured", statistics->figures[0].values[0]);
  json_add_number(answer, "bytes_read", (double)statistics->bytes_read);
  json_add_number(answer, "bytes_uploaded", (double)statistics->bytes_uploaded);
  json_add_number(answer, "bytes_downloaded", (double)statistics->bytes_downloaded);
  json_add_number(answer, "host_peak", (double)statistics->host_peak);
  json_add_number(answer, "device_peak", (double)statistics->device_peak);
  json_add_number(answer, "transfer_seconds", statistics->transfer_seconds);
  json_add_number(answer, "kernel_seconds", statistics->kernel_seconds);
  json_add_number(answer, "longest_launch_seconds", statistics->longest_launch_seconds);
}

static void add_forecast(GString *answer, const ClfxJob *job) {
  ClfxForecast forecast;
  g_assert_true(clfx_job_forecast(job, &forecast, NULL));
  const ClfxRect rect = forecast.needed;
  g_autofree char *needed = g_strdup_printf("%d %d %d %d", rect.x, rect.y, rect.width, rect.height);
  json_add_text(answer, "needed", needed);
  json_add_number(answer, "whole", forecast.whole);
}

gboolean job_request_run(char ***words, JobRunner run, void *data, GString *answer,
                         GError **error) {
  g_auto(Request) request = {
      .traffic = {.thread = g_thread_self(), .cancellable = g_cancellable_new()},
      .canvases = g_ptr_array_new_with_free_func((GDestroyNotify)canvas_free)};
  if (!read_options(&request, words, error))
    return FALSE;
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse(request.recipe, error);
  if (!recipe)
    return FALSE;
  g_autofree char *cells = NULL;
  if (request.found)
    g_assert_true(g_file_get_contents(request.found, &cells, NULL, NULL));
  for (int index; cells && (index = clfx_recipe_needs_network(recipe)) >= 0;)
    clfx_step_set_outline(recipe->steps->pdata[index], cells);
  int region[4];
  read_numbers(request.region, region, 4);
  const int n_guides = request.guides ? (int)g_strv_length(request.guides) : 0;
  g_autofree ClfxGuide *guides = g_new(ClfxGuide, n_guides);
  for (int i = 0; i < n_guides; i++)
    guides[i] = load_image(&request, request.guides[i], request.guide_names[i]);
  ClfxJob job = {.recipe = recipe,
                 .source = load_image(&request, request.source, NULL).source,
                 .region = {region[0], region[1], region[2], region[3]},
                 .guides = guides,
                 .n_guides = n_guides,
                 .keep = request.keep,
                 .wants_outline = request.wants_outline,
                 .any_thread = request.traffic.any_thread,
                 .progress = note_progress,
                 .progress_data = &request};
  g_autoptr(GFile) profile_file = request.profile ? g_file_new_for_path(request.profile) : NULL;
  g_autoptr(GBytes) profile =
      profile_file ? g_file_load_bytes(profile_file, NULL, NULL, NULL) : NULL;
  job.source.profile = profile;
  const Canvas *sink = add_sink(&request, &job);

  ClfxStatistics statistics = {0};
  const gboolean done = run(data, &job, request.traffic.cancellable, &statistics, error);
  json_add_number(answer, "transfers", request.traffic.transfers);
  if (!done)
    return FALSE;
  const size_t area = clfx_rect_area(job.region);
  g_assert_true(request.in_memory || !memchr(sink->written, FALSE, area));
  add_statistics(answer, &statistics);
  add_forecast(answer, &job);
  json_add_number(answer, "off_grid_writes", request.traffic.off_grid_writes);
  json_add_number(answer, "progress", request.progress);
  unlink(request.output); /* replacing a file would wait for the disk */
  return g_file_set_contents_full(request.output, (const char *)sink->pixels,
                                  (gssize)(area * sink->pixel_bytes),
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
