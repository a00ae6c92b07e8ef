#include "plugin/runner/folder-lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define ATTEMPTS 200
#define PAUSE_MICROSECONDS 1000

int clfx_folder_lock(const char *path) {
  const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  for (int i = 0; folder >= 0 && i < ATTEMPTS; i++) {
    if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
      break;
    g_usleep(PAUSE_MICROSECONDS);
  }
  return folder;
}

void clfx_folder_unlock(int folder) {
  /* Closing alone would leave it locked for as long as a forked child holds a copy. */
  flock(folder, LOCK_UN);
  close(folder);
}
