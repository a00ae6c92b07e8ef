/* The tables that travel with a live filter, so that its XCF looks the same on any computer.
 * As text they are a line each: the name with URI escapes, a space, and the packed table in Base64.
 * Shipped looks are never among them. */
#pragma once

#include "plugin/recipe/recipe.h"

/* GIMP reads no longer string from an XCF. */
#define CLFX_MAX_CARRIED_BYTES (((size_t)16 << 20) - 1)

/* An empty set. Free it with g_hash_table_unref(). */
GHashTable *clfx_looks_new(void);

/* Adds the tables in `text`, which may be NULL or a stranger's. They replace those of their names.
 */
void clfx_looks_read(GHashTable *looks, const char *text);

/* The tables that `recipe` names, or all for NULL. Those that would pass the limit are left out,
 * and `error` then names the first. */
char *clfx_looks_text(GHashTable *looks, const ClfxRecipe *recipe, GError **error);

/* For a recipe that was parsed without tables: gives each look the carried table of its name, or
 * else the user's, which is then carried too. It reads no path. A step whose look is not found is
 * switched off, and `error` says why. */
gboolean clfx_looks_attach(GHashTable *looks, ClfxRecipe *recipe, GError **error);

/* Replaces the set with the recipe's tables, and the recipe's paths with bare names. */
void clfx_looks_carry(GHashTable *looks, ClfxRecipe *recipe);
