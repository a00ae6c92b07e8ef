/* The procedures that deal with live filters. */
#pragma once

#include "plugin/gimp/procedures/procedures.h"

/* The chain's procedure, made able to add and edit live filters. */
ClfxProcedure clfx_live_chain_procedure(ClfxProcedure merging);

/* A ClfxProcedure's `keep_live`. */
gboolean clfx_keep_live(ClfxCall *call, ClfxRecipe *recipe, GError **error);

extern const ClfxProcedure clfx_save_preset_procedure;
