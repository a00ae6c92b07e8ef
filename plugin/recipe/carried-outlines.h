/* The outlines that travel with a live filter, so that its XCF needs no model.
 * As text they are a line each: the question with URI escapes, a space, and in Base64 a mark and a
 * zlib stream. That holds the cells' high bytes, and then their low ones. */
#pragma once

#include "plugin/recipe/recipe.h"

char *clfx_outlines_text(const ClfxRecipe *recipe);

/* Gives each step the next outline in `text` that answers it. The text may be NULL or a
 * stranger's, and other lines are ignored. */
void clfx_outlines_attach(const char *text, ClfxRecipe *recipe);
