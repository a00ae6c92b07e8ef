/* An operation's `error` property, and the notifications that have to wait. */
#include "plugin/base/i18n.h"
#include "plugin/gegl/operation.h"
#include "plugin/gegl/properties.h"

/* GIMP 3.0 cuts off lines that it has to wrap, and its dialog grows with each line. */
enum { COLUMNS = 40, MOST_LINES = 5 };

typedef struct {
  GWeakRef operation;
  ClfxDeed deed;
  const char *property;
} Errand;

static gboolean run_errand(void *data) {
  g_autofree Errand *errand = data;
  g_autoptr(GObject) operation = g_weak_ref_get(&errand->operation);
  g_weak_ref_clear(&errand->operation);
  if (operation && GEGL_OPERATION(operation)->node)
    errand->deed((ClfxOperation *)operation, errand->property);
  return G_SOURCE_REMOVE;
}

void clfx_do_later(ClfxOperation *self, ClfxDeed deed, const char *property) {
  Errand *errand = g_new(Errand, 1);
  *errand = (Errand){.deed = deed, .property = property};
  g_weak_ref_init(&errand->operation, self);
  g_idle_add(run_errand, errand);
}

void clfx_notify_now(ClfxOperation *self, const char *property) {
  self->notifying = TRUE;
  g_object_notify(G_OBJECT(self), property);
  self->notifying = FALSE;
}

void clfx_problem_set(ClfxOperation *self, const GError *error) {
  const char *problem = error ? error->message : NULL;
  if (g_strcmp0(problem, self->problem) == 0)
    return;
  g_free(self->problem);
  self->problem = g_strdup(problem);
  self->problem_logged = FALSE;
  clfx_notify_later(self, "error");
  clfx_notify_later(self, "has-error");
}

GParamSpec *clfx_problem_property_new(void) {
  GParamSpec *property = g_param_spec_string("error", _("The filter cannot run"),
                                             _("Why the image is not filtered as it should be"), "",
                                             G_PARAM_READWRITE);
  gegl_param_spec_set_property_key(property, "error", "true");
  gegl_param_spec_set_property_key(property, "visible", "has-error");
  return property;
}

/* The end of the line that starts at `text`: the last space that fits, or else the last column. */
static const char *end_of_line(const char *text) {
  if (g_utf8_strlen(text, -1) <= COLUMNS)
    return text + strlen(text);
  const char *limit = g_utf8_offset_to_pointer(text, COLUMNS);
  const char *space = g_strrstr_len(text, limit - text + 1, " ");
  return space ? space : limit;
}

char *clfx_problem_text(const char *problem) {
  g_autofree char *valid = g_strdelimit(g_utf8_make_valid(problem ? problem : "", -1), "\n", ' ');
  GString *text = g_string_new(NULL);
  const char *rest = valid;
  for (int line = 0; *rest && line < MOST_LINES; line++) {
    const char *end = end_of_line(rest);
    g_string_append_printf(text, "%s%.*s", line ? "\n" : "", (int)(end - rest), rest);
    rest = end + (*end == ' ');
  }
  return g_string_free(g_string_append(text, *rest ? "…" : ""), FALSE);
}
