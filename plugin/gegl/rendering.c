#include "plugin/gegl/rendering.h"

#include "plugin/gegl/formats.h"
#include "plugin/gegl/kept-outlines.h"
#include "plugin/gegl/runners.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/outlines.h"

/* What a change affects is found to one such strip of the image, across and down. */
#define STRIPS 32

/* A chunk narrower than its two margins grows to this many margins, so that less is recomputed. */
#define MARGINS_PER_CHUNK 4

/* Where memory is short, an area is halved down to this side. Below it, the margins take most. */
#define LEAST_PIECE 32

/* A buffer as the engine sees it, with the image's corner at the origin. */
typedef struct {
  GeglBuffer *buffer;
  const Babl *format;
  int x, y;
} Port;

typedef struct {
  ClfxRect area, needs;
} Strip;

struct ClfxRendering {
  ClfxRecipe *recipe;
  GBytes *profile;
  ClfxJob job; /* without a region or buffers */
  ClfxGuide guide;
  Port input, aux, output;
  ClfxKeptFigures *kept;
  char **outlines;
  ClfxForecast of_all;
  gboolean has_strips;
  Strip columns[STRIPS], rows[STRIPS];
};

static GeglRectangle to_gegl(const Port *port, ClfxRect rect) {
  return (GeglRectangle){rect.x + port->x, rect.y + port->y, rect.width, rect.height};
}

/* The part of `area` that lies in the image. */
static ClfxRect from_gegl(const ClfxRendering *rendering, GeglRectangle area) {
  const Port *port = &rendering->input;
  const GeglRectangle bounds = to_gegl(port, clfx_source_bounds(&rendering->job.source));
  if (!gegl_rectangle_intersect(&area, &area, &bounds))
    return (ClfxRect){0};
  return (ClfxRect){area.x - port->x, area.y - port->y, area.width, area.height};
}

static gboolean read_pixels(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                            G_GNUC_UNUSED GError **error) {
  const Port *port = data;
  const GeglRectangle area = to_gegl(port, rect);
  gegl_buffer_get(port->buffer, &area, 1, port->format, pixels, (int)stride, GEGL_ABYSS_NONE);
  return TRUE;
}

static gboolean write_pixels(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                             G_GNUC_UNUSED GError **error) {
  const Port *port = data;
  const GeglRectangle area = to_gegl(port, rect);
  gegl_buffer_set(port->buffer, &area, 0, port->format, pixels, (int)stride);
  return TRUE;
}

static gboolean open_pad(ClfxPad pad, Port *port, ClfxSource *source, GError **error) {
  if (pad.bounds.width > CLFX_MAX_SIDE || pad.bounds.height > CLFX_MAX_SIDE)
    return clfx_refuse(error, _("The input is more than %d pixels wide or high. Crop it first."),
                       CLFX_MAX_SIDE);
  *source = (ClfxSource){.width = pad.bounds.width,
                         .height = pad.bounds.height,
                         .format = clfx_format_from_babl(pad.format),
                         .read = read_pixels};
  *port = (Port){NULL, clfx_format_to_babl(source->format, pad.format), pad.bounds.x, pad.bounds.y};
  return TRUE;
}

static gboolean open_guide(ClfxRendering *rendering, ClfxPad aux, GError **error) {
  rendering->guide = (ClfxGuide){.name = CLFX_AUX_GUIDE};
  if (!open_pad(aux, &rendering->aux, &rendering->guide.source, error))
    return FALSE;
  /* Farther away, a guide shows only its nearest edge all the same. */
  rendering->guide.x =
      (int)CLAMP((gint64)aux.bounds.x - rendering->input.x, -CLFX_MAX_SIDE, CLFX_MAX_SIDE);
  rendering->guide.y =
      (int)CLAMP((gint64)aux.bounds.y - rendering->input.y, -CLFX_MAX_SIDE, CLFX_MAX_SIDE);
  rendering->job.guides = &rendering->guide;
  rendering->job.n_guides = 1;
  return TRUE;
}

static gboolean forecast(const ClfxRendering *rendering, ClfxRect region, ClfxForecast *result,
                         GError **error) {
  ClfxJob job = rendering->job;
  job.region = region;
  return clfx_job_forecast(&job, result, error);
}

static gboolean forecast_all(ClfxRendering *rendering, GError **error) {
  rendering->has_strips = FALSE;
  return forecast(rendering, clfx_source_bounds(&rendering->job.source), &rendering->of_all, error);
}

