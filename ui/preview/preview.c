#include "ui/preview/preview.h"

#include "plugin/base/i18n.h"
#include "plugin/engine/engine.h"
#include "plugin/recipe/outlines.h"
#include "ui/preview/canvas.h"
#include "ui/preview/loader.h"
#include "ui/render/frame-queue.h"

#include <string.h>

struct ClfxPreview {
  ClfxHost *host;
  GtkWidget *widget, *status, *notice;
  ClfxCanvas *canvas; /* NULL where the drawable cannot be previewed */
  ClfxToolbar *toolbar;
  ClfxLoader *loader;
  ClfxScene scene;
  GHashTable *guides;       /* ClfxSceneGuide by name: all that were ever chosen */
  ClfxFrameQueue *queue;    /* from the first request on */
  ClfxSceneGuide selection; /* as a guide; it has no pixels where there is none */
  ClfxRecipe *recipe;       /* NULL while it has a problem */
  ClfxRecipe *found;        /* the last frame's, or NULL */
  int step;                 /* that is being edited */
  gboolean filtering;       /* whether the last request had the recipe */
  float measured[CLFX_MAX_STEPS];
  ClfxListener on_measured;
};

static void guide_free(void *data) {
  ClfxSceneGuide *guide = data;
  g_free(guide->name);
  g_free(guide);
}

static void set_status(const ClfxPreview *preview, const char *text) {
  if (g_strcmp0(text, gtk_label_get_text(GTK_LABEL(preview->status))) != 0)
    gtk_label_set_text(GTK_LABEL(preview->status), text);
}

static void set_message(const ClfxPreview *preview, const char *message) {
  if (g_strcmp0(message, preview->canvas->message) == 0)
    return;
  g_free(preview->canvas->message);
  preview->canvas->message = g_strdup(message);
  clfx_canvas_update(preview->canvas);
}

static void on_frame(const ClfxFrame *frame, gboolean last, void *data) {
  ClfxPreview *preview = data;
  clfx_canvas_show(preview->canvas, frame);
  if (frame->found) {
    g_clear_pointer(&preview->found, clfx_recipe_free);
    preview->found = clfx_recipe_copy(frame->found);
  }
  if (frame->error || preview->filtering)
    set_message(preview, frame->error ? frame->error->message : NULL);
  if (frame->device && preview->on_measured.call) {
    memcpy(preview->measured, frame->measured, sizeof frame->measured);
    clfx_notify(preview->on_measured);
  }
  if (frame->notice) {
    gtk_label_set_text(GTK_LABEL(preview->notice), frame->notice);
    gtk_widget_set_tooltip_text(preview->notice, frame->notice);
  }
  if (frame->device && !frame->error) {
    /* Translators: a device's name, and the time that a preview took. */
    g_autofree char *text =
        g_strdup_printf(frame->kind == CLFX_FRAME_DRAFT ? _("%s: %.0f ms for a draft, refining…")
                                                        : _("%s: %.0f ms"),
                        frame->device, MAX(frame->seconds * 1000, 1));
    set_status(preview, text);
  } else {
    set_status(preview, last ? "" : _("Computing…"));
  }
}

void clfx_preview_on_measured(ClfxPreview *preview, ClfxListener listener) {
  preview->on_measured = listener;
}

double clfx_preview_measured(const ClfxPreview *preview, int index) {
  return preview->measured[index];
}

static ClfxSceneGuide *load_guide(ClfxPreview *preview, const char *name, GError **error) {
  ClfxSceneGuide *guide = g_hash_table_lookup(preview->guides, name);
  if (guide)
    return guide;
  ClfxHostPixels from;
  if (!preview->host->open_guide(preview->host, name, &from, error))
    return NULL;
  const ClfxPixels *pixels = clfx_loader_add(preview->loader, &from, error);
  if (!pixels)
    return NULL;
  guide = g_new(ClfxSceneGuide, 1);
  *guide = (ClfxSceneGuide){g_strdup(name), pixels};
  g_hash_table_insert(preview->guides, guide->name, guide);
  return guide;
}

static gboolean load_guides(ClfxPreview *preview, const ClfxRecipe *recipe, GPtrArray *guides,
                            GError **error) {
  g_autoptr(GPtrArray) names = clfx_recipe_guides(recipe);
  for (guint i = 0; i < names->len; i++) {
    ClfxSceneGuide *guide = load_guide(preview, names->pdata[i], error);
    if (!guide)
      return FALSE;
    g_ptr_array_add(guides, guide);
  }
  const ClfxPixels *selected = preview->selection.pixels;
  if (selected && !clfx_rect_is_empty(selected->rect) && clfx_recipe_takes_selection(recipe))
    g_ptr_array_add(guides, &preview->selection);
  return TRUE;
}

