/* Bytes in both directions between two processes. One thread may read while another writes. */
#pragma once

#include "plugin/base/system/handle.h"

typedef struct ClfxChannel ClfxChannel;

/* Takes the handle. */
ClfxChannel *clfx_channel_new(ClfxHandle handle);
void clfx_channel_free(ClfxChannel *channel);

/* The other end sees the channel close, while other threads here may still use it. */
void clfx_channel_shut(ClfxChannel *channel);

/* These never wait. They return the bytes that moved, or -1 once the other end has gone. */
gssize clfx_channel_read(ClfxChannel *channel, void *bytes, size_t most);
gssize clfx_channel_write(ClfxChannel *channel, const void *bytes, size_t most);

/* Whether G_IO_IN or G_IO_OUT, as asked for, comes about within the wait, or the channel closes. */
gboolean clfx_channel_wait(ClfxChannel *channel, GIOCondition condition, ClfxWait wait);

/* Waits until one of them is readable. Any may be NULL. For batches, which only Linux has. */
void clfx_channels_wait(ClfxChannel *const *channels, int count, gboolean *readable, ClfxWait wait);

/* Gives the other end a copy of `handle`, which must stay open through the next write. The result
 * has to be among the bytes of that write, and is never 0 unless this fails. On Windows, only
 * the end that a listener accepted can pass one. */
guint64 clfx_channel_pass(ClfxChannel *channel, ClfxHandle handle);

/* The handle for a token that has just been read, which is then the caller's; or none. */
ClfxHandle clfx_channel_claim(ClfxChannel *channel, guint64 token);
