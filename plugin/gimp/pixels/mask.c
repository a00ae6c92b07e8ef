#include "plugin/gimp/pixels/mask.h"

#include "kernels/api/variants.h"
#include "plugin/base/system/memory.h"
#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/pixels/apply.h"
#include "plugin/recipe/input-error.h"

typedef struct {
  ClfxRect rect;     /* in the drawable that it is written to */
  ClfxFormat format; /* of the job's result, whose first channel it keeps */
  float *values;
} Mask;

gboolean clfx_can_take_mask(ClfxItem drawable) {
  return gimp_item_is_layer(drawable) && !gimp_layer_is_floating_sel(drawable) &&
         gimp_layer_get_mask(drawable) == CLFX_NO_ITEM;
}

static gboolean keep_rows(void *data, ClfxRect rect, guint8 *pixels, size_t stride,
                          G_GNUC_UNUSED GError **error) {
  const Mask *mask = data;
  const size_t channels = (size_t)clfx_format_channels(mask->format), width = (size_t)rect.width;
  g_autofree float *row = g_new(float, channels *width);
  for (size_t y = 0; y < (size_t)rect.height; y++) {
    clfx_variant_find(NULL)->read_samples(mask->format.type, pixels + y * stride, row,
                                          channels * width);
    float *to = mask->values + (rect.y + y) * mask->rect.width + rect.x;
    for (size_t x = 0; x < width; x++)
      to[x] = row[x * channels];
  }
  return TRUE;
}

static void combine(const Mask *mask, ClfxObjectUse use, ClfxRect band, float *values) {
  const ClfxRect part = clfx_rect_intersect(band, mask->rect);
  for (int y = part.y; y < part.y + part.height; y++) {
    const float *from =
        mask->values + (size_t)(y - mask->rect.y) * mask->rect.width + (part.x - mask->rect.x);
    float *to = values + (size_t)(y - band.y) * band.width + part.x;
    for (int x = 0; x < part.width; x++)
      to[x] = use == CLFX_OBJECT_SUBTRACT ? MIN(to[x], 1 - from[x]) : MAX(to[x], from[x]);
  }
}

static gboolean write_mask(const Mask *mask, ClfxObjectUse use, ClfxItem target, GError **error) {
  g_autoptr(ClfxDrawable) drawable = clfx_drawable_open(target, error);
  if (!drawable)
    return FALSE;
  const ClfxVariant *variant = clfx_variant_find(NULL);
  const ClfxSource old = clfx_drawable_source(drawable);
  const ClfxSink shadow = clfx_drawable_shadow(drawable);
  const size_t stride = clfx_pixel_bytes(old.format) * old.width;
  g_autofree guint8 *pixels = g_malloc0_n(CLFX_TRANSPORT_GRID, stride);
  g_autofree float *values = g_new(float, (size_t)CLFX_TRANSPORT_GRID *old.width);
  for (int y = 0; y < old.height; y += CLFX_TRANSPORT_GRID) {
    const ClfxRect band = {0, y, old.width, MIN(CLFX_TRANSPORT_GRID, old.height - y)};
    memset(pixels, 0, stride * band.height);
    if ((use == CLFX_OBJECT_ADD || use == CLFX_OBJECT_SUBTRACT) &&
        !old.read(old.data, band, pixels, stride, error))
      return FALSE;
    variant->read_samples(old.format.type, pixels, values, clfx_rect_area(band));
    combine(mask, use, band, values);
    variant->write_samples(old.format.type, values, pixels, clfx_rect_area(band));
    if (!shadow.write(shadow.data, band, pixels, stride, error))
      return FALSE;
  }
  return clfx_merge_shadow(target, clfx_source_bounds(&old), error);
}

static gboolean add_and_write(const Mask *mask, ClfxObjectUse use, ClfxItem drawable,
                              GError **error) {
  const ClfxItem image = gimp_item_get_image(drawable), selection = clfx_selection_set_aside(image);
  ClfxItem made = CLFX_NO_ITEM;
  if (use == CLFX_OBJECT_CHANNEL) {
    made = gimp_selection_save(image);
    gimp_item_set_name(made, _("Object"));
  } else {
    made = gimp_layer_create_mask(drawable, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(drawable, made);
  }
  const gboolean written = write_mask(mask, use, made, error);
  if (selection != CLFX_NO_ITEM)
    clfx_selection_restore(image, selection);
  return written;
}

static gboolean check_use(ClfxObjectUse use, ClfxItem drawable, GError **error) {
  return use != CLFX_OBJECT_LAYER_MASK || clfx_can_take_mask(drawable) ||
         clfx_refuse(error, _("Only a layer that has no mask yet can be given one."));
}

gboolean clfx_apply_mask(ClfxRunner *runner, const ClfxRecipe *recipe, ClfxItem drawable,
                         ClfxObjectUse use, ClfxProgress *progress, ClfxOutcome *outcome,
                         GError **error) {
  g_autoptr(ClfxDrawable) picture = clfx_drawable_open(drawable, error);
  if (!picture || !check_use(use, drawable, error))
    return FALSE;
  const ClfxSource source = clfx_drawable_source(picture);
  Mask mask = {clfx_source_bounds(&source), source.format, NULL};
  g_autofree float *values = mask.values = g_try_new(float, clfx_rect_area(mask.rect));
  if (!values)
    return clfx_memory_refuse(error);
  const ClfxJob job = {.recipe = recipe,
                       .source = source,
                       .region = mask.rect,
                       .sink = {.write = keep_rows, .data = &mask},
                       .progress = clfx_progress_update,
                       .progress_data = progress};
  if (!clfx_runner_run(runner, &job, NULL, outcome, error) || !check_use(use, drawable, error))
    return FALSE;

  gimp_progress_end(); /* takes the Cancel button away */
  if (use != CLFX_OBJECT_LAYER_MASK)
    clfx_drawable_offsets(drawable, &mask.rect.x, &mask.rect.y);
  const ClfxItem image = gimp_item_get_image(drawable);
  gimp_image_undo_group_start(image);
  const gboolean written = use < CLFX_OBJECT_LAYER_MASK
                               ? write_mask(&mask, use, gimp_image_get_selection(image), error)
                               : add_and_write(&mask, use, drawable, error);
  gimp_image_undo_group_end(image);
  return written;
}
