/* Colours to and from text: sRGB, where 0..1 is its gamut. */
#pragma once

#include <glib.h>

/* #rgb, #rrggbb, #rrrrggggbbbb, a basic name, rgb(200, 30, 30) or srgb(0.8 0.1 0.1). */
gboolean clfx_color_parse(const char *text, double color[3], GError **error);

/* #rrggbb where that is exact, else srgb(...). */
char *clfx_color_to_text(const double color[3]);

/* Whether they differ by no more than a trip through 32-bit floats would make them. */
gboolean clfx_color_equal(const double a[3], const double b[3]);

/* The colours' texts in a list that spaces, commas or semicolons divide. */
GPtrArray *clfx_color_list_split(const char *text);
