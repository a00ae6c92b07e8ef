/* Times a preview, from a parameter change to the finished frame, through the dialogs' own
 * rendering path: a 1920x1080 view of the middle of an image at 100%, near default settings.
 *
 *   preview IMAGE.ppm [ZOOM [FILTER]]
 *
 * Prints, for each filter: name, median ms to the first frame, median ms to the settled one,
 * device.
 */
#include "kernels/api/filter.h"
#include "kernels/api/params.h"
#include "plugin/recipe/matrix.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/runner/policy/runner.h"
#include "ui/render/frame-queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VIEW_WIDTH 1920
#define VIEW_HEIGHT 1080
#define WARM_UPS 3
#define RUNS 9
#define FINISHING                                                                                  \
  "dehaze gradient as=Top range low=0.6 mask=Top as=Sky "                                          \
  "adjust exposure=-0.5 vibrance=0.3 mask=Sky curves rgb=\"0 0; 0.25 0.2; 0.75 0.8; 1 1\" "        \
  "color-mixer blue-lightness=-0.3 lut vignette grain"
#define GUIDE_NAME "guide"

typedef struct {
  gint64 start;
  double first_ms, settled_ms; /* 0 until that frame comes */
  gboolean done;
  char *device, *failure;
} Timing;

static void on_frame(const ClfxFrame *frame, gboolean last, void *data) {
  Timing *timing = data;
  const double ms = (double)(g_get_monotonic_time() - timing->start) / 1000;
  if (frame->notice)
    g_printerr("%s\n", frame->notice);
  if (frame->kind != CLFX_FRAME_ORIGINAL && timing->first_ms == 0)
    timing->first_ms = ms;
  if (!last)
    return;
  timing->settled_ms = ms;
  timing->device = g_strdup(frame->device);
  timing->failure = frame->error ? g_strdup(frame->error->message) : NULL;
  timing->done = TRUE;
}

static gboolean read_ppm(const char *path, ClfxPixels *pixels) {
  g_autofree char *bytes = NULL;
  size_t length = 0;
  if (!g_file_get_contents(path, &bytes, &length, NULL) || !g_str_has_prefix(bytes, "P6"))
    return FALSE;
  gint64 header[3]; /* width, height, largest value */
  char *at = bytes + 2;
  for (size_t i = 0; i < G_N_ELEMENTS(header); i++) {
    while (*(at += strspn(at, " \t\r\n")) == '#')
      at += strcspn(at, "\n");
    header[i] = g_ascii_strtoll(at, &at, 10);
    if (header[i] < 1 || header[i] > G_MAXINT / 4)
      return FALSE;
  }
  const ClfxRect rect = {0, 0, (int)header[0], (int)header[1]};
  const size_t size = clfx_rect_area(rect) * 3;
  if (header[2] != 255 || length - (size_t)(at - bytes) <= size ||
      !clfx_pixels_reserve(pixels, rect, (ClfxFormat){CLFX_U8, 3, FALSE, CLFX_LIGHT_PERCEPTUAL},
                           NULL))
    return FALSE;
  memcpy(pixels->data, at + 1, size);
  return TRUE;
}

/* Moves the first step's numbers and matrices a hair from their defaults, as a slider would, or
 * else the opacity. That leaves no step neutral, and no pass to be answered from the last frame.
 * Numbers go up where they can, since a smaller radius is a cheaper job. One that rests at its
 * slider's start stays. */
static ClfxRecipe *nudged_recipe(const char *text, gboolean guided, int run) {
  ClfxRecipe *recipe = clfx_recipe_parse(text, NULL);
  ClfxStep *step = recipe->steps->pdata[0];
  const ClfxFilter *filter = step->filter;
  const double nudge = 1e-4 * (run + 1);
  gboolean has_moved = FALSE;
  for (int p = 0; p < filter->n_params; p++) {
    const ClfxParam *param = &filter->params[p];
    ClfxValue *value = &step->values[p];
    if (param->type == CLFX_PARAM_NUMBER && value->number > param->slider_min) {
      value->number += value->number + nudge <= param->max ? nudge : -nudge;
      has_moved = TRUE;
    } else if (param->type == CLFX_PARAM_MATRIX) {
      has_moved = TRUE;
      clfx_value_clear(value);
      value->matrix = clfx_matrix_new(3, 3);
      for (int i = 0; i < 9; i++)
        value->matrix->cells[i] = i == 4 ? 1 : nudge * (i * i - 20);
    } else if (param->type == CLFX_PARAM_CURVE) {
      has_moved = TRUE;
      value->matrix->cells[1] = nudge;
    } else if (param->type == CLFX_PARAM_GUIDE && guided) {
      value->text = g_strdup(GUIDE_NAME);
    }
  }
  if (!has_moved)
    step->values[filter->n_params + CLFX_OPACITY].number = 1 - nudge;
  return recipe;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
  qsort(values, RUNS, sizeof *values, compare);
  return values[RUNS / 2];
}

