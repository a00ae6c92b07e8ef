/* The picture's encoder: Hiera (Ryali and others 2023), and a feature pyramid. */
#include "kernels/passes/common/reduction.h"
#include "kernels/passes/matrix/linear.h"
#include "kernels/passes/sam/sam.h"

#define OPERATIONS 2.9e11
#define WEIGHT_BYTES ((size_t)112 << 20)

enum { HEAD_WIDTH = 96, STAGES = 4, GLOBAL_WINDOW = 0, MEGA = 1 << 20 };

/* Tokens in a band on the CPU, so that its matrices about fill the second-level cache. */
enum { FINE_BAND = 1024, COARSE_BAND = 256, QUERY_BAND = 128 };

static const Needs NEEDS = {.shared = 23 * MEGA, .for_band = 2 * MEGA, .on_device = 42 * MEGA};
static const Layer NORM = {.epsilon = 1e-6f};

/* A stage's first block halves the grid's side, and doubles the tokens' width. */
static const struct {
  int stage, window;
} BLOCKS[] = {{0, 8},  {1, 8},
              {1, 4},  {2, 4},
              {2, 14}, {2, GLOBAL_WINDOW},
              {2, 14}, {2, GLOBAL_WINDOW},
              {2, 14}, {2, GLOBAL_WINDOW},
              {3, 14}, {3, 7}};

typedef struct {
  float cubic[FINE_SIDE][PATCH_SIDE];
} Encoder;

typedef struct {
  Matrix picture, cubic, window_positions;
  Matrix stages[STAGES];
  Features features;
} Encoding;

static void embed_band(Network network, int first, int count, const void *data) {
  const Encoding *encoding = data;
  const Matrix out = rows_of(encoding->stages[0], first, count);
  const Matrix patches = clfx_network_take(&network, count, 4 * PATCH_AREA);
  clfx_network_layer(network, (LayerCall){LAYER_PATCHES, patches, encoding->picture,
                                          encoding->cubic, .by.first = first});
  clfx_network_multiply(network, out, columns_of(patches, 0, 3 * PATCH_AREA),
                        clfx_network_weights(network, "patch_embed.projection", ".weight"), TRUE,
                        FALSE);
  clfx_network_multiply(network, out, columns_of(patches, 3 * PATCH_AREA, PATCH_AREA),
                        clfx_network_weights(network, "pos_embed", ""), TRUE, TRUE);
  clfx_network_layer(network,
                     (LayerCall){LAYER_ADD,
                                 out,
                                 out,
                                 encoding->window_positions,
                                 clfx_network_weights(network, "patch_embed.projection", ".bias"),
                                 {.skipped_bits = -encoding->window_positions.rows}});
}

/* `in` is `out` unless the block pools. */
typedef struct {
  Matrix in, out;
  int side, window;           /* of `in` */
  int pooling;                /* its tokens for each of `out` */
  Matrix all, queries, mixed; /* `all` has queries, keys and values; `queries` are pooled */
} Block;

static Block part_of(const Block *block, int first, int count) {
  Block part = *block;
  Matrix *ins[] = {&part.in, &part.all}, *outs[] = {&part.out, &part.queries, &part.mixed};
  for (size_t i = 0; i < G_N_ELEMENTS(ins); i++)
    *ins[i] = rows_of(*ins[i], first * block->pooling, count * block->pooling);
  for (size_t i = 0; i < G_N_ELEMENTS(outs); i++)
    *outs[i] = rows_of(*outs[i], first, count);
  return part;
}

static void take_room(Network *network, Block *block) {
  const int width = block->out.columns;
  block->all = clfx_network_take(network, block->in.rows, 3 * width);
  block->queries = block->pooling > 1 ? clfx_network_take(network, block->out.rows, width)
                                      : columns_of(block->all, 0, width);
  block->mixed = clfx_network_take(network, block->out.rows, width);
}

static Attention attention_of(Matrix queries, Matrix keys_and_values, int windows) {
  const int width = queries.columns;
  return (Attention){queries, columns_of(keys_and_values, 0, width),
                     columns_of(keys_and_values, width, width), windows, width / HEAD_WIDTH};
}

static Matrix keys_and_values_in(Matrix all) {
  return columns_of(all, all.columns / 3, all.columns / 3 * 2);
}

static void before_attention(Network network, int first, int count, const void *data) {
  const Block block = part_of(data, first, count);
  const Matrix normed = clfx_network_take(&network, block.in.rows, block.in.columns);
  clfx_network_norm(network, normed, block.in, "layer_norm1", NORM);
  clfx_network_linear(network, block.all, normed, "attn.qkv", ACTIVATION_NONE);
  if (block.pooling == 1)
    return;
  const Matrix wider = clfx_network_project(&network, normed, "proj", ACTIVATION_NONE);
  clfx_network_layer(network, (LayerCall){.kind = LAYER_POOL, block.out, wider});
  clfx_network_layer(network, (LayerCall){.kind = LAYER_POOL, block.queries, block.all});
}

