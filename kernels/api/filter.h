/* A filter's declaration. Its procedure, dialog, recipe syntax and reference page derive from it.
 * Labels and help are untranslated (N_): pass them through _() to show them. */
#pragma once

#include <glib.h>

#define CLFX_MAX_PARAMS 10
#define CLFX_MAX_MATRIX_SIDE 255

typedef enum {
  CLFX_PARAM_NUMBER,
  CLFX_PARAM_COUNT,
  CLFX_PARAM_CHOICE,
  CLFX_PARAM_COLOR,
  CLFX_PARAM_MATRIX,
  CLFX_PARAM_GUIDE,
} ClfxParamType;

typedef struct {
  const char *name;
  const char *label;
} ClfxChoice;

typedef struct {
  const char *name;
  ClfxParamType type;
  const char *initial; /* the default, as a recipe writes it */
  const char *label;   /* with a mnemonic */
  const char *help;
  double min, max;               /* what is accepted */
  double slider_min, slider_max; /* what is useful */
  int digits;                    /* decimals that a dialog shows */
  const ClfxChoice *choices;     /* ends with a NULL name */
  const char *link;              /* a recipe key that sets every parameter with this link */
  const char *at_most;           /* a parameter that this one may not exceed */
  const char *zero_label;        /* what 0 stands for, where it is special */
  gboolean in_pixels;            /* a length: it scales with the image */
  gboolean required;             /* a guide that must be given */
} ClfxParam;

/* Odd sides, finite cells, row by row. Immutable, and shared as a GAtomicRcBox. */
typedef struct {
  int width, height;
  double cells[];
} ClfxMatrix;

/* A parameter's value. Only the fields of its type are set; the rest are zero. */
typedef struct {
  double number;      /* NUMBER, COUNT */
  int choice;         /* CHOICE: an index into `choices` */
  double color[3];    /* COLOR: sRGB, 0..1 */
  ClfxMatrix *matrix; /* MATRIX */
  char *guide;        /* GUIDE: a layer's name or a drawable's ID; NULL for none */
} ClfxValue;

typedef struct ClfxGraph ClfxGraph;
typedef struct ClfxNode ClfxNode;

/* What a filter plans from. */
typedef struct {
  ClfxGraph *graph;
  const ClfxValue *values; /* one per parameter, already in range */
  const ClfxNode *input;
  const ClfxNode *guide; /* aligned with the input and of its size, or NULL */
} ClfxPlanning;

typedef struct {
  const char *name;
  const char *label; /* with a mnemonic, without an ellipsis */
  const char *blurb; /* one line */
  const char *help;  /* what it computes */
  const ClfxParam *params;
  int n_params;
  /* Adds the filter's passes to the graph and returns the last, or the input itself where the
   * settings are neutral. */
  const ClfxNode *(*plan)(const ClfxPlanning *step);
  /* Optional: whether the result has alpha even where the input has none. */
  gboolean (*adds_alpha)(const ClfxValue *values);
} ClfxFilter;
