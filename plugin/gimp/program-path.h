#pragma once

#include <glib.h>

/* The running program's own file, with every link followed. */
static inline char *clfx_program_path(void) {
  char *path = g_file_read_link("/proc/self/exe", NULL);
  return path ? path : g_strdup("clfx");
}
