/* A job as a graph of passes. Each node is an image and the pass that computes it from others.
 * A filter only adds nodes; the engine decides where, when and in what pieces they are computed,
 * so a pass must give the same pixels for any rectangle that it is asked for. */
#pragma once

#include "kernels/api/figures.h"
#include "kernels/api/filter.h"
#include "kernels/api/format.h"
#include "kernels/api/layout.h"
#include "kernels/api/space.h"
#include "plugin/base/rect.h"

/* A pass has at most four inputs. The other two are for a blend: the step's input and its mask. */
#define CLFX_MAX_INPUTS 6

typedef struct ClfxTile ClfxTile;
typedef struct ClfxLaunch ClfxLaunch;

/* How a pass sees another node. */
typedef struct {
  const ClfxNode *node;
  ClfxLight light;
  ClfxView view;
  ClfxEdge edge;
  int reach_x, reach_y; /* how far it looks from the pixel that it computes */
} ClfxInput;

/* The values as they are stored. */
static inline ClfxInput clfx_stored(const ClfxNode *node) {
  return (ClfxInput){.node = node, .light = CLFX_LIGHT_NONE};
}

typedef struct {
  const char *name;
  void (*cpu)(ClfxTile *tile);
  void (*device)(ClfxLaunch *launch); /* NULL: it always runs on the host */
  /* Optional, for passes that move or scale: what `rect` needs of an input, before the reach.
   * It may be nothing; a device then gives that input no buffer. */
  ClfxRect (*window)(const ClfxNode *node, int input, ClfxRect rect);
  /* Optional, where some pictures cost far more than the node's `cost`: a bound on that. It may
   * fall once the node's inputs have been computed. */
  double (*worst_cost)(const ClfxNode *node);
  gboolean exact;   /* each result is one of the input's samples, as a float holds it */
  gboolean whole;   /* it computes the whole image at once; on a device it must be paced */
  gboolean reduces; /* its result is a summary of a whole image */
  /* On a device it is handed a whole block, and each of its kernels is cut into launches, which is
   * for kernels that build on each other's results. Otherwise the block is cut. */
  gboolean paced;
  gboolean has_errands; /* it runs on the host, and may hand work to a device: see errand.h */
  gboolean multiplies;  /* on a device it needs `launch->multiply`, and no launch of it is cut */
} ClfxPass;

struct ClfxNode {
  int index; /* in the graph; inputs come first */
  int width, height;
  ClfxFormat format;    /* as stored */
  const ClfxPass *pass; /* NULL for a source */
  ClfxInput inputs[CLFX_MAX_INPUTS];
  int n_inputs;
  /* The pass's values may be blended with its step's input, which follows the pass's own inputs, as
   * does the mask if there is one. On the CPU the writer does that, unseen by the pass. */
  const void *blend;
  int n_blend_inputs;
  const void *params;
  ClfxLight light;             /* of the values that the pass computes */
  ClfxFinish finish;           /* what is done to them as they are stored */
  double cost;                 /* arithmetic operations per pixel, roughly */
  int tile_width, tile_height; /* what suits the pass on the CPU; 0: no preference */
  /* Set where a strip of the node would need most of an input, as under a rotation: the pixels of
   * the picture from one row of the node to the next. Its blocks then cover squares. */
  double row_pitch;
  /* A cell that no launch on a device splits, since the rounding depends on it; 0: none. */
  int launch_width, launch_height;
  size_t scratch_per_pixel; /* device bytes per pixel of the first input's window */
  size_t scratch_fixed;     /* device bytes that do not depend on the block's size */
  /* Host bytes for each pixel of the drawable, where the pass makes the job hold on to that much.
   */
  double held_per_pixel;
  /* Not 0 where its pixels depend on the step's input and guide and on this key, but on no setting.
   * A preview then keeps all of the node while sliders move. */
  guint64 lasting_key;
  /* A reduction's result. The engine gives it a signature if it has the values from an earlier job,
   * and the pass then reads nothing. */
  ClfxFigures *figures;
};