static gboolean time_row(const char *name, const char *text, const ClfxPixels *image,
                         const ClfxPixels *guide_pixels, ClfxFrameView view) {
  Timing timing = {0};
  ClfxFrameQueue *queue = clfx_frame_queue_new(&(ClfxScene){.drawable = image}, on_frame, &timing);
  ClfxSceneGuide guide = {GUIDE_NAME, guide_pixels};
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  if (guide_pixels)
    g_ptr_array_add(guides, &guide);

  double first[RUNS], settled[RUNS];
  for (int run = 0; run < WARM_UPS + RUNS && !timing.failure; run++) {
    g_autoptr(ClfxRecipe) recipe = nudged_recipe(text, guide_pixels != NULL, run);
    g_free(timing.device);
    timing = (Timing){.start = g_get_monotonic_time()};
    clfx_frame_queue_submit(queue, &(ClfxFrameRequest){view, recipe, guides});
    while (!timing.done)
      g_main_context_iteration(NULL, TRUE);
    first[MAX(run - WARM_UPS, 0)] = timing.first_ms;
    settled[MAX(run - WARM_UPS, 0)] = timing.settled_ms;
  }
  clfx_frame_queue_free(queue);
  g_autofree char *device = timing.device, *failure = timing.failure;
  if (failure)
    g_printerr("%s: %s\n", name, failure);
  else
    g_print("%s\t%.1f\t%.1f\t%s\n", name, median(first), median(settled), device);
  return !failure;
}

/* Ground that recedes from the bottom of the view to its top. */
static gboolean make_depth_map(ClfxRect rect, ClfxFrameView view, ClfxPixels *map) {
  if (!clfx_pixels_reserve(map, rect, (ClfxFormat){CLFX_U8, 1, FALSE, CLFX_LIGHT_NONE}, NULL))
    return FALSE;
  for (int y = 0; y < rect.height; y++) {
    const double depth = (y * view.zoom - view.rect.y) / view.rect.height;
    memset(clfx_pixels_at(map, 0, y), (int)(255 * CLAMP(depth, 0, 1)), (size_t)rect.width);
  }
  return TRUE;
}

/* A filter that needs a guide gets the image. One that can focus gets a second row, with depth. */
static gboolean time_filter(const ClfxFilter *filter, const ClfxPixels *image, ClfxFrameView view) {
  gboolean needs_guide = FALSE, focuses = FALSE;
  for (int p = 0; p < filter->n_params; p++) {
    const ClfxParam *param = &filter->params[p];
    needs_guide |= param->required && param->type == CLFX_PARAM_GUIDE;
    focuses |= param->gesture == CLFX_GESTURE_FOCUS;
  }
  const char *text = filter->is_local ? "heal strokes=\"0.5 0.5 0.5 0.5 0.017\"" : filter->name;
  if (!time_row(filter->name, text, image, needs_guide ? image : NULL, view))
    return FALSE;
  g_auto(ClfxPixels) map = {0};
  g_autofree char *name = g_strconcat(filter->name, " with a depth map", NULL);
  return !focuses || (make_depth_map(image->rect, view, &map) &&
                      time_row(name, filter->name, image, &map, view));
}

int main(int argc, char **argv) {
  const double zoom = argc > 2 ? g_ascii_strtod(argv[2], NULL) : 1;
  g_auto(ClfxPixels) image = {0};
  const ClfxFilter *only = argc > 3 ? clfx_filter_find(argv[3]) : NULL;
  if (argc < 2 || argc > (only ? 4 : 3) || !(zoom >= 0.01 && zoom <= 32) ||
      !read_ppm(argv[1], &image)) {
    g_printerr("usage: preview IMAGE.ppm [ZOOM [FILTER]]\nThe image is a binary PPM of 8 bits.\n");
    return EXIT_FAILURE;
  }
  const ClfxRect whole = clfx_rect_scale(image.rect, zoom);
  const ClfxRect window = {(whole.width - VIEW_WIDTH) / 2, (whole.height - VIEW_HEIGHT) / 2,
                           VIEW_WIDTH, VIEW_HEIGHT};
  const ClfxFrameView view = {zoom, clfx_rect_intersect(window, whole)};
  gboolean succeeded = TRUE;
  for (int i = 0; i < clfx_filter_count(); i++)
    if (only ? only == clfx_filter_at(i) : !clfx_filter_at(i)->finds_object) /* see selecting.c */
      succeeded &= time_filter(clfx_filter_at(i), &image, view);
  if (!only)
    succeeded &= time_row("a finishing chain", FINISHING, &image, NULL, view);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
