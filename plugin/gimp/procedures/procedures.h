/* The plug-in's procedures, described in no GIMP's types. Each GIMP's main.c registers them, and
 * translates a call's arguments and results. */
#pragma once

#include "plugin/gimp/api/api.h"
#include "plugin/runner/policy/runner.h"

#define CLFX_PROCEDURE_PREFIX "plug-in-clfx-"
#define CLFX_MENU "<Image>/Filters/OpenCL"
#define CLFX_SELECT_MENU "<Image>/Select"
#define CLFX_AUTHORS "The clfx authors", "GPL-3.0-or-later", "2026"

enum { CLFX_MAX_ARGUMENTS = CLFX_MAX_PARAMS, CLFX_MAX_RESULTS = 5 };

/* A choice, a boolean and a drawable's ID (-1 for none) are numbers. */
typedef struct {
  double number, color[3];
  const char *text;
} ClfxDatum;

typedef struct {
  ClfxForm form;
  const char *name, *help;
  ClfxDatum initial;
} ClfxArgument;

typedef struct ClfxProcedure ClfxProcedure;

typedef struct {
  const ClfxProcedure *procedure;
  GimpRunMode mode;
  ClfxItem drawable;
  ClfxDatum arguments[CLFX_MAX_ARGUMENTS]; /* only in a non-interactive call; no text is NULL */
  ClfxDatum results[CLFX_MAX_RESULTS];     /* their texts are never freed */
} ClfxCall;

struct ClfxProcedure {
  const char *name; /* after the prefix */
  const char *blurb, *help;
  const char *label;        /* NULL: it is in no menu */
  const ClfxFilter *filter; /* for a filter's own procedure */
  gboolean on_drawable;     /* an image and a drawable come between the run mode and `arguments` */
  gboolean is_immediate;    /* it has no dialog */
  const ClfxArgument *arguments, *results;
  int n_arguments, n_results;
  gboolean (*run)(ClfxCall *call, GError **error);
  /* Optional: applies a recipe to all of the drawable, as a live filter where that can be. */
  gboolean (*keep_live)(ClfxCall *call, ClfxRecipe *recipe, GError **error);
};

/* Of ClfxProcedure. They last as long as the process. */
GArray *clfx_procedures(void);

/* By its full name. */
ClfxProcedure *clfx_procedure_find(const char *name);

/* In the current language. */
char *clfx_procedure_menu_label(const ClfxProcedure *procedure);

GimpPDBStatusType clfx_call_status(const ClfxCall *call, const GError *error);

gboolean clfx_run_filter_procedure(ClfxCall *call, GError **error);
gboolean clfx_run_batch_procedure(ClfxCall *call, GError **error);

/* Makes the procedure of a filter that finds an object select it. */
void clfx_select_procedure_complete(ClfxProcedure *procedure);

/* The parts of clfx_run_filter_procedure(). `filter` is NULL for the chain. */
ClfxRecipe *clfx_recall(const ClfxFilter *filter);
void clfx_remember(const ClfxFilter *filter, const ClfxRecipe *used);
gboolean clfx_call_merge(ClfxCall *call, const ClfxRecipe *recipe, GError **error);
gboolean clfx_call_merge_everywhere(ClfxCall *call, const ClfxRecipe *recipe, GError **error);
/* Shows the result and any notice. Returns TRUE. */
gboolean clfx_call_conclude(ClfxCall *call, const ClfxOutcome *outcome);

static inline ClfxDatum clfx_text_result(const char *text) {
  return (ClfxDatum){.text = g_utf8_make_valid(text, -1)};
}

/* For a dialog that was cancelled. */
static inline gboolean clfx_call_cancel(GError **error) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
  return FALSE;
}
