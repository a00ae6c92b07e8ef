/* Facts about this computer and this process. g_free the strings. */
#pragma once

#include <glib.h>

#ifdef G_OS_WIN32
#define CLFX_PROGRAM_ENDING ".exe"
#else
#define CLFX_PROGRAM_ENDING ""
#endif

/* The processors that this process may run on. GLib's count includes the forbidden ones. */
int clfx_usable_processors(void);

/* The processor time that this process and its children have used. */
double clfx_processor_seconds(void);

/* The file that holds this code, be it a program or a module, with links followed. */
char *clfx_own_file(void);

/* This code stays in the process, even if it is a module that its host closes. */
void clfx_stay_loaded(void);

/* The program's arguments, given main()'s, in the encoding of GLib's file names. */
GStrv clfx_own_arguments(char **argv);

/* The kernel and the architecture, for a report. */
char *clfx_system_name(void);

/* The OpenCL loader's file. */
extern const char clfx_opencl_library[];

/* Adds texts to `facts` that change with each boot, with the OpenCL drivers that are installed, and
 * with whatever decides which processes can reach each other. It loads no driver. */
void clfx_describe_drivers(GPtrArray *facts);

/* Adds a text that changes when the file is replaced, if there is such a file. */
void clfx_describe_file(GPtrArray *facts, const char *path);
