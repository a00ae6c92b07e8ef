/* With memory.h, every call that only Linux has. A port to another system starts there. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* The processors that this process may run on. GLib's count includes the forbidden ones. */
int clfx_usable_processors(void);

/* A descriptor of `bytes` zeroed bytes that another process can map too, or -1. */
int clfx_shared_memory_new(size_t bytes);

/* Maps all of it for reading and writing, or returns NULL. munmap() it. */
void *clfx_shared_memory_map(int fd, size_t bytes);

/* Frees the pages, even where another process still maps them. */
void clfx_shared_memory_discard(void *memory, size_t bytes);

/* The file that holds this code, be it a program or a module, with links followed. g_free it. */
char *clfx_own_file(void);

/* A short path to an open descriptor's file. g_free it. */
char *clfx_descriptor_path(int fd);

/* Text that changes with each boot, GPU driver and namespace of process IDs. g_free it. */
char *clfx_system_identity(void);

/* Whether the other end of a Unix socket is a process of this user. */
gboolean clfx_peer_is_same_user(int socket);

/* For a child that has just been forked: it is killed when the thread that forked it ends. */
void clfx_die_with_parent(void);
