/* All that the dialogs ask of the program that they run in. Main thread only.
 * A guide is named as in a recipe, and NULL is none. */
#pragma once

#include "ui/render/scene.h"

#include <gtk/gtk.h>

/* One drawable, open for previewing. */
typedef struct ClfxHost ClfxHost;

/* Valid while the host is. */
typedef struct {
  ClfxSource source;
  ClfxRect part; /* what is needed of it */
  int x, y;      /* of its corner, in the drawable's coordinates */
} ClfxHostPixels;

/* Keeps a dialog above the image's window. */
void clfx_host_adopt_window(GtkWindow *window);

gboolean clfx_host_open_drawable(ClfxHost *host, ClfxHostPixels *pixels, GError **error);
gboolean clfx_host_has_selection(const ClfxHost *host);
gboolean clfx_host_open_selection(ClfxHost *host, ClfxHostPixels *pixels, GError **error);
gboolean clfx_host_open_guide(ClfxHost *host, const char *guide, ClfxHostPixels *pixels,
                              GError **error);

/* Fills in `locked` and `to_screen`, for the monitor that `area` is on. */
void clfx_host_describe_scene(ClfxHost *host, GtkWidget *area, ClfxScene *scene);
/* A GimpPreviewArea with the user's checkerboard. */
GtkWidget *clfx_host_new_preview_area(void);

/* `guide` if a chooser offers it; else the likeliest layer if one is required; else NULL. */
char *clfx_host_suggest_guide(const ClfxHost *host, const char *guide, gboolean required);
/* A GtkComboBox. */
GtkWidget *clfx_host_new_guide_chooser(ClfxHost *host, const char *guide, gboolean required);
char *clfx_host_chosen_guide(const ClfxHost *host, GtkWidget *chooser);

/* Script-Fu that applies the recipe to this drawable. */
char *clfx_host_script(const ClfxHost *host, const ClfxRecipe *recipe);
