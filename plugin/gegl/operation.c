#include "plugin/gegl/operation.h"

#include "plugin/base/folders.h"
#include "plugin/base/i18n.h"
#include "plugin/gegl/properties.h"
#include "plugin/gegl/runners.h"

#define MENU "<Image>/Filters/OpenCL"

static GObjectClass *parent_class;

static gboolean is_guided_variant(const ClfxKind *kind) {
  return kind->guide && !kind->guide->required;
}

char *clfx_kind_name(const ClfxKind *kind) {
  return g_strconcat(kind->filter ? kind->filter->name : "recipe",
                     is_guided_variant(kind) ? "-guided" : "", NULL);
}

static void attach(GeglOperation *operation) {
  GEGL_OPERATION_CLASS(parent_class)->attach(operation);
  clfx_settings_refresh_lists((ClfxOperation *)operation);
  const ClfxParam *guide = clfx_kind_of(operation)->guide;
  if (!guide)
    return;
  g_autofree char *label = clfx_plain_label(guide->label);
  GParamSpec *pad = g_param_spec_object("aux", label, _(guide->help), GEGL_TYPE_BUFFER,
                                        G_PARAM_READWRITE | GEGL_PARAM_PAD_INPUT);
  gegl_operation_create_pad(operation, pad);
  g_param_spec_sink(pad);
}

static ClfxPad source_of(GeglOperation *operation, const char *pad) {
  const GeglRectangle *bounds = gegl_node_has_pad(operation->node, pad)
                                    ? gegl_operation_source_get_bounding_box(operation, pad)
                                    : NULL;
  if (!bounds || gegl_rectangle_is_empty(bounds))
    return (ClfxPad){0};
  const Babl *format = gegl_operation_get_source_format(operation, pad);
  return (ClfxPad){*bounds, format ? format : babl_format("RGBA float")};
}

static gboolean is_same_pad(ClfxPad a, ClfxPad b) {
  return a.format == b.format && gegl_rectangle_equal(&a.bounds, &b.bounds);
}

/* Waits for a missing look to appear. Then, or after a failed run, all is computed afresh. */
static gboolean retry(void *data) {
  ClfxOperation *self = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(ClfxRecipe) recipe = clfx_settings_recipe(self, &error);
  if (recipe && error)
    return G_SOURCE_CONTINUE;
  self->retry_timer = 0;
  if (self->problem && GEGL_OPERATION(self)->node) {
    self->current = FALSE;
    gegl_operation_invalidate(GEGL_OPERATION(self), NULL, TRUE);
    clfx_notify_now(self, "has-error");
  }
  return G_SOURCE_REMOVE;
}

static void retry_soon(ClfxOperation *self) {
  if (!self->retry_timer)
    self->retry_timer = g_timeout_add_seconds(1, retry, self);
}

static void renew_rendering(ClfxOperation *self) {
  g_clear_pointer(&self->rendering, clfx_rendering_free);
  g_autoptr(GError) error = NULL, failure = NULL;
  g_autoptr(ClfxRecipe) recipe = clfx_settings_recipe(self, &error);
  self->lacks_look = recipe && error;
  if (self->lacks_look)
    retry_soon(self);
  g_clear_object(&self->stack.layer);
  self->stack = clfx_stack_survey(GEGL_OPERATION(self), self->input, recipe);
  if (recipe && self->stack.pad.format)
    self->rendering = clfx_rendering_new(g_steal_pointer(&recipe), self->stack.pad, self->aux,
                                         &self->kept, &self->outlines, &failure);
  if (self->rendering && clfx_rendering_is_neutral(self->rendering))
    g_clear_pointer(&self->rendering, clfx_rendering_free);
  self->run_failed = FALSE;
  clfx_problem_set(self, failure ? failure : error);
}

static void prepare(GeglOperation *operation) {
  ClfxOperation *self = (ClfxOperation *)operation;
  const ClfxPad input = source_of(operation, "input"), aux = source_of(operation, "aux");
  const gboolean same_pads = is_same_pad(input, self->input) && is_same_pad(aux, self->aux) &&
                             clfx_stack_is_current(operation, &self->stack);
  if (!same_pads)
    clfx_figures_forget(&self->kept);
  if (!self->current || !same_pads) {
    self->input = input;
    self->aux = aux;
    self->current = TRUE;
    renew_rendering(self);
  }
  const Babl *source = input.format ? input.format : babl_format("RGBA float");
  gegl_operation_set_format(operation, "input", source);
  gegl_operation_set_format(operation, "output",
                            self->rendering ? clfx_rendering_format(self->rendering) : source);
  if (aux.format)
    gegl_operation_set_format(operation, "aux", aux.format);
}

static GeglRectangle get_bounding_box(GeglOperation *operation) {
  return source_of(operation, "input").bounds;
}

static GeglRectangle get_required_for_output(GeglOperation *operation, const char *pad,
                                             const GeglRectangle *area) {
  const ClfxOperation *self = (ClfxOperation *)operation;
  if (!self->rendering)
    return *area;
  return g_str_equal(pad, "aux") ? self->aux.bounds : clfx_rendering_needs(self->rendering, *area);
}

static GeglRectangle get_cached_region(GeglOperation *operation, const GeglRectangle *area) {
  const ClfxOperation *self = (ClfxOperation *)operation;
  return self->rendering ? clfx_rendering_worthwhile_area(self->rendering, *area) : *area;
}

