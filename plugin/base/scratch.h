/* One thread's working memory: taken piece by piece, given back all at once. */
#pragma once

#include <glib.h>
#include <setjmp.h>

typedef struct {
  guint8 *memory;
  size_t size, used;
  GSList *outgrown;
  jmp_buf *no_room; /* where to go if there is no memory, so that no pass has to check */
} ClfxScratch;

/* Aligned to 64 bytes. Its content is left over from earlier use. */
void *clfx_scratch_take(ClfxScratch *scratch, size_t bytes);
#define CLFX_TAKE(scratch, type, count)                                                            \
  ((type *)clfx_scratch_take(scratch, sizeof(type) * (size_t)(count)))

void clfx_scratch_empty(ClfxScratch *scratch);
void clfx_scratch_clear(ClfxScratch *scratch);
