#include "plugin/gimp/pixels/apply.h"

#include "plugin/gimp/api/drawable.h"
#include "plugin/gimp/pixels/guides.h"
#include "plugin/recipe/input-error.h"

#include <libgimp/gimp.h>

/* A mask shares its layer's lock, and a layer those of the groups round it. */
static gboolean is_locked(ClfxItem drawable) {
  ClfxItem item = gimp_item_is_layer_mask(drawable) ? gimp_layer_from_mask(drawable) : drawable;
  for (; item != CLFX_NO_ITEM; item = gimp_item_get_parent(item))
    if (gimp_item_get_lock_content(item))
      return TRUE;
  return FALSE;
}

gboolean clfx_check_attached(ClfxItem drawable, GError **error) {
  /* Called only for its status: the query fails for a drawable that is not in an image. */
  clfx_drawable_selected_region(drawable);
  return !clfx_pdb_failure() ||
         clfx_refuse(error, _("The drawable is not part of an image. Insert it first."));
}

gboolean clfx_check_changeable(ClfxItem drawable, GError **error) {
  g_autoptr(ClfxDrawable) pixels = clfx_drawable_open(drawable, error);
  if (!pixels || !clfx_check_attached(drawable, error))
    return FALSE;
  if (is_locked(drawable))
    return clfx_refuse(error, _("The pixels are locked. Switch off “Lock pixels” in the Layers or "
                                "Channels dialog first."));
  return TRUE;
}

gboolean clfx_check_target(ClfxItem drawable, GError **error) {
  return clfx_check_changeable(drawable, error) &&
         (!gimp_item_is_group(drawable) ||
          clfx_refuse(error,
                      _("A layer group cannot be filtered. Choose a layer inside it, or merge "
                        "the group first.")));
}

gboolean clfx_merge_shadow(ClfxItem drawable, ClfxRect region, GError **error) {
  if (!gimp_drawable_merge_shadow(drawable, TRUE)) {
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TRANSPORT, clfx_pdb_failure());
    return FALSE;
  }
  gimp_drawable_update(drawable, region.x, region.y, region.width, region.height);
  return TRUE;
}

/* GIMP merges only through the selection, so for that moment the region is selected. No selection
 * reaches past the canvas, so for all of the drawable there is none. */
static gboolean merge_past_selection(ClfxItem drawable, ClfxRect region, GError **error) {
  const ClfxItem image = gimp_item_get_image(drawable);
  int x = 0, y = 0;
  clfx_drawable_offsets(drawable, &x, &y);
  gimp_progress_end(); /* takes the Cancel button away */
  gimp_context_push();
  gimp_context_set_feather(FALSE);
  gimp_image_undo_group_start(image);
  const ClfxItem saved = clfx_selection_set_aside(image);
  if (!clfx_rect_equal(region, clfx_drawable_selected_region(drawable)))
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, x + region.x, y + region.y,
                                region.width, region.height);
  const gboolean merged = clfx_merge_shadow(drawable, region, error);
  if (saved != CLFX_NO_ITEM)
    clfx_selection_restore(image, saved);
  gimp_image_undo_group_end(image);
  gimp_context_pop();
  return merged;
}

typedef gboolean (*Merge)(ClfxItem drawable, ClfxRect region, GError **error);

static gboolean add_alpha_and_merge(ClfxItem layer, ClfxRect region, guint8 *pixels, size_t stride,
                                    Merge merge, GError **error) {
  gimp_layer_add_alpha(layer);
  g_autoptr(ClfxDrawable) with_alpha = clfx_drawable_open(layer, error);
  if (!with_alpha)
    return FALSE;
  const ClfxSink shadow = clfx_drawable_shadow(with_alpha);
  return shadow.write(shadow.data, region, pixels, stride, error) && merge(layer, region, error);
}

/* Shadow tiles have the layer's format, and adding alpha cannot be taken back without a trace. So
 * the result waits in memory until nothing can fail or be cancelled any more. */
static gboolean run_adding_alpha(ClfxRunner *runner, ClfxJob job, ClfxItem layer, Merge merge,
                                 ClfxOutcome *outcome, GError **error) {
  const size_t stride = clfx_pixel_bytes(clfx_job_result_format(&job)) * (size_t)job.region.width;
  g_autofree guint8 *result = g_try_malloc_n((size_t)job.region.height, stride);
  if (!result) {
    g_set_error_literal(error, CLFX_ERROR, CLFX_ERROR_TOO_LARGE,
                        _("There is not enough memory. Choose Layer > Transparency > Add Alpha "
                          "Channel first, and the filter will need less."));
    return FALSE;
  }
  job.sink = (ClfxSink){.pixels = result};
  if (!clfx_runner_run(runner, &job, NULL, outcome, error) || !clfx_check_target(layer, error))
    return FALSE;

  gimp_progress_end(); /* takes the Cancel button away */
  const ClfxItem image = gimp_item_get_image(layer);
  gimp_image_undo_group_start(image);
  const gboolean merged = add_alpha_and_merge(layer, job.region, result, stride, merge, error);
  gimp_image_undo_group_end(image);
  return merged;
}

gboolean clfx_apply_recipe(ClfxRunner *runner, const ClfxRecipe *recipe, ClfxItem drawable,
                           gboolean everywhere, ClfxProgress *progress, ClfxOutcome *outcome,
                           GError **error) {
  g_autoptr(ClfxDrawable) target = clfx_drawable_open(drawable, error);
  g_autoptr(ClfxGuides) guides = target ? clfx_guides_open(recipe, drawable, error) : NULL;
  if (!guides)
    return FALSE;

  ClfxJob job = {
      .recipe = recipe,
      .source = clfx_drawable_source(target),
      .region = clfx_drawable_selected_region(drawable),
      .sink = clfx_drawable_shadow(target),
      .guides = guides->guides,
      .n_guides = guides->n_guides,
      .progress = clfx_progress_update,
      .progress_data = progress,
  };
  if (everywhere)
    job.region = clfx_source_bounds(&job.source);
  if (clfx_rect_is_empty(job.region)) {
    outcome->device = g_strdup("cpu (nothing is selected)");
    outcome->notice = g_strdup(_("The selection lies outside the layer, so nothing was changed."));
    return TRUE;
  }

  ClfxForecast forecast;
  if (!clfx_job_forecast(&job, &forecast, error))
    return FALSE;
  if (forecast.neutral) {
    outcome->device = g_strdup("cpu (neutral settings)");
    return TRUE;
  }
  const gboolean passes_selection = (everywhere || clfx_recipe_is_local(recipe)) &&
                                    !gimp_selection_is_empty(gimp_item_get_image(drawable));
  const Merge merge = passes_selection ? merge_past_selection : clfx_merge_shadow;
  /* Without a selection GIMP merges every tile, so all have to be written. */
  if (passes_selection)
    job.region = forecast.changes;
  if (!job.source.format.alpha && clfx_recipe_adds_alpha(recipe))
    return run_adding_alpha(runner, job, drawable, merge, outcome, error);
  return clfx_runner_run(runner, &job, NULL, outcome, error) && merge(drawable, job.region, error);
}
