/* The preview's rendering path, without a display. */
#include "plugin/recipe/recipe-text.h"
#include "plugin/runner/policy/runner.h"
#include "ui/preview/viewport.h"
#include "ui/render/draft.h"
#include "ui/render/frame-queue.h"
#include "ui/render/resample.h"

#include <math.h>
#include <string.h>

static void assert_presented(ClfxFormat format, const void *row, int width, double scale,
                             const guint8 *expected, int expected_width) {
  g_autofree ClfxTones *tones = clfx_tones_new();
  const ClfxPixels from = {.rect = {0, 0, width, 1}, .format = format, .data = (guint8 *)row};
  g_auto(ClfxPixels) to = {0};
  g_assert_true(clfx_pixels_reserve(&to, (ClfxRect){0, 0, expected_width, 1}, CLFX_RGBA, NULL));
  clfx_present(tones, &from, scale, FALSE, &to);
  g_assert_cmpmem(to.data, expected_width * 4, expected, expected_width * 4);
}

/* Half of white's light is level 188 in sRGB. */
static void test_every_type_reads_alike(void) {
  const void *const rows[] = {(guint8[]){0, 255},          (guint16[]){0, G_MAXUINT16},
                              (guint32[]){0, G_MAXUINT32}, (guint16[]){0x7e00, 0x3c00},
                              (float[]){NAN, 1},           (double[]){INFINITY, 1}};
  for (ClfxSampleType type = CLFX_U8; type <= CLFX_DOUBLE; type++)
    for (ClfxLight light = CLFX_LIGHT_LINEAR; light <= CLFX_LIGHT_NONE; light++) {
      const ClfxFormat format = {type, 1, FALSE, light};
      const guint8 mean = light == CLFX_LIGHT_NONE ? 128 : 188;
      assert_presented(format, rows[type], 2, 0.5, (guint8[]){mean, mean, mean, 255}, 1);
      assert_presented(format, rows[type], 2, 1, (guint8[]){0, 0, 0, 255, 255, 255, 255, 255}, 2);
    }
}

static void test_hidden_colour_does_not_bleed(void) {
  const guint8 expected[] = {255, 0, 0, 128};
  assert_presented(CLFX_RGBA, (guint8[]){255, 0, 0, 255, 0, 255, 0, 0}, 2, 0.5, expected, 1);
  assert_presented((ClfxFormat){CLFX_FLOAT, 3, TRUE, CLFX_LIGHT_LINEAR},
                   (float[]){1, 0, 0, 1, 0, 1, 0, 0}, 2, 0.5, expected, 1);
}

static void test_areas_are_weighted(void) {
  assert_presented((ClfxFormat){CLFX_U8, 1, FALSE, CLFX_LIGHT_NONE}, (guint8[]){30, 90, 240}, 3,
                   2.0 / 3, (guint8[]){50, 50, 50, 255, 190, 190, 190, 255}, 2);
}

static void test_zoom_keeps_the_point_under_the_pointer(void) {
  ClfxViewport viewport = {.drawable = {0, 0, 6000, 4000}, .width = 600, .height = 600};
  clfx_viewport_fit(&viewport, viewport.drawable, 1);
  g_assert_true(clfx_rect_equal(clfx_viewport_window(&viewport), (ClfxRect){0, -100, 600, 600}));
  clfx_viewport_zoom(&viewport, 1, 150, 200);
  g_assert_true(
      clfx_rect_equal(clfx_viewport_view(&viewport).rect, (ClfxRect){1350, 800, 600, 600}));
  clfx_viewport_pan(&viewport, 1e6, -1e6);
  g_assert_true(clfx_rect_equal(clfx_viewport_view(&viewport).rect, (ClfxRect){5400, 0, 600, 600}));
}

/* Black, with the right half white. */
static ClfxPixels step_edge(int width, int height) {
  ClfxPixels pixels = {0};
  g_assert_true(clfx_pixels_reserve(&pixels, (ClfxRect){0, 0, width, height},
                                    (ClfxFormat){CLFX_U8, 1, FALSE, CLFX_LIGHT_NONE}, NULL));
  for (size_t i = 0; i < clfx_rect_area(pixels.rect); i++)
    pixels.data[i] = (int)(i % (size_t)width) < width / 2 ? 0 : 255;
  return pixels;
}

