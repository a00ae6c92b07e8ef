#include "plugin/runner/policy/finder.h"

#include "plugin/recipe/outlines.h"

gboolean clfx_find_outlines(ClfxRunner *runner, const ClfxJob *job, ClfxRecipe *recipe,
                            GCancellable *cancellable, ClfxOutcome *outcome, GError **error) {
  for (int index; (index = clfx_recipe_needs_network(recipe)) >= 0;) {
    g_autoptr(ClfxRecipe) steps = clfx_recipe_copy(recipe);
    g_autofree guint16 *cells = g_new(guint16, CLFX_OUTLINE_CELLS);
    g_ptr_array_set_size(steps->steps, index + 1);
    ClfxJob finding = *job;
    finding.recipe = steps;
    finding.wants_outline = TRUE;
    finding.any_thread |= job->source.pixels && job->n_guides == 0; /* nothing is called back */
    finding.region = clfx_job_result_bounds(&finding);
    finding.sink = (ClfxSink){.pixels = (guint8 *)cells};
    if (outcome)
      clfx_outcome_clear(outcome);
    if (!clfx_runner_run(runner, &finding, cancellable, outcome, error))
      return FALSE;
    clfx_step_set_outline(recipe->steps->pdata[index], cells);
  }
  return TRUE;
}
