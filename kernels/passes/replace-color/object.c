#include "kernels/passes/replace-color/object.h"

#include "kernels/passes/canny/hysteresis.h"
#include "kernels/passes/color/oklab.h"
#include "kernels/passes/gaussian/gaussian.h"
#include "kernels/passes/replace-color/object.cl"

G_STATIC_ASSERT(MOST_SAMPLES > CLFX_MAX_COLORS);

/* A colour to catch with less saturation has no hue to go by. */
#define LEAST_SATURATION 0.01f

/* The sigma of the narrow blur that tells a soft edge from an object, as a share of the
 * surroundings' sigma. */
#define FRINGE_SHARE 0.25

/* The surroundings' sigma for a pixel of the very colour, in pixels. */
#define STRIP_SIGMA 5.0

/* The votes pass through steep ramps, so their blur must be truer than for the eye. */
static const ClfxBlurAccuracy vote_accuracy = {.tail = 1e-6, .steps_per_sigma = 3};

static Sample sample_of(const double *srgb, const ClfxSpace *space, const Object *by) {
  double color[3];
  clfx_space_from_srgb(space, CLFX_LIGHT_LINEAR, srgb, color);
  const Shade shade = shade_of(
      (Rgba){splat((float)color[0]), splat((float)color[1]), splat((float)color[2]), splat(1)}, by);
  /* gap() divides by a sum of saturations. */
  return (Sample){shade.lightness[0], MAX(shade.saturation[0], 1e-6f), shade.hue_a[0],
                  shade.hue_b[0]};
}

static void add_samples(Object *by, const ClfxSpace *space, const ClfxObjectMatch *match) {
  by->to = sample_of(match->to, space, by);
  by->caught[by->n_caught++] = sample_of(match->from, space, by);
  for (int i = 0; i < match->caught->n_colors; i++) {
    by->caught[by->n_caught] = sample_of(match->caught->colors[i], space, by);
    by->n_caught += by->caught[by->n_caught].saturation >= LEAST_SATURATION;
  }
  for (int i = 0; i < match->spared->n_colors; i++)
    by->spared[by->n_spared++] = sample_of(match->spared->colors[i], space, by);
}

static Ramp saturation_ramp(double start, double end) {
  return end > 0 ? clfx_ramp(start, end - start) : (Ramp){-1, 1};
}

static Object object_of(const ClfxSpace *space, const ClfxObjectMatch *match) {
  const double outer = match->tolerance + match->softness, saturation = match->saturation;
  Object by = {.to_cones = clfx_color_matrix_multiply(SRGB_TO_CONES, space->to_srgb),
               .to_oklab = ROOTS_TO_OKLAB,
               .exact_hue =
                   clfx_ramp(match->tolerance / 2, match->tolerance / 2 + match->softness / 4),
               .near_hue = clfx_ramp(match->tolerance, match->softness),
               .far_hue = clfx_ramp(outer, outer),
               .vivid = saturation_ramp(0.75 * saturation, 1.25 * saturation),
               .pale = saturation_ramp(0.4 * saturation, 0.8 * saturation),
               .output = match->output};
  clfx_color_matrix_invert(by.to_cones, &by.from_cones);
  clfx_color_matrix_invert(by.to_oklab, &by.from_oklab);
  add_samples(&by, space, match);
  const float from = by.caught[0].lightness, to = by.to.lightness;
  by.shadow_slope = to / MAX(from, 0.01f);
  /* A steeper slope would turn a light object's grain into glitter. */
  by.highlight_slope = CLAMP((1 - to) / MAX(1 - from, 0.01f), 1e-6f, 1.5f);
  /* A lighter colour has little room above it. The shades next to `from` keep their contrast, and
   * the brightest give way. */
  if (by.highlight_slope < 1) {
    by.highlight_bend = (1 / by.highlight_slope - 1) / MAX(1 - from, 0.01f);
    by.highlight_slope = 1;
  }
  return by;
}

static void mark_and_follow(ClfxTile *tile) {
  object_mark_pass.cpu(tile);
  clfx_hysteresis_within(tile);
}

static const ClfxPass mark_pass = {
    .name = "object_mark", .cpu = mark_and_follow, .device = object_mark_device};

/* `last` is read as it is stored. */
static ClfxNode *plan_pair(ClfxGraph *graph, const ClfxPass *pass, const ClfxNode *first,
                           const ClfxNode *last, int channels) {
  static const NoParams none;
  ClfxNode *node =
      clfx_graph_add_data(graph, pass, (ClfxInput){.node = first}, &none, 20, channels);
  clfx_node_add_input(node, (ClfxInput){.node = last, .light = CLFX_LIGHT_NONE});
  return node;
}

static const ClfxNode *plan_around(ClfxGraph *graph, const ClfxNode *votes, double sigma) {
  return clfx_plan_gaussian(graph, (ClfxInput){.node = votes}, sigma, sigma, vote_accuracy);
}

/* `around` is the votes' blur, and `with_strips` that after add_strips(). */
static const ClfxNode *plan_sparing(ClfxGraph *graph, const ClfxNode *votes, const ClfxNode *around,
                                    const ClfxNode *with_strips, double surroundings) {
  ClfxNode *marks = plan_pair(graph, &mark_pass, votes->inputs[0].node, around, 1);
  marks->format.type = CLFX_U8;
  const ClfxNode *followed = clfx_plan_hysteresis(graph, marks);
  const ClfxNode *close = plan_around(
      graph, plan_pair(graph, &object_join_pass, votes, followed, 2), FRINGE_SHARE * surroundings);
  return plan_pair(graph, &object_fringe_pass,
                   plan_pair(graph, &object_join_pass, with_strips, followed, 2), close, 2);
}

static const ClfxNode *plan_weights(ClfxGraph *graph, ClfxInput image, const Object *by,
                                    double surroundings) {
  const ClfxNode *judged = clfx_graph_add_data(graph, &object_judge_pass, image, by,
                                               400 + 100 * (by->n_caught + by->n_spared), 4);
  const int channels = by->n_spared ? 2 : 1;
  const ClfxNode *votes = plan_pair(graph, &object_vote_pass, judged, image.node, channels);
  const ClfxNode *around = plan_around(graph, votes, surroundings);
  const ClfxNode *exact =
      plan_around(graph, plan_pair(graph, &object_vote_exact_pass, judged, image.node, 1),
                  MIN(surroundings, STRIP_SIGMA));
  const ClfxNode *support = plan_pair(graph, &object_strips_pass, around, exact, channels);
  if (by->n_spared)
    support = plan_sparing(graph, votes, around, support, surroundings);
  return plan_pair(graph, &object_weigh_pass, judged, support, 2);
}

ClfxNode *clfx_plan_object_match(ClfxGraph *graph, const ClfxNode *input,
                                 const ClfxObjectMatch *match) {
  const Object settings = object_of(graph->space, match), *by = CLFX_GRAPH_COPY(graph, settings);
  ClfxInput image = {.node = input, .light = CLFX_LIGHT_LINEAR};
  ClfxInput weights = {.node = plan_weights(graph, image, by, match->surroundings)};
  image.reach_x = image.reach_y = weights.reach_x = weights.reach_y = OUTLINE_REACH;
  ClfxNode *node = clfx_plan_window(graph, &object_paint_pass, image, weights, by, 1000);
  /* A mask shows the weight itself, as with the other ways of matching. */
  if (match->output == SHOW_MASK)
    node->light = node->format.light = CLFX_LIGHT_PERCEPTUAL;
  return node;
}
