/* A job: a recipe, where its pixels come from and where they go. It knows no host program.
 * Callbacks run on the thread that runs the job, one at a time, unless `any_thread` or the engine's
 * options differ. */
#pragma once

#include "kernels/api/figures.h"
#include "kernels/api/format.h"
#include "plugin/base/rect.h"
#include "plugin/recipe/recipe.h"

/* Reads and writes are cut only at multiples of this, so none splits one of GIMP's tiles. */
#define CLFX_TRANSPORT_GRID 128

/* Moves `rect`, which lies inside the image. `pixels` is its first pixel, `stride` in bytes. */
typedef gboolean (*ClfxTransfer)(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                                 GError **error);

typedef struct {
  int width, height;
  ClfxFormat format;
  /* Either a callback, which may be asked for any part, in any order and more than once... */
  ClfxTransfer read;
  void *data;
  /* ...or the whole image in memory, rows packed. */
  const guint8 *pixels;
  GBytes *profile; /* ICC, borrowed; NULL for sRGB. Only the job's own source needs one. */
  /* Names the content for `keep`: sources with equal revisions hold equal pixels. */
  guint64 revision;
} ClfxSource;

static inline ClfxRect clfx_source_bounds(const ClfxSource *source) {
  return (ClfxRect){0, 0, source->width, source->height};
}

/* Takes the region in clfx_job_result_format(). With neither field set, the result is computed and
 * dropped. A run writes each pixel once; a fallback to the CPU is a second run. */
typedef struct {
  ClfxTransfer write;
  void *data;
  guint8 *pixels; /* or the region alone, in memory, rows packed */
} ClfxSink;

typedef struct {
  const char *name; /* as the recipe gives it */
  ClfxSource source;
  int x, y; /* of its corner, in the coordinates of the job's source */
} ClfxGuide;

typedef struct {
  const ClfxRecipe *recipe;
  ClfxSource source;
  ClfxRect region; /* the part of the whole-image result that is wanted */
  ClfxSink sink;
  const ClfxGuide *guides; /* every guide that an enabled step names, and perhaps CLFX_SELECTION */
  int n_guides;
  /* For previews: sources and each step's result stay where they were computed, so that the next
   * job reads and reruns only what its revisions and recipe changed. */
  gboolean keep;
  /* Optional: CLFX_MAX_STEPS of them, from the statistics of an earlier job that had some. Those
   * that fit this recipe are used as they are: the caller answers for the pixels being much the
   * same. */
  const ClfxFigures *figures;
  /* The result is the cells of a new outline for the last step, which finds an object. */
  gboolean wants_outline;
  gboolean any_thread; /* reads and writes of different parts may run at once, on any thread */
  void (*progress)(void *data, double fraction); /* optional */
  void *progress_data;
} ClfxJob;

/* Whether the job's speed is limited by reading its source through a callback on one thread. */
static inline gboolean clfx_job_is_streamed(const ClfxJob *job) {
  return job->source.read && !job->keep && !job->any_thread;
}

/* The source's format, with alpha if the recipe adds it. */
ClfxFormat clfx_job_result_format(const ClfxJob *job);

static inline ClfxRect clfx_job_result_bounds(const ClfxJob *job) {
  return job->wants_outline ? (ClfxRect){0, 0, CLFX_OUTLINE_SIDE, CLFX_OUTLINE_SIDE}
                            : clfx_source_bounds(&job->source);
}

typedef struct {
  gboolean neutral;      /* the result is the source, bit for bit */
  double cpu_seconds;    /* a rough figure for one core, transport aside */
  ClfxRect needed;       /* the part of the source that the region's result depends on */
  ClfxRect changes;      /* outside it, the result is the source */
  gboolean whole;        /* some pass works on the whole image at once, whatever the region */
  gboolean reduces;      /* all of the source is needed, but only to be measured */
  double held_per_pixel; /* bytes that passes hold on to, for each pixel of the source */
} ClfxForecast;

/* Plans the job without touching a pixel or a device. Fails as running it would on bad input. */
gboolean clfx_job_forecast(const ClfxJob *job, ClfxForecast *forecast, GError **error);

/* The passes that a device would run, in order and space-separated. NULL on bad input. */
char *clfx_job_device_passes(const ClfxJob *job);
