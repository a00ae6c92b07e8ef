/* _(), N_() and C_() in the project's own gettext domain. */
#pragma once

#define GETTEXT_PACKAGE "clfx"
#include <glib/gi18n-lib.h>
