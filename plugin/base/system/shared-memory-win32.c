#include "plugin/base/system/shared-memory.h"

#include "plugin/base/system/win32.h"

ClfxMapping clfx_shared_memory_new(size_t bytes, ClfxHandle *handle) {
  *handle = clfx_win32_handle(CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                                 (DWORD)(bytes >> 32), (DWORD)bytes, NULL));
  guint8 *memory = clfx_shared_memory_map(*handle).memory;
  if (memory)
    return (ClfxMapping){memory, bytes};
  clfx_handle_close(*handle);
  *handle = CLFX_NO_HANDLE;
  return (ClfxMapping){0};
}

/* The size is in whole pages. */
ClfxMapping clfx_shared_memory_map(ClfxHandle handle) {
  void *memory = MapViewOfFile((HANDLE)handle, FILE_MAP_READ | FILE_MAP_WRITE, 0, 0, 0);
  MEMORY_BASIC_INFORMATION region = {0};
  if (memory)
    VirtualQuery(memory, &region, sizeof region);
  return (ClfxMapping){memory, region.RegionSize};
}

/* Pages that are reset can be reused, but count as committed until the last view has gone. */
void clfx_shared_memory_unmap(ClfxMapping *mapping, gboolean discard) {
  if (mapping->memory && discard)
    VirtualAlloc(mapping->memory, mapping->bytes, MEM_RESET, PAGE_READWRITE);
  if (mapping->memory)
    UnmapViewOfFile(mapping->memory);
  *mapping = (ClfxMapping){0};
}
