/* An open device, as this folder's files see it. */
#pragma once

#include "plugin/opencl/listing.h"

typedef struct ClfxFft ClfxFft;

/* A queue with what belongs to it. One thread uses it at a time, and leaves it with nothing queued.
 */
typedef struct {
  cl_command_queue queue;
  GHashTable *kernels; /* by program and name; two threads may not set one's arguments */
  ClfxFft *fft;
  cl_mem pinned;
  guint8 *staging; /* `pinned`, mapped */
} ClfxChannel;

typedef enum { CLFX_FOR_KERNELS, CLFX_FOR_TRANSFERS, CLFX_CHANNEL_USES } ClfxChannelUse;

struct ClfxDevice {
  ClfxListedDevice *listed;
  cl_context context;
  GMutex building;        /* held through a build */
  GMutex mutex;           /* for the rest */
  GHashTable *programs;   /* by name */
  GHashTable *safe_works; /* by a pass's name: see launch-size.h */
  GQueue idle[CLFX_CHANNEL_USES];
};

ClfxChannel *clfx_channel_take(ClfxDevice *device, ClfxChannelUse use, GError **error);
void clfx_channel_give_back(ClfxDevice *device, ClfxChannelUse use, ClfxChannel *channel);
