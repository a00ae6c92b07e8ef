#include "plugin/runner/wire/helper-place.h"

#include "plugin/base/folders.h"
#include "plugin/runner/wire/device-log.h"
#include "plugin/runner/wire/rendezvous.h"

enum { ARG_VERSION = 1, ARG_SOCKET, ARG_LOG, ARG_INDEX, ARG_IDLE, ARG_INODE, N_ARGS };

ClfxHelperPlace clfx_helper_place(int index, double idle) {
  g_autofree char *fingerprint = clfx_fingerprint();
  return (ClfxHelperPlace){.socket_path = clfx_rendezvous_path(fingerprint, index),
                           .log_path = clfx_device_log_path(fingerprint),
                           .index = index,
                           .idle = idle};
}

void clfx_helper_place_clear(ClfxHelperPlace *place) {
  g_clear_pointer(&place->socket_path, g_free);
  g_clear_pointer(&place->log_path, g_free);
}

/* GLib closes every other descriptor, and forks twice so that the helper is nobody's child. GIMP
 * and shell pipelines wait until their pipes are closed, so it must hold none of them. */
static gboolean spawn(void *data, int listener, guint64 inode, GError **error) {
  const ClfxHelperPlace *place = data;
  char idle[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *index = g_strdup_printf("%d", place->index);
  g_autofree char *inode_text = g_strdup_printf("%" G_GUINT64_FORMAT, inode);
  g_autofree char *program = clfx_program_path(CLFX_HELPER_FILE);
  const char *const command[] = {program,
                                 CLFX_HELPER_FILE,
                                 CLFX_VERSION,
                                 place->socket_path,
                                 place->log_path,
                                 index,
                                 g_ascii_dtostr(idle, sizeof idle, place->idle),
                                 inode_text,
                                 NULL};
  const int target = CLFX_LISTENER_FD;
  return g_spawn_async_with_pipes_and_fds(
      NULL, command, NULL,
      G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
      NULL, -1, -1, -1, &listener, &target, 1, NULL, NULL, NULL, NULL, error);
}

int clfx_spawn_helper(const ClfxHelperPlace *place, GError **error) {
  return clfx_rendezvous_connect_or_start(place->socket_path, spawn, (void *)place, error);
}

gboolean clfx_helper_place_parse(int argc, char **argv, ClfxHelperPlace *place) {
  if (argc != N_ARGS || !g_str_equal(argv[ARG_VERSION], CLFX_VERSION))
    return FALSE;
  *place = (ClfxHelperPlace){.socket_path = g_strdup(argv[ARG_SOCKET]),
                             .log_path = g_strdup(argv[ARG_LOG]),
                             .index = (int)g_ascii_strtoll(argv[ARG_INDEX], NULL, 10),
                             .idle = g_ascii_strtod(argv[ARG_IDLE], NULL),
                             .inode = g_ascii_strtoull(argv[ARG_INODE], NULL, 10)};
  return TRUE;
}
