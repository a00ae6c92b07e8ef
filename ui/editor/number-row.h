/* A number's controls: its label and spin button, above a slider as wide as both. */
#pragma once

#include "kernels/api/filter.h"

#include <gtk/gtk.h>

/* `*adjustment` holds the value over the parameter's whole range, and belongs to the row. */
GtkWidget *clfx_number_row_new(const ClfxParam *param, double value, GtkAdjustment **adjustment);
