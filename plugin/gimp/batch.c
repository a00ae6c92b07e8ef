#include "plugin/gimp/batch.h"

#include "plugin/batch/events.h"
#include "plugin/batch/inputs.h"
#include "plugin/batch/outputs.h"
#include "plugin/batch/staging.h"
#include "plugin/gimp/apply.h"
#include "plugin/gimp/image-save.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/recipe-text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <libgimp/gimp.h>

typedef struct {
  ClfxRunner *runner;
  const ClfxRecipe *recipe;
  gboolean overwrite;
  ClfxProgress progress;
  ClfxBatchReport *report;
} Batch;

typedef struct {
  const char *input, *output;
  const char *title; /* for the progress bar */
} File;

void clfx_batch_report_clear(ClfxBatchReport *report) {
  if (report->failures)
    g_string_free(report->failures, TRUE);
  *report = (ClfxBatchReport){0};
}

/* The layer that is the whole picture, or -1 if it takes compositing to see the picture. */
static gint32 only_layer(gint32 image) {
  int count = 0, x = 0, y = 0;
  g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
  if (count != 1)
    return -1;
  const gint32 layer = layers[0];
  gimp_drawable_offsets(layer, &x, &y);
  const gboolean plain = !gimp_item_is_group(layer) && gimp_layer_get_mask(layer) == -1 &&
                         gimp_layer_get_opacity(layer) == 100 && x == 0 && y == 0 &&
                         gimp_drawable_width(layer) == gimp_image_width(image) &&
                         gimp_drawable_height(layer) == gimp_image_height(image);
  return plain ? layer : -1;
}

static void remove_other_layers(gint32 image, gint32 layer) {
  int count = 0;
  g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
  for (int i = 0; i < count; i++)
    if (layers[i] != layer)
      gimp_image_remove_layer(image, layers[i]);
  gimp_image_set_active_layer(image, layer);
}

/* Leaves one layer, filtered. Until then the others stay, because a recipe may name them as guides.
 */
static gboolean filter_image(Batch *batch, File file, gint32 image, ClfxOutcome *outcome,
                             GError **error) {
  gimp_image_undo_disable(image);
  gimp_selection_none(image);
  if (gimp_image_base_type(image) == GIMP_INDEXED)
    gimp_image_convert_rgb(image);

  gint32 layer = only_layer(image);
  if (layer == -1) {
    if (g_str_equal(file.input, file.output))
      return clfx_refuse(error,
                         _("The file has layers, which would be lost if its result replaced it."));
    layer = gimp_layer_new_from_visible(image, image, "clfx");
    gimp_image_insert_layer(image, layer, 0, 0);
  }
  gimp_item_set_lock_content(layer, FALSE);
  gimp_layer_set_lock_alpha(layer, FALSE);

  gimp_progress_set_text(file.title); /* the loader has had the bar */
  if (!clfx_apply_recipe(batch->runner, batch->recipe, layer, &batch->progress, outcome, error))
    return FALSE;
  remove_other_layers(image, layer);
  return TRUE;
}

static gboolean filter_and_save(Batch *batch, File file, gint32 image, GError **error) {
  g_auto(ClfxOutcome) outcome = {0};
  const gint64 start = g_get_monotonic_time();
  if (!filter_image(batch, file, image, &outcome, error))
    return FALSE;
  const int milliseconds = (int)((g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND);
  if (outcome.notice && !clfx_batch_event_send(CLFX_EVENT_NOTICE, outcome.notice))
    gimp_message(outcome.notice);

  g_autoptr(ClfxStaging) staging = clfx_staging_new(file.output, error);
  if (!staging || !clfx_image_save(image, clfx_staging_path(staging), error) ||
      !clfx_staging_commit(staging, batch->overwrite, error))
    return FALSE;
  /* Translators: the first is a time in milliseconds, the second a device. */
  g_autofree char *how =
      g_strdup_printf(_("filtered in %d ms on %s"), milliseconds, outcome.device);
  clfx_batch_event_send(CLFX_EVENT_DONE, how);
  return TRUE;
}

static gboolean convert(Batch *batch, File file, GError **error) {
  if (g_access(file.input, R_OK) != 0)
    return clfx_refuse(error, "%s", g_strerror(errno));
  /* A loader would wait for ever on a pipe. */
  if (!g_file_test(file.input, G_FILE_TEST_IS_REGULAR))
    return clfx_refuse(error, _("It is not an ordinary file."));
  const gint32 image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, file.input, file.input);
  if (image == -1)
    return clfx_refuse(error, _("GIMP cannot open it: %s"), gimp_get_pdb_error());
  const gboolean saved = filter_and_save(batch, file, image, error);
  gimp_image_delete(image);
  return saved;
}

static void do_file(Batch *batch, File file) {
  clfx_batch_event_send(CLFX_EVENT_BEGIN, "");
  if (!batch->overwrite && g_file_test(file.input, G_FILE_TEST_EXISTS) &&
      g_file_test(file.output, G_FILE_TEST_IS_REGULAR)) {
    batch->report->skipped++;
    clfx_batch_event_send(CLFX_EVENT_SKIPPED, "");
    return;
  }
  g_autoptr(GError) error = NULL;
  if (convert(batch, file, &error)) {
    batch->report->done++;
    return;
  }
  g_autofree char *name = g_filename_display_name(file.input);
  g_strdelimit(name, "\r\n", ' ');
  g_strdelimit(error->message, "\r\n", ' ');
  g_string_append_printf(batch->report->failures, "%s%s: %s", batch->report->failed++ ? "\n" : "",
                         name, error->message);
  clfx_batch_event_send(CLFX_EVENT_FAILED, error->message);
}

static void send_alive(void) {
  clfx_batch_event_send(CLFX_EVENT_ALIVE, "");
}

gboolean clfx_batch_run(ClfxRunner *runner, const ClfxBatchSettings *settings,
                        ClfxBatchReport *report, GError **error) {
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse(settings->recipe, error);
  g_autoptr(GPtrArray) inputs = recipe ? clfx_batch_find_inputs(settings->input, error) : NULL;
  g_autoptr(GPtrArray) outputs =
      inputs ? clfx_batch_prepare_outputs(inputs, settings, error) : NULL;
  if (!outputs)
    return FALSE;

  *report = (ClfxBatchReport){.failures = g_string_new(NULL)};
  Batch batch = {runner, recipe, settings->overwrite, clfx_progress_begin(""), report};
  batch.progress.span = 1.0 / inputs->len;
  batch.progress.tick = send_alive;
  for (guint i = clfx_batch_first_file(); i < inputs->len; i++) {
    g_autofree char *name = g_filename_display_basename(inputs->pdata[i]);
    g_autofree char *title = g_strdup_printf(_("File %u of %u: %s"), i + 1, inputs->len, name);
    batch.progress.start = i * batch.progress.span;
    clfx_progress_update(&batch.progress, 0);
    do_file(&batch, (File){inputs->pdata[i], outputs->pdata[i], title});
  }
  return TRUE;
}
