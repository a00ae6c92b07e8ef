/* Refuses a job whose values span too wide a range. */
#pragma once

#include "kernels/api/graph.h"
#include "kernels/pixel/real.h"

typedef struct {
  Real (*value_of)(Rgba pixel, const void *data); /* NaN for a pixel that does not count */
  const void *data;
  double step;
  int most_steps;
  char *(*describe)(double span, double step); /* the message */
} ClfxSpanLimit;

/* Returns a blank image, each block of which comes only once the host has seen that the values so
 * far are within the limit. A pass that must wait for the check takes it as an input. */
const ClfxNode *clfx_plan_span_check(ClfxGraph *graph, ClfxInput input, ClfxSpanLimit limit);
