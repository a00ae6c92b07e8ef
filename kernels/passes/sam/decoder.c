/* The masks' decoder: a few tokens and the picture attend to each other, and each mask's token then
 * weighs the enlarged picture's channels. */
#include "kernels/passes/common/reduction.h"
#include "kernels/passes/sam/sam.h"

#include <string.h>

#define OPERATIONS 3.7e9
#define WEIGHT_BYTES ((size_t)18 << 20)

enum { HEADS = 8, LAYERS = 2, BAND = 256, MEGA = 1 << 20 };

/* The tokens: one for whether there is an object, one for the fits, the masks', the prompts', and
 * one that pads. */
enum { FIRST_MASK_TOKEN = 2, FIRST_PROMPT_TOKEN = FIRST_MASK_TOKEN + MASKS };

static const Needs NEEDS = {.shared = 4 * MEGA, .for_band = MEGA / 2, .on_device = 8 * MEGA};
static const Layer NORM = {.epsilon = 1e-5f};

typedef struct {
  Prompts prompts;
  float *tokens; /* filled as the pass runs, since planning does not load the model */
} Decoder;

static int count_tokens(const Prompts *prompts) {
  return FIRST_PROMPT_TOKEN + prompts->count + 1;
}

static float *append_rows(float *to, const ClfxModel *model, const char *name) {
  const ClfxTensor *rows = clfx_model_tensor(model, name);
  memcpy(to, rows->values, sizeof(float) * rows->rows * WIDTH);
  return to + (size_t)rows->rows * WIDTH;
}

/* The network was trained on pixels' numbers, to which it adds a half. */
static void fill_tokens(const Decoder *decoder, const ClfxModel *model) {
  const float *frequencies =
      clfx_model_tensor(model, "prompt_encoder.shared_embedding.positional_embedding")->values;
  const float *kinds = clfx_model_tensor(model, "prompt_encoder.point_embed.weight")->values;
  const float half = 0.5f / PICTURE_SIDE;
  float *to = append_rows(decoder->tokens, model, "mask_decoder.obj_score_token.weight");
  to = append_rows(to, model, "mask_decoder.iou_token.weight");
  to = append_rows(to, model, "mask_decoder.mask_tokens.weight");
  for (int i = 0; i < decoder->prompts.count; i++) {
    const Prompt prompt = decoder->prompts.list[i];
    for (int column = 0; column < WIDTH; column++)
      *to++ = position(frequencies, prompt.x + half, prompt.y + half, column) +
              kinds[prompt.kind * WIDTH + column];
  }
  append_rows(to, model, "prompt_encoder.not_a_point_embed.weight");
}

/* Tokens, or the picture. Positions are added to queries and keys, but not to values. */
typedef struct {
  Matrix values, positions;
} Side;

static Side part_of(Side side, int first, int count) {
  return (Side){rows_of(side.values, first, count), rows_of(side.positions, first, count)};
}

static Matrix placed(Network *network, Side side) {
  const Matrix sum = clfx_network_take(network, side.values.rows, WIDTH);
  clfx_network_layer(*network, (LayerCall){.kind = LAYER_ADD, sum, side.values, side.positions});
  return sum;
}

typedef struct {
  Side side;
  Matrix keys, values;
} Asked;

static void prepare_band(Network network, int first, int count, const void *data) {
  const Asked *asked = data;
  const Side side = part_of(asked->side, first, count);
  const Matrix with_positions = placed(&network, side);
  clfx_network_linear(network, rows_of(asked->keys, first, count), with_positions, "k_proj",
                      ACTIVATION_NONE);
  clfx_network_linear(network, rows_of(asked->values, first, count), side.values, "v_proj",
                      ACTIVATION_NONE);
}

static Asked prepare(Network *network, Side side) {
  const int rows = side.values.rows;
  const int width = clfx_network_weights(*network, "k_proj", ".bias").columns;
  const Matrix keys = clfx_network_take(network, rows, width);
  const Asked asked = {side, keys, clfx_network_take(network, rows, width)};
  if (rows > BAND)
    clfx_network_share(*network, rows, BAND, prepare_band, &asked);
  else
    prepare_band(*network, 0, rows, &asked);
  return asked;
}

