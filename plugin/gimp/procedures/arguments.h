/* A filter's parameters, but for the recipe-only ones, as the arguments of its procedure. */
#pragma once

#include "plugin/gimp/procedures/procedures.h"

/* Sets the procedure's arguments, which are never freed. */
void clfx_arguments_describe(ClfxProcedure *procedure);

/* A checked step. */
ClfxStep *clfx_step_from_arguments(const ClfxFilter *filter, const ClfxDatum *arguments,
                                   GError **error);
