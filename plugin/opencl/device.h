/* OpenCL devices. libOpenCL is loaded on first use, and a driver may crash or hang in any of these
 * calls. Errors are CLFX_ERROR_DEVICE. */
#pragma once

#include <glib.h>

typedef enum { CLFX_DEVICE_GPU, CLFX_DEVICE_ACCELERATOR, CLFX_DEVICE_CPU } ClfxDeviceKind;

typedef struct {
  int index; /* the N of opencl:N */
  char *name, *platform, *driver;
  ClfxDeviceKind kind;
  guint64 memory; /* bytes */
  double rank;    /* the best device has the highest */
  char *problem;  /* why it cannot be used, or NULL */
} ClfxDeviceInfo;

void clfx_device_info_free(ClfxDeviceInfo *info);

/* Every device of every platform, as ClfxDeviceInfo. With no libOpenCL or no driver the array is
 * empty and `*why_none` says which (g_free it). Fails only where a driver reports an error and no
 * other has a device. */
GPtrArray *clfx_device_list(char **why_none, GError **error);

/* The kind comes first. Speeds compare only within a kind, and in one unit. */
double clfx_device_rank(ClfxDeviceKind kind, double speed);

/* The usable one of the highest rank, or NULL. */
const ClfxDeviceInfo *clfx_device_best(const GPtrArray *devices);

/* What tells a job that is slow from a device that hangs. */
typedef enum {
  CLFX_SIGN_PIECE_DONE,
  CLFX_SIGN_BUILD_BEGINS,
  CLFX_SIGN_BUILD_ENDS,
  CLFX_SIGN_HOST_WORK_BEGINS,
  CLFX_SIGN_HOST_WORK_ENDS,
} ClfxSign;

typedef struct {
  void (*tell)(void *data, ClfxSign sign); /* optional; called on any thread */
  void *data;
} ClfxWatch;

static inline void clfx_watch_tell(ClfxWatch watch, ClfxSign sign) {
  if (watch.tell)
    watch.tell(watch.data, sign);
}

/* A context with its programs and buffers. Several engines, on several threads, may share one.
 * After any error, close it once its engines are freed: its state is unknown. */
typedef struct ClfxDevice ClfxDevice;

ClfxDevice *clfx_device_open(int index, GError **error);
void clfx_device_close(ClfxDevice *device);
const ClfxDeviceInfo *clfx_device_info(const ClfxDevice *device);
