/* Times Select Object on an 8-bit RGB picture that is shown whole, 1,620 pixels wide.
 *
 *   selecting WIDTH HEIGHT PATH
 *
 * For each line of input it takes the picture as a new one, and prints the device and these times
 * in ms: to the first outline and to a further one; then, through the dialog's renderer, to the
 * first frame with a refined mask, to that of a further click, and to its settled frame.
 */
#include "plugin/recipe/recipe-text.h"
#include "plugin/runner/policy/finder.h"
#include "ui/render/renderer.h"

#include <stdio.h>
#include <stdlib.h>

#define VIEW_WIDTH 1620.0

static const char *const CLICKS[] = {"0.5 0.5", "0.5 0.5; 0.55 0.6"};

static void check(const GError *error) {
  if (!error)
    return;
  g_printerr("%s\n", error->message);
  exit(EXIT_FAILURE);
}

static ClfxRecipe *recipe_of(const char *clicks) {
  g_autofree char *text = g_strdup_printf(
      "select-object points=\"%s\" as=It | curves red=\"0 0.5; 1 1\" mask=It", clicks);
  return clfx_recipe_parse(text, NULL);
}

static void print_since(gint64 start) {
  g_print("\t%.2f", (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND);
}

static void time_outlines(ClfxRunner *runner, const ClfxPixels *picture, guint64 revision) {
  const ClfxJob job = {.source = clfx_pixels_source(picture, revision), .keep = TRUE};
  for (size_t i = 0; i < G_N_ELEMENTS(CLICKS); i++) {
    g_autoptr(ClfxRecipe) recipe = recipe_of(CLICKS[i]);
    g_autoptr(GError) error = NULL;
    g_auto(ClfxOutcome) outcome = {0};
    const gint64 start = g_get_monotonic_time();
    clfx_find_outlines(runner, &job, recipe, NULL, &outcome, &error);
    check(error);
    g_print("%s", i ? "" : outcome.device);
    print_since(start);
  }
}

static void time_frames(const ClfxPixels *picture) {
  ClfxRenderer *renderer = clfx_renderer_new(&(ClfxScene){.drawable = picture});
  const double zoom = VIEW_WIDTH / picture->rect.width;
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  ClfxFrameRequest request = {{zoom, clfx_rect_scale(picture->rect, zoom)}, NULL, guides};
  clfx_frame_free(clfx_renderer_render(renderer, &request, CLFX_FRAME_ORIGINAL, NULL));
  for (size_t i = 0; i < G_N_ELEMENTS(CLICKS); i++) {
    g_autoptr(ClfxRecipe) recipe = recipe_of(CLICKS[i]);
    request.recipe = recipe;
    const gint64 start = g_get_monotonic_time();
    for (int kind = CLFX_FRAME_DRAFT; kind <= CLFX_FRAME_SETTLED; kind++) {
      g_autoptr(ClfxFrame) frame = clfx_renderer_render(renderer, &request, kind, NULL);
      check(frame->error);
      if (i > 0 || kind == CLFX_FRAME_DRAFT)
        print_since(start);
    }
  }
  clfx_renderer_free(renderer);
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autofree char *pixels = NULL;
  if (argc != 4)
    return EXIT_FAILURE;
  g_file_get_contents(argv[3], &pixels, NULL, &error);
  check(error);
  const ClfxPixels picture = {
      .rect = {0, 0, (int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10)},
      .format = {CLFX_U8, 3, FALSE, CLFX_LIGHT_PERCEPTUAL},
      .data = (guint8 *)pixels};
  g_autoptr(ClfxRunner) runner = clfx_runner_new();
  for (guint64 revision = 1; getchar() != EOF; revision++) {
    time_outlines(runner, &picture, revision);
    time_frames(&picture);
    g_print("\n");
  }
  return EXIT_SUCCESS;
}
