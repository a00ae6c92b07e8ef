#include "plugin/base/system/machine.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

const char clfx_opencl_library[] = "libOpenCL.so.1";

int clfx_usable_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                             : (int)g_get_num_processors();
}

static double seconds_of(int who) {
  struct rusage usage = {0};
  getrusage(who, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

double clfx_processor_seconds(void) {
  return seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN);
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

/* A module is linked with -z nodelete. */
void clfx_stay_loaded(void) {
}

GStrv clfx_own_arguments(char **argv) {
  return g_strdupv(argv);
}

char *clfx_system_name(void) {
  struct utsname kernel = {0};
  uname(&kernel);
  return g_strjoin(" ", kernel.sysname, kernel.release, kernel.machine, NULL);
}

void clfx_describe_file(GPtrArray *facts, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0)
    g_ptr_array_add(facts,
                    g_strdup_printf("%s %ju %jd %jd.%ld", path, (uintmax_t)status.st_ino,
                                    (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                                    status.st_mtim.tv_nsec));
}

/* The first line of a small file, or NULL. */
static char *read_line(const char *path) {
  char *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  text[strcspn(text, "\r\n")] = '\0';
  return text;
}

/* An .icd file names the driver's library. One without a path changes the linker's cache. */
static void add_driver(GPtrArray *facts, const char *path) {
  clfx_describe_file(facts, path);
  g_autofree char *library = g_str_has_suffix(path, ".icd") ? read_line(path) : NULL;
  if (library && g_path_is_absolute(library))
    clfx_describe_file(facts, library);
}

static void add_drivers(GPtrArray *facts, const char *place) {
  if (!place)
    return;
  g_autoptr(GDir) folder = g_dir_open(place, 0, NULL);
  if (!folder) {
    add_driver(facts, place);
    return;
  }
  for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
    g_autofree char *path = g_build_filename(place, name, NULL);
    if (g_str_has_suffix(name, ".icd"))
      add_driver(facts, path);
  }
}

static char *system_identity(void) {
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

void clfx_describe_drivers(GPtrArray *facts) {
  g_ptr_array_add(facts, system_identity());
  clfx_describe_file(facts, "/etc/ld.so.cache");
  add_drivers(facts, "/etc/OpenCL/vendors");
  add_drivers(facts, g_getenv("OCL_ICD_VENDORS"));
  add_drivers(facts, g_getenv("OPENCL_VENDOR_PATH"));
}
