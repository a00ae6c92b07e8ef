/* A look's operation on the CPU. */
#pragma once

#include "kernels/passes/color/lut.h"
#include "kernels/pixel/lines.h"

typedef struct {
  ClfxLines colors;
  Tetrahedron *found;
  Real *beyond;
} ClfxLookScratch;

ClfxLookScratch clfx_look_scratch_new(ClfxScratch *scratch, int width);

/* `from` and `to` may be the same. */
void clfx_look_up_row(const ClfxLut *table, const Lookup *lookup, const ClfxLookScratch *scratch,
                      const ClfxLines *from, const ClfxLines *to, int width);
