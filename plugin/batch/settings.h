/* What a batch is asked to do: the command's options, and the arguments of its procedures. */
#pragma once

#include "plugin/base/rect.h"
#include "plugin/recipe/recipe.h"

#define CLFX_MAX_JOBS 256

/* The strings are owned, and never NULL. Zero is the default of every other field. */
typedef struct {
  char *input;     /* a folder, a file, a pattern or "@LIST" */
  char *output;    /* a folder */
  char *recipe;    /* as text */
  char *extension; /* "": the same as each input's */
  gboolean overwrite;
  int resize;  /* the longer side, in pixels */
  int quality; /* 1 to 100 */
  gboolean srgb, strip, recursive;
  int jobs; /* files at once */
  gboolean dry_run;
} ClfxBatchSettings;

/* Whether there is something to do even without a recipe. */
gboolean clfx_batch_settings_export(const ClfxBatchSettings *settings);

/* Parses the recipe. A blank one has no steps, and is an error unless the settings export. */
ClfxRecipe *clfx_batch_settings_recipe(const ClfxBatchSettings *settings, GError **error);

void clfx_batch_settings_clear(ClfxBatchSettings *settings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClfxBatchSettings, clfx_batch_settings_clear)
