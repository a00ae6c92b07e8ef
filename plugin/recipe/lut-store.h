/* Looks: the colour tables in the user's `luts` folder, and those that ship. Thread-safe. */
#pragma once

#include "plugin/recipe/lut-table.h"
#include "plugin/recipe/value.h"

/* The names that `lut file=` takes: the shipped looks, then the folder's tables in order. */
GPtrArray *clfx_lut_list(void);

/* The table that `text` names. A bare name is a shipped look, or a file in the folder with or
 * without its ending; failing those, and for any other text, it is a path. Sets `*name` to text
 * that finds the same table from any working folder. */
ClfxLut *clfx_lut_find(const char *text, ClfxOrigin origin, char **name, GError **error);

/* Both put a table into the folder unless it is there, and return its name in it. Another table of
 * that name stays, and the new one gets a number. The first copies the file that it is given. */
char *clfx_lut_import(const char *path, GError **error);
char *clfx_lut_keep(const char *name, const ClfxLut *lut, GError **error);

/* A bare name from any text: "Film.cube" for number 1, "Film 2.cube" for 2. `ending` replaces the
 * name's own, unless it is NULL. */
char *clfx_lut_numbered_name(const char *text, int number, const char *ending);

/* NULL for any other name, and past the last index. */
ClfxLut *clfx_shipped_look(const char *name);
const char *clfx_shipped_look_name(int index);