static void after_attention(Network network, int first, int count, const void *data) {
  const Block block = part_of(data, first, count);
  clfx_network_add_linear(network, block.out, block.mixed, "attn.proj");
  clfx_network_norm(network, block.mixed, block.out, "layer_norm2", NORM);
  const Matrix hidden = clfx_network_project(&network, block.mixed, "mlp.proj_in", ACTIVATION_GELU);
  clfx_network_add_linear(network, block.out, hidden, "mlp.proj_out");
}

/* Where the windows are runs of rows, a band goes through all of a block by itself. */
static void run_band(Network network, int first, int count, const void *data) {
  Block block = part_of(data, first, count);
  take_room(&network, &block);
  before_attention(network, 0, count, &block);
  clfx_network_attend(network, block.mixed,
                      attention_of(block.queries, keys_and_values_in(block.all),
                                   block.in.rows / (block.window * block.window)));
  after_attention(network, 0, count, &block);
}

static void attend_to_all(Network network, int first, int count, const void *data) {
  const Block *block = data;
  clfx_network_attend(
      network, rows_of(block->mixed, first, count),
      attention_of(rows_of(block->queries, first, count), keys_and_values_in(block->all), 1));
}

/* A token beyond the grid is 0, so its key and its value are the biases. */
static void attend_in_windows(Network network, int first, int count, const void *data) {
  const Block *block = data;
  const int width = block->out.columns, shift = block->pooling > 1;
  const int asked = block->window * block->window, asking = asked / block->pooling;
  const Layer of_keys = {.side = block->side, .window = block->window, .first = first * asked};
  const Layer of_queries = {
      .side = block->side >> shift, .window = block->window >> shift, .first = first * asking};
  const Matrix biases = clfx_network_weights(network, "attn.qkv", ".bias");
  const Matrix queries = clfx_network_take(&network, count * asking, width),
               others = clfx_network_take(&network, count * asked, 2 * width),
               mixed = clfx_network_take(&network, count * asking, width);
  clfx_network_layer(network,
                     (LayerCall){LAYER_GATHER, queries, block->queries, biases, .by = of_queries});
  clfx_network_layer(network, (LayerCall){LAYER_GATHER, others, keys_and_values_in(block->all),
                                          keys_and_values_in(biases), .by = of_keys});
  clfx_network_attend(network, mixed, attention_of(queries, others, count));
  clfx_network_layer(network, (LayerCall){LAYER_SCATTER, block->mixed, mixed, .by = of_queries});
}

static void run_block(Network network, Block block) {
  const int tokens = block.out.rows;
  if (block.window != GLOBAL_WINDOW && block.side % block.window == 0) {
    clfx_network_share(network, tokens, FINE_BAND / block.pooling, run_band, &block);
    return;
  }
  take_room(&network, &block);
  clfx_network_share(network, tokens, COARSE_BAND / block.pooling, before_attention, &block);
  if (block.window == GLOBAL_WINDOW) {
    clfx_network_share(network, tokens, QUERY_BAND, attend_to_all, &block);
  } else {
    const int across = clfx_divide_up(block.side, block.window);
    clfx_network_share(network, across * across, 1, attend_in_windows, &block);
  }
  clfx_network_share(network, tokens, COARSE_BAND, after_attention, &block);
}

/* The finer levels of the pyramid go straight on to the decoder's own narrowing. */
typedef struct {
  Matrix in, out;
  const char *lateral, *narrowing;
} Details;

static void details_band(Network network, int first, int count, const void *data) {
  const Details *details = data;
  const Matrix lateral = clfx_network_project(&network, rows_of(details->in, first, count),
                                              details->lateral, ACTIVATION_NONE);
  clfx_network_linear(network, rows_of(details->out, first, count), lateral, details->narrowing,
                      ACTIVATION_NONE);
}

/* It adds what tells the decoder that there is no earlier frame, and no earlier mask. */
static void embedding_band(Network network, int first, int count, const void *data) {
  const Encoding *encoding = data;
  const Matrix out = rows_of(encoding->features.embedding, first, count);
  const Matrix coarse =
      clfx_network_project(&network, rows_of(encoding->stages[3], first / 4, count / 4),
                           "vision_encoder.neck.convs.0", ACTIVATION_NONE);
  clfx_network_linear(network, out, rows_of(encoding->stages[2], first, count),
                      "vision_encoder.neck.convs.1", ACTIVATION_NONE);
  clfx_network_layer(network, (LayerCall){LAYER_ADD,
                                          out,
                                          out,
                                          coarse,
                                          clfx_network_weights(network, "no_memory_embedding", ""),
                                          {.shift = 2}});
  clfx_network_layer(network, (LayerCall){LAYER_ADD, out, out,
                                          .c = clfx_network_weights(
                                              network, "prompt_encoder.no_mask_embed", ".weight")});
  clfx_network_layer(
      network,
      (LayerCall){LAYER_POSITIONS, rows_of(encoding->features.positions, first, count),
                  clfx_network_weights(network, "shared_image_embedding.positional_embedding", ""),
                  .by.first = first});
}

