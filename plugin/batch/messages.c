#include "plugin/batch/messages.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#define REQUEST_TYPE "((^ay^ay^ay^aybiibbbib)(bbbbb^ay))"
#define REQUEST_STORED_TYPE "((ayayayaybiibbbib)(bbbbbay))"

typedef struct {
  guint64 kind, number, length;
} Header;

static gboolean send_bytes(int socket, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t count = send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR)
      return FALSE;
    done += (size_t)MAX(count, 0);
  }
  return TRUE;
}

static gboolean receive_bytes(int socket, void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t count = recv(socket, (char *)bytes + done, length - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR))
      return FALSE;
    done += (size_t)MAX(count, 0);
  }
  return TRUE;
}

static gboolean send_message(int socket, Header header, const void *bytes) {
  return send_bytes(socket, &header, sizeof header) && send_bytes(socket, bytes, header.length);
}

gboolean clfx_batch_send(int socket, ClfxBatchKind kind, guint64 number, const char *text) {
  return send_message(socket, (Header){kind, number, text ? strlen(text) : 0}, text);
}

gboolean clfx_batch_receive(int socket, ClfxBatchMessage *message) {
  Header header;
  if (!receive_bytes(socket, &header, sizeof header))
    return FALSE;
  g_autofree char *text = g_try_malloc(header.length + 1);
  if (!text || !receive_bytes(socket, text, header.length))
    return FALSE;
  text[header.length] = '\0';
  *message = (ClfxBatchMessage){(ClfxBatchKind)header.kind, header.number, g_steal_pointer(&text),
                                header.length};
  return TRUE;
}

void clfx_batch_message_clear(ClfxBatchMessage *message) {
  g_clear_pointer(&message->text, g_free);
}

gboolean clfx_batch_send_request(int socket, const ClfxBatchSettings *settings,
                                 const ClfxBatchPreferences *preferences) {
  g_autoptr(GVariant) request = g_variant_new(
      REQUEST_TYPE, settings->input, settings->output, settings->recipe, settings->extension,
      settings->overwrite, settings->resize, settings->quality, settings->srgb, settings->strip,
      settings->recursive, settings->jobs, settings->dry_run, preferences->drop_exif,
      preferences->drop_xmp, preferences->drop_iptc, preferences->drop_profile,
      preferences->never_rotate, preferences->plug_in_path);
  return send_message(socket, (Header){CLFX_BATCH_REQUEST, 0, g_variant_get_size(request)},
                      g_variant_get_data(request));
}

void clfx_batch_read_request(const ClfxBatchMessage *message, ClfxBatchSettings *settings,
                             ClfxBatchPreferences *preferences) {
  g_autoptr(GVariant) request = g_variant_new_from_data(
      G_VARIANT_TYPE(REQUEST_STORED_TYPE), message->text, message->length, FALSE, NULL, NULL);
  g_variant_get(request, REQUEST_TYPE, &settings->input, &settings->output, &settings->recipe,
                &settings->extension, &settings->overwrite, &settings->resize, &settings->quality,
                &settings->srgb, &settings->strip, &settings->recursive, &settings->jobs,
                &settings->dry_run, &preferences->drop_exif, &preferences->drop_xmp,
                &preferences->drop_iptc, &preferences->drop_profile, &preferences->never_rotate,
                &preferences->plug_in_path);
}

gboolean clfx_batch_send_guide(int socket, const ClfxBatchGuide *guide, const guint8 *pixels) {
  const size_t bytes = clfx_pixel_bytes(guide->format) * (size_t)guide->width * guide->height;
  const Header header = {CLFX_BATCH_GUIDE, 0, sizeof *guide + bytes};
  return send_bytes(socket, &header, sizeof header) && send_bytes(socket, guide, sizeof *guide) &&
         send_bytes(socket, pixels, bytes);
}
