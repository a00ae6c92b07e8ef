/* Hashes that stand for an image's content: of its source, and of all that was done to it. */
#pragma once

#include "plugin/engine/job.h"

guint64 clfx_signature_add(guint64 signature, guint64 value);
guint64 clfx_signature_add_format(guint64 signature, ClfxFormat format);
guint64 clfx_signature_add_step(guint64 signature, const ClfxStep *step); /* guides aside */
guint64 clfx_signature_of_source(const ClfxSource *source);
