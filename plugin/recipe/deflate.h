/* zlib streams in memory. */
#pragma once

#include <glib.h>

/* `head` as it is, followed by the stream. */
GBytes *clfx_deflate_after(const void *head, size_t head_bytes, const void *data, size_t bytes);

/* FALSE unless the stream is whole, and holds just `wanted` bytes. */
gboolean clfx_inflate_exactly(const void *from, size_t length, void *to, size_t wanted);
