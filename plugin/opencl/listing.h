/* What this folder knows of a listed device, beyond what it tells the user. */
#pragma once

#include "plugin/opencl/api.h"
#include "plugin/opencl/device.h"

/* Each ClfxDeviceInfo from clfx_device_list() is the first member of a ClfxListedDevice. */
typedef struct {
  ClfxDeviceInfo info;
  cl_platform_id platform;
  cl_device_id id;
  cl_ulong largest_buffer, local_bytes;
  double operations_per_second;      /* the least that its units and its clock promise */
  size_t most_image[2], most_volume; /* pixels a side; 0 without image objects */
  size_t most_items[2];              /* in a work-group, across and down */
} ClfxListedDevice;
