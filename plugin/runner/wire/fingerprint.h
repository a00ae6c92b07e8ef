/* Names this build together with the OpenCL that it would find, without loading any. A helper or a
 * log serves only its own fingerprint, so a new driver, device or boot starts afresh. */
#pragma once

/* Hexadecimal digits. g_free it. */
char *clfx_fingerprint(void);
