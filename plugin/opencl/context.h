/* An open device, as this folder's files see it. */
#pragma once

#include "plugin/opencl/listing.h"

/* A queue with what belongs to it. One thread uses it at a time, and leaves it with nothing queued.
 */
typedef struct {
  cl_command_queue id;
  GHashTable *kernels; /* by program and name; threads cannot share a kernel's arguments */
  GQueue ffts;         /* of ClfxFft, the last used first */
  gboolean has_multiplied;
  cl_mem pinned;
  guint8 *staging; /* `pinned`, mapped */
} ClfxQueue;

typedef enum { CLFX_FOR_KERNELS, CLFX_FOR_TRANSFERS, CLFX_QUEUE_USES } ClfxQueueUse;

struct ClfxDevice {
  ClfxListedDevice *listed;
  cl_context context;
  ClfxBackEnd back_end;
  gsize has_back_end;
  GMutex building;       /* held through a build */
  GMutex mutex;          /* for the rest */
  GHashTable *programs;  /* by name */
  GHashTable *paces;     /* by a ClfxLaunchKind's name: see launch-size.h */
  GHashTable *constants; /* buffers, by the address of their data */
  GPtrArray *uses;       /* the ClfxBufferUses that are claimed */
  GCond use_ended;
  GQueue idle[CLFX_QUEUE_USES];
};

ClfxQueue *clfx_queue_take(ClfxDevice *device, ClfxQueueUse use, GError **error);
void clfx_queue_give_back(ClfxDevice *device, ClfxQueueUse use, ClfxQueue *queue);

/* A buffer with a copy of `data`, which stays until the device is closed. */
cl_mem clfx_device_constant(ClfxDevice *device, const void *data, size_t bytes, GError **error);

/* The buffers that one queue is about to use. OpenCL leaves it undefined what happens if one queue
 * writes a buffer while another uses it, even in another part (appendix A of its specification). */
typedef struct {
  void *written; /* may be NULL */
  void *const *read;
  guint n_read;
} ClfxBufferUse;

/* Waits until no other claim conflicts. Release it once the queue has finished. */
void clfx_buffers_claim(ClfxDevice *device, const ClfxBufferUse *use);
void clfx_buffers_release(ClfxDevice *device, const ClfxBufferUse *use);