/* Whatever its scale and crop, a draft puts a blurred edge where the normal distribution does. */
static void test_drafts_scale_lengths(void) {
  g_auto(ClfxPixels) image = step_edge(4000, 64);
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse("gaussian-blur sigma=80", NULL);
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  ClfxRenderer *renderer = clfx_renderer_new(&(ClfxScene){.drawable = &image});
  for (int halvings = 0; halvings < 4; halvings++) {
    const double zoom = exp2(-halvings);
    const ClfxFrameView view = {zoom, clfx_rect_scale((ClfxRect){2016, 0, 160, 64}, zoom)};
    g_autoptr(ClfxFrame) frame = clfx_renderer_render(
        renderer, &(ClfxFrameRequest){view, recipe, guides}, CLFX_FRAME_DRAFT, NULL);
    g_assert_no_error(frame->error);
    const guint8 *row = g_bytes_get_data(frame->after, NULL);
    for (int x = 0; x < view.rect.width; x++) {
      const double sigmas = ((view.rect.x + x + 0.5) / zoom - 2000) / 80;
      g_assert_cmpfloat_with_epsilon(row[x * 4], 255 * erfc(-sigmas / G_SQRT2) / 2, 12);
    }
  }
  clfx_renderer_free(renderer);
}

/* Runs a draft's own job, since a renderer chooses the scale by the clock. */
static ClfxPixels drafted(const ClfxPixels *image, const ClfxPixels *mask, const char *text,
                          ClfxRect region, double scale) {
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse(text, &error);
  g_assert_no_error(error);
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  ClfxSceneGuide guide = {"m", mask};
  if (mask)
    g_ptr_array_add(guides, &guide);
  g_autofree ClfxTones *tones = clfx_tones_new();
  ClfxDraft *draft = clfx_draft_new(image, tones);
  ClfxRect placed;
  ClfxJob *job = clfx_draft_plan(draft, &(ClfxFrameRequest){.recipe = recipe, .guides = guides},
                                 region, scale, &placed);
  ClfxPixels result = {0};
  g_assert_true(clfx_pixels_reserve(&result, placed, clfx_job_result_format(job), NULL));
  g_assert_true(clfx_draft_fill(draft, NULL));
  job->sink.pixels = result.data;
  g_autoptr(ClfxEngine) engine = clfx_engine_new(&(ClfxEngineOptions){0});
  g_assert_true(clfx_engine_run(engine, job, NULL, NULL, NULL));
  clfx_draft_free(draft);
  return result;
}

/* The region is black, and the mean of 101 columns reaches up to 20 of the white ones. */
static void test_a_draft_has_the_margin_that_a_large_matrix_needs(void) {
  g_auto(ClfxPixels) image = step_edge(1024, 600);
  g_autoptr(GString) text = g_string_new("convolve matrix=\"");
  for (int i = 1; i <= 101 * 101; i++)
    g_string_append(text, i == 101 * 101 ? "1\"" : i % 101 ? "1 " : "1; ");
  g_auto(ClfxPixels) result = drafted(&image, NULL, text->str, (ClfxRect){418, 256, 62, 8}, 1);
  for (int x = 418; x < 480; x++)
    g_assert_cmpfloat_with_epsilon(*clfx_pixels_at(&result, x, 260),
                                   255.0 * MAX(x + 51 - 512, 0) / 101, 1);
}

/* A draft of the black left edge must see the white right edge. */
static void test_a_draft_wraps_round_the_whole_drawable(void) {
  g_auto(ClfxPixels) image = step_edge(2048, 64);
  g_auto(ClfxPixels) result = drafted(&image, NULL, "convolve matrix=\"1 0 0 0 1\" edge=wrap",
                                      (ClfxRect){0, 0, 64, 64}, 0.5);
  g_assert_cmpfloat_with_epsilon(*clfx_pixels_at(&result, 1, 9), 127.5, 1);
  g_assert_cmpint(*clfx_pixels_at(&result, 2, 9), ==, 0);
}

/* The edge runs straight through the centre only if that is half way across the whole drawable, and
 * a zoom about a point of the edge leaves it sharp. */
