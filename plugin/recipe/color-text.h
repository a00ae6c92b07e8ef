/* Colours to and from text: sRGB, 0..1. */
#pragma once

#include <glib.h>

/* #rgb, #rrggbb, #rrrrggggbbbb, a basic name, rgb(200, 30, 30) or srgb(0.8 0.1 0.1). */
gboolean clfx_color_parse(const char *text, double color[3], GError **error);

/* #rrggbb where that is exact, else srgb(...). */
char *clfx_color_to_text(const double color[3]);