static void request_frame(void *data) {
  ClfxPreview *preview = data;
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  g_autoptr(GError) error = NULL;
  preview->filtering = preview->recipe && load_guides(preview, preview->recipe, guides, &error) &&
                       preview->canvas->filtered;
  if (error)
    set_message(preview, error->message);
  if (!clfx_loader_is_done(preview->loader))
    return;
  if (!preview->queue) {
    preview->host->describe_scene(preview->host, preview->canvas->widget, &preview->scene);
    preview->queue = clfx_frame_queue_new(&preview->scene, on_frame, preview);
  }
  clfx_frame_queue_submit(preview->queue,
                          &(ClfxFrameRequest){clfx_viewport_view(&preview->canvas->viewport),
                                              preview->filtering ? preview->recipe : NULL, guides});
}

static void on_moved(void *data) {
  ClfxPreview *preview = data;
  clfx_toolbar_show_zoom(preview->toolbar);
  request_frame(preview);
}

static void on_loaded(void *data) {
  ClfxPreview *preview = data;
  const GError *error = clfx_loader_error(preview->loader);
  if (error) {
    set_status(preview, error->message);
  } else if (clfx_loader_is_done(preview->loader)) {
    request_frame(preview);
  } else {
    g_autofree char *text = g_strdup_printf(_("Reading the image… %d%%"),
                                            clfx_loader_percent(preview->loader) / 10 * 10);
    set_status(preview, text);
  }
}

static gboolean load_scene(ClfxPreview *preview, GError **error) {
  ClfxScene *scene = &preview->scene;
  ClfxHostPixels from;
  if (!preview->host->open_drawable(preview->host, &from, error))
    return FALSE;
  scene->drawable = clfx_loader_add(preview->loader, &from, error);
  if (!scene->drawable || !preview->host->has_selection(preview->host))
    return scene->drawable != NULL;
  if (preview->host->open_selection(preview->host, &from, error))
    scene->selection = clfx_loader_add(preview->loader, &from, error);
  preview->selection = (ClfxSceneGuide){CLFX_SELECTION, scene->selection};
  return scene->selection != NULL;
}

static GtkWidget *pack_status(GtkWidget *box, gboolean expand) {
  GtkWidget *label = clfx_pack(box, clfx_label_new("", NULL), expand);
  if (expand)
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
  return label;
}

static void build(ClfxPreview *preview, gboolean actual_size, gboolean is_local) {
  ClfxScene *scene = &preview->scene;
  const gboolean partly = scene->selection && !clfx_rect_is_empty(scene->selection->rect);
  ClfxRect start = (partly ? scene->selection : scene->drawable)->rect;
  if (is_local) {
    start = clfx_rect_intersect(clfx_rect_grow(start, start.width, start.height),
                                scene->drawable->rect);
    scene->selection = NULL;
  }
  preview->canvas = clfx_canvas_new(preview->host->new_preview_area(), scene->drawable->rect, start,
                                    actual_size, (ClfxListener){on_moved, preview});
  clfx_canvas_connect_input(preview->canvas);
  preview->toolbar = clfx_toolbar_new(preview->canvas, (ClfxListener){request_frame, preview});

  GtkWidget *frame = clfx_pack(preview->widget, gtk_frame_new(NULL), TRUE);
  gtk_frame_set_shadow_type(GTK_FRAME(frame), GTK_SHADOW_IN);
  gtk_container_add(GTK_CONTAINER(frame), preview->canvas->widget);
  clfx_pack(preview->widget, preview->toolbar->widget, FALSE);
  GtkWidget *line = clfx_pack(preview->widget, clfx_row_new(CLFX_BORDER), FALSE);
  /* However long the line gets, it must not resize the picture. */
  gtk_widget_set_size_request(line, 0, -1);
  preview->status = pack_status(line, FALSE);
  preview->notice = pack_status(line, TRUE);
  gimp_label_set_attributes(GTK_LABEL(preview->notice), PANGO_ATTR_WEIGHT, PANGO_WEIGHT_BOLD, -1);
}

ClfxPreview *clfx_preview_new(ClfxHost *host, gboolean actual_size, gboolean is_local) {
  ClfxPreview *preview = g_new0(ClfxPreview, 1);
  preview->host = host;
  preview->widget = clfx_column_new(CLFX_SPACING);
  preview->loader = clfx_loader_new((ClfxListener){on_loaded, preview});
  preview->guides = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, guide_free);
  g_autoptr(GError) error = NULL;
  if (load_scene(preview, &error)) {
    build(preview, actual_size, is_local);
  } else {
    g_clear_pointer(&preview->loader, clfx_loader_free);
    clfx_pack(preview->widget, gimp_hint_box_new(error->message), TRUE);
  }
  return preview;
}