static void test_a_draft_takes_a_position_in_the_whole_drawable(void) {
  g_auto(ClfxPixels) image = step_edge(4096, 256);
  const ClfxRect region = {2000, 0, 800, 256};
  g_auto(ClfxPixels) sharp =
      drafted(&image, NULL, "zoom-blur amount=0.5 center-x=0.5", region, 0.25);
  g_assert_cmpint(*clfx_pixels_at(&sharp, 508, 32), <=, 1);
  g_assert_cmpint(*clfx_pixels_at(&sharp, 515, 32), >=, 254);
  /* From a centre at 384, column 576 looks at 384 + 192 e^t, which is black for t < ln(2/3). */
  g_auto(ClfxPixels) soft =
      drafted(&image, NULL, "zoom-blur amount=0.5 center-x=0.375", region, 0.25);
  g_assert_cmpfloat_with_epsilon(*clfx_pixels_at(&soft, 576, 32), 255 * log(1.5) / 0.5, 4);
}

/* The mask is white from 300 to 400, where it ends. */
static void test_a_draft_places_a_mask_and_has_none_beyond_it(void) {
  g_auto(ClfxPixels) image = step_edge(2000, 64);
  g_auto(ClfxPixels) mask = step_edge(200, 64);
  mask.rect.x = 200;
  g_auto(ClfxPixels) result = drafted(&image, &mask, "brightness-contrast brightness=1 mask=m",
                                      (ClfxRect){100, 0, 400, 64}, 0.25);
  for (int x = 25; x < 125; x++)
    g_assert_cmpint(*clfx_pixels_at(&result, x, 8), ==, x >= 75 && x < 100 ? 255 : 0);
}

typedef struct {
  int frames, last_level;
} Arrivals;

static void on_frame(const ClfxFrame *frame, gboolean last, void *data) {
  Arrivals *arrivals = data;
  arrivals->frames++;
  if (last) {
    g_assert_cmpint(frame->kind, ==, CLFX_FRAME_SETTLED);
    arrivals->last_level = *(const guint8 *)g_bytes_get_data(frame->after, NULL);
  }
}

static void test_only_the_newest_request_settles(void) {
  g_auto(ClfxPixels) image = step_edge(500, 500);
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_parse("brightness-contrast", NULL);
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  const ClfxFrameRequest request = {{1, image.rect}, recipe, guides};
  Arrivals arrivals = {0};
  ClfxFrameQueue *queue =
      clfx_frame_queue_new(&(ClfxScene){.drawable = &image}, on_frame, &arrivals);
  for (int level = 1; level <= 100; level++) {
    ((ClfxStep *)recipe->steps->pdata[0])->values[0].number = level / 255.0;
    clfx_frame_queue_submit(queue, &request);
  }
  while (!arrivals.last_level)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpint(arrivals.last_level, ==, 100);
  g_assert_cmpint(arrivals.frames, <=, 3);

  arrivals.frames = 0;
  clfx_frame_queue_submit(queue, &request);
  clfx_frame_queue_free(queue);
  while (g_main_context_iteration(NULL, FALSE))
    continue;
  g_assert_cmpint(arrivals.frames, ==, 0);
}

int main(int argc, char **argv) {
  g_setenv("CLFX_DEVICE", "cpu", TRUE);
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/resample/types", test_every_type_reads_alike);
  g_test_add_func("/resample/alpha", test_hidden_colour_does_not_bleed);
  g_test_add_func("/resample/areas", test_areas_are_weighted);
  g_test_add_func("/viewport/zoom", test_zoom_keeps_the_point_under_the_pointer);
  g_test_add_func("/draft/lengths", test_drafts_scale_lengths);
  g_test_add_func("/draft/margin", test_a_draft_has_the_margin_that_a_large_matrix_needs);
  g_test_add_func("/draft/wrap", test_a_draft_wraps_round_the_whole_drawable);
  g_test_add_func("/draft/position", test_a_draft_takes_a_position_in_the_whole_drawable);
  g_test_add_func("/draft/mask", test_a_draft_places_a_mask_and_has_none_beyond_it);
  g_test_add_func("/queue/newest", test_only_the_newest_request_settles);
  return g_test_run();
}