void clfx_rendering_measure_again(ClfxRendering *rendering) {
  clfx_figures_forget(rendering->kept);
  forecast_all(rendering, NULL);
}

void clfx_rendering_free(ClfxRendering *rendering) {
  clfx_recipe_free(rendering->recipe);
  g_clear_pointer(&rendering->profile, g_bytes_unref);
  g_free(rendering);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxRendering, clfx_rendering_free)

ClfxRendering *clfx_rendering_new(ClfxRecipe *recipe, ClfxPad input, ClfxPad aux,
                                  ClfxKeptFigures *kept, char **outlines, GError **error) {
  g_autoptr(ClfxRendering) rendering = g_new0(ClfxRendering, 1);
  ClfxJob *job = &rendering->job;
  job->recipe = rendering->recipe = recipe;
  job->figures = kept->by_step;
  rendering->kept = kept;
  rendering->outlines = outlines;
  if (!open_pad(input, &rendering->input, &job->source, error) ||
      (aux.format && !open_guide(rendering, aux, error)))
    return NULL;
  job->source.profile = rendering->profile = clfx_profile_of_babl(rendering->input.format);
  rendering->output = rendering->input;
  rendering->output.format = clfx_format_to_babl(clfx_job_result_format(job), input.format);
  return forecast_all(rendering, error) ? g_steal_pointer(&rendering) : NULL;
}

gboolean clfx_rendering_is_neutral(const ClfxRendering *rendering) {
  return rendering->of_all.neutral;
}

const Babl *clfx_rendering_format(const ClfxRendering *rendering) {
  return rendering->output.format;
}

static gboolean outlines_are_due(const ClfxRendering *rendering) {
  return clfx_recipe_finds_objects(rendering->recipe) &&
         (!rendering->kept->outlines_fit || clfx_recipe_needs_network(rendering->recipe) >= 0);
}

/* The input that `region` needs, and `region` itself, which passes through if the job fails. */
static ClfxRect needs_of(const ClfxRendering *rendering, ClfxRect region) {
  if (clfx_rect_is_empty(region))
    return region;
  ClfxForecast result;
  if (rendering->of_all.whole || outlines_are_due(rendering) ||
      !forecast(rendering, region, &result, NULL))
    return clfx_source_bounds(&rendering->job.source);
  return clfx_rect_union(result.needed, region);
}

GeglRectangle clfx_rendering_needs(const ClfxRendering *rendering, GeglRectangle area) {
  return to_gegl(&rendering->input, needs_of(rendering, from_gegl(rendering, area)));
}

static int worthwhile_side(int side, int needed_side) {
  const int margin = (needed_side - side) / 2;
  return 2 * margin <= side ? side : clfx_round_up(MARGINS_PER_CHUNK * margin, CLFX_TRANSPORT_GRID);
}

/* A chunk grows to the right and down, which is where GIMP goes next. GEGL's cache answers a
 * request wholly or not at all, so blocks on a fixed grid would be computed again by every chunk
 * that straddles them. */
GeglRectangle clfx_rendering_worthwhile_area(const ClfxRendering *rendering, GeglRectangle area) {
  const ClfxRect bounds = clfx_source_bounds(&rendering->job.source);
  if (rendering->of_all.whole)
    return to_gegl(&rendering->input, bounds);
  ClfxRect region = from_gegl(rendering, area);
  if (rendering->of_all.reduces || outlines_are_due(rendering))
    return to_gegl(&rendering->input, region);
  const ClfxRect needs = needs_of(rendering, region);
  region.width = worthwhile_side(region.width, needs.width);
  region.height = worthwhile_side(region.height, needs.height);
  return to_gegl(&rendering->input, clfx_rect_intersect(region, bounds));
}

static void measure_strips(ClfxRendering *rendering) {
  const ClfxRect bounds = clfx_source_bounds(&rendering->job.source);
  const int width = clfx_divide_up(bounds.width, STRIPS);
  const int height = clfx_divide_up(bounds.height, STRIPS);
  for (int i = 0; i < STRIPS; i++) {
    const ClfxRect column =
        clfx_rect_intersect((ClfxRect){i * width, 0, width, CLFX_MAX_SIDE}, bounds);
    const ClfxRect row =
        clfx_rect_intersect((ClfxRect){0, i * height, CLFX_MAX_SIDE, height}, bounds);
    rendering->columns[i] = (Strip){column, needs_of(rendering, column)};
    rendering->rows[i] = (Strip){row, needs_of(rendering, row)};
  }
  rendering->has_strips = TRUE;
}

