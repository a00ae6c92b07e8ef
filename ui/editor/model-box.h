/* Offers the model to a user who has none, and gets it. */
#pragma once

#include "ui/toolkit/widgets.h"

/* It is hidden unless the model is missing or damaged. `arrived` is told once it is there.
 * Destroying the box cancels a download. */
GtkWidget *clfx_model_box_new(ClfxListener arrived);
