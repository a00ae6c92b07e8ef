#include "plugin/base/system/language.h"

#include <libintl.h>
#include <locale.h>
#include <stddef.h>

void clfx_language_bind(const char *domain, const char *folder) {
  bindtextdomain(domain, folder);
  bind_textdomain_codeset(domain, "UTF-8");
}

void clfx_language_follow_user(void) {
  setlocale(LC_MESSAGES, "");
}

void *clfx_plain_numbers_begin(void) {
  return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

void clfx_plain_numbers_end(void *before) {
  freelocale(uselocale(before));
}
