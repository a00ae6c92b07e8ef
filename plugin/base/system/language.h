/* The language of messages, and the way that numbers are written. */
#pragma once

/* Where GLib's gettext finds the domain's catalogues. It gives their texts in UTF-8. */
void clfx_language_bind(const char *domain, const char *folder);

/* In a program: from now on messages, and nothing else, follow the user's locale. */
void clfx_language_follow_user(void);

/* Between these two, printf on this thread writes a decimal point. The second takes the first's
 * result. */
void *clfx_plain_numbers_begin(void);
void clfx_plain_numbers_end(void *before);
