/* Asks the network, and chooses one of its four masks. */
#include "kernels/filters/select-object.h"
#include "kernels/passes/common/reduction.h"
#include "kernels/passes/sam/sam.h"
#include "kernels/passes/select/select.h"
#include "plugin/base/error.h"
#include "plugin/base/i18n.h"

G_STATIC_ASSERT((int)CLFX_OUTLINE_SIDE == (int)FINE_SIDE);

/* What the published weights have learnt to put in each mask. */
enum { MASK_SINGLE, MASK_WHOLE, MASK_DETAIL, MASK_PART };

/* The whole is taken if its merit is this share of the best. A box leaves less doubt of the size,
 * so a vague whole is then more often a spill. */
#define WHOLE_SHARE_OF_CLICKS 0.3
#define WHOLE_SHARE_IN_A_BOX 0.75

static float logit_at(const float *logits, int mask, int cell) {
  return logits[(size_t)MASKS * z_index(cell % FINE_SIDE, cell / FINE_SIDE) + mask];
}

static int count_wrong(const float *logits, int mask, const ClfxMatrix *points, gboolean is_on) {
  int wrong = 0;
  for (int i = 0; points && i < points->height; i++)
    wrong += (logit_at(logits, mask, clfx_outline_cell(points, i)) > 0) != is_on;
  return wrong;
}

/* The share of the mask of which the network is sure, which falls steeply with each click that it
 * ignores. The network's own estimate of the fit nearly always favours a part. */
static double merit_of(const float *logits, int mask, const ClfxValue *values) {
  int sure = 0, possible = 1;
  for (size_t i = mask; i < (size_t)MASKS * CLFX_OUTLINE_CELLS; i += MASKS) {
    sure += logits[i] > 1;
    possible += logits[i] > -1;
  }
  return (sure + 1.0) / possible *
         pow(0.1, count_wrong(logits, mask, values[POINTS].matrix, TRUE) +
                      count_wrong(logits, mask, values[EXCLUDE].matrix, FALSE));
}

static gboolean is_marked(const ClfxValue *values) {
  return values[POINTS].matrix || values[BOX].matrix;
}

static int choose_mask(const float *logits, const ClfxValue *values) {
  static const int by_extent[] = {
      [EXTENT_DETAIL] = MASK_DETAIL, [EXTENT_PART] = MASK_PART, [EXTENT_WHOLE] = MASK_WHOLE};
  if (!is_marked(values))
    return MASK_SINGLE;
  if (values[EXTENT].choice != EXTENT_AUTO)
    return by_extent[values[EXTENT].choice];
  const double single = merit_of(logits, MASK_SINGLE, values),
               part = merit_of(logits, MASK_PART, values);
  /* A click on what does not belong says that the whole was too much. */
  const double share = values[EXCLUDE].matrix ? 1
                       : values[BOX].matrix   ? WHOLE_SHARE_IN_A_BOX
                                              : WHOLE_SHARE_OF_CLICKS;
  if (merit_of(logits, MASK_WHOLE, values) >= share * MAX(single, part))
    return MASK_WHOLE;
  return part > single ? MASK_PART : MASK_SINGLE;
}

/* The network leaves so many of the outermost cells out of a background. */
enum { INSET = 3, FAR = FINE_SIDE - 1 - INSET };

/* Given all of the picture for a box, the network marks either the subject or its background. */
static gboolean is_background(const float *logits, int mask) {
  int marked = 0;
  for (int i = 0; i < FINE_SIDE; i++) {
    const int cells[] = {INSET * FINE_SIDE + i, FAR * FINE_SIDE + i, i * FINE_SIDE + INSET,
                         i * FINE_SIDE + FAR};
    for (size_t side = 0; side < G_N_ELEMENTS(cells); side++)
      marked += logit_at(logits, mask, cells[side]) > 0;
  }
  return marked > 2 * FINE_SIDE;
}

static void choose_outline(ClfxTile *tile) {
  const ClfxValue *values = tile->node->params;
  const float *logits = clfx_read_floats(tile, 0);
  const int mask = choose_mask(logits, values);
  const gboolean inverts = !is_marked(values) && is_background(logits, mask);
  guint16 *cells = (guint16 *)tile->output.pixels;
  gboolean has_object = FALSE;
  for (int i = 0; i < CLFX_OUTLINE_CELLS; i++) {
    const int inner =
        CLAMP(i / FINE_SIDE, INSET, FAR) * FINE_SIDE + CLAMP(i % FINE_SIDE, INSET, FAR);
    const float logit = inverts ? -logit_at(logits, mask, inner) : logit_at(logits, mask, i);
    const float share = 0.5f + 0.5f / CLFX_OUTLINE_LOGIT * logit;
    cells[i] = (guint16)(CLAMP(share, 0, 1) * G_MAXUINT16 + 0.5f);
    has_object |= share > 0.5f;
  }
  if (!has_object)
    g_set_error_literal(&tile->error, CLFX_ERROR, CLFX_ERROR_INPUT,
                        _("No object was found. Mark it with a point or a box."));
}

static const ClfxPass choice_pass = {.name = "outline_choice",
                                     .cpu = choose_outline,
                                     .window = clfx_whole_input,
                                     .whole = TRUE,
                                     .reduces = TRUE};

static void add_points(Prompts *prompts, const ClfxMatrix *points, PromptKind kind) {
  for (size_t i = 0; points && i < (size_t)points->height; i++)
    prompts->list[prompts->count++] =
        (Prompt){kind, (float)points->cells[2 * i], (float)points->cells[2 * i + 1]};
}

const ClfxNode *clfx_plan_outline(const ClfxPlanning *step) {
  static const double all[] = {0, 0, 1, 1};
  const ClfxValue *values = step->values;
  Prompts prompts = {0};
  add_points(&prompts, values[POINTS].matrix, PROMPT_ON);
  add_points(&prompts, values[EXCLUDE].matrix, PROMPT_OFF);
  if (values[BOX].matrix || !is_marked(values)) {
    const double *box = values[BOX].matrix ? values[BOX].matrix->cells : all;
    prompts.list[prompts.count++] = (Prompt){PROMPT_BOX_START, (float)box[0], (float)box[1]};
    prompts.list[prompts.count++] = (Prompt){PROMPT_BOX_END, (float)box[2], (float)box[3]};
  }
  const ClfxNode *masks =
      clfx_plan_sam_decoder(step->graph, clfx_plan_sam_encoder(step->graph, step->input), &prompts);
  ClfxNode *node =
      clfx_graph_add_data(step->graph, &choice_pass, clfx_stored(masks), values, 1000, 1);
  node->width = node->height = CLFX_OUTLINE_SIDE;
  node->format.type = CLFX_U16;
  return node;
}
