/* What the engine gives a pass on the CPU: one rectangle to compute, on one thread. */
#pragma once

#include "kernels/api/graph.h"
#include "plugin/base/scratch.h"

/* Stored pixels in host memory. */
typedef struct {
  ClfxRect rect;
  guint8 *pixels;
  size_t stride;
} ClfxBlock;

/* Blocks of one grid that together hold every pixel that a window stands for. */
typedef struct {
  const ClfxBlock *blocks;
  int count;
} ClfxBlocks;

typedef struct ClfxErrands ClfxErrands;

struct ClfxTile {
  const ClfxNode *node;
  ClfxRect rect;
  ClfxBlock output; /* holds `rect` */
  ClfxBlocks inputs[CLFX_MAX_INPUTS];
  ClfxScratch *scratch;       /* emptied after each tile */
  const int *stop;            /* atomic; a slow pass may give up once it is set */
  int threads;                /* that a pass over the whole image may share its work among */
  const ClfxErrands *errands; /* NULL unless the pass has them and there is a device */
  GError *error;              /* set to refuse the job */
};

static inline guint8 *clfx_block_at(const ClfxBlock *block, int x, int y, size_t pixel_bytes) {
  return block->pixels + (size_t)(y - block->rect.y) * block->stride +
         (size_t)(x - block->rect.x) * pixel_bytes;
}

static inline const ClfxBlock *clfx_blocks_find(ClfxBlocks held, int x, int y) {
  for (int i = 0; i < held.count; i++) {
    const ClfxRect rect = held.blocks[i].rect;
    if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height)
      return &held.blocks[i];
  }
  g_error("no block holds pixel %d, %d", x, y);
}

/* Copies the part of `rect` that `from` holds; `to` holds all of `rect`. */
static inline void clfx_block_copy(const ClfxBlock *to, const ClfxBlock *from, ClfxRect rect,
                                   size_t pixel_bytes) {
  const ClfxRect part = clfx_rect_intersect(rect, from->rect);
  for (int y = part.y; part.width > 0 && y < part.y + part.height; y++)
    memcpy(clfx_block_at(to, part.x, y, pixel_bytes), clfx_block_at(from, part.x, y, pixel_bytes),
           (size_t)part.width * pixel_bytes);
}
