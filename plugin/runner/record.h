/* What is known about the devices under one fingerprint: a file in the user's cache folder, shared
 * by clients and helpers. Losing it, or being unable to write it, costs only time. */
#pragma once

#include "plugin/engine/job.h"
#include "plugin/runner/trouble.h"

typedef struct ClfxRecord ClfxRecord;

/* Absolute. g_free it. */
char *clfx_record_path(const char *fingerprint);

/* Empty if the file is missing or damaged. */
ClfxRecord *clfx_record_load(const char *path);
void clfx_record_free(ClfxRecord *record);

/* The devices were listed, and none is better than our own CPU code. */
gboolean clfx_record_has_no_gpu(const ClfxRecord *record);

/* The trouble that still stands against a device (CLFX_ANY_DEVICE: the best) or against all. */
gboolean clfx_record_find_trouble(const ClfxRecord *record, int index, ClfxTrouble *trouble);

/* Whether the user has had a notice of that trouble. */
gboolean clfx_record_was_told(const ClfxRecord *record, const ClfxTrouble *trouble);

/* Whether the best device took longer over this job's passes than the CPU would have. */
gboolean clfx_record_is_slow(const ClfxRecord *record, const ClfxJob *job);

/* These change the file. `best` is CLFX_ANY_DEVICE if no device is usable. */
void clfx_record_note_listing(const char *path, int best, gboolean is_gpu);
void clfx_record_note_trouble(const char *path, const ClfxTrouble *trouble, gboolean told);
void clfx_record_note_slow(const char *path, const ClfxJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClfxRecord, clfx_record_free)
