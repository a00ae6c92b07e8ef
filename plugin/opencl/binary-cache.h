/* Built programs on disk. Nothing here can fail: what is missing or damaged is not found. */
#pragma once

#include <glib.h>

/* `key` holds everything that the binary depends on. */
GBytes *clfx_binary_cache_load(const char *key);
void clfx_binary_cache_save(const char *key, GBytes *binary);
