#include "kernels/filters/grain.h"
#include "kernels/passes/finish/grain.h"
#include "kernels/passes/plans.h"

/* At size 1, the longer side has so many grains. A clump is this many grains across. */
#define GRAINS_ACROSS 2048
#define CLUMP 2.3
/* The standard deviation in the middle tones, at amount 1. */
#define FULL_DEVIATION 0.1

/* Grains that are smaller than a pixel average out within it. */
static Lattice lattice_of(double pitch, double angle, double deviation, int seed) {
  return (Lattice){(float)(cos(angle) / MAX(pitch, 1)), (float)(sin(angle) / MAX(pitch, 1)),
                   (float)(deviation * sqrt(12) * MIN(pitch, 1)), seed};
}

const ClfxNode *clfx_plan_grain_step(const ClfxPlanning *step) {
  const ClfxValue *values = step->values;
  if (values[AMOUNT].number == 0)
    return step->input;
  const double pitch = values[SIZE].number * MAX(step->input->width, step->input->height) /
                       GRAINS_ACROSS,
               deviation = FULL_DEVIATION * values[AMOUNT].number,
               mix = values[ROUGHNESS].number * G_PI / 3;
  const int seed = 2 * (int)values[SEED].number;
  const Grain by = {{lattice_of(pitch, 0.55, deviation * cos(mix), seed),
                     lattice_of(CLUMP * pitch, 1.25, deviation * sin(mix), seed + 1)}};
  const ClfxInput input = {.node = step->input, .light = CLFX_LIGHT_PERCEPTUAL};
  return PLAN_OPERATION(step->graph, grain, input, by, 200);
}
