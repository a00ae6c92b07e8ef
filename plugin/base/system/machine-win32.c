#include "plugin/base/system/machine.h"

#include "plugin/base/system/files.h"
#include "plugin/base/system/win32.h"

#define LONGEST_PATH 32768
#define TICKS_PER_SECOND 1e7

#define VENDORS L"SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define CONTROL L"SYSTEM\\CurrentControlSet\\Control\\"
#define DISPLAY_ADAPTERS CONTROL L"Class\\{4d36e968-e325-11ce-bfc1-08002be10318}"
#define BOOTS CONTROL L"Session Manager\\Memory Management\\PrefetchParameters"

const char clfx_opencl_library[] = "OpenCL.dll";

/* On Windows, GLib's count honours the affinity. */
int clfx_usable_processors(void) {
  return (int)g_get_num_processors();
}

static double ticks_of(FILETIME time) {
  return (double)((guint64)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

/* Only a job counts the children's time. The helper's worker has one of its own. */
double clfx_processor_seconds(void) {
  FILETIME start, end, kernel = {0}, user = {0};
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job = {0};
  GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
  QueryInformationJobObject(NULL, JobObjectBasicAccountingInformation, &job, sizeof job, NULL);
  const double in_job = (double)(job.TotalKernelTime.QuadPart + job.TotalUserTime.QuadPart);
  return MAX(ticks_of(kernel) + ticks_of(user), in_job) / TICKS_PER_SECOND;
}

static HMODULE module_at(const void *address, DWORD flags) {
  HMODULE module = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, address, &module);
  return module;
}

char *clfx_win32_file_at(const void *address) {
  g_autofree wchar_t *path = g_new0(wchar_t, LONGEST_PATH);
  GetModuleFileNameW(module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT), path,
                     LONGEST_PATH);
  char *narrow = clfx_win32_narrow(path);
  return narrow ? narrow : g_strdup("clfx");
}

char *clfx_own_file(void) {
  return clfx_win32_file_at(clfx_opencl_library);
}

void clfx_stay_loaded(void) {
  module_at(clfx_opencl_library, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

GStrv clfx_own_arguments(G_GNUC_UNUSED char **argv) {
  return g_win32_get_command_line();
}

char *clfx_system_name(void) {
  g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
  return g_strconcat(name ? name : "Windows", " x86_64", NULL);
}

void clfx_describe_file(GPtrArray *facts, const char *path) {
  const ClfxFileStatus status = clfx_file_status(path);
  if (status.modified[0])
    g_ptr_array_add(facts, g_strdup_printf("%s %jd %jd %jd.%jd", path, status.inode, status.size,
                                           status.modified[0], status.modified[1]));
}

static void add_file(GPtrArray *facts, const wchar_t *path) {
  g_autofree char *narrow = clfx_win32_narrow(path);
  if (narrow)
    clfx_describe_file(facts, narrow);
}

/* The loader finds a driver as the name of a value here... */
static void add_vendors(GPtrArray *facts) {
  HKEY key = NULL;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, VENDORS, 0, KEY_READ, &key) != ERROR_SUCCESS)
    return;
  wchar_t name[1024];
  for (DWORD i = 0; RegEnumValueW(key, i, name, &(DWORD){G_N_ELEMENTS(name)}, NULL, NULL, NULL,
                                  NULL) == ERROR_SUCCESS;
       i++)
    add_file(facts, name);
  RegCloseKey(key);
}

/* ...or through its display adapter. */
static void add_adapters(GPtrArray *facts) {
  HKEY key = NULL;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, DISPLAY_ADAPTERS, 0, KEY_READ, &key) != ERROR_SUCCESS)
    return;
  wchar_t name[256], version[256];
  for (DWORD i = 0; RegEnumKeyW(key, i, name, G_N_ELEMENTS(name)) == ERROR_SUCCESS; i++)
    if (RegGetValueW(key, name, L"DriverVersion", RRF_RT_REG_SZ, NULL, version,
                     &(DWORD){sizeof version}) == ERROR_SUCCESS)
      g_ptr_array_add(facts, g_strdup_printf("adapter %lu %ls", i, version));
  RegCloseKey(key);
}

/* Each logon has its own helpers, and so has an elevated process. */
static char *system_identity(void) {
  DWORD boot = 0, size = 0;
  RegGetValueW(HKEY_LOCAL_MACHINE, BOOTS, L"BootId", RRF_RT_REG_DWORD, NULL, &boot,
               &(DWORD){sizeof boot});
  HANDLE token = NULL;
  TOKEN_STATISTICS logon = {0};
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
    GetTokenInformation(token, TokenStatistics, &logon, sizeof logon, &size);
    CloseHandle(token);
  }
  return g_strdup_printf("%lu %ld %lu", boot, logon.AuthenticationId.HighPart,
                         logon.AuthenticationId.LowPart);
}

void clfx_describe_drivers(GPtrArray *facts) {
  g_ptr_array_add(facts, system_identity());
  add_vendors(facts);
  add_adapters(facts);
}