static Matrix ask(Network *network, Matrix asking, const Asked *asked) {
  const Matrix queries = clfx_network_project(network, asking, "q_proj", ACTIVATION_NONE);
  const Matrix mixed = clfx_network_take(network, queries.rows, queries.columns);
  clfx_network_attend(*network, mixed, (Attention){queries, asked->keys, asked->values, 1, HEADS});
  return mixed;
}

static void attend_from_tokens(Network network, const char *name, Side tokens, Side other,
                               const char *norm) {
  Network inner = clfx_network_enter(network, "%s.", name);
  const Asked asked = prepare(&inner, other);
  const Matrix asking = placed(&inner, tokens), mixed = ask(&inner, asking, &asked);
  clfx_network_add_linear(inner, tokens.values, mixed, "o_proj");
  clfx_network_norm(network, tokens.values, tokens.values, norm, NORM);
}

/* The first attention adds no positions, since the tokens are those as yet, and replaces them. */
static void start_tokens(Network network, Side tokens) {
  Network inner = clfx_network_enter(network, "self_attn.");
  const Matrix keys = clfx_network_project(&inner, tokens.positions, "k_proj", ACTIVATION_NONE);
  const Asked asked = {tokens, keys,
                       clfx_network_project(&inner, tokens.positions, "v_proj", ACTIVATION_NONE)};
  const Matrix mixed = ask(&inner, tokens.positions, &asked);
  clfx_network_linear(inner, tokens.values, mixed, "o_proj", ACTIVATION_NONE);
  clfx_network_norm(network, tokens.values, tokens.values, "layer_norm1", NORM);
}

#define FROM_PICTURE "cross_attn_image_to_token."

typedef struct {
  Side picture;
  Matrix result;
  Asked tokens;
} PictureUpdate;

static void attend_from_picture(Network network, int first, int count, const void *data) {
  const PictureUpdate *update = data;
  const Side band = part_of(update->picture, first, count);
  Network inner = clfx_network_enter(network, FROM_PICTURE);
  const Matrix asking = placed(&inner, band), mixed = ask(&inner, asking, &update->tokens);
  const Matrix sum = clfx_network_project(&inner, mixed, "o_proj", ACTIVATION_NONE);
  clfx_network_layer(inner, (LayerCall){.kind = LAYER_ADD, sum, sum, band.values});
  clfx_network_norm(network, rows_of(update->result, first, count), sum, "layer_norm4", NORM);
}

static void run_layer(Network network, int index, Side tokens, Side picture, Matrix result) {
  if (index == 0)
    start_tokens(network, tokens);
  else
    attend_from_tokens(network, "self_attn", tokens, tokens, "layer_norm1");
  attend_from_tokens(network, "cross_attn_token_to_image", tokens, picture, "layer_norm2");
  const Matrix hidden =
      clfx_network_project(&network, tokens.values, "mlp.proj_in", ACTIVATION_RELU);
  clfx_network_add_linear(network, tokens.values, hidden, "mlp.proj_out");
  clfx_network_norm(network, tokens.values, tokens.values, "layer_norm3", NORM);
  Network inner = clfx_network_enter(network, FROM_PICTURE);
  const PictureUpdate update = {picture, result, prepare(&inner, tokens)};
  network.used = inner.used;
  clfx_network_share(network, GRID_TOKENS, BAND, attend_from_picture, &update);
}

static void run_head(Network network, Matrix out, Matrix token) {
  const Matrix first = clfx_network_project(&network, token, "proj_in", ACTIVATION_RELU);
  const Matrix second = clfx_network_project(&network, first, "layers.0", ACTIVATION_RELU);
  clfx_network_linear(network, out, second, "proj_out", ACTIVATION_NONE);
}

/* A transposed convolution of 2×2, plus the encoder's details at the new size. */
static Matrix enlarge(Network *network, Matrix in, const char *name, Matrix details,
                      int activation) {
  const Matrix out = clfx_network_take(network, details.rows, details.columns);
  clfx_network_multiply(*network, packed(out.buffer, out.at, in.rows, 4 * out.columns), in,
                        clfx_network_weights(*network, name, ".weight"), FALSE, FALSE);
  clfx_network_layer(*network, (LayerCall){LAYER_ADD,
                                           out,
                                           out,
                                           details,
                                           clfx_network_weights(*network, name, ".bias"),
                                           {.activation = activation}});
  return out;
}

