/* An engine in the helper, with its shared memory. One workspace is kept for the next client,
 * because fresh pages and device buffers cost more than most filters do. */
#pragma once

#include "plugin/engine/engine.h"
#include "plugin/helper/arena.h"
#include "plugin/helper/warm-device.h"

#include <stdatomic.h>

typedef struct {
  ClfxEngine *engine;
  ClfxArena *arena;
  const ClfxDevice *device; /* the engine's; NULL for the CPU */
  size_t device_memory;     /* what the engine was made with */
  ClfxObserver observer;
  /* Set by a preview, whose revisions mean something to its client only, and by a broken job. */
  gboolean is_private;
} ClfxWorkspace;

/* Holds the spare workspace between clients. */
typedef _Atomic(ClfxWorkspace *) ClfxSpareWorkspace;

/* The spare one, or a new one. Its engine is made by clfx_workspace_equip(). */
ClfxWorkspace *clfx_workspace_take(ClfxSpareWorkspace *spare, ClfxObserver observer);
void clfx_workspace_equip(ClfxWorkspace *workspace, ClfxDevice *device, size_t device_memory);
void clfx_workspace_give_back(ClfxSpareWorkspace *spare, ClfxWorkspace *workspace);
