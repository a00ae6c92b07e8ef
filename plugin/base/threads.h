/* The process's pool of threads, which last from job to job. Work never queues for a thread, so
 * jobs that run at once cannot hold each other up. GLib's own pool is not used: its idle threads
 * are a setting of the whole process, which may be GIMP. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct ClfxThread ClfxThread;

/* Runs `function` on an idle thread, or on a new one. NULL if the system has none to give. */
ClfxThread *clfx_thread_start(void (*function)(void *data), void *data);

/* Waits for the function to return, and gives the thread back. */
void clfx_thread_finish(ClfxThread *thread);