static ClfxRect strips_that_need(const Strip *strips, ClfxRect change) {
  ClfxRect found = {0};
  for (int i = 0; i < STRIPS; i++)
    if (!clfx_rect_is_empty(clfx_rect_intersect(strips[i].needs, change)))
      found = clfx_rect_union(found, strips[i].area);
  return found;
}

/* A plan tells what a result needs, and not the reverse. The two differ: a zoom blur reads towards
 * its centre, so a change spreads away from it. */
GeglRectangle clfx_rendering_affected_area(ClfxRendering *rendering, GeglRectangle change) {
  const ClfxRect changed = from_gegl(rendering, change);
  const ClfxRect bounds = clfx_source_bounds(&rendering->job.source);
  /* What a step with a guide measures is an extreme, which one pixel can move. */
  if (clfx_figures_are_kept(rendering->kept) &&
      (rendering->job.n_guides > 0 ||
       !clfx_figures_survive(rendering->kept, to_gegl(&rendering->input, bounds), change)))
    clfx_rendering_measure_again(rendering);
  if (clfx_rect_equal(changed, bounds)) {
    rendering->kept->outlines_fit = rendering->has_strips = FALSE;
    return change;
  }
  if (!rendering->has_strips)
    measure_strips(rendering);
  const GeglRectangle affected =
      to_gegl(&rendering->input, clfx_rect_intersect(strips_that_need(rendering->columns, changed),
                                                     strips_that_need(rendering->rows, changed)));
  gegl_rectangle_bounding_box(&change, &change, &affected);
  return change;
}

static Port with_buffer(Port port, GeglBuffer *buffer) {
  port.buffer = buffer;
  return port;
}

/* GIMP merges a filter chunk by chunk, and keeps the chunks that came before a failure. */
static gboolean run_in_pieces(ClfxRendering *rendering, ClfxJob job, GError **error) {
  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(ClfxRect));
  g_array_append_val(pieces, job.region);
  while (pieces->len > 0) {
    ClfxRect first = job.region = g_array_index(pieces, ClfxRect, pieces->len - 1), second = first;
    g_array_set_size(pieces, pieces->len - 1);
    ClfxStatistics statistics;
    g_autoptr(GError) failure = NULL;
    if (clfx_run_shared(&job, &statistics, &failure)) {
      if (clfx_figures_take(rendering->kept, &statistics) && !forecast_all(rendering, error))
        return FALSE;
      continue;
    }
    if (!g_error_matches(failure, CLFX_ERROR, CLFX_ERROR_TOO_LARGE) || rendering->of_all.whole ||
        MAX(first.width, first.height) <= LEAST_PIECE) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
    if (first.width > first.height) {
      first.width /= 2;
      second = (ClfxRect){first.x + first.width, first.y, second.width - first.width, first.height};
    } else {
      first.height /= 2;
      second =
          (ClfxRect){first.x, first.y + first.height, first.width, second.height - first.height};
    }
    g_array_append_vals(pieces, (ClfxRect[]){second, first}, 2);
  }
  return TRUE;
}

gboolean clfx_rendering_run(ClfxRendering *rendering, ClfxBuffers buffers, GeglRectangle area,
                            GError **error) {
  Port input = with_buffer(rendering->input, buffers.input);
  Port aux = with_buffer(rendering->aux, buffers.aux);
  Port output = with_buffer(rendering->output, buffers.output);
  ClfxGuide guide = rendering->guide;
  guide.source.data = &aux;

  ClfxJob job = rendering->job;
  job.source.data = &input;
  job.any_thread = TRUE;
  job.guides = &guide;
  job.n_guides = buffers.aux ? job.n_guides : 0;
  job.region = from_gegl(rendering, area);
  job.sink = (ClfxSink){.write = write_pixels, .data = &output};
  if (clfx_rect_is_empty(job.region))
    return TRUE;
  if (outlines_are_due(rendering))
    rendering->kept->outlines_fit =
        clfx_outlines_bring_up_to_date(rendering->outlines, rendering->recipe, &job, buffers.input,
                                       to_gegl(&input, clfx_source_bounds(&job.source)), error) &&
        forecast_all(rendering, error);
  return !outlines_are_due(rendering) && run_in_pieces(rendering, job, error);
}
