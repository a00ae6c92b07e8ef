/* What a batch is asked to do: the arguments of its procedure. */
#pragma once

#include <glib.h>

/* The strings are UTF-8, owned (g_free), and never NULL. */
typedef struct {
  char *input;     /* a folder or a file pattern */
  char *output;    /* a folder */
  char *recipe;    /* as text */
  char *extension; /* "": the same as each input's */
  gboolean overwrite;
} ClfxBatchSettings;
