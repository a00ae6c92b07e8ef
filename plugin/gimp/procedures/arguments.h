/* A filter's parameters as the arguments of its procedure. */
#pragma once

#include "plugin/recipe/recipe.h"

#include <libgimp/gimp.h>

GimpPDBArgType clfx_argument_type(const ClfxParam *param);

/* The parameters that are not recipe-only. */
int clfx_argument_count(const ClfxFilter *filter);

/* For the Procedure Browser: the help, the range or the choices, and the default. */
char *clfx_argument_describe(const ClfxParam *param);

/* A checked step from one argument for each of those parameters. */
ClfxStep *clfx_step_from_arguments(const ClfxFilter *filter, const GimpParam *arguments,
                                   GError **error);
