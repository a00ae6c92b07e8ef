#include "plugin/base/system.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

int clfx_usable_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                             : (int)g_get_num_processors();
}

int clfx_shared_memory_new(size_t bytes) {
  const int fd = memfd_create("clfx-pixels", MFD_CLOEXEC);
  if (fd < 0 || ftruncate(fd, (off_t)bytes) == 0)
    return fd;
  close(fd);
  return -1;
}

/* One call that maps every page is much cheaper than a fault for each. */
void *clfx_shared_memory_map(int fd, size_t bytes) {
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

void clfx_shared_memory_discard(void *memory, size_t bytes) {
  madvise(memory, bytes, MADV_REMOVE);
}

char *clfx_own_file(void) {
  static const char anchor = 0;
  Dl_info info;
  struct link_map *object = NULL;
  /* The dynamic linker names modules, and leaves the main program's name empty. */
  const gboolean is_module =
      dladdr1(&anchor, &info, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name;
  char *path =
      is_module ? realpath(object->l_name, NULL) : g_file_read_link("/proc/self/exe", NULL);
  /* A module may have been uninstalled since it was loaded. */
  return path ? path : g_strdup(is_module ? object->l_name : "clfx");
}

char *clfx_descriptor_path(int fd) {
  return g_strdup_printf("/proc/self/fd/%d", fd);
}

char *clfx_system_identity(void) {
  g_autofree char *boot = NULL;
  struct stat process_ids = {0}, gpus = {0};
  g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
  stat("/proc/self/ns/pid", &process_ids);
  stat("/dev/dri", &gpus);
  /* The times of the last two change with use, so only their presence counts. */
  return g_strdup_printf("%s %ju %jd.%ld %d %d", boot ? boot : "", (uintmax_t)process_ids.st_ino,
                         (intmax_t)gpus.st_mtim.tv_sec, gpus.st_mtim.tv_nsec,
                         access("/dev/kfd", F_OK), access("/proc/driver/nvidia", F_OK));
}

gboolean clfx_peer_is_same_user(int socket) {
  struct ucred peer = {0};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

void clfx_die_with_parent(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}
