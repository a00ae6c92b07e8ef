/* Copies the host's pixels into memory, a little whenever the main loop is idle. The host may be
 * called on the main thread alone, so frames are rendered from these copies. */
#pragma once

#include "ui/host.h"
#include "ui/toolkit/widgets.h"

typedef struct ClfxLoader ClfxLoader;

/* `progressed` is told after each piece, the last one and a failed one included. */
ClfxLoader *clfx_loader_new(ClfxListener progressed);
void clfx_loader_free(ClfxLoader *loader);

/* The copy belongs to the loader. Its rectangle and format are known at once. */
const ClfxPixels *clfx_loader_add(ClfxLoader *loader, const ClfxHostPixels *from, GError **error);

gboolean clfx_loader_is_done(const ClfxLoader *loader);
int clfx_loader_percent(const ClfxLoader *loader);
/* The error that stopped the loader, or NULL. */
const GError *clfx_loader_error(const ClfxLoader *loader);
