/* A label that says how many files a batch would read. It counts on another thread, since a folder
 * may be large or on a slow network. */
#pragma once

#include "ui/toolkit/widgets.h"

GtkWidget *clfx_file_count_new(void);

/* Starts counting afresh. The arguments are as in ClfxBatchSettings, and are copied. */
void clfx_file_count_update(GtkWidget *label, const char *input, const char *output,
                            gboolean recursive);