struct ClfxGraph {
  ClfxFormat format; /* the drawable's */
  const ClfxSpace *space;
  gboolean for_device;
  GPtrArray *nodes;
  GPtrArray *cleanups;
};

ClfxGraph *clfx_graph_new(ClfxFormat format, const ClfxSpace *space, gboolean for_device);
void clfx_graph_free(ClfxGraph *graph);

/* Memory and objects that live as long as the graph. */
void *clfx_graph_own(ClfxGraph *graph, void *object, GDestroyNotify destroy);
void *clfx_graph_allocate(ClfxGraph *graph, size_t bytes); /* zeroed */
#define CLFX_GRAPH_COPY(graph, value)                                                              \
  clfx_graph_own(graph, g_memdup2(&(value), sizeof(value)), g_free)

ClfxNode *clfx_graph_add_source(ClfxGraph *graph, int width, int height, ClfxFormat format);

/* A float image of `input`'s size, with the channels and the light that the pass sees. */
ClfxNode *clfx_graph_add(ClfxGraph *graph, const ClfxPass *pass, ClfxInput input,
                         const void *params, double cost);

/* The same for a pass that gives so many channels of plain data. */
ClfxNode *clfx_graph_add_data(ClfxGraph *graph, const ClfxPass *pass, ClfxInput input,
                              const void *params, double cost, int channels);
void clfx_node_make_data(ClfxNode *node, int channels);
void clfx_node_add_input(ClfxNode *node, ClfxInput input);

/* Completes a node whose pass computed what `input` shows: colour alone gets its alpha back,
 * premultiplied colour is divided by alpha, and edge=keep restores the border. It may add a last
 * input, so call it after the node has all its others. */
void clfx_node_finish(ClfxNode *node, ClfxInput input);

/* Puts the newest node before `user`, so that `user` can take it as an input. */
void clfx_graph_move_newest(ClfxGraph *graph, const ClfxNode *user);

/* The light of the values that are handed over to be stored: a blend leaves them linear. */
static inline ClfxLight clfx_node_stored_from(const ClfxNode *node) {
  return node->blend && node->light != CLFX_LIGHT_NONE ? CLFX_LIGHT_LINEAR : node->light;
}

static inline double clfx_node_worst_cost(const ClfxNode *node) {
  return node->pass->worst_cost ? node->pass->worst_cost(node) : 0;
}

/* Operations for one pixel, which take a work-item of a slow GPU about a tenth of a second. A
 * launch cannot be cut below one pixel, so a costlier pass could trip a driver's watchdog. */
#define CLFX_MOST_DEVICE_COST 2e7

static inline gboolean clfx_node_suits_device(const ClfxNode *node) {
  return node->pass && node->pass->device &&
         MAX(node->cost, clfx_node_worst_cost(node)) <= CLFX_MOST_DEVICE_COST;
}

/* The pass's inputs and the blend's, all of which are computed before the node. */
static inline int clfx_node_count_reads(const ClfxNode *node) {
  return node->n_inputs + node->n_blend_inputs;
}

static inline ClfxRect clfx_node_bounds(const ClfxNode *node) {
  return (ClfxRect){0, 0, node->width, node->height};
}

/* A ClfxPass's `window`, for one that reads all of each input. */
static inline ClfxRect clfx_whole_input(const ClfxNode *node, int input,
                                        G_GNUC_UNUSED ClfxRect rect) {
  return clfx_node_bounds(node->inputs[input].node);
}

/* The colours, alpha and light that a pass sees. */
ClfxFormat clfx_input_format(const ClfxInput *input);

/* What `rect` needs of an input. It may leave the image, where the edge rule applies. */
ClfxRect clfx_node_window(const ClfxNode *node, int input, ClfxRect rect);

ClfxCurve clfx_curve_between(ClfxLight from, ClfxLight to);

/* The curve that is applied to an input's stored colour, before its view. */
ClfxCurve clfx_input_curve(const ClfxInput *input);
