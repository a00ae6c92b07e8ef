/* What libgimp 2.10 and libgimp 3 do differently. Files that end in -2.c and -3.c implement it.
 * Most of their functions have the same names, and differ only in taking an ID or an object. */
#pragma once

#include <libgimp/gimp.h>

/* An image, or any of its items. */
#if GIMP_MAJOR_VERSION == 2
typedef gint32 ClfxItem;
#define CLFX_NO_ITEM (-1)
#else
typedef void *ClfxItem;
#define CLFX_NO_ITEM NULL
#endif

gint32 clfx_item_id(ClfxItem item);

/* CLFX_NO_ITEM unless the ID is a drawable's. */
ClfxItem clfx_drawable_by_id(gint32 id);
void clfx_drawable_offsets(ClfxItem drawable, int *x, int *y);

/* May be NULL. */
GdkPixbuf *clfx_drawable_thumbnail(ClfxItem drawable, int side);

/* Of ClfxItem, from the top down. */
GArray *clfx_list_images(void);
GArray *clfx_list_layers(ClfxItem image);
GArray *clfx_list_channels(ClfxItem image);
GArray *clfx_list_members(ClfxItem group);

/* Keep the selection and bring it back once, and leave the active drawable as it is. */
ClfxItem clfx_selection_save(ClfxItem image);
void clfx_selection_restore(ClfxItem image, ClfxItem saved);

/* Keeps the selection and selects nothing. CLFX_NO_ITEM if there was none. */
static inline ClfxItem clfx_selection_set_aside(ClfxItem image) {
  if (gimp_selection_is_empty(image))
    return CLFX_NO_ITEM;
  const ClfxItem saved = clfx_selection_save(image);
  gimp_selection_none(image);
  return saved;
}

/* Why the last call of GIMP's failed, or NULL if it did not. */
const char *clfx_pdb_failure(void);

/* The text of one of GIMP's own parasites, or NULL. */
char *clfx_parasite_text(const char *name);

/* Whether the user has told GIMP to ignore a file's Exif orientation. */
gboolean clfx_gimp_never_rotates(void);

/* Starts GTK. */
void clfx_gimp_start_ui(void);

/* Whether the same bytes show the same colours in both. */
gboolean clfx_profiles_agree(GimpColorProfile *a, GimpColorProfile *b);

/* From a profile to the monitor of `widget`, a GtkWidget. NULL where nothing has to be done. */
GimpColorTransform *clfx_monitor_transform(void *widget, GimpColorConfig *config,
                                           GimpColorProfile *profile, const Babl *from,
                                           const Babl *to);

/* Whether Script-Fu names a procedure's arguments, and takes a vector of drawables. */
enum { CLFX_SCRIPTS_NAME_ARGUMENTS = GIMP_MAJOR_VERSION > 2 };
