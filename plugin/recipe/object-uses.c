#include "plugin/recipe/object-uses.h"

#include "kernels/filters/select-object.h"
#include "plugin/recipe/recipe-text.h"

#include <math.h>

#define NAME "Object"

/* As shares of the picture's mean side: a portrait lens's blur, and three cells of an outline,
 * which cover an object's loose hair and soft edge. */
#define BLUR_RADIUS (1.0 / 80)
#define HOLE_MARGIN (3.0 / CLFX_OUTLINE_SIDE)

/* The blur's guide keeps the object's colours out of the background, and its mask keeps hair sharp.
 */
ClfxRecipe *clfx_object_recipe(const ClfxStep *step, ClfxObjectUse use, ClfxRect picture) {
  const double side = sqrt((double)clfx_rect_area(picture));
  g_autofree char *text =
      use == CLFX_OBJECT_BLUR_BACKGROUND
          ? g_strdup_printf("lens-blur guide=" NAME " focus=1 mask=" NAME
                            " invert-mask=yes radius=%d",
                            (int)CLAMP(BLUR_RADIUS * side, 2, 200))
          : g_strdup_printf("heal hole=" NAME " grow=%d", (int)CLAMP(HOLE_MARGIN * side, 4, 100));
  ClfxStep *first = clfx_step_copy(step);
  first->values[OUTPUT].choice = use == CLFX_OBJECT_CUT_OUT ? OUTPUT_TRANSPARENT : OUTPUT_MASK;
  if (use <= CLFX_OBJECT_CUT_OUT)
    return clfx_recipe_of_step(first);
  clfx_value_assign(&first->values[first->filter->n_params + CLFX_AS], &(ClfxValue){.text = NAME});
  ClfxRecipe *recipe = clfx_recipe_parse(text, NULL);
  g_ptr_array_insert(recipe->steps, 0, first);
  return recipe;
}
