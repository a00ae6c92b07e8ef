#include "plugin/command/files/converter.h"

#include "plugin/base/script-string.h"
#include "plugin/command/files/headless-gimp.h"
#include "plugin/command/files/picture.h"
#include "plugin/command/files/supervision.h"
#include "plugin/command/staging.h"
#include "plugin/recipe/input-error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* What GIMP takes for a picture, with its layers, the composite and the saver's copy. */
#define GIMP_BYTES ((guint64)256 << 20)
#define GIMP_BYTES_PER_PIXEL 64
#define PIXELS_IF_UNKNOWN 50000000

/* Some loaders only warn, and leave the rest of the picture empty. */
#define DAMAGE "unexpected|corrupt|truncat|premature|end of file|partial|error reading|incomplete"

/* The most that a saved file may differ from its picture, as a mean from 0 to 1. It leaves room
 * for a format with a palette. */
#define MOST_DIFFERENCE 0.01

/* Opens a file of GIMP's working folder, and removes it. The picture keeps it mapped. */
static ClfxPicture *take_file(const char *name, GError **error) {
  g_autofree char *path = clfx_headless_gimp_file(name, error);
  if (!path)
    return NULL;
  ClfxPicture *picture =
      clfx_check_written(path, error) ? clfx_picture_open(path, (ClfxWish){0}, error) : NULL;
  g_unlink(path);
  return picture;
}

/* The numbers after `word`, if the line begins with it. */
static gboolean read_line(const char *line, const char *word, gint64 *numbers, int count) {
  if (!g_str_has_prefix(line, word))
    return FALSE;
  char *rest = (char *)line + strlen(word);
  for (int i = 0; i < count; i++)
    numbers[i] = g_ascii_strtoll(rest, &rest, 10);
  return TRUE;
}

static gboolean take_guide(ClfxPicture *picture, const GPtrArray *names, const gint64 said[4],
                           GError **error) {
  g_autofree char *file = g_strdup_printf("guide-%d.tif", (int)said[0]);
  g_autoptr(ClfxPicture) guide = take_file(file, error);
  if (!guide)
    return FALSE;
  ClfxPage *page = g_ptr_array_steal_index(guide->pages, 0);
  g_free(page->name);
  page->name = g_strdup(names->pdata[said[0]]);
  if (said[1]) {
    page->format.light = CLFX_LIGHT_NONE;
    g_clear_pointer(&page->profile, g_bytes_unref);
  }
  page->x = (int)said[2];
  page->y = (int)said[3];
  g_ptr_array_add(picture->layers, page);
  return TRUE;
}

static ClfxPicture *take_export(const ClfxGimpReply *reply, const GPtrArray *layers,
                                GError **error) {
  gint64 numbers[4];
  if (read_line(reply->said->pdata[0], "size", numbers, 2) &&
      !clfx_check_size(numbers[0], numbers[1], 0, error))
    return NULL;
  g_autoptr(ClfxPicture) picture = take_file("picture.tif", error);
  if (!picture)
    return NULL;
  g_clear_pointer(&((ClfxPage *)picture->pages->pdata[0])->name, g_free);
  picture->loss = reply->warnings->len ? CLFX_LOSS_UNKNOWN : CLFX_LOSS_NONE;
  for (guint i = 0; i < reply->said->len; i++) {
    const char *line = reply->said->pdata[i];
    if (g_str_equal(line, "layers"))
      picture->loss = CLFX_LOSS_LAYERS;
    else if (g_str_equal(line, "channels"))
      picture->loss = CLFX_LOSS_CHANNELS;
    else if (read_line(line, "guide", numbers, 4) && !take_guide(picture, layers, numbers, error))
      return NULL;
  }
  return g_steal_pointer(&picture);
}

/* Script-Fu's strings are UTF-8, so GIMP gets a file of any other name through a link. */
static char *name_for_gimp(const char *path, GError **error) {
  if (g_utf8_validate(path, -1, NULL))
    return g_strdup(path);
  g_autofree char *extension = clfx_file_extension(path);
  g_autofree char *raw_name = g_strconcat("input.", extension, NULL);
  g_autofree char *name = g_utf8_make_valid(raw_name, -1);
  g_autofree char *link = clfx_headless_gimp_file(name, error);
  if (!link)
    return NULL;
  g_unlink(link);
  return symlink(path, link) == 0 || clfx_fail_to_write(error, errno) ? g_steal_pointer(&name)
                                                                      : NULL;
}

