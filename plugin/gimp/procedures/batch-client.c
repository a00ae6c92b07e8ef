#include "plugin/gimp/procedures/batch-client.h"

#include "plugin/base/folders.h"
#include "plugin/base/system/process.h"
#include "plugin/batch/messages.h"
#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/pixels/guides.h"
#include "plugin/gimp/pixels/progress.h"
#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <gio/gio.h>
#include <libgimp/gimp.h>
#include <string.h>

void clfx_batch_report_clear(ClfxBatchReport *report) {
  g_clear_pointer(&report->failures, g_ptr_array_unref);
  g_clear_pointer(&report->warnings, g_ptr_array_unref);
  g_clear_pointer(&report->results, g_ptr_array_unref);
}

static char *plug_in_path(void) {
  g_autofree char *setting = gimp_gimprc_query("plug-in-path");
  GString *path = g_string_new(setting);
  g_string_replace(path, "${gimp_dir}", gimp_directory(), 0);
  return g_string_free(path, FALSE);
}

/* A command that has gone is noticed when its first message is awaited. */
static void send_request(ClfxChannel *channel, const ClfxBatchSettings *settings) {
  g_autofree char *path = plug_in_path();
  const ClfxBatchPreferences preferences = {.drop_exif = !gimp_export_exif(),
                                            .drop_xmp = !gimp_export_xmp(),
                                            .drop_iptc = !gimp_export_iptc(),
                                            .drop_profile = !gimp_export_color_profile(),
                                            .never_rotate = clfx_gimp_never_rotates(),
                                            .plug_in_path = path};
  clfx_batch_send_request(channel, settings, &preferences);
}

/* Sends the guide's pixels if `name` is a drawable's ID. The command looks any other name up in
 * each file. */
static gboolean send_if_drawable(ClfxChannel *channel, const char *name, GError **error) {
  const ClfxItem item = clfx_guide_by_id(name);
  ClfxBatchGuide guide = {0};
  if (item == CLFX_NO_ITEM)
    return TRUE;
  g_autoptr(ClfxDrawable) drawable = clfx_drawable_open(item, error);
  if (!drawable)
    return FALSE;
  const ClfxSource source = clfx_drawable_source(drawable);
  const size_t stride = clfx_pixel_bytes(source.format) * (size_t)source.width;
  const size_t size = sizeof guide + (size_t)source.height * stride;
  guint8 *bytes = g_try_malloc(size);
  if (!bytes)
    return clfx_refuse(error, "%s", g_strerror(ENOMEM));
  g_autoptr(GBytes) body = g_bytes_new_take(bytes, size);
  if (!source.read(source.data, clfx_source_bounds(&source), bytes + sizeof guide, stride, error))
    return FALSE;
  g_strlcpy(guide.name, name, sizeof guide.name);
  clfx_drawable_offsets(item, &guide.x, &guide.y);
  guide.width = source.width;
  guide.height = source.height;
  guide.format = source.format;
  memcpy(bytes, &guide, sizeof guide);
  clfx_batch_send_guide(channel, body); /* a command that has gone is noticed later */
  return TRUE;
}

static gboolean send_guides(ClfxChannel *channel, const ClfxRecipe *recipe, GError **error) {
  g_autoptr(GPtrArray) names = clfx_recipe_guides(recipe);
  for (guint i = 0; i < names->len; i++)
    if (!send_if_drawable(channel, names->pdata[i], error))
      return FALSE;
  return TRUE;
}

static void show_progress(ClfxProgress *progress, const ClfxBatchReport *report, guint total) {
  const guint settled = (guint)(report->done + report->failed + report->skipped);
  if (settled == total || !clfx_progress_is_due(progress))
    return;
  gimp_progress_set_text_printf(_("File %u of %u"), settled + 1, total);
  gimp_progress_update((double)settled / total);
}

static void take_message(ClfxBatchReport *report, ClfxBatchMessage *message) {
  const ClfxBatchKind kind = message->kind;
  report->done += kind == CLFX_BATCH_DONE;
  report->skipped += kind == CLFX_BATCH_SKIPPED;
  report->failed += kind == CLFX_BATCH_FAILED;
  if (kind == CLFX_BATCH_NOTICE)
    gimp_message(message->text);
  else
    g_ptr_array_add(kind == CLFX_BATCH_FAILED    ? report->failures
                    : kind == CLFX_BATCH_WARNING ? report->warnings
                                                 : report->results,
                    g_steal_pointer(&message->text));
}

static gboolean explain_failure(GError **error) {
  if (clfx_batch_check_command(error))
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TRANSPORT,
                        _("The clfx command stopped before the batch was done."));
  return FALSE;
}

static gboolean follow(ClfxChannel *channel, ClfxBatchReport *report, GError **error) {
  gimp_progress_init("");
  ClfxProgress progress = {0}; /* due at once, since the bar has no text yet */
  for (guint total = 0;;) {
    g_auto(ClfxBatchMessage) message = {0};
    if (!clfx_batch_receive(channel, &message))
      return explain_failure(error);
    if (message.kind == CLFX_BATCH_REFUSED)
      return clfx_refuse(error, "%s", message.text);
    if (message.kind == CLFX_BATCH_FINISHED)
      return TRUE;
    if (message.kind == CLFX_BATCH_TOTAL)
      total = (guint)message.number;
    else
      take_message(report, &message);
    show_progress(&progress, report, total);
  }
}

/* The download has no command, and in a sandbox a command that is there lacks its libraries. */
gboolean clfx_batch_check_command(GError **error) {
  g_autofree char *program = clfx_program_path(CLFX_COMMAND_FILE);
  char *arguments[] = {program, "--version", NULL};
  int status = 1;
  if (g_spawn_sync(NULL, arguments, NULL, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                   NULL, NULL, NULL, NULL, &status, NULL) &&
      status == 0)
    return TRUE;
  return clfx_refuse(
      error, _("Batches need the clfx command, which this GIMP cannot run. To get it, unpack "
               "clfx's source and run “make install-user” there. With a Flatpak or a Snap, "
               "then use it in a terminal, where it has your presets: clfx --help"));
}

/* Cancel kills this process. The command sees its channel close, and stops in good order. */
static gboolean start_command(ClfxProcess *command, GError **error) {
  g_autofree char *program = clfx_program_path(CLFX_COMMAND_FILE);
  const char *const arguments[] = {program, CLFX_FOR_PLUG_IN, NULL};
  return clfx_process_start(command, (ClfxProcessStart){.arguments = arguments}, error);
}

gboolean clfx_batch_run(const ClfxBatchSettings *settings, ClfxBatchReport *report,
                        GError **error) {
  ClfxProcess command;
  g_autoptr(ClfxRecipe) recipe = clfx_batch_settings_recipe(settings, error);
  if (!recipe)
    return FALSE;
  if (!start_command(&command, NULL))
    return explain_failure(error);
  ClfxChannel *channel = command.channel;
  *report = (ClfxBatchReport){.failures = g_ptr_array_new_with_free_func(g_free),
                              .warnings = g_ptr_array_new_with_free_func(g_free),
                              .results = g_ptr_array_new_with_free_func(g_free)};
  gboolean finished = send_guides(channel, recipe, error);
  if (finished) {
    send_request(channel, settings);
    finished = follow(channel, report, error);
  }
  clfx_process_finish(&command);
  return finished;
}
