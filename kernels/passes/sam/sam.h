/* SAM 2 for still pictures (Ravi and others 2024), as two passes. */
#pragma once

#include "kernels/passes/sam/network.h"

/* The network's side is square, so the picture is stretched. */
const ClfxNode *clfx_plan_sam_encoder(ClfxGraph *graph, const ClfxNode *picture);

/* What the encoder's node holds. */
typedef struct {
  Matrix embedding, positions; /* on the grid */
  Matrix medium, fine;         /* details at twice and four times its side */
} Features;

enum { GRID_TOKENS = GRID_SIDE * GRID_SIDE, FEATURE_FLOATS = 5 * GRID_TOKENS * WIDTH };

static inline Features features_in(void *buffer) {
  const int part = GRID_TOKENS * WIDTH;
  return (Features){packed(buffer, 0, GRID_TOKENS, WIDTH), packed(buffer, part, GRID_TOKENS, WIDTH),
                    packed(buffer, 2 * part, 4 * GRID_TOKENS, WIDTH / 4),
                    packed(buffer, 3 * part, 16 * GRID_TOKENS, WIDTH / 8)};
}

/* In the order of the network's embeddings. */
typedef enum { PROMPT_OFF, PROMPT_ON, PROMPT_BOX_START, PROMPT_BOX_END } PromptKind;

typedef struct {
  PromptKind kind;
  float x, y; /* in fractions of the picture */
} Prompt;

typedef struct {
  int count;
  Prompt list[2 * CLFX_MAX_POINTS + 2];
} Prompts;

/* The first mask answers prompts that leave no doubt. The others are the readings of a lone click.
 */
enum { MASKS = 4 };

/* The node holds the logits of the masks side by side, for each place in Z order. */
const ClfxNode *clfx_plan_sam_decoder(ClfxGraph *graph, const ClfxNode *features,
                                      const Prompts *prompts);
