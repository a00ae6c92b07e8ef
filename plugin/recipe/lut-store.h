/* Looks: the colour tables in the user's `luts` folder, and those that ship. Thread-safe. */
#pragma once

#include "plugin/recipe/lut-table.h"
#include "plugin/recipe/value.h"

/* The user's folder of looks, which may not exist yet. */
char *clfx_lut_folder(void);

/* The names that `lut file=` takes: the shipped looks, then the folder's tables in order. */
GPtrArray *clfx_lut_list(void);

/* The table that `text` names. A bare name is a shipped look, or a file in the folder with or
 * without its ending; failing those, and for any other text, it is a path. Sets `*name` to text
 * that finds the same table from any working folder. */
ClfxLut *clfx_lut_find(const char *text, ClfxOrigin origin, char **name, GError **error);

/* NULL for any other name, and past the last index. */
ClfxLut *clfx_shipped_look(const char *name);
const char *clfx_shipped_look_name(int index);
