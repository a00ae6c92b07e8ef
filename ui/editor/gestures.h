/* Ties clicks and drags in the preview to a step's fields, as the parameters declare them. */
#pragma once

#include "ui/editor/field.h"
#include "ui/preview/preview.h"

typedef struct {
  ClfxPreview *preview;
  ClfxFieldGroup *group;
  ClfxField *fields; /* of the filter's own parameters */
  int n_fields;
  ClfxListener retracted; /* told when the last click's edit is to be taken back */

  gboolean click_has_edited; /* private */
} ClfxGestures;

/* The tool for clfx_preview_set_tool(). `gestures` must outlive its use. */
ClfxTool clfx_gestures_tool(ClfxGestures *gestures);

/* A sentence for each gesture; empty if there is none. */
char *clfx_gestures_hint(const ClfxGestures *gestures);
