/* The .cl files, embedded at build time with their includes expanded. */
#pragma once

typedef struct {
  const char *name; /* the file's, without its ending */
  const char *text;
} ClfxProgramSource;

/* Ends with a NULL name. */
extern const ClfxProgramSource clfx_program_sources[];
