#include "plugin/engine/host-memory.h"

#include "kernels/core/error.h"
#include "kernels/core/i18n.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

size_t clfx_host_memory_total(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

/* A line such as "MemAvailable: 123 kB". */
static size_t kernel_figure(const char *path, const char *key, size_t otherwise) {
  g_autofree char *text = NULL;
  const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
  return line ? (size_t)g_ascii_strtoull(line + strlen(key), NULL, 10) * 1024 : otherwise;
}

size_t clfx_host_memory_available(void) {
  const size_t available =
      kernel_figure("/proc/meminfo", "MemAvailable:", clfx_host_memory_total());
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return available;
  const size_t used = kernel_figure("/proc/self/status", "VmSize:", 0);
  return MIN(available, limit.rlim_cur - MIN(used, limit.rlim_cur));
}

/* Huge pages save most of the faults, which otherwise take as long as a cheap filter. */
static void *allocate_ordinary(size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, bytes >= HUGE_PAGE ? HUGE_PAGE : 64, bytes) != 0)
    return NULL;
  if (bytes >= HUGE_PAGE)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static void *allocate(void *data, size_t bytes, GError **error) {
  const ClfxAllocator *allocator = data;
  void *memory =
      allocator->allocate ? allocator->allocate(allocator->data, bytes) : allocate_ordinary(bytes);
  if (!memory)
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TOO_LARGE,
                        _("The computer ran out of memory. Close other programs and try again."));
  return memory;
}

static void release(void *data, void *memory, size_t bytes) {
  const ClfxAllocator *allocator = data;
  if (allocator->release)
    allocator->release(allocator->data, memory, bytes);
  else
    free(memory);
}

ClfxPoolSupply clfx_host_memory_supply(ClfxAllocator *allocator) {
  return (ClfxPoolSupply){allocate, release, allocator};
}
