/* Only the copy of gettext that GLib has loaded will do. It is looked up and not imported, so that
 * a host with another one still gets clfx, in English. */
#include "plugin/base/system/language.h"

#include "plugin/base/system/win32.h"

#include <locale.h>

typedef struct {
  int sharing; /* whether the thread had a locale of its own */
  char *numbers;
} Before;

static GCallback in_gettext(const char *name) {
  HMODULE library = GetModuleHandleW(L"libintl-8.dll");
  return library ? (GCallback)GetProcAddress(library, name) : NULL;
}

void clfx_language_bind(const char *domain, const char *folder) {
  wchar_t *(*bind)(const char *, const wchar_t *) = (void *)in_gettext("libintl_wbindtextdomain");
  char *(*encode)(const char *, const char *) =
      (void *)in_gettext("libintl_bind_textdomain_codeset");
  g_autofree wchar_t *wide = clfx_win32_wide(folder);
  if (bind && encode && wide) {
    bind(domain, wide);
    encode(domain, "UTF-8");
  }
}

/* The C library has no category for messages here, and gettext asks Windows for the language. */
void clfx_language_follow_user(void) {
}

void *clfx_plain_numbers_begin(void) {
  Before *before = g_new(Before, 1);
  before->sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  before->numbers = g_strdup(setlocale(LC_NUMERIC, NULL));
  setlocale(LC_NUMERIC, "C");
  return before;
}

void clfx_plain_numbers_end(void *before) {
  g_autofree Before *was = before;
  g_autofree char *numbers = was->numbers;
  setlocale(LC_NUMERIC, numbers);
  _configthreadlocale(was->sharing);
}
