#include "plugin/runner/wire/helper-place.h"

#include "plugin/base/folders.h"
#include "plugin/runner/wire/device-log.h"

enum { ARG_VERSION = 1, ARG_SOCKET, ARG_LOG, ARG_INDEX, ARG_IDLE, ARG_ID, N_ARGS };

ClfxHelperPlace clfx_helper_place(int index, double idle) {
  g_autofree char *fingerprint = clfx_fingerprint();
  g_autofree char *folder = clfx_listener_folder();
  g_autofree char *name = index == CLFX_ANY_DEVICE
                              ? g_strconcat(fingerprint, "-best" CLFX_LISTENER_SUFFIX, NULL)
                              : g_strdup_printf("%s-%d" CLFX_LISTENER_SUFFIX, fingerprint, index);
  return (ClfxHelperPlace){.socket_path = g_build_filename(folder, name, NULL),
                           .log_path = clfx_device_log_path(fingerprint),
                           .index = index,
                           .idle = idle};
}

void clfx_helper_place_clear(ClfxHelperPlace *place) {
  g_clear_pointer(&place->socket_path, g_free);
  g_clear_pointer(&place->log_path, g_free);
}

ClfxChannel *clfx_spawn_helper(const ClfxHelperPlace *place, GError **error) {
  char idle[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *index = g_strdup_printf("%d", place->index);
  g_autofree char *program = clfx_program_path(CLFX_HELPER_FILE);
  const char *const command[] = {program,
                                 (CLFX_HELPER_FILE),
                                 CLFX_VERSION,
                                 place->socket_path,
                                 place->log_path,
                                 index,
                                 g_ascii_dtostr(idle, sizeof idle, place->idle),
                                 NULL};
  return clfx_listener_connect_or_start(place->socket_path, command, error);
}

void clfx_withdraw_helpers(const char *fingerprint) {
  g_autofree char *folder = clfx_listener_folder();
  g_autoptr(GPtrArray) paths = clfx_listener_list(folder, fingerprint);
  for (guint i = 0; i < paths->len; i++)
    clfx_listener_withdraw(paths->pdata[i], CLFX_ANY_LISTENER);
}

gboolean clfx_helper_place_parse(int argc, char **argv, ClfxHelperPlace *place) {
  if (argc != N_ARGS || !g_str_equal(argv[ARG_VERSION], CLFX_VERSION))
    return FALSE;
  *place = (ClfxHelperPlace){.socket_path = g_strdup(argv[ARG_SOCKET]),
                             .log_path = g_strdup(argv[ARG_LOG]),
                             .index = (int)g_ascii_strtoll(argv[ARG_INDEX], NULL, 10),
                             .idle = g_ascii_strtod(argv[ARG_IDLE], NULL),
                             .id = g_ascii_strtoull(argv[ARG_ID], NULL, 10)};
  return TRUE;
}
