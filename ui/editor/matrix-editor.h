/* A matrix's controls: names, size, grid, clipboard and files. */
#pragma once

#include "kernels/api/filter.h"
#include "ui/toolkit/widgets.h"

/* An edit replaces `*matrix`, then tells `edited`. */
GtkWidget *clfx_matrix_editor_new(const ClfxParam *param, ClfxMatrix **matrix, ClfxListener edited);
