#include "plugin/runner/wire/helper-place.h"

#include "plugin/base/folders.h"
#include "plugin/base/system.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#define DIGITS 20

/* How the variables that loaders and drivers read begin. */
static const char *const VARIABLE_PREFIXES[] = {
    "AMD_",       "CL_",  "CUDA_",    "DRI_PRIME", "GPU_",
    "HIP_",       "HSA_", "IGC_",     "MESA_",     "LD_LIBRARY_PATH",
    "LD_PRELOAD", "NEO",  "NVIDIA_",  "OCL",       "OPENCL_",
    "POCL_",      "ROC",  "RUSTICL_", "ZE_",       "__NV",
};

static void add_file(GPtrArray *facts, const char *path) {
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
  add_file(facts, path);
  g_autofree char *library = g_str_has_suffix(path, ".icd") ? read_line(path) : NULL;
  if (library && g_path_is_absolute(library))
    add_file(facts, library);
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

static void add_variables(GPtrArray *facts) {
  g_auto(GStrv) environment = g_get_environ();
  for (char **variable = environment; *variable; variable++)
    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLE_PREFIXES); i++)
      if (g_str_has_prefix(*variable, VARIABLE_PREFIXES[i]))
        g_ptr_array_add(facts, g_strdup(*variable));
}

static int compare_facts(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

char *clfx_fingerprint(void) {
  g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *helper = clfx_program_path(CLFX_HELPER_FILE);
  add_file(facts, helper);
  add_file(facts, "/etc/ld.so.cache");
  g_ptr_array_add(facts, g_strdup(CLFX_VERSION));
  g_ptr_array_add(facts, clfx_system_identity());
  add_drivers(facts, "/etc/OpenCL/vendors");
  add_drivers(facts, g_getenv("OCL_ICD_VENDORS"));
  add_drivers(facts, g_getenv("OPENCL_VENDOR_PATH"));
  add_variables(facts);
  g_ptr_array_add(facts, g_strdup(g_get_user_cache_dir()));
  g_ptr_array_sort(facts, compare_facts);
  g_ptr_array_add(facts, NULL);

  g_autofree char *text = g_strjoinv("\n", (char **)facts->pdata);
  char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  digest[DIGITS] = '\0';
  return digest;
}
