#include "plugin/base/system/memory.h"

#include "plugin/base/system/win32.h"

#include <malloc.h>

static MEMORYSTATUSEX status(void) {
  MEMORYSTATUSEX found = {.dwLength = sizeof found};
  GlobalMemoryStatusEx(&found);
  return found;
}

static void *find_total(G_GNUC_UNUSED void *data) {
  return GSIZE_TO_POINTER(status().ullTotalPhys);
}

size_t clfx_memory_total(void) {
  static GOnce once = G_ONCE_INIT;
  return GPOINTER_TO_SIZE(g_once(&once, find_total, NULL));
}

/* The second is what this process may still commit. */
size_t clfx_memory_available(void) {
  const MEMORYSTATUSEX now = status();
  return MIN(now.ullAvailPhys, now.ullAvailPageFile);
}

gboolean clfx_memory_check_headroom(size_t bytes, GError **error) {
  void *trial = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (!trial)
    return clfx_memory_refuse(error);
  VirtualFree(trial, 0, MEM_RELEASE);
  return TRUE;
}

/* Large pages need a privilege that users do not have. */
void *clfx_memory_allocate(size_t bytes) {
  void *memory = _aligned_malloc(bytes, 64);
  if (memory && !clfx_memory_check_headroom(CLFX_MEMORY_LEFT_FREE, NULL))
    g_clear_pointer(&memory, _aligned_free);
  return memory;
}

void clfx_memory_free(void *memory) {
  _aligned_free(memory);
}
