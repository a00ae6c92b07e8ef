/* A child process, with a channel to it. For batches, which only Linux has. */
#pragma once

#include "plugin/base/system/channel.h"

typedef struct {
  /* Either a program, whose standard input is the channel... */
  const char *const *arguments;
  char **environment; /* NULL: this process's */
  const char *folder; /* NULL: this process's */
  /* ...or a function, in a copy of this process, which must have started no thread. That saves
   * loading the libraries again. */
  void (*serve)(void *data, ClfxChannel *channel);
  void *data;
  /* It dies with this process, and a program's output goes to the channel too. */
  gboolean is_captive;
} ClfxProcessStart;

typedef struct {
  GPid id;
  ClfxChannel *channel; /* NULL while there is no process */
} ClfxProcess;

gboolean clfx_process_start(ClfxProcess *process, ClfxProcessStart start, GError **error);

gboolean clfx_process_has_ended(const ClfxProcess *process);

/* Closes the channel, and waits for the process to end. */
void clfx_process_finish(ClfxProcess *process);

/* The same, after killing it with all that a function has started. */
void clfx_process_kill(ClfxProcess *process);

/* In a program that was started so, the channel to its parent. */
ClfxChannel *clfx_process_parent(void);

/* From now on the standard streams lead nowhere. With `keep_errors`, output and errors still show.
 */
void clfx_process_detach_streams(gboolean keep_errors);

gboolean clfx_process_has_terminal(void);

/* From now on Ctrl-C and its like only make clfx_process_is_asked_to_stop() true, and a limit on
 * a file's size is a write error like any other. */
void clfx_process_catch_signals(void);
gboolean clfx_process_is_asked_to_stop(void);
