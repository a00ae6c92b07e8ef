/* A matrix's cells as entries. A large matrix scrolls through a grid of a fixed size. */
#pragma once

#include "plugin/recipe/matrix.h"
#include "ui/toolkit/widgets.h"

typedef struct ClfxMatrixGrid ClfxMatrixGrid;

/* An edit replaces `*matrix`, then tells `edited`. The grid is freed with its widget. */
ClfxMatrixGrid *clfx_matrix_grid_new(ClfxMatrix **matrix, ClfxListener edited);
GtkWidget *clfx_matrix_grid_widget(const ClfxMatrixGrid *grid);

/* Call it after replacing the matrix from elsewhere. */
void clfx_matrix_grid_reload(ClfxMatrixGrid *grid);
