#include "plugin/download/http.h"

#include "plugin/recipe/input-error.h"

#include <curl/curl.h>
#include <gmodule.h>

#define SILENT_SECONDS 60L
#define MOST_REDIRECTS 10L

typedef struct {
  CURL *(*init)(void);
  CURLcode (*set)(CURL *curl, CURLoption option, ...);
  CURLcode (*perform)(CURL *curl);
  void (*cleanup)(CURL *curl);
} Library;

/* GIMP brings one of the two along, and which depends on the distribution. */
static gboolean load(Library *library) {
  GModule *module = g_module_open("libcurl.so.4", G_MODULE_BIND_LOCAL);
  module = module ? module : g_module_open("libcurl-gnutls.so.4", G_MODULE_BIND_LOCAL);
  return module && g_module_symbol(module, "curl_easy_init", (void **)&library->init) &&
         g_module_symbol(module, "curl_easy_setopt", (void **)&library->set) &&
         g_module_symbol(module, "curl_easy_perform", (void **)&library->perform) &&
         g_module_symbol(module, "curl_easy_cleanup", (void **)&library->cleanup);
}

typedef struct {
  ClfxHttpTaker take;
  void *data;
  GError *error;
} Transfer;

static size_t on_body(const char *bytes, size_t size, size_t count, void *data) {
  Transfer *transfer = data;
  return transfer->take(transfer->data, bytes, size * count, &transfer->error) ? size * count : 0;
}

static int on_tick(void *cancellable, G_GNUC_UNUSED curl_off_t to_get, G_GNUC_UNUSED curl_off_t got,
                   G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent) {
  return g_cancellable_is_cancelled(cancellable);
}

gboolean clfx_http_get(const char *address, ClfxHttpTaker take, void *data,
                       GCancellable *cancellable, GError **error) {
  Library library;
  CURL *curl = load(&library) ? library.init() : NULL;
  if (!curl)
    return clfx_refuse(error,
                       _("Downloading needs libcurl. Install it, or save %s in a folder and "
                         "take it from there."),
                       address);
  Transfer transfer = {take, data, NULL};
  char cause[CURL_ERROR_SIZE] = "";
  library.set(curl, CURLOPT_URL, address);
  library.set(curl, CURLOPT_FOLLOWLOCATION, 1L);
  library.set(curl, CURLOPT_MAXREDIRS, MOST_REDIRECTS);
  library.set(curl, CURLOPT_FAILONERROR, 1L);
  library.set(curl, CURLOPT_NOSIGNAL, 1L);
  library.set(curl, CURLOPT_CONNECTTIMEOUT, SILENT_SECONDS);
  library.set(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  library.set(curl, CURLOPT_LOW_SPEED_TIME, SILENT_SECONDS);
  library.set(curl, CURLOPT_ERRORBUFFER, cause);
  library.set(curl, CURLOPT_WRITEFUNCTION, on_body);
  library.set(curl, CURLOPT_WRITEDATA, &transfer);
  library.set(curl, CURLOPT_XFERINFOFUNCTION, on_tick);
  library.set(curl, CURLOPT_XFERINFODATA, cancellable);
  library.set(curl, CURLOPT_NOPROGRESS, 0L);
  const CURLcode result = library.perform(curl);
  library.cleanup(curl);
  if (transfer.error)
    g_propagate_error(error, transfer.error);
  else if (result != CURLE_OK && !g_cancellable_set_error_if_cancelled(cancellable, error))
    clfx_refuse(error, _("The download failed: %s"), cause);
  return result == CURLE_OK;
}
