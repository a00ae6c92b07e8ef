/* The filters, in menu order. */
#pragma once

#include "kernels/api/filter.h"

int clfx_filter_count(void);
const ClfxFilter *clfx_filter_at(int index);

/* By its exact name, or NULL. */
const ClfxFilter *clfx_filter_find(const char *name);

/* Untranslated, with a mnemonic. */
const char *clfx_group_label(ClfxGroup group);
