#include "ui/render/compose.h"

#include "ui/render/resample.h"

#include <string.h>

struct ClfxComposer {
  const ClfxScene *scene;
  const ClfxTones *tones;
  ClfxFrameView view;  /* that `original`, `mask` and `before` show */
  ClfxPixels original; /* in the image's colours */
  ClfxPixels mask;
  GBytes *before;
  ClfxPixels filtered;
};

ClfxComposer *clfx_composer_new(const ClfxScene *scene, const ClfxTones *tones) {
  ClfxComposer *composer = g_new0(ClfxComposer, 1);
  composer->scene = scene;
  composer->tones = tones;
  return composer;
}

void clfx_composer_free(ClfxComposer *composer) {
  clfx_pixels_clear(&composer->original);
  clfx_pixels_clear(&composer->mask);
  clfx_pixels_clear(&composer->filtered);
  g_bytes_unref(composer->before);
  g_free(composer);
}

ClfxRect clfx_scene_selected_part(const ClfxScene *scene, ClfxFrameView view) {
  return scene->selection
             ? clfx_rect_intersect(view.rect, clfx_rect_scale(scene->selection->rect, view.zoom))
             : view.rect;
}

typedef struct {
  const ClfxComposer *composer;
  ClfxPixels *picture;
} Painting;

static void transform_band(ClfxRect band, const void *data) {
  const Painting *painting = data;
  const ClfxScreenTransform *transform = &painting->composer->scene->to_screen;
  transform->apply(transform->data, clfx_pixels_at(painting->picture, band.x, band.y),
                   clfx_rect_area(band));
}

/* Converts the picture to the monitor's colours, and takes over its memory. */
static GBytes *to_screen_bytes(const ClfxComposer *composer, ClfxPixels *picture) {
  const size_t area = clfx_rect_area(picture->rect);
  if (composer->scene->to_screen.apply)
    clfx_for_each_band(picture->rect, area * 4, transform_band, &(Painting){composer, picture});
  return g_bytes_new_take(g_steal_pointer(&picture->data), area * 4);
}

static gboolean present(const ClfxComposer *composer, const ClfxPixels *from, double scale,
                        gboolean hasty, ClfxRect rect, ClfxPixels *to, GError **error) {
  if (!clfx_pixels_reserve(to, rect, CLFX_RGBA, error))
    return FALSE;
  clfx_present(composer->tones, from, scale, hasty, to);
  return TRUE;
}

static gboolean copy_original(const ClfxComposer *composer, ClfxPixels *to, GError **error) {
  if (!clfx_pixels_reserve(to, composer->original.rect, CLFX_RGBA, error))
    return FALSE;
  memcpy(to->data, composer->original.data, clfx_rect_area(to->rect) * 4);
  return TRUE;
}

static gboolean prepare_view(ClfxComposer *composer, ClfxFrameView view, GError **error) {
  const ClfxScene *scene = composer->scene;
  if (composer->before && clfx_frame_view_equal(view, composer->view))
    return TRUE;
  g_clear_pointer(&composer->before, g_bytes_unref);
  g_auto(ClfxPixels) picture = {0};
  if (!present(composer, scene->drawable, view.zoom, FALSE, view.rect, &composer->original,
               error) ||
      (scene->selection &&
       !present(composer, scene->selection, view.zoom, FALSE, clfx_scene_selected_part(scene, view),
                &composer->mask, error)) ||
      !copy_original(composer, &picture, error))
    return FALSE;
  composer->view = view;
  composer->before = to_screen_bytes(composer, &picture);
  return TRUE;
}

GBytes *clfx_composer_before(ClfxComposer *composer, ClfxFrameView view, GError **error) {
  return prepare_view(composer, view, error) ? g_bytes_ref(composer->before) : NULL;
}

/* As GIMP replaces pixels through a mask: in linear light, each side weighted by its alpha. */
static void mix(const ClfxComposer *composer, const guint8 *original, const guint8 *filtered,
                float coverage, guint8 *mixed) {
  const ClfxLight light = composer->scene->drawable->format.light == CLFX_LIGHT_NONE
                              ? CLFX_LIGHT_NONE
                              : CLFX_LIGHT_PERCEPTUAL;
  const float *linear = clfx_tones_byte_table(composer->tones, light);
  const float added = coverage * (float)filtered[3];
  const float alpha = added + (1 - coverage) * (float)original[3];
  const float share = alpha > 0 ? added / alpha : coverage;
  for (int c = 0; c < 3; c++)
    mixed[c] = clfx_tones_byte(composer->tones, light,
                               share * linear[filtered[c]] + (1 - share) * linear[original[c]]);
  mixed[3] = (guint8)clfx_quantize(alpha / 255, 255);
}

static void merge_band(ClfxRect band, const void *data) {
  const Painting *painting = data;
  const ClfxComposer *composer = painting->composer;
  const ClfxScene *scene = composer->scene;
  for (int y = band.y; y < band.y + band.height; y++) {
    const guint8 *filtered = clfx_pixels_at(&composer->filtered, band.x, y);
    const guint8 *mask = scene->selection ? clfx_pixels_at(&composer->mask, band.x, y) : NULL;
    guint8 *row = clfx_pixels_at(painting->picture, band.x, y);
    for (size_t i = 0; i < (size_t)band.width * 4; i += 4) {
      const int coverage = mask ? mask[i] : 255;
      if (coverage == 0)
        continue;
      guint8 merged[4];
      if (coverage == 255)
        memcpy(merged, filtered + i, sizeof merged);
      else
        mix(composer, row + i, filtered + i, (float)coverage / 255, merged);
      for (size_t c = 0; c < 4; c++)
        row[i + c] = scene->locked[c] ? row[i + c] : merged[c];
    }
  }
}

GBytes *clfx_composer_after(ClfxComposer *composer, ClfxFrameView view, const ClfxPixels *result,
                            double scale, GError **error) {
  const ClfxScene *scene = composer->scene;
  const ClfxRect part = clfx_scene_selected_part(scene, view);
  const gboolean *locked = scene->locked;
  const gboolean merges = scene->selection || locked[0] || locked[1] || locked[2] || locked[3];
  g_auto(ClfxPixels) picture = {0};
  if (!present(composer, result, view.zoom / scale, scale != 1, part,
               merges ? &composer->filtered : &picture, error))
    return NULL;
  if (merges) {
    if (!prepare_view(composer, view, error) || !copy_original(composer, &picture, error))
      return NULL;
    clfx_for_each_band(part, clfx_rect_area(part), merge_band, &(Painting){composer, &picture});
  }
  return to_screen_bytes(composer, &picture);
}
