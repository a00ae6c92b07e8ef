/* Whose a process or an object is. */
#include "plugin/base/system/win32.h"

#include <aclapi.h>
#include <sddl.h>

static char *text_of(PSID identifier) {
  char *local = NULL;
  char *text = ConvertSidToStringSidA(identifier, &local) ? g_strdup(local) : NULL;
  LocalFree(local);
  return text;
}

char *clfx_win32_user_of(HANDLE process) {
  HANDLE token = NULL;
  if (!OpenProcessToken(process, TOKEN_QUERY, &token))
    return NULL;
  union {
    TOKEN_USER user;
    char bytes[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
  } found;
  DWORD size = 0;
  const gboolean is_known = GetTokenInformation(token, TokenUser, &found, sizeof found, &size);
  CloseHandle(token);
  return is_known ? text_of(found.user.User.Sid) : NULL;
}

gboolean clfx_win32_is_own(HANDLE object) {
  PSID owner = NULL;
  PSECURITY_DESCRIPTOR descriptor = NULL;
  if (GetSecurityInfo(object, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL,
                      NULL, &descriptor) != ERROR_SUCCESS)
    return FALSE;
  g_autofree char *theirs = text_of(owner), *ours = clfx_win32_user_of(GetCurrentProcess());
  LocalFree(descriptor);
  return ours && g_strcmp0(ours, theirs) == 0;
}