static void run_backbone(Network network, Encoding *encoding) {
  const Matrix in_rows = clfx_network_weights(network, "pos_embed_window", "");
  encoding->window_positions = clfx_network_take(&network, in_rows.rows, in_rows.columns);
  clfx_network_layer(network, (LayerCall){LAYER_SCATTER, encoding->window_positions, in_rows,
                                          .by = {.side = 8, .window = 8}});
  clfx_network_share(network, encoding->stages[0].rows, FINE_BAND, embed_band, encoding);
  for (int i = 0, from = 0; i < (int)G_N_ELEMENTS(BLOCKS); from = BLOCKS[i++].stage)
    run_block(clfx_network_enter(network, "blocks.%d.", i),
              (Block){.in = encoding->stages[from],
                      .out = encoding->stages[BLOCKS[i].stage],
                      .side = FINE_SIDE >> from,
                      .window = BLOCKS[i].window,
                      .pooling = from == BLOCKS[i].stage ? 1 : 4});
}

typedef struct {
  const ClfxNode *node;
  void *picture, *features;
} Buffers;

static void encode(Network network, const void *data) {
  const Buffers *buffers = data;
  const Encoder *encoder = buffers->node->params;
  Encoding encoding = {.picture =
                           packed(buffers->picture, 0, PICTURE_SIDE * PICTURE_SIDE,
                                  clfx_format_channels(buffers->node->inputs[0].node->format)),
                       .cubic = clfx_network_table(network, *encoder->cubic, FINE_SIDE, PATCH_SIDE),
                       .features = features_in(buffers->features)};
  for (int i = 0; i < STAGES; i++)
    encoding.stages[i] =
        clfx_network_take(&network, FINE_SIDE * FINE_SIDE >> 2 * i, HEAD_WIDTH << i);
  run_backbone(clfx_network_enter(network, "vision_encoder.backbone."), &encoding);
  const Details levels[] = {{encoding.stages[0], encoding.features.fine,
                             "vision_encoder.neck.convs.3", "mask_decoder.conv_s0"},
                            {encoding.stages[1], encoding.features.medium,
                             "vision_encoder.neck.convs.2", "mask_decoder.conv_s1"}};
  for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
    clfx_network_share(network, levels[i].in.rows, FINE_BAND, details_band, &levels[i]);
  clfx_network_share(network, GRID_TOKENS, COARSE_BAND, embedding_band, &encoding);
}

static void encode_on_cpu(ClfxTile *tile) {
  const Buffers buffers = {tile->node, (float *)clfx_read_floats(tile, 0), tile->output.pixels};
  clfx_network_run_on_cpu(tile, NEEDS, encode, &buffers);
}

static void encode_on_device(ClfxLaunch *launch) {
  const Buffers buffers = {launch->node, launch->inputs[0].buffer, launch->output.buffer};
  clfx_network_run_on_device(launch, NEEDS, encode, &buffers);
}

static const ClfxPass encoder_pass = {.name = "sam_encoder",
                                      .cpu = encode_on_cpu,
                                      .device = encode_on_device,
                                      .window = clfx_whole_input,
                                      .whole = TRUE,
                                      .reduces = TRUE,
                                      .paced = TRUE,
                                      .multiplies = TRUE};

/* As PyTorch interpolates, with the edges repeated. */
static void fill_cubic(Encoder *encoder) {
  for (int i = 0; i < FINE_SIDE; i++) {
    const double at = (i + 0.5) * PATCH_SIDE / FINE_SIDE - 0.5;
    for (int tap = (int)floor(at) - 1; tap <= (int)floor(at) + 2; tap++) {
      encoder->cubic[i][CLAMP(tap, 0, PATCH_SIDE - 1)] += (float)clfx_cubic_weight(at - tap, -0.75);
    }
  }
}

const ClfxNode *clfx_plan_sam_encoder(ClfxGraph *graph, const ClfxNode *picture) {
  const ClfxInput seen = {
      .node = picture, .light = CLFX_LIGHT_PERCEPTUAL, .view = CLFX_VIEW_PREMULTIPLIED};
  const double width = picture->width, height = picture->height;
  const ClfxNode *square = clfx_plan_resample(
      graph, seen, clfx_axis_resize(graph, PICTURE_SIDE, width / PICTURE_SIDE, CLFX_RESIZE_LINEAR),
      clfx_axis_resize(graph, PICTURE_SIDE, height / PICTURE_SIDE, CLFX_RESIZE_LINEAR));
  Encoder *encoder = clfx_graph_allocate(graph, sizeof *encoder);
  fill_cubic(encoder);
  ClfxNode *node = clfx_graph_add_data(graph, &encoder_pass, clfx_stored(square), encoder,
                                       OPERATIONS / FEATURE_FLOATS, 1);
  node->width = PICTURE_SIDE;
  node->height = FEATURE_FLOATS / node->width;
  node->scratch_fixed = sizeof(float) * NEEDS.on_device + WEIGHT_BYTES;
  node->lasting_key = 1;
  return node;
}
