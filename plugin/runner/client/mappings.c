#include "plugin/runner/client/mappings.h"

#include "kernels/api/tile.h"
#include "plugin/base/system.h"

#include <sys/mman.h>
#include <sys/stat.h>

#define MAX_SEGMENTS 65536

typedef struct {
  guint8 *memory;
  size_t bytes;
} Mapping;

struct ClfxMappings {
  GArray *segments;
};

static void unmap(void *data) {
  Mapping *mapping = data;
  if (mapping->memory)
    munmap(mapping->memory, mapping->bytes);
  *mapping = (Mapping){0};
}

ClfxMappings *clfx_mappings_new(void) {
  ClfxMappings *mappings = g_new(ClfxMappings, 1);
  mappings->segments = g_array_new(FALSE, TRUE, sizeof(Mapping));
  g_array_set_clear_func(mappings->segments, unmap);
  return mappings;
}

void clfx_mappings_free(ClfxMappings *mappings) {
  g_array_unref(mappings->segments);
  g_free(mappings);
}

gboolean clfx_mappings_update(ClfxMappings *mappings, const ClfxMessage *transfer) {
  if (transfer->fd < 0)
    return TRUE;
  const guint32 number = clfx_move_decode(transfer->body).segment;
  struct stat status;
  if (number >= MAX_SEGMENTS || fstat(transfer->fd, &status) != 0)
    return FALSE;
  if (number >= mappings->segments->len)
    g_array_set_size(mappings->segments, number + 1);
  Mapping *mapping = &g_array_index(mappings->segments, Mapping, number);
  unmap(mapping);
  void *memory = clfx_shared_memory_map(transfer->fd, (size_t)status.st_size);
  if (!memory)
    return FALSE;
  *mapping = (Mapping){memory, (size_t)status.st_size};
  return TRUE;
}

guint8 *clfx_mappings_find(const ClfxMappings *mappings, ClfxMove move, const ClfxJob *job) {
  if (move.segment >= mappings->segments->len)
    return NULL;
  const Mapping *mapping = &g_array_index(mappings->segments, Mapping, move.segment);
  return clfx_move_is_valid(move, job, mapping->bytes) ? mapping->memory + move.offset : NULL;
}

gboolean clfx_move_pixels(ClfxMove move, const ClfxJob *job, guint8 *shared, GError **error) {
  const ClfxSource *source = clfx_move_source(move, job);
  if (source && source->read)
    return source->read(source->data, move.rect, shared, move.stride, error);
  if (!source && job->sink.write)
    return job->sink.write(job->sink.data, move.rect, shared, move.stride, error);

  const size_t pixel = clfx_pixel_bytes(source ? source->format : clfx_job_result_format(job));
  const ClfxRect held = source ? clfx_source_bounds(source) : job->region;
  const ClfxBlock own = {held, source ? (guint8 *)source->pixels : job->sink.pixels,
                         (size_t)held.width * pixel};
  const ClfxBlock moved = {move.rect, shared, move.stride};
  clfx_block_copy(source ? &moved : &own, source ? &own : &moved, move.rect, pixel);
  return TRUE;
}
