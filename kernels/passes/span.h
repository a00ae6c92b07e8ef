/* Refuses a job whose values span too wide a range. */
#pragma once

#include "kernels/core/graph.h"

/* `image` is float grey with alpha, and counts where its alpha is not 0. Returns the same image,
 * of which each block is handed on only once the host has seen that the values so far span at most
 * `most_steps` steps. `describe` makes the message. */
const ClfxNode *clfx_plan_span_check(ClfxGraph *graph, const ClfxNode *image, double step,
                                     int most_steps, char *(*describe)(double span, double step));
