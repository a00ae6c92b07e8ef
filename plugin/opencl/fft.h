/* Fourier transforms of squares of complex floats, in place and unscaled, by VkFFT. */
#pragma once

#include "plugin/opencl/context.h"

/* Makes the channel ready for this shape. It builds kernels when the shape changes. */
gboolean clfx_fft_prepare(ClfxDevice *device, ClfxChannel *channel, int side, int planes,
                          GError **error);
gboolean clfx_fft_enqueue(ClfxChannel *channel, cl_mem buffer, gboolean inverse, GError **error);
void clfx_fft_free(ClfxFft *fft);
