/* The procedures that deal with live filters. */
#pragma once

#include "plugin/gimp/procedures/procedures.h"

/* The chain's procedure, made able to add and edit live filters. */
ClfxProcedure clfx_live_chain_procedure(ClfxProcedure merging);

extern const ClfxProcedure clfx_save_preset_procedure;
