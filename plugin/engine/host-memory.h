/* The host's memory: how much there is, and where pixel buffers come from. */
#pragma once

#include "kernels/core/pool.h"
#include "plugin/engine/engine.h"

size_t clfx_host_memory_total(void);

/* What this process could still take without swapping or passing its own limit. */
size_t clfx_host_memory_available(void);

/* `allocator` outlives the supply. With no functions in it, buffers are ordinary memory. */
ClfxPoolSupply clfx_host_memory_supply(ClfxAllocator *allocator);