void clfx_preview_free(ClfxPreview *preview) {
  g_clear_pointer(&preview->queue, clfx_frame_queue_free);
  g_clear_pointer(&preview->loader, clfx_loader_free);
  g_clear_pointer(&preview->recipe, clfx_recipe_free);
  g_clear_pointer(&preview->found, clfx_recipe_free);
  g_hash_table_unref(preview->guides);
  g_free(preview);
}

GtkWidget *clfx_preview_widget(const ClfxPreview *preview) {
  return preview->widget;
}

void clfx_preview_show(ClfxPreview *preview, const ClfxRecipe *recipe, const char *problem) {
  if (!preview->canvas)
    return;
  if (problem || !preview->recipe)
    set_message(preview, problem);
  g_clear_pointer(&preview->recipe, clfx_recipe_free);
  preview->recipe = problem ? NULL : clfx_recipe_copy(recipe);
  gtk_widget_queue_draw(preview->canvas->widget); /* the tool's handles may have moved */
  request_frame(preview);
}

void clfx_preview_set_tool(ClfxPreview *preview, const ClfxTool *tool) {
  if (!preview->canvas)
    return;
  preview->canvas->tool = tool ? *tool : (ClfxTool){0};
  preview->canvas->drag = CLFX_DRAG_NONE;
  gtk_widget_queue_draw(preview->canvas->widget);
}

ClfxRect clfx_preview_bounds(const ClfxPreview *preview) {
  return preview->scene.drawable ? preview->scene.drawable->rect : (ClfxRect){0, 0, 1, 1};
}

double clfx_preview_zoom(const ClfxPreview *preview) {
  return preview->canvas->viewport.zoom;
}

void clfx_preview_lend_outlines(const ClfxPreview *preview, ClfxRecipe *recipe) {
  clfx_recipe_borrow_outlines(recipe, preview->found, TRUE);
}

ClfxPoint clfx_preview_fraction_at(const ClfxPreview *preview, ClfxPoint at) {
  const ClfxRect drawable = preview->scene.drawable->rect;
  return (ClfxPoint){at.x / drawable.width, at.y / drawable.height};
}

void clfx_preview_set_step(ClfxPreview *preview, int index) {
  preview->step = index;
}

/* The steps before the edited one; none while the recipe has a problem. NULL until all that they
 * need has been read and found. */
static ClfxRecipe *earlier_steps(ClfxPreview *preview, GPtrArray *guides) {
  g_autoptr(ClfxRecipe) recipe =
      preview->recipe ? clfx_recipe_copy(preview->recipe) : clfx_recipe_new();
  g_ptr_array_set_size(recipe->steps, MIN(preview->step, (int)recipe->steps->len));
  clfx_recipe_borrow_outlines(recipe, preview->found, FALSE);
  return preview->queue && clfx_recipe_needs_network(recipe) < 0 &&
                 load_guides(preview, recipe, guides, NULL) && clfx_loader_is_done(preview->loader)
             ? g_steal_pointer(&recipe)
             : NULL;
}

gboolean clfx_preview_histogram(ClfxPreview *preview, ClfxHistogram *histogram) {
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  g_autoptr(ClfxRecipe) recipe = earlier_steps(preview, guides);
  return recipe &&
         clfx_probe_histogram(&preview->scene,
                              &(ClfxFrameRequest){.recipe = recipe, .guides = guides}, histogram);
}

gboolean clfx_preview_color_at(ClfxPreview *preview, ClfxPoint at, double color[3]) {
  g_autoptr(GPtrArray) guides = g_ptr_array_new();
  g_autoptr(ClfxRecipe) recipe = earlier_steps(preview, guides);
  return recipe &&
         clfx_probe_color(&preview->scene, &(ClfxFrameRequest){.recipe = recipe, .guides = guides},
                          (int)at.x, (int)at.y, color);
}

gboolean clfx_preview_depth_at(const ClfxPreview *preview, ClfxPoint at, const char *guide,
                               double *depth) {
  const ClfxSceneGuide *loaded = g_hash_table_lookup(preview->guides, guide);
  if (!loaded || !clfx_loader_is_done(preview->loader))
    return FALSE;
  const ClfxSource source = clfx_pixels_source(preview->scene.drawable, 0);
  const ClfxGuide map = clfx_scene_guide_source(loaded, 0);
  return clfx_depth_at(&source, &map, (int)at.x, (int)at.y, depth, NULL);
}
