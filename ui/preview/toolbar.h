/* The row of controls under a preview's picture. */
#pragma once

#include "ui/preview/canvas.h"

/* Freed with its widget. */
typedef struct {
  GtkWidget *widget;
  GtkWidget *zoom;
  ClfxCanvas *canvas;
  ClfxListener switched; /* told when the preview is switched on or off */
} ClfxToolbar;

ClfxToolbar *clfx_toolbar_new(ClfxCanvas *canvas, ClfxListener switched);
void clfx_toolbar_show_zoom(const ClfxToolbar *toolbar);
