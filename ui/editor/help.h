/* A window that explains a filter, from its declaration, and the preview. */
#pragma once

#include "kernels/api/filter.h"

#include <gtk/gtk.h>

/* `filter` may be NULL. Blocks until the window is closed. */
void clfx_show_help(GtkWidget *parent, const ClfxFilter *filter);
