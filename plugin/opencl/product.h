/* Matrix products by CLBlast, which is loaded when a job first needs one. */
#pragma once

#include "kernels/api/product.h"
#include "plugin/opencl/context.h"

gboolean clfx_has_clblast(void);

/* The first on a device builds CLBlast's kernels. */
void clfx_product_enqueue(ClfxQueue *queue, const ClfxProduct *product, GError **error);
