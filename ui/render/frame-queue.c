#include "ui/render/frame-queue.h"

/* A request's first frame may run for this long even after a newer request has come. If it were
 * abandoned at once, a slider that keeps moving would show nothing. */
#define GRACE_MILLISECONDS 150

typedef enum { STAGE_ORIGINAL, STAGE_FIRST, STAGE_SETTLED } Stage;

struct ClfxFrameQueue {
  ClfxRenderer *renderer;
  ClfxFrameFunc deliver;
  void *data;
  gboolean has_shown;
  ClfxFrameRequest *waiting; /* the newest request, until the thread is free */
  guint grace;               /* the source ID of the GRACE_MILLISECONDS timeout, or 0 */
  GThreadPool *thread;
  /* While `cancellable` is set, the fields below belong to the rendering thread. */
  ClfxFrameRequest *current;
  Stage stage;
  GCancellable *cancellable;
  ClfxFrame *frame;
};

static void request_free(ClfxFrameRequest *request) {
  g_clear_pointer(&request->recipe, clfx_recipe_free);
  g_ptr_array_unref(request->guides);
  g_free(request);
}

static gboolean on_rendered(void *data);

static void render_on_thread(void *data, G_GNUC_UNUSED void *unused) {
  ClfxFrameQueue *queue = data;
  ClfxFrameKind kind = CLFX_FRAME_SETTLED;
  if (queue->stage == STAGE_ORIGINAL)
    kind = CLFX_FRAME_ORIGINAL;
  else if (queue->stage == STAGE_FIRST && clfx_renderer_is_slow(queue->renderer, queue->current))
    kind = CLFX_FRAME_DRAFT;
  queue->frame = clfx_renderer_render(queue->renderer, queue->current, kind, queue->cancellable);
  g_idle_add(on_rendered, queue);
}

static gboolean end_grace(void *data) {
  ClfxFrameQueue *queue = data;
  queue->grace = 0;
  if (queue->waiting)
    g_cancellable_cancel(queue->cancellable);
  return G_SOURCE_REMOVE;
}

static void start(ClfxFrameQueue *queue, Stage stage) {
  queue->stage = stage;
  queue->cancellable = g_cancellable_new();
  if (stage == STAGE_FIRST)
    queue->grace = g_timeout_add(GRACE_MILLISECONDS, end_grace, queue);
  g_thread_pool_push(queue->thread, queue, NULL);
}

static void start_waiting(ClfxFrameQueue *queue) {
  g_clear_pointer(&queue->current, request_free);
  queue->current = g_steal_pointer(&queue->waiting);
  /* The very first frame may wait for a device to start: show the image meanwhile. */
  start(queue, queue->current->recipe && queue->has_shown ? STAGE_FIRST : STAGE_ORIGINAL);
}

static gboolean on_rendered(void *data) {
  ClfxFrameQueue *queue = data;
  g_autoptr(ClfxFrame) frame = g_steal_pointer(&queue->frame);
  g_clear_object(&queue->cancellable);
  g_clear_handle_id(&queue->grace, g_source_remove);
  queue->has_shown = TRUE;
  const gboolean more_follow =
      queue->current->recipe && !frame->error && frame->kind != CLFX_FRAME_SETTLED;
  const gboolean last = !queue->waiting && !more_follow;
  if (queue->waiting)
    start_waiting(queue);
  else if (more_follow)
    start(queue, frame->kind == CLFX_FRAME_ORIGINAL ? STAGE_FIRST : STAGE_SETTLED);
  if (!g_error_matches(frame->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    queue->deliver(frame, last, queue->data);
  return G_SOURCE_REMOVE;
}

ClfxFrameQueue *clfx_frame_queue_new(const ClfxScene *scene, ClfxFrameFunc deliver, void *data) {
  ClfxFrameQueue *queue = g_new0(ClfxFrameQueue, 1);
  queue->renderer = clfx_renderer_new(scene);
  queue->deliver = deliver;
  queue->data = data;
  queue->thread = g_thread_pool_new(render_on_thread, NULL, 1, TRUE, NULL);
  return queue;
}

void clfx_frame_queue_free(ClfxFrameQueue *queue) {
  g_cancellable_cancel(queue->cancellable);
  clfx_renderer_stop(queue->renderer);
  g_thread_pool_free(queue->thread, FALSE, TRUE);
  g_idle_remove_by_data(queue);
  g_clear_handle_id(&queue->grace, g_source_remove);
  g_clear_object(&queue->cancellable);
  g_clear_pointer(&queue->frame, clfx_frame_free);
  g_clear_pointer(&queue->waiting, request_free);
  g_clear_pointer(&queue->current, request_free);
  clfx_renderer_free(queue->renderer);
  g_free(queue);
}

void clfx_frame_queue_submit(ClfxFrameQueue *queue, const ClfxFrameRequest *request) {
  g_clear_pointer(&queue->waiting, request_free);
  queue->waiting = g_new(ClfxFrameRequest, 1);
  *queue->waiting =
      (ClfxFrameRequest){request->view, request->recipe ? clfx_recipe_copy(request->recipe) : NULL,
                         g_ptr_array_copy(request->guides, NULL, NULL)};
  if (!queue->cancellable)
    start_waiting(queue);
  else if (!queue->grace)
    g_cancellable_cancel(queue->cancellable);
}
