/* Preloaded into the clfx command or a driver, to give it faults at exact places.
 *
 * FAULT_JPEG=crash    reading any JPEG crashes the process
 * FAULT_JPEG=PATH     reading any JPEG makes the file PATH.PID, and waits until PATH exists
 * FAULT_ROOT=FOLDER   what this folder has is read in place of the same paths in /proc and /sys
 * FAULT_NO_XATTR=1    the file system has no extended attributes */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

int jpeg_start_decompress(void *decoder);

int jpeg_start_decompress(void *decoder) {
  const char *fault = getenv("FAULT_JPEG");
  if (fault && strcmp(fault, "crash") == 0)
    raise(SIGSEGV);
  if (fault) {
    char sign[PATH_MAX];
    snprintf(sign, sizeof sign, "%s.%d", fault, (int)getpid());
    close(creat(sign, 0600));
    while (access(fault, F_OK) != 0)
      usleep(10000);
  }
  int (*real)(void *) = dlsym(RTLD_NEXT, "jpeg_start_decompress");
  return real(decoder);
}

int open64(const char *file, int oflag, ...) {
  va_list arguments;
  va_start(arguments, oflag);
  const int mode = oflag & O_CREAT ? va_arg(arguments, int) : 0;
  va_end(arguments);
  const char *root = getenv("FAULT_ROOT");
  char other[PATH_MAX] = "";
  if (root && (strncmp(file, "/proc/", 6) == 0 || strncmp(file, "/sys/", 5) == 0))
    snprintf(other, sizeof other, "%s%s", root, file);
  return openat(AT_FDCWD, access(other, F_OK) == 0 ? other : file, oflag, mode);
}

int setxattr(const char *path, const char *name, const void *value, size_t size, int flags) {
  int (*real)(const char *, const char *, const void *, size_t, int) = dlsym(RTLD_NEXT, "setxattr");
  errno = ENOTSUP;
  return getenv("FAULT_NO_XATTR") ? -1 : real(path, name, value, size, flags);
}