static ClfxPicture *export(const char *name, gboolean first_page_only, const GPtrArray *layers,
                           GError **error) {
  g_autoptr(GString) call = g_string_new("(clfx-export ");
  clfx_script_append_string(call, name);
  g_string_append_printf(call, " %d %s (list", CLFX_MAX_MEGAPIXELS, first_page_only ? "#t" : "#f");
  for (guint i = 0; layers && i < layers->len; i++)
    clfx_script_append_string(g_string_append_c(call, ' '), layers->pdata[i]);
  g_string_append(call, "))");
  g_auto(ClfxGimpReply) reply = {0};
  if (!clfx_headless_gimp_ask(call->str, _("GIMP cannot open it: %s"), &reply, error))
    return NULL;
  if (g_regex_match_simple(DAMAGE, reply.warnings->str, G_REGEX_CASELESS, 0)) {
    clfx_refuse(error, _("It is damaged or cut short: %s"), reply.warnings->str);
    return NULL;
  }
  if (reply.warnings->len)
    clfx_warn("%s", reply.warnings->str);
  return take_export(&reply, layers, error);
}

ClfxPicture *clfx_converter_load(const char *path, const ClfxHeader *header,
                                 const GPtrArray *layers, GError **error) {
  const gint64 pixels =
      header->width > 0 && header->height > 0 ? header->width * header->height : PIXELS_IF_UNKNOWN;
  clfx_wait_for_memory(GIMP_BYTES + GIMP_BYTES_PER_PIXEL * (guint64)pixels);
  g_autofree char *name = name_for_gimp(path, error);
  return name ? export(name, header->more_frames, layers, error) : NULL;
}

/* As it shows on white, in RGB from 0 to 1. */
static VipsImage *as_it_shows(const ClfxPage *page, GError **error) {
  g_autoptr(ClfxPage) copy = clfx_page_copy(page);
  return clfx_page_reformat(copy, (ClfxFormat){CLFX_FLOAT, 3, FALSE, page->format.light}, error)
             ? g_object_ref(copy->image)
             : NULL;
}

static gboolean is_same_picture(const ClfxPage *saved, const ClfxPage *read) {
  if (saved->image->Xsize != read->image->Xsize || saved->image->Ysize != read->image->Ysize ||
      read->format.type < saved->format.type)
    return FALSE;
  g_autoptr(VipsImage) one = as_it_shows(saved, NULL), other = as_it_shows(read, NULL);
  g_autoptr(VipsImage) difference = NULL, distance = NULL;
  double mean = 0;
  return one && other && vips_subtract(one, other, &difference, NULL) == 0 &&
         vips_abs(difference, &distance, NULL) == 0 && vips_avg(distance, &mean, NULL) == 0 &&
         !(mean > MOST_DIFFERENCE);
}

static gboolean read_back(const char *name, const ClfxPage *saved, GError **error) {
  const ClfxTraits traits = clfx_file_format_find(name)->traits;
  if (traits & CLFX_IS_WRITE_ONLY)
    return TRUE;
  g_autoptr(ClfxPicture) read = export(name, FALSE, NULL, error);
  if (!read || !clfx_page_decode(read->pages->pdata[0], error)) {
    g_prefix_error(error, "%s ", _("What GIMP saved cannot be read back:"));
    return FALSE;
  }
  return traits & CLFX_IS_DOCUMENT || is_same_picture(saved, read->pages->pdata[0]) ||
         clfx_refuse(error, _("GIMP did not save the picture as it is. Choose another format."));
}

static gboolean copy_file(const char *from, const char *to, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);
  return file && g_file_set_contents_full(to, g_mapped_file_get_contents(file),
                                          (gssize)g_mapped_file_get_length(file),
                                          G_FILE_SET_CONTENTS_NONE, 0666, error);
}

gboolean clfx_converter_save(const ClfxPicture *picture, const char *path, const char *name,
                             GError **error) {
  g_autofree char *extension = clfx_file_extension(name); /* from formats.c, so safe to quote */
  g_autofree char *saved_name = g_strconcat("saved.", extension, NULL);
  g_autofree char *source = clfx_headless_gimp_file("filtered.tif", error);
  g_autofree char *saved = source ? clfx_headless_gimp_file(saved_name, error) : NULL;
  if (!saved)
    return FALSE;
  g_autofree char *call = g_strdup_printf("(clfx-import \"filtered.tif\" \"%s\")", saved_name);
  g_auto(ClfxGimpReply) reply = {0};
  const gboolean done = clfx_picture_save(picture, source, source, 0, error) &&
                        clfx_headless_gimp_ask(call, _("GIMP cannot save it: %s"), &reply, error) &&
                        clfx_check_written(saved, error) &&
                        read_back(saved_name, picture->pages->pdata[0], error) &&
                        copy_file(saved, path, error);
  g_unlink(source);
  g_unlink(saved);
  return done;
}
