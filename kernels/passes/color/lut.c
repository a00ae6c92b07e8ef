#include "kernels/filters/lut.h"
#include "kernels/api/params.h"
#include "kernels/passes/color/lut-rows.h"
#include "kernels/passes/plans.h"

enum { SPACE_SRGB, SPACE_IMAGE };

typedef float Quad __attribute__((vector_size(sizeof(ClfxLutEntry)), aligned(4)));

INLINE Quad weigh(const Quad *cube, const Tetrahedron *t, int lane) {
  return t->weights[0][lane] * cube[t->corners[0][lane]] +
         t->weights[1][lane] * cube[t->corners[1][lane]] +
         t->weights[2][lane] * cube[t->corners[2][lane]] +
         t->weights[3][lane] * cube[t->corners[3][lane]];
}

/* One load fetches an entry's three channels, which is quicker than gathering each. Four pixels at
 * a time are then turned from entries into lines. */
static void weigh_row(const Quad *cube, const Tetrahedron *found, const ClfxLines *colors,
                      int width) {
  float *red = clfx_line(colors, 0, 0), *green = clfx_line(colors, 0, 1),
        *blue = clfx_line(colors, 0, 2);
  for (int x = 0; x < width; x += LANES, found++)
    for (int lane = 0; lane < LANES; lane += 4) {
      const Quad a = weigh(cube, found, lane), b = weigh(cube, found, lane + 1),
                 c = weigh(cube, found, lane + 2), d = weigh(cube, found, lane + 3);
      const Quad ab = {a[0], b[0], a[1], b[1]}, cd = {c[0], d[0], c[1], d[1]};
      *(Quad *)(red + x + lane) = (Quad){ab[0], ab[1], cd[0], cd[1]};
      *(Quad *)(green + x + lane) = (Quad){ab[2], ab[3], cd[2], cd[3]};
      *(Quad *)(blue + x + lane) = (Quad){a[2], b[2], c[2], d[2]};
    }
}

ClfxLookScratch clfx_look_scratch_new(ClfxScratch *scratch, int width) {
  return (ClfxLookScratch){clfx_lines_new(scratch, width, 1, 4),
                           CLFX_TAKE(scratch, Tetrahedron, width / LANES + 1),
                           CLFX_TAKE(scratch, Real, width / LANES + 1)};
}

void clfx_look_up_row(const ClfxLut *table, const Lookup *lookup, const ClfxLookScratch *scratch,
                      const ClfxLines *from, const ClfxLines *to, int width) {
  const Lookup by = *lookup;
  const ClfxLines lines = *from, out = *to, colors = by.grey ? scratch->colors : out;
  Tetrahedron *found = scratch->found;
  Real *beyond = scratch->beyond;
  for (int x = 0; x < width; x += LANES) {
    const Rgba pixel = before_cube(clfx_lines_pixel(&lines, 0, x), (const float *)table->entries,
                                   &by, &beyond[x / LANES]);
    clfx_lines_set_pixel(&colors, 0, x, pixel);
    if (by.cube.last)
      found[x / LANES] = locate(pixel, &by.cube);
  }
  if (by.cube.last)
    weigh_row((const Quad *)table->entries + table->shaper.size, found, &colors, width);
  for (int x = 0; (by.converts || by.grey) && x < width; x += LANES)
    clfx_lines_set_pixel(&out, 0, x,
                         after_cube(clfx_lines_pixel(&colors, 0, x), beyond[x / LANES], &by));
}

static Axes axes_of(const ClfxLutAxes *part) {
  Axes axes = {.last = MAX(part->size - 1, 0)};
  for (int channel = 0; axes.last && channel < 3; channel++) {
    axes.low[channel] = part->low[channel];
    axes.scale[channel] = (float)axes.last / (part->high[channel] - part->low[channel]);
  }
  return axes;
}

/* What into_table() and after_cube() need for the colours that the table lacks. A table whose range
 * is narrower than sRGB's keeps its nearest edge for the rest of sRGB. */
static void prepare_extension(Lookup *by, const ClfxLut *table) {
  const ClfxLutAxes *first = table->shaper.size ? &table->shaper : &table->cube;
  for (int channel = 0; channel < 3; channel++) {
    by->per_low[channel] = 1 / (to_linear(splat(MIN(first->low[channel], 0)))[0] - MID_GREY);
    by->per_high[channel] = 1 / (to_linear(splat(MAX(first->high[channel], 1)))[0] - MID_GREY);
  }
  Real beyond;
  const Rgba grey =
      before_cube(grey_pixel(splat(MID_GREY)), (const float *)table->entries, by, &beyond);
  Quad result = {grey.r[0], grey.g[0], grey.b[0]};
  if (by->cube.last) {
    const Tetrahedron found = locate(grey, &by->cube);
    result = weigh((const Quad *)table->entries + table->shaper.size, &found, 0);
  }
  for (int channel = 0; channel < 3; channel++)
    by->grey_result[channel] = to_linear(splat(result[channel]))[0];
}

const ClfxNode *clfx_plan_lut_step(const ClfxPlanning *step) {
  const ClfxSpace *space = step->graph->space;
  const ClfxLut *table = step->values[TABLE].lut;
  const gboolean stored = step->values[SPACE].choice == SPACE_IMAGE;
  ClfxFormat format = step->graph->format;
  if (step->input->format.light == CLFX_LIGHT_NONE)
    format.light = CLFX_LIGHT_NONE;
  const gboolean unbounded = !clfx_sample_is_integer(format.type);
  const gboolean converts = !stored && format.light != CLFX_LIGHT_NONE &&
                            (unbounded || space->own_primaries || space->curve == CLFX_SPACE_OWN);
  Lookup by = {.shaper = axes_of(&table->shaper),
               .cube = axes_of(&table->cube),
               .converts = converts,
               .grey = step->input->format.colors == 1,
               .linear = stored && format.light == CLFX_LIGHT_LINEAR,
               .to_srgb = space->to_srgb,
               .from_srgb = space->from_srgb};
  if (converts)
    prepare_extension(&by, table);
  const ClfxInput input = {.node = step->input,
                           .light = stored     ? format.light
                                    : converts ? CLFX_LIGHT_LINEAR
                                               : CLFX_LIGHT_PERCEPTUAL};
  ClfxNode *node = PLAN_OPERATION(step->graph, look_up, input, by, converts ? 450 : 250);
  clfx_operation_set_table(node, table);
  return node;
}
