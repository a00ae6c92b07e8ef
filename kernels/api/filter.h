/* A filter's declaration. Its procedure, dialog, recipe syntax and reference page derive from it.
 * Labels and help are untranslated (N_): pass them through _() to show them. */
#pragma once

#include "kernels/api/enums.h"
#include "kernels/api/lut.h"
#include "kernels/api/outline.h"
#include "plugin/base/rect.h"

#define CLFX_MAX_PARAMS 25
#define CLFX_MAX_MATRIX_SIDE 255
#define CLFX_STROKE_NUMBERS 5
#define CLFX_MAX_POINTS 32

/* Each has a row in plugin/recipe/param-types.c. */
typedef enum {
  CLFX_PARAM_NUMBER,
  CLFX_PARAM_COUNT,
  CLFX_PARAM_CHOICE,
  CLFX_PARAM_COLOR,
  CLFX_PARAM_MATRIX,
  CLFX_PARAM_GUIDE,
  CLFX_PARAM_BOOLEAN,
  CLFX_PARAM_ANGLE,    /* degrees, anticlockwise on the screen */
  CLFX_PARAM_POSITION, /* a point's x or y, as a fraction of the drawable; y directly follows x */
  CLFX_PARAM_TEXT,
  CLFX_PARAM_FILE, /* a colour table */
  CLFX_PARAM_COLORS,
  CLFX_PARAM_CURVE,
  CLFX_PARAM_STROKES, /* each has two ends, as POSITIONs, and a radius over the longer side */
  CLFX_PARAM_NAME,    /* of a result that a recipe keeps */
  CLFX_PARAM_POINTS,  /* inside the drawable, in fractions of it */
  CLFX_PARAM_BOX,     /* its left, top, right and bottom, in the same way */
  CLFX_PARAM_TYPES
} ClfxParamType;

/* How the pointer sets a parameter in the preview. A POSITION is always dragged. */
typedef enum {
  CLFX_GESTURE_NONE,
  CLFX_GESTURE_LENGTH, /* a dragged line gives this and the DIRECTION */
  CLFX_GESTURE_DIRECTION,
  CLFX_GESTURE_FOCUS,        /* a click takes the guide's depth */
  CLFX_GESTURE_PICK,         /* a click takes the colour */
  CLFX_GESTURE_CATCH,        /* a click with one modifier adds the colour to this list */
  CLFX_GESTURE_SPARE,        /* the same, with the other modifier */
  CLFX_GESTURE_BRUSH,        /* a drag adds strokes */
  CLFX_GESTURE_SECOND_BRUSH, /* the same, with a modifier */
  CLFX_GESTURE_RETRY,        /* a button adds 1 */
  CLFX_GESTURE_INCLUDE,      /* a click adds a point */
  CLFX_GESTURE_EXCLUDE,      /* the same, with a modifier */
  CLFX_GESTURE_BOX,          /* a drag draws it */
} ClfxGesture;

/* The menu's groups, in its order. */
typedef enum {
  CLFX_GROUP_BLUR,
  CLFX_GROUP_ENHANCE,
  CLFX_GROUP_COLOR,
  CLFX_GROUP_MASKS,
  CLFX_GROUP_EDGES,
  CLFX_GROUP_OTHER,
  CLFX_GROUPS
} ClfxGroup;

typedef struct {
  const char *name;
  const char *label;
} ClfxChoice;

typedef struct {
  const char *name;
  ClfxParamType type;
  const char *initial;          /* the default, as a recipe writes it */
  const char *dialog_initial;   /* what a fresh dialog starts with, where that differs */
  const char *format_1_initial; /* the default in a recipe of format 1, where that differs */
  const char *label;            /* with a mnemonic */
  const char *page;             /* neighbours with one page share a tab, and their labels need it */
  const char *help;
  const char *synonyms;          /* what people may type instead, separated by spaces */
  double min, max;               /* what is accepted */
  double slider_min, slider_max; /* what is useful */
  int digits;                    /* decimals that a dialog shows */
  const ClfxChoice *choices;     /* ends with a NULL name */
  const char *link;              /* a recipe key that sets every parameter with this link */
  const char *at_most;           /* a parameter that this one may not exceed */
  const char *zero_label;        /* what 0 stands for, where it is special */
  double instead_of_zero;        /* the value when the box of `zero_label` is unticked */
  ClfxGesture gesture;
  gboolean in_pixels;       /* a length: it scales with the image */
  gboolean required;        /* a guide that must be given */
  gboolean is_mask;         /* a guide that is 0 outside its bounds */
  gboolean takes_selection; /* a guide that is the selection unless it is given */
  gboolean is_measured;     /* at 0 the filter measures it, and a dialog shows the figure */
  gboolean needs_guide;     /* it does nothing without the step's guide */
  gboolean is_prompt;       /* the outline that the network finds depends on it */
  gboolean main;            /* a chain's row shows it */
  /* The procedure has no argument for it. Any parameter added to a released filter must be so, or
   * every script that calls the procedure would break. */
  gboolean recipe_only;
} ClfxParam;

