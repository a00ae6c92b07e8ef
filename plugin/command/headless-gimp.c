#include "plugin/command/headless-gimp.h"

#include "plugin/base/folders.h"
#include "plugin/base/i18n.h"
#include "plugin/base/system.h"
#include "plugin/recipe/user-folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define GROUP_KEY "clfx-process-group"

static char *find_gimp(GError **error) {
  static const char *const names[] = {"gimp-console-2.10", "gimp-2.10", "gimp-console", "gimp"};
  const char *chosen = g_getenv("CLFX_GIMP");
  if (chosen && *chosen)
    return g_strdup(chosen);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    char *path = g_find_program_in_path(names[i]);
    if (path)
      return path;
  }
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                      _("GIMP 2.10 was not found. Install it, or name its program in CLFX_GIMP."));
  return NULL;
}

static gboolean link_into(const char *folder, const char *target) {
  g_autofree char *link = g_build_filename(folder, "clfx", NULL);
  return g_mkdir_with_parents(folder, 0700) == 0 && (symlink(target, link) == 0 || errno == EEXIST);
}

/* Kept between runs, because a new profile makes GIMP query every plug-in. */
static char *make_profile(GError **error) {
  g_autofree char *program = clfx_program_path(CLFX_PLUG_IN_FILE);
  g_autofree char *user_path = clfx_user_path("");
  g_autofree char *settings = realpath(user_path, NULL); /* the saved choice of device */
  g_autofree char *identity = g_strconcat(program, "\n", settings, NULL);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
  g_autofree char *name = g_strdup_printf("gimp-%.12s", hash);
  g_autofree char *profile = clfx_cache_folder_path(name);
  g_autofree char *plug_ins = g_build_filename(profile, "plug-ins", NULL);
  g_autofree char *gradients = g_build_filename(profile, "gradients", NULL); /* or GIMP complains */
  if (g_mkdir_with_parents(gradients, 0700) == 0 && link_into(plug_ins, program) &&
      (!settings || link_into(profile, settings)))
    return g_steal_pointer(&profile);

  const int code = errno;
  g_autofree char *shown = g_filename_display_name(profile);
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code),
              _("The folder “%s” cannot be made: %s. Set XDG_CACHE_HOME to a folder that you can "
                "write to."),
              shown, g_strerror(code));
  return NULL;
}

static void tie_to_parent(G_GNUC_UNUSED void *data) {
  setsid();
  clfx_die_with_parent();
}

GSubprocess *clfx_headless_gimp_start(const char *script, const char *variable, const char *value,
                                      GError **error) {
  g_autofree char *gimp = find_gimp(error);
  g_autofree char *profile = gimp ? make_profile(error) : NULL;
  if (!profile)
    return NULL;

  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_subprocess_launcher_set_child_setup(launcher, tie_to_parent, NULL, NULL);
  g_subprocess_launcher_setenv(launcher, "GIMP2_DIRECTORY", profile, TRUE);
  g_subprocess_launcher_unsetenv(launcher, "GIMP_BATCH_INTERPRETER");
  g_subprocess_launcher_setenv(launcher, variable, value, TRUE);
  /* After an error in a command, GIMP would never reach a quit in the same one. */
  GSubprocess *process = g_subprocess_launcher_spawn(
      launcher, error, gimp, "--no-interface", "--no-data", "--no-fonts",
      "--stack-trace-mode=never", "-b", script, "-b", "(gimp-quit 0)", NULL);
  /* GSubprocess forgets the ID when GIMP ends, and GIMP's plug-ins may outlive it. */
  if (process)
    g_object_set_data_full(G_OBJECT(process), GROUP_KEY,
                           g_strdup(g_subprocess_get_identifier(process)), g_free);
  return process;
}

void clfx_headless_gimp_kill(GSubprocess *gimp) {
  const char *id = g_object_get_data(G_OBJECT(gimp), GROUP_KEY);
  if (id)
    kill(-(pid_t)g_ascii_strtoll(id, NULL, 10), SIGKILL);
  g_subprocess_wait(gimp, NULL, NULL);
}
