/* What the fault driver can pretend to be. Each changes PoCL's table of functions. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

/* Adds a line to $OCL_FAULT_FOLDER/calls. */
void log_call(const char *call);

/* With $OCL_FAULT_GPU set, each device is a GPU. With the value "small" it has, and enforces, the
 * least that laptops do: 256 work-items, 32 KB of local memory, 512 MB and no images. With the
 * value "slow:N", device N claims more units than the others, and stalls after each upload. */
void pose_as_gpu(cl_icd_dispatch *table);

/* With $OCL_FAULT_QUEUES set, logs "conflict" where one queue writes a buffer that another is
 * using. */
void watch_queues(cl_icd_dispatch *table);
