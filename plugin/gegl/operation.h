/* The class behind every operation. operation.c has its keys and pads, settings.c its properties,
 * and problem.c its error. */
#pragma once

#include "plugin/gegl/stack.h"

#include <gegl-plugin.h>

/* What tells one operation from another. */
typedef struct {
  const ClfxFilter *filter; /* NULL for clfx:recipe */
  const ClfxParam *guide;   /* the parameter that the aux pad feeds; NULL where there is no pad */
} ClfxKind;

/* GObject zeroes an instance, and that is a valid one with every property at its default. */
typedef struct {
  GeglOperationAreaFilter parent;
  GValue values[CLFX_MAX_PARAMS]; /* one per parameter, or the recipe's text; unset until needed */
  GHashTable *looks;              /* the tables that it carries; NULL until needed */
  char *outlines;                 /* the `outlines` property: see kept-outlines.h */
  gboolean current;               /* whether the next four reflect `values` */
  ClfxPad input, aux;
  ClfxStack stack;
  ClfxRendering *rendering; /* NULL while the image passes through */
  ClfxKeptFigures kept;

  gboolean by_hand, was_ticked; /* the `by-hand` property, and whether it has just become true */
  gboolean has_format;          /* `recipe-format` has been written */
  gboolean was_edited;          /* a value was set after the node had joined a graph */

  char *problem; /* the `error` property */
  gboolean problem_logged;
  gboolean run_failed; /* the problem is not in the settings */
  gboolean lacks_look;
  guint retry_timer;
  gboolean notifying;
} ClfxOperation;

typedef struct {
  GeglOperationAreaFilterClass parent;
  ClfxKind kind;
} ClfxOperationClass;

static inline const ClfxKind *clfx_kind_of(const void *operation) {
  return &((const ClfxOperationClass *)G_OBJECT_GET_CLASS(operation))->kind;
}

/* operation.c */

/* The operation's name after "clfx:". g_free it. */
char *clfx_kind_name(const ClfxKind *kind);
void clfx_operation_class_init(ClfxOperationClass *class, const ClfxKind *kind);

/* settings.c */

void clfx_settings_install(GObjectClass *class, const ClfxKind *kind);
void clfx_settings_refresh_lists(ClfxOperation *self);
void clfx_settings_clear(ClfxOperation *self);

/* The properties as a recipe, or NULL for bad ones. Where only a look is missing, there is both a
 * recipe and an error. The properties may come from a stranger's XCF, so no path is read. */
ClfxRecipe *clfx_settings_recipe(ClfxOperation *self, GError **error);

/* problem.c */

/* Runs `deed` from the main loop, if the operation still exists. `property` must last for ever. */
typedef void (*ClfxDeed)(ClfxOperation *self, const char *property);
void clfx_do_later(ClfxOperation *self, ClfxDeed deed, const char *property);
void clfx_notify_now(ClfxOperation *self, const char *property);

/* A notification makes GEGL prepare the node, which deadlocks while it is being prepared. GIMP's
 * dialog also ignores one that comes while it is setting the same property. */
static inline void clfx_notify_later(ClfxOperation *self, const char *property) {
  clfx_do_later(self, clfx_notify_now, property);
}

/* NULL clears it. */
void clfx_problem_set(ClfxOperation *self, const GError *error);
GParamSpec *clfx_problem_property_new(void);

/* What the `error` property holds while it is being notified. g_free it. */
char *clfx_problem_text(const char *problem);
