/* Renders on another thread, and only the newest request. Call it from the thread that runs the
 * default main context, where the frames arrive. Only clfx_frame_queue_free() blocks. */
#pragma once

#include "ui/render/renderer.h"

/* A request gives a draft where it is slow, then the settled frame or an error; without a recipe,
 * only the original. `last` is set on the final frame of the newest request. */
typedef void (*ClfxFrameFunc)(const ClfxFrame *frame, gboolean last, void *data);

typedef struct ClfxFrameQueue ClfxFrameQueue;

ClfxFrameQueue *clfx_frame_queue_new(const ClfxScene *scene, ClfxFrameFunc deliver, void *data);
/* Abandons the frame under way, and waits until the thread no longer reads the scene. */
void clfx_frame_queue_free(ClfxFrameQueue *queue);

/* Copies the request, and abandons older ones. */
void clfx_frame_queue_submit(ClfxFrameQueue *queue, const ClfxFrameRequest *request);
