#include "plugin/gegl/formats.h"

/* babl has two curves: the colour space's own, as in R'G'B', and sRGB's, as in R~G~B~. */
static gboolean has_srgb_curve(const Babl *format) {
  return (babl_get_model_flags(format) & BABL_MODEL_FLAG_PERCEPTUAL) != 0;
}

static const Babl *space_of(const Babl *format) {
  const Babl *space = babl_format_get_space(format);
  return babl_space_is_cmyk(space) ? babl_space("sRGB") : space;
}

const Babl *clfx_format_to_babl(ClfxFormat format, const Babl *original) {
  const char *curve = format.light == CLFX_LIGHT_LINEAR ? "" : has_srgb_curve(original) ? "~" : "'";
  g_autofree char *colors = format.colors == 1
                                ? g_strconcat("Y", curve, NULL)
                                : g_strconcat("R", curve, "G", curve, "B", curve, NULL);
  g_autofree char *name =
      g_strdup_printf("%s%s %s", colors, format.alpha ? "A" : "", clfx_sample_name(format.type));
  return babl_format_with_space(name, space_of(original));
}

ClfxFormat clfx_format_from_babl(const Babl *format) {
  const BablModelFlag model = babl_get_model_flags(format);
  ClfxFormat result = {.colors = model & BABL_MODEL_FLAG_GRAY ? 1 : 3,
                       .alpha = babl_format_has_alpha(format),
                       .light = model & BABL_MODEL_FLAG_LINEAR ? CLFX_LIGHT_LINEAR
                                                               : CLFX_LIGHT_PERCEPTUAL};
  const Babl *sample = babl_format_get_type(format, 0);
  for (result.type = CLFX_U8; result.type <= CLFX_DOUBLE; result.type++)
    if (sample == babl_type(clfx_sample_name(result.type)) &&
        clfx_format_to_babl(result, format) == format)
      return result;
  result.type = CLFX_FLOAT;
  return result;
}

GBytes *clfx_profile_of_babl(const Babl *format) {
  const Babl *space = space_of(format);
  if (space == babl_space("sRGB") || (has_srgb_curve(format) && babl_space_is_gray(space)))
    return NULL;
  if (has_srgb_curve(format))
    space = babl_space_with_trc(space, babl_trc("sRGB"));
  int length = 0;
  const char *profile = babl_space_get_icc(space, &length);
  return profile ? g_bytes_new(profile, (gsize)length) : NULL;
}
