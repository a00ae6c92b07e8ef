#pragma once

#include <glib.h>
#include <sched.h>

/* GLib counts every processor, even those that this process may not use. */
static inline int clfx_usable_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                             : (int)g_get_num_processors();
}
