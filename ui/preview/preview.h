/* The live preview: a picture, its controls and a status line. */
#pragma once

#include "ui/host.h"

typedef struct ClfxPreview ClfxPreview;

/* Free it before its widget is destroyed. */
ClfxPreview *clfx_preview_new(ClfxHost *host);
void clfx_preview_free(ClfxPreview *preview);
GtkWidget *clfx_preview_widget(const ClfxPreview *preview);

/* Copies the recipe. With a `problem`, that is shown over the original instead. */
void clfx_preview_show(ClfxPreview *preview, const ClfxRecipe *recipe, const char *problem);

/* A click gives `pick` the sRGB colour that the drawable has there. NULL ends that. */
typedef void (*ClfxPickFunc)(void *data, const double color[3]);
void clfx_preview_set_picker(ClfxPreview *preview, ClfxPickFunc pick, void *data);
