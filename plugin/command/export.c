#include "plugin/command/export.h"

#include "plugin/recipe/input-error.h"

static gboolean pages_are_alike(const GPtrArray *pages) {
  const ClfxPage *first = pages->pdata[0];
  for (guint i = 1; i < pages->len; i++) {
    const ClfxPage *page = pages->pdata[i];
    const gboolean same_profile = page->profile && first->profile
                                      ? g_bytes_equal(page->profile, first->profile)
                                      : page->profile == first->profile;
    if (page->image->Xsize != first->image->Xsize || page->image->Ysize != first->image->Ysize ||
        page->image->Bands != first->image->Bands || page->format.type != first->format.type ||
        page->orientation != first->orientation || !same_profile)
      return FALSE;
  }
  return TRUE;
}

void clfx_export_choose_pages(ClfxPicture *picture, const ClfxFileFormat *file) {
  const gboolean holds_them = file->traits & CLFX_HOLDS_PAGES ||
                              (file->traits & CLFX_HOLDS_FRAMES && picture->delays != NULL);
  if (picture->pages->len > 1 &&
      !(holds_them && (file->writer == CLFX_WRITER_TIFF || pages_are_alike(picture->pages)))) {
    g_ptr_array_set_size(picture->pages, 1);
    picture->more_frames = TRUE;
  }
  if (picture->more_frames)
    picture->loss = CLFX_LOSS_PAGES;
}

static gboolean keeps_profile(const ClfxBatch *batch, const ClfxPage *page,
                              const ClfxFileFormat *file) {
  return file->traits & CLFX_HOLDS_PROFILE && !batch->preferences.drop_profile &&
         clfx_file_format_fit(file, page->format).colors == page->format.colors;
}

static ClfxLoss loss_of_page(const ClfxBatch *batch, const ClfxPage *page,
                             const ClfxFileFormat *file) {
  const ClfxFormat fit = clfx_file_format_fit(file, page->format);
  if (fit.colors < page->format.colors || fit.alpha < page->format.alpha)
    return CLFX_LOSS_CHANNELS;
  const gboolean loses_gamut =
      !batch->settings.srgb && !keeps_profile(batch, page, file) && !clfx_page_is_srgb(page);
  return fit.type < page->format.type || loses_gamut ? CLFX_LOSS_PRECISION : CLFX_LOSS_NONE;
}

gboolean clfx_export_check_replacing(const ClfxBatch *batch, const ClfxPicture *picture,
                                     const ClfxFileFormat *file, GError **error) {
  static const char *const reasons[] = {
      [CLFX_LOSS_PAGES] = N_("The file has pages or frames, which would be lost if its result "
                             "replaced it."),
      [CLFX_LOSS_LAYERS] =
          N_("The file has layers, which would be lost if its result replaced it."),
      [CLFX_LOSS_COLOR_MODEL] = N_("The file has CMYK or Lab colors, which would be lost if its "
                                   "result replaced it."),
      [CLFX_LOSS_CHANNELS] = N_("The file has channels or paths, which would be lost if its result "
                                "replaced it."),
      [CLFX_LOSS_PRECISION] = N_("The file has a precision or a range, which would be lost if its "
                                 "result replaced it."),
      [CLFX_LOSS_UNKNOWN] =
          N_("The file may hold more than its result would, so it is not replaced."),
  };
  ClfxLoss loss = picture->loss;
  for (guint i = 0; !loss && i < picture->pages->len; i++)
    loss = loss_of_page(batch, picture->pages->pdata[i], file);
  return !loss || clfx_refuse(error, "%s", _(reasons[loss]));
}

static gboolean convert_to_srgb(ClfxPage *page, ClfxFormat format, gboolean *now_srgb,
                                GError **error) {
  const gboolean is_srgb = clfx_page_is_srgb(page);
  *now_srgb |= !is_srgb;
  return (is_srgb && format.light == page->format.light && format.colors == page->format.colors) ||
         clfx_page_convert(page, NULL, format, error);
}

static gboolean convert_colors(const ClfxBatch *batch, ClfxPage *page, const ClfxFileFormat *file,
                               gboolean *now_srgb, GError **error) {
  ClfxFormat format = clfx_file_format_fit(file, page->format);
  format.colors = MIN(format.colors, page->format.colors); /* grey is spread to RGB afterwards */
  format.light = file->traits & CLFX_IS_LINEAR ? CLFX_LIGHT_LINEAR : CLFX_LIGHT_PERCEPTUAL;
  if (batch->settings.srgb || !keeps_profile(batch, page, file))
    return convert_to_srgb(page, format, now_srgb, error);
  /* Linear light has too few levels in the shadows to survive rounding or a lossy encoder. */
  const gboolean is_coarser = format.type < page->format.type || file->traits & CLFX_IS_LOSSY ||
                              (file->writer == CLFX_WRITER_WEBP && batch->settings.quality);
  if (page->format.light != CLFX_LIGHT_LINEAR || !is_coarser)
    return TRUE;
  g_autoptr(GBytes) curved = clfx_page_curved_profile(page);
  return clfx_page_convert(page, curved, format, error);
}

gboolean clfx_export_page(const ClfxBatch *batch, ClfxPage *page, const ClfxFileFormat *file,
                          gboolean *now_srgb, GError **error) {
  const gboolean had_profile = page->profile != NULL;
  const gboolean keeps_own = keeps_profile(batch, page, file);
  if (!convert_colors(batch, page, file, now_srgb, error) ||
      !clfx_page_reformat(page, clfx_file_format_fit(file, page->format), error))
    return FALSE;
  if (!keeps_own)
    g_clear_pointer(&page->profile, g_bytes_unref);
  /* GIMP, too, learns only from a profile that a picture is linear. */
  const gboolean is_linear = page->format.light == CLFX_LIGHT_LINEAR;
  const gboolean takes_profile =
      (file->traits & CLFX_HOLDS_PROFILE && !batch->preferences.drop_profile) ||
      (file->writer == CLFX_WRITER_GIMP && is_linear);
  if (!page->profile && takes_profile && (had_profile || is_linear))
    page->profile = clfx_profile_new(page->format.colors, &clfx_srgb_primaries, is_linear);
  return clfx_page_decode(page, error);
}
