#include "plugin/gimp/procedures/call.h"

#include "plugin/recipe/input-error.h"

gboolean clfx_call_require(const ClfxCall *call, int n_arguments, GError **error) {
  if (call->n_arguments >= n_arguments)
    return TRUE;
  return clfx_refuse(error, _("Too few arguments: the procedure needs %d, and was given %d."),
                     n_arguments, call->n_arguments);
}

const char *clfx_call_string(const ClfxCall *call, int index) {
  const char *text = call->arguments[index].data.d_string;
  return text ? text : "";
}

void clfx_call_return_int(ClfxCall *call, int value) {
  call->results[call->n_results++] = (GimpParam){GIMP_PDB_INT32, {.d_int32 = value}};
}

void clfx_call_return_string(ClfxCall *call, const char *text) {
  call->results[call->n_results++] =
      (GimpParam){GIMP_PDB_STRING, {.d_string = g_utf8_make_valid(text, -1)}};
}

gboolean clfx_call_cancel(GError **error) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
  return FALSE;
}
