/* The live preview: a picture, its controls and a status line. */
#pragma once

#include "ui/host.h"
#include "ui/preview/tool.h"
#include "ui/render/probe.h"

typedef struct ClfxPreview ClfxPreview;

/* It starts at 100% with `actual_size`, and otherwise shows all that is selected. `is_local`
 * is as for a filter. Free it before
 * its widget is destroyed. */
ClfxPreview *clfx_preview_new(ClfxHost *host, gboolean actual_size, gboolean is_local);
void clfx_preview_free(ClfxPreview *preview);
GtkWidget *clfx_preview_widget(const ClfxPreview *preview);

/* Copies the recipe. With a `problem`, that is shown over the original instead. */
void clfx_preview_show(ClfxPreview *preview, const ClfxRecipe *recipe, const char *problem);

/* Tells `listener` after each frame, in which a step may have measured something. */
void clfx_preview_on_measured(ClfxPreview *preview, ClfxListener listener);
/* What the step at `index` has measured in the whole drawable, or 0. */
double clfx_preview_measured(const ClfxPreview *preview, int index);

/* Copies the tool. NULL leaves the mouse to zooming and panning. */
void clfx_preview_set_tool(ClfxPreview *preview, const ClfxTool *tool);

/* Which of the recipe's steps is being edited. */
void clfx_preview_set_step(ClfxPreview *preview, int index);
/* Of what that step is handed. FALSE until the pixels have been read. */
gboolean clfx_preview_histogram(ClfxPreview *preview, ClfxHistogram *histogram);

ClfxRect clfx_preview_bounds(const ClfxPreview *preview);
double clfx_preview_zoom(const ClfxPreview *preview);

/* Gives the recipe's steps the outlines that have been found for them. */
void clfx_preview_lend_outlines(const ClfxPreview *preview, ClfxRecipe *recipe);

/* What lies at a point that a tool's `click` was given. The two that return a boolean return FALSE
 * while the pixels are still being read. */
ClfxPoint clfx_preview_fraction_at(const ClfxPreview *preview, ClfxPoint at);
/* The colour that the edited step is handed, as sRGB. A colour outside sRGB leaves 0..1. */
gboolean clfx_preview_color_at(ClfxPreview *preview, ClfxPoint at, double color[3]);
/* The depth, 0..1, that a filter reads from `guide`. */
gboolean clfx_preview_depth_at(const ClfxPreview *preview, ClfxPoint at, const char *guide,
                               double *depth);
