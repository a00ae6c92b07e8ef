/* What a step of a chain is handed, for its pipette and its histogram. Computed on the CPU. */
#pragma once

#include "ui/render/scene.h"

#define CLFX_HISTOGRAM_BINS 128

/* Counts of perceptual values: of all channels, and then of red, green and blue. */
typedef struct {
  int counts[4][CLFX_HISTOGRAM_BINS];
} ClfxHistogram;

/* The request's recipe holds the steps before. The colour is sRGB, and may leave 0..1. */
gboolean clfx_probe_color(const ClfxScene *scene, const ClfxFrameRequest *request, int x, int y,
                          double color[3]);

/* Of a reduced copy, without its transparent pixels. */
gboolean clfx_probe_histogram(const ClfxScene *scene, const ClfxFrameRequest *request,
                              ClfxHistogram *histogram);
