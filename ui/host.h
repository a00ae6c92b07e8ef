/* All that the dialogs ask of the program that they run in, as a table that the program hands in.
 * Main thread only. A guide is named as in a recipe, and NULL is none. */
#pragma once

#include "ui/render/scene.h"
#include "ui/toolkit/widgets.h"

/* Valid while the host is. */
typedef struct {
  ClfxSource source;
  ClfxRect part; /* the part of the source that a preview needs */
  int x, y;      /* of the source's corner, in the drawable's coordinates */
} ClfxHostPixels;

/* A layer, a layer's mask or a channel that can serve as a guide or as a step's mask. */
typedef struct {
  char *guide, *label;
  GdkPixbuf *thumbnail; /* may be NULL */
} ClfxGuideOffer;

typedef struct ClfxHost ClfxHost;

struct ClfxHost {
  /* Keeps a dialog above the image's window. */
  void (*adopt_window)(GtkWindow *window);
  GimpColorConfig *color_config; /* for swatches; may be NULL */

  /* The rest concerns one drawable. Only clfx_recipe_dialog() needs it. */
  gboolean (*open_drawable)(ClfxHost *host, ClfxHostPixels *pixels, GError **error);
  gboolean (*has_selection)(const ClfxHost *host);
  gboolean (*open_selection)(ClfxHost *host, ClfxHostPixels *pixels, GError **error);
  gboolean (*open_guide)(ClfxHost *host, const char *guide, ClfxHostPixels *pixels, GError **error);

  /* Fills in `locked` and `to_screen`, for the monitor that `area` is on. */
  void (*describe_scene)(ClfxHost *host, GtkWidget *area, ClfxScene *scene);
  /* A GimpPreviewArea with the user's checkerboard. */
  GtkWidget *(*new_preview_area)(void);

  /* Of ClfxGuideOffer, which the array frees. `with_own` includes the drawable itself. */
  GPtrArray *(*list_guides)(const ClfxHost *host, gboolean with_own);
  /* The name under which `guide` is listed, or NULL if it is not. */
  char *(*find_guide)(const ClfxHost *host, const char *guide, gboolean with_own);
  /* What a filter that needs a guide starts with; NULL if there is no other layer. */
  char *(*likeliest_guide)(const ClfxHost *host);

  /* What the user should know before OK applies the recipe, or NULL. */
  char *(*caveat)(const ClfxHost *host, const ClfxRecipe *recipe);

  /* Script-Fu that applies the recipe to the drawable. */
  char *(*script)(const ClfxHost *host, const ClfxRecipe *recipe);
};
