/* Where each node of a plan is computed and how much of it, with the transfers in between. */
#pragma once

#include "kernels/api/footprint.h"
#include "plugin/engine/cache.h"

typedef enum {
  CLFX_WORK_NONE, /* the pixels are there already */
  CLFX_WORK_READ,
  CLFX_WORK_WRITE,
  CLFX_WORK_CPU,
  CLFX_WORK_KERNEL,
  CLFX_WORK_UPLOAD,
  CLFX_WORK_DOWNLOAD,
} ClfxWork;

typedef struct ClfxStage ClfxStage;
struct ClfxStage {
  int index; /* inputs come later */
  const ClfxNode *node;
  ClfxWork work;
  ClfxSide side;   /* of what it makes */
  ClfxRect extent; /* holds all that is wanted of it */
  ClfxStage *inputs[CLFX_MAX_INPUTS];
  int n_inputs;
  ClfxStore *store; /* for the whole extent; NULL where each block has its own */
};

typedef enum { CLFX_KEEP_NOTHING, CLFX_KEEP_SOURCES, CLFX_KEEP_ALL } ClfxKeeping;

typedef struct {
  size_t device_bytes; /* the most that a whole-image pass may take there; 0: there is no device */
  ClfxKeeping keeping;
  const ClfxCache *cache;
  gboolean (*multiplies)(void); /* as in ClfxBackEnd */
} ClfxPlacing;

typedef struct {
  const ClfxPlan *plan;
  GPtrArray *stages; /* the first gives the job's result */
  GPtrArray *stores; /* the stages' own */
} ClfxStages;

ClfxStages *clfx_stages_new(const ClfxPlan *plan, ClfxPlacing placing);
void clfx_stages_free(ClfxStages *stages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxStages, clfx_stages_free)

static inline gboolean clfx_stage_computes(const ClfxStage *stage) {
  return stage->work == CLFX_WORK_CPU || stage->work == CLFX_WORK_KERNEL;
}

/* Operations per pixel, roughly, with reading and storing counted in. */
double clfx_stage_cost(const ClfxStage *stage);

/* What `rect` needs of an input. */
ClfxFootprint clfx_stage_footprint(const ClfxStage *stage, int input, ClfxRect rect);
