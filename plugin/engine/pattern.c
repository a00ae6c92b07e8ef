#include "plugin/engine/pattern.h"

#include "kernels/api/variants.h"
#include "plugin/recipe/outlines.h"
#include "plugin/recipe/recipe-text.h"

#include <math.h>

/* A result is wrong if more than this share of its samples is further off than the tolerance. */
#define TOLERANCE (2.5 / 255)
#define WRONG_SHARE 0.01

static double noise(guint32 key) {
  key = (key ^ key >> 15) * 0x2c1b3c6dU;
  key = (key ^ key >> 12) * 0x297a2d39U;
  return (key >> 8) / (double)(1 << 24);
}

ClfxSource clfx_pattern_new(ClfxRect size, ClfxFormat format, double contrast, GPtrArray *owner) {
  guint8 *pixels = g_malloc(clfx_rect_area(size) * clfx_pixel_bytes(format));
  g_ptr_array_add(owner, pixels);
  const int channels = clfx_format_channels(format);
  g_autofree float *values = g_new(float, clfx_rect_area(size) * (size_t)channels);
  size_t at = 0;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      for (int channel = 0; channel < channels; channel++, at++) {
        const guint32 patch = (guint32)((y / 9 * size.width + x / 11) * channels + channel);
        values[at] = (float)(0.5 + contrast * (0.8 * noise(~patch) + 0.09 * noise(at) - 0.4));
      }
  clfx_variant_find(NULL)->write_samples(format.type, values, pixels, at);
  return (ClfxSource){
      .width = size.width, .height = size.height, .format = format, .pixels = pixels};
}

/* Colour is weighted by alpha, because a transparent pixel's colour is rounding noise. */
static float *read_weighted(const guint8 *pixels, ClfxFormat format, size_t samples) {
  const size_t colors = (size_t)format.colors;
  float *values = g_new(float, samples);
  clfx_variant_find(NULL)->read_samples(format.type, pixels, values, samples);
  for (size_t first = 0; format.alpha && first < samples; first += colors + 1)
    for (size_t channel = 0; channel < colors; channel++)
      values[first + channel] *= values[first + colors];
  return values;
}

ClfxDifference clfx_pattern_compare(const guint8 *found_pixels, const guint8 *right_pixels,
                                    ClfxFormat format, size_t pixels) {
  const size_t samples = pixels * (size_t)clfx_format_channels(format);
  g_autofree float *found = read_weighted(found_pixels, format, samples);
  g_autofree float *right = read_weighted(right_pixels, format, samples);
  float least = INFINITY, most = -INFINITY;
  for (size_t at = 0; at < samples; at++) {
    least = fminf(least, right[at]);
    most = fmaxf(most, right[at]);
  }
  const double allowed = TOLERANCE * fmaxf(1, fmaxf(-least, most));
  ClfxDifference difference = {.is_flat = most - least <= TOLERANCE};
  size_t wrong = 0;
  for (size_t at = 0; at < samples; at++) {
    const double error = fabsf(found[at] - right[at]);
    wrong += error > allowed;
    difference.largest = MAX(difference.largest, error);
    difference.mean += error / (double)samples;
  }
  difference.is_wrong = (double)wrong > WRONG_SHARE * (double)samples;
  return difference;
}

/* The hole is large enough for a device to be given it, and the smallest pattern still has a side
 * to take from. The object is one of the pattern's patches, and leaves no choice between masks. */
void clfx_pattern_fit_steps(ClfxRecipe *recipe) {
  g_autoptr(ClfxRecipe) fitting = clfx_recipe_parse(
      "heal grow=0 strokes=\"0.4 0 0.4 1 0.42\" | select-object points=\"0.5 0.42\" extent=part",
      NULL);
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxStep *step = recipe->steps->pdata[i];
    const gboolean needs_network = clfx_step_needs_network(step);
    const ClfxStep *model = fitting->steps->pdata[needs_network];
    for (int p = 0; step->filter == model->filter && p < model->filter->n_params; p++)
      if (!needs_network || model->filter->params[p].is_prompt)
        clfx_value_assign(&step->values[p], &model->values[p]);
  }
}
