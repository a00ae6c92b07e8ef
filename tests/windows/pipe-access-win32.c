/* Prints this user's identifier, and then the owner and the access list of the pipe that is named.
 */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <aclapi.h>
#include <sddl.h>
#include <stdio.h>

int main(int argc, char **argv) {
  const SECURITY_INFORMATION parts = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
  HANDLE token = NULL;
  TOKEN_USER user[16];
  PSECURITY_DESCRIPTOR descriptor = NULL;
  char *identifier = NULL, *text = NULL;
  if (argc != 2 || !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) ||
      !GetTokenInformation(token, TokenUser, user, sizeof user, &(DWORD){0}) ||
      !ConvertSidToStringSidA(user->User.Sid, &identifier))
    return 1;
  HANDLE pipe = CreateFileA(argv[1], GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
  if (GetSecurityInfo(pipe, SE_KERNEL_OBJECT, parts, NULL, NULL, NULL, NULL, &descriptor) ||
      !ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor, SDDL_REVISION_1, parts,
                                                            &text, NULL))
    return 1;
  printf("%s %s\n", identifier, text);
  return 0;
}
