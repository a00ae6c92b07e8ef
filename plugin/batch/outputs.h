/* Where a batch puts its results. Needs no GIMP. */
#pragma once

#include "plugin/batch/settings.h"

/* Makes the output folder, clears it of what a killed batch left, and returns an absolute path in
 * it for each input, all different. The array frees them. Errors are CLFX_ERROR_INPUT. */
GPtrArray *clfx_batch_prepare_outputs(const GPtrArray *inputs, const ClfxBatchSettings *settings,
                                      GError **error);