static GeglRectangle get_invalidated_by_change(GeglOperation *operation, const char *pad,
                                               const GeglRectangle *change) {
  ClfxOperation *self = (ClfxOperation *)operation;
  const gboolean is_aux = g_str_equal(pad, "aux");
  if (!self->rendering)
    clfx_figures_forget(&self->kept);
  else if (is_aux)
    clfx_rendering_measure_again(self->rendering);
  else
    return clfx_rendering_affected_area(self->rendering, *change);
  return is_aux ? self->input.bounds : *change;
}

static gboolean render(ClfxOperation *self, GeglOperationContext *context, GeglRectangle area) {
  GeglBuffer *input = GEGL_BUFFER(gegl_operation_context_get_object(context, "input"));
  const ClfxBuffers buffers = {.input = self->stack.layer ? self->stack.layer : input,
                               .aux =
                                   GEGL_BUFFER(gegl_operation_context_get_object(context, "aux")),
                               .output = gegl_operation_context_get_target(context, "output")};
  /* A node that is told not to cache has room only for what was asked of it. */
  gegl_rectangle_intersect(&area, &area, gegl_buffer_get_extent(buffers.output));
  g_autoptr(GError) error = NULL;
  if (clfx_rendering_run(self->rendering, buffers, area, &error)) {
    if (self->run_failed)
      retry_soon(self);
    return TRUE;
  }
  /* Whoever applies a filter has closed its dialog, and would not see the `error` property. */
  if (g_strcmp0(error->message, self->problem) != 0)
    clfx_tell_user(error->message);
  clfx_problem_set(self, error);
  self->problem_logged = self->run_failed = TRUE;
  return FALSE;
}

/* A script has no dialog to show the error in, and nor has a filter that came with an XCF. */
static void report_problem(ClfxOperation *self) {
  if (!self->problem || self->problem_logged)
    return;
  self->problem_logged = TRUE;
  g_message("%s: %s", gegl_operation_get_name(GEGL_OPERATION(self)), self->problem);
  if (self->lacks_look && self->stack.is_gimp && !self->was_edited)
    clfx_tell_user_once(self->problem);
}

static gboolean process(GeglOperation *operation, GeglOperationContext *context,
                        G_GNUC_UNUSED const char *pad, const GeglRectangle *area,
                        G_GNUC_UNUSED int level) {
  ClfxOperation *self = (ClfxOperation *)operation;
  report_problem(self);
  if (!self->rendering || !render(self, context, *area))
    gegl_operation_context_set_object(context, "output",
                                      gegl_operation_context_get_object(context, "input"));
  return TRUE;
}

/* The class */

static void finalize(GObject *object) {
  ClfxOperation *self = (ClfxOperation *)object;
  clfx_settings_clear(self);
  g_clear_handle_id(&self->retry_timer, g_source_remove);
  g_clear_object(&self->stack.layer);
  g_clear_pointer(&self->rendering, clfx_rendering_free);
  g_free(self->problem);
  parent_class->finalize(object);
}

static gboolean has_chain_editor(void) {
  g_autofree char *plug_in = clfx_program_path(CLFX_GIMP_3_PLUG_IN_FILE);
  return g_file_test(plug_in, G_FILE_TEST_EXISTS);
}

static char *title_of(const ClfxKind *kind) {
  if (!kind->filter)
    return clfx_plain_label(has_chain_editor() ? N_("Filter Chain as Text") : N_("Filter C_hain"));
  g_autofree char *label =
      clfx_plain_label(kind->filter->operation_label && !kind->guide ? kind->filter->operation_label
                                                                     : kind->filter->label);
  /* Translators: a menu entry, such as "Surface Blur with Guide". */
  return is_guided_variant(kind) ? g_strdup_printf(_("%s with Guide"), label)
                                 : g_steal_pointer(&label);
}

/* NULL where the menu has the filter already. GIMP's search still finds it. */
static char *menu_of(const ClfxKind *kind) {
  if (!kind->filter)
    return has_chain_editor() ? NULL : g_strdup(MENU);
  g_autofree char *group = clfx_plain_label(clfx_group_label(kind->filter->group));
  return is_guided_variant(kind) || kind->filter->finds_object ? NULL
                                                               : g_strconcat(MENU "/", group, NULL);
}

/* There is no `op-version` key: GIMP discards an XCF's filter whose version differs. */
static void set_keys(GeglOperationClass *class, const ClfxKind *kind) {
  const ClfxFilter *filter = kind->filter;
  g_autofree char *short_name = clfx_kind_name(kind), *title = title_of(kind);
  g_autofree char *name = g_strconcat("clfx:", short_name, NULL);
  gegl_operation_class_set_keys(class, "name", name, "title", title, "description",
                                filter ? _(filter->blurb) : _("Run several filters as one step"),
                                "categories", "clfx", NULL);
  g_autofree char *menu = menu_of(kind);
  if (menu)
    gegl_operation_class_set_key(class, "gimp:menu-path", menu);
  if (filter && filter->adds_alpha)
    gegl_operation_class_set_key(class, "needs-alpha", "true");
}

void clfx_operation_class_init(ClfxOperationClass *class, const ClfxKind *kind) {
  parent_class = g_type_class_peek_parent(class);
  class->kind = *kind;

  GObjectClass *object = G_OBJECT_CLASS(class);
  object->finalize = finalize;
  clfx_settings_install(object, kind);

  GeglOperationClass *operation = GEGL_OPERATION_CLASS(class);
  operation->attach = attach;
  operation->prepare = prepare;
  operation->get_bounding_box = get_bounding_box;
  operation->get_required_for_output = get_required_for_output;
  operation->get_cached_region = get_cached_region;
  operation->get_invalidated_by_change = get_invalidated_by_change;
  operation->process = process;
  operation->threaded = FALSE; /* The engine has threads of its own. */
  set_keys(operation, kind);
}