typedef struct {
  Features features;
  Matrix picture, weights, logits;
} Masking;

static void mask_band(Network network, int first, int count, const void *data) {
  const Masking *masking = data;
  const Matrix medium =
      enlarge(&network, rows_of(masking->picture, first, count), "upscale_conv1",
              rows_of(masking->features.medium, 4 * first, 4 * count), ACTIVATION_NONE);
  clfx_network_norm(network, medium, medium, "upscale_layer_norm",
                    (Layer){.epsilon = 1e-6f, .activation = ACTIVATION_GELU});
  const Matrix fine =
      enlarge(&network, medium, "upscale_conv2",
              rows_of(masking->features.fine, 16 * first, 16 * count), ACTIVATION_GELU);
  clfx_network_multiply(network, rows_of(masking->logits, 16 * first, 16 * count), fine,
                        masking->weights, TRUE, FALSE);
}

typedef struct {
  const Decoder *decoder;
  void *features, *result;
} Buffers;

static void decode(Network network, const void *data) {
  const Buffers *buffers = data;
  const int count = count_tokens(&buffers->decoder->prompts), places = FINE_SIDE * FINE_SIDE;
  fill_tokens(buffers->decoder, network.model);
  const Matrix given = clfx_network_table(network, buffers->decoder->tokens, count, WIDTH);
  const Side tokens = {clfx_network_take(&network, count, WIDTH), given};
  Masking masking = {.features = features_in(buffers->features),
                     .picture = clfx_network_take(&network, GRID_TOKENS, WIDTH),
                     .logits = packed(buffers->result, 0, places, MASKS)};
  masking.weights = clfx_network_take(&network, MASKS, masking.features.fine.columns);
  network = clfx_network_enter(network, "mask_decoder.");
  Side picture = {masking.features.embedding, masking.features.positions};
  for (int i = 0; i < LAYERS; i++) {
    run_layer(clfx_network_enter(network, "transformer.layers.%d.", i), i, tokens, picture,
              masking.picture);
    picture.values = masking.picture;
  }
  attend_from_tokens(clfx_network_enter(network, "transformer."), "final_attn_token_to_image",
                     tokens, picture, "layer_norm_final_attn");
  for (int i = 0; i < MASKS; i++)
    run_head(clfx_network_enter(network, "output_hypernetworks_mlps.%d.", i),
             rows_of(masking.weights, i, 1), rows_of(tokens.values, FIRST_MASK_TOKEN + i, 1));
  clfx_network_share(network, GRID_TOKENS, BAND, mask_band, &masking);
}

static void decode_on_cpu(ClfxTile *tile) {
  const ClfxBlocks held = tile->inputs[0];
  const Buffers buffers = {
      tile->node->params, held.count == 1 ? held.blocks->pixels : (void *)clfx_read_floats(tile, 0),
      tile->output.pixels};
  clfx_network_run_on_cpu(tile, NEEDS, decode, &buffers);
}

static void decode_on_device(ClfxLaunch *launch) {
  const Buffers buffers = {launch->node->params, launch->inputs[0].buffer, launch->output.buffer};
  clfx_network_run_on_device(launch, NEEDS, decode, &buffers);
}

static const ClfxPass decoder_pass = {.name = "sam_decoder",
                                      .cpu = decode_on_cpu,
                                      .device = decode_on_device,
                                      .window = clfx_whole_input,
                                      .whole = TRUE,
                                      .reduces = TRUE,
                                      .paced = TRUE,
                                      .multiplies = TRUE};

const ClfxNode *clfx_plan_sam_decoder(ClfxGraph *graph, const ClfxNode *features,
                                      const Prompts *prompts) {
  const Decoder decoder = {
      *prompts, clfx_graph_allocate(graph, sizeof(float) * count_tokens(prompts) * WIDTH)};
  ClfxNode *node = clfx_graph_add_data(graph, &decoder_pass, clfx_stored(features),
                                       CLFX_GRAPH_COPY(graph, decoder),
                                       OPERATIONS / MASKS / FINE_SIDE / FINE_SIDE, 1);
  node->width = MASKS * FINE_SIDE;
  node->height = FINE_SIDE;
  node->scratch_fixed = sizeof(float) * NEEDS.on_device + WEIGHT_BYTES;
  return node;
}
