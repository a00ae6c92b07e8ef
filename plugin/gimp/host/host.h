/* GIMP's side of ui/host.h. Each function fills the entry of its name in that table. */
#pragma once

#include "plugin/gimp/host/dialogs.h"
#include "ui/host.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

typedef struct {
  ClfxHost table; /* first, so that the table's address is this structure's */
  ClfxItem image, drawable;
  const ClfxSubject *subject;
  GPtrArray *opened;             /* of ClfxDrawable */
  GimpColorTransform *transform; /* to the monitor's colours, or NULL */
  guint8 greys[256][4];          /* the monitor's colour for each level of a grey image */
} ClfxGimpHost;

/* drawables.c */
gboolean clfx_host_open_drawable(ClfxHost *table, ClfxHostPixels *pixels, GError **error);
gboolean clfx_host_has_selection(const ClfxHost *table);
gboolean clfx_host_open_selection(ClfxHost *table, ClfxHostPixels *pixels, GError **error);
gboolean clfx_host_open_guide(ClfxHost *table, const char *guide, ClfxHostPixels *pixels,
                              GError **error);
GPtrArray *clfx_host_list_guides(const ClfxHost *table, gboolean with_own);
char *clfx_host_find_guide(const ClfxHost *table, const char *guide, gboolean with_own);
char *clfx_host_likeliest_guide(const ClfxHost *table);

/* screen.c */
void clfx_host_describe_scene(ClfxHost *table, GtkWidget *area, ClfxScene *scene);
GtkWidget *clfx_host_new_preview_area(void);

/* script.c */
char *clfx_host_script(const ClfxHost *table, const ClfxRecipe *recipe);
