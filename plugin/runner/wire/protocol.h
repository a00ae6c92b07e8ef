/* The messages between a client and its helper. Encoders return floating bodies. Decoders take a
 * body of the right type, trust nothing in it, and fail on values that no encoder would have
 * written. */
#pragma once

#include "plugin/base/message.h"
#include "plugin/engine/engine.h"
#include "plugin/runner/wire/failure.h"

/* Room for the longest recipe: every step a full matrix. */
#define CLFX_MAX_BODY_BYTES ((guint32)128 << 20)

/* A client sends one request, LIST or JOB, and no other until its DONE. */
typedef enum {
  CLFX_MESSAGE_LIST,
  CLFX_MESSAGE_JOB,
  CLFX_MESSAGE_MOVED,  /* answers the oldest TRANSFER */
  CLFX_MESSAGE_CANCEL, /* also answers every TRANSFER; DONE still follows */

  CLFX_MESSAGE_WELCOME, /* the supervisor's id, and its `ended` handle */
  CLFX_MESSAGE_BEAT,    /* still alive: the phase, and the device's index */
  CLFX_MESSAGE_PROGRESS,
  CLFX_MESSAGE_TRANSFER, /* with a handle where its segment is new */
  CLFX_MESSAGE_DEVICES,  /* answers LIST, before DONE */
  CLFX_MESSAGE_DONE,
  CLFX_MESSAGE_COUNT
} ClfxMessageType;

extern const ClfxProtocol clfx_helper_protocol;

/* Sends MOVED or CANCEL. A helper that has gone is noticed on reading, after whatever it sent last.
 */
void clfx_send_answer(ClfxChannel *channel, ClfxMessageType type);

/* The longest timeout or idle time. */
#define CLFX_MAX_SECONDS 86400

/* The client's conditions for a job. */
typedef struct {
  gboolean gpu_only; /* a CPU device counts as none */
  size_t device_memory;
  double timeout;
  gboolean on_cpu; /* the helper computes it, and loads no driver */
} ClfxTerms;

/* A job as the helper has it: without callbacks or pixels. */
typedef struct {
  ClfxJob job;
  ClfxTerms terms;
  gboolean has_sink, has_progress;
  ClfxRecipe *recipe; /* what `job` points to... */
  ClfxGuide *guides;  /* ...and these, with their names */
} ClfxRequest;

/* Whether the job's colour tables and profile leave room in one message. */
gboolean clfx_request_fits(const ClfxJob *job);

GVariant *clfx_request_encode(const ClfxJob *job, ClfxTerms terms);
gboolean clfx_request_decode(GVariant *body, ClfxRequest *request);
void clfx_request_clear(ClfxRequest *request);

gboolean clfx_timeout_decode(GVariant *body, double *timeout);

/* A job's images are numbered: the guides from 0, and these. */
enum { CLFX_IMAGE_SINK = -2, CLFX_IMAGE_SOURCE = -1 };

/* Asks the client to move a rectangle between an image and a segment of shared memory. */
typedef struct {
  int image;
  ClfxRect rect;
  guint32 segment;
  guint64 offset, stride;
} ClfxMove;

GVariant *clfx_move_encode(ClfxMove move);
ClfxMove clfx_move_decode(GVariant *body);

/* The source or guide that `move` reads, or NULL if it writes the sink. */
const ClfxSource *clfx_move_source(ClfxMove move, const ClfxJob *job);
size_t clfx_move_pixel_bytes(ClfxMove move, const ClfxJob *job);

/* Whether `move` stays inside one of the job's images, and inside a segment of this size. */
gboolean clfx_move_is_valid(ClfxMove move, const ClfxJob *job, size_t segment_bytes);

gboolean clfx_beat_decode(GVariant *body, ClfxPhase *phase, int *index);

/* How a request ended. A job with no `device` and no failure was cancelled, had bad input, or did
 * not fit in the host's memory. Under `on_cpu`, the failure's detail says which. */
typedef struct {
  char *device; /* the engine's name, if the job was done */
  ClfxFailure failure;
  ClfxStatistics statistics;
} ClfxReply;

GVariant *clfx_reply_encode(const ClfxReply *reply);
gboolean clfx_reply_decode(GVariant *body, ClfxReply *reply);
void clfx_reply_clear(ClfxReply *reply);

typedef struct {
  GPtrArray *devices; /* of ClfxDeviceInfo */
  char *why_none;     /* or NULL */
} ClfxListing;

GVariant *clfx_listing_encode(const ClfxListing *listing);
gboolean clfx_listing_decode(GVariant *body, ClfxListing *listing);
void clfx_listing_clear(ClfxListing *listing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxRequest, clfx_request_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxReply, clfx_reply_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxListing, clfx_listing_clear)