/* An exponent. Lengths matter most where they are small, so small lengths get most of the slider.
 */
static inline double clfx_param_slider_curve(const ClfxParam *param) {
  return param->in_pixels && param->slider_min >= 0 ? 2 : 1;
}

/* Finite cells, row by row. Immutable, and shared as a GAtomicRcBox. */
typedef struct {
  int width, height;
  double cells[];
} ClfxMatrix;

/* A parameter's value. Only the fields of its type are set; the rest are zero. */
typedef struct {
  double number;   /* NUMBER, COUNT, ANGLE, POSITION */
  int choice;      /* CHOICE: an index into `choices`. BOOLEAN: 0 or 1 */
  double color[3]; /* COLOR: sRGB, outside 0..1 where it lies outside that gamut */
  int n_colors;    /* COLORS */
  double colors[CLFX_MAX_COLORS][3];
  ClfxMatrix *matrix; /* MATRIX: odd sides. CURVE: a row of x and y for each point. STROKES, POINTS,
 BOX: a row for each, or NULL */
  /* NULL for none. TEXT, NAME. GUIDE: a kept result's name, a layer's, or a drawable's ID. FILE: a
   * look's name, or an absolute path. */
  char *text;
  ClfxLut *lut; /* FILE: what it holds */
} ClfxValue;

typedef struct ClfxGraph ClfxGraph;
typedef struct ClfxNode ClfxNode;

/* What a filter plans from. */
typedef struct {
  ClfxGraph *graph;
  const ClfxValue *values; /* one per parameter, already in range */
  const ClfxNode *input;
  const ClfxNode *guide; /* aligned with the input and of its size, or NULL */
  const ClfxNode *second_guide;
  ClfxRect *changes;          /* all of the input, unless the filter narrows it */
  const ClfxOutline *outline; /* found by an earlier job, or NULL */
  gboolean wants_outline;     /* the result is to be the cells of a new one */
} ClfxPlanning;

/* Adds a filter's passes to the graph and returns the last, or the input itself where the settings
 * are neutral. */
typedef const ClfxNode *(*ClfxPlanStep)(const ClfxPlanning *step);

typedef struct {
  const char *name;
  const char *label;           /* with a mnemonic, without an ellipsis */
  const char *operation_label; /* in GEGL, where that differs */
  const char *blurb;           /* one line */
  const char *help;            /* what it computes */
  const char *synonyms;        /* what people may type instead, separated by spaces */
  ClfxGroup group;
  gboolean fine_detail; /* its effect shows only at 100% */
  gboolean sees_frame;  /* its result depends on the size of the picture, or on a place in it */
  gboolean is_local;    /* its own procedure takes the selection as a guide, and is not cut by it */
  /* Unless it adds alpha, it plans one channel of data, which its own mask and opacity multiply. */
  gboolean makes_mask;
  gboolean finds_object; /* it needs the network, or an outline */
  const ClfxParam *params;
  int n_params;
  /* Optional: whether the result has alpha even where the input has none. */
  gboolean (*adds_alpha)(const ClfxValue *values);
  /* Optional: a translated warning where legal settings are probably a mistake, or NULL. */
  char *(*notice)(const ClfxValue *values);
} ClfxFilter;

/* The filters, in menu order. */
int clfx_filter_count(void);
const ClfxFilter *clfx_filter_at(int index);

/* By its exact name, or NULL. */
const ClfxFilter *clfx_filter_find(const char *name);

/* Untranslated, with a mnemonic. */
const char *clfx_group_label(ClfxGroup group);
