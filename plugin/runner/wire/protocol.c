#include "plugin/runner/wire/protocol.h"

#include "plugin/recipe/lut-table.h"
#include "plugin/recipe/outlines.h"
#include "plugin/recipe/recipe-text.h"

#define IMAGE "(iiyybyt)"
#define GUIDE "(ay" IMAGE "ii)"
/* The ICC profile, which is empty for sRGB, the recipe's colour tables in their order, the
 * figures if there are any, and each step's outline, which may be empty. */
#define EXTRAS "(ayaayayaay)"
#define MOVE "(i(iiii)utt)"
#define DEVICE "(isssytdms)"
#define REPLY_WITH(figures) "(ms(yyis)(iitttttddd" figures "))"
#define REPLY REPLY_WITH("@ay")

/* Far beyond GIMP's limit, and far from overflowing an int. */
#define MAX_COORDINATE (1 << 24)

#define ANSWER_SECONDS 0.1

static const char *const types[CLFX_MESSAGE_COUNT] = {
    [CLFX_MESSAGE_LIST] = "d",
    [CLFX_MESSAGE_JOB] = "(ay" IMAGE "(iiii)a" GUIDE "bbbbbbbtd" EXTRAS ")",
    [CLFX_MESSAGE_MOVED] = "()",
    [CLFX_MESSAGE_CANCEL] = "()",
    [CLFX_MESSAGE_WELCOME] = "i",
    [CLFX_MESSAGE_BEAT] = "(yi)",
    [CLFX_MESSAGE_PROGRESS] = "d",
    [CLFX_MESSAGE_TRANSFER] = MOVE,
    [CLFX_MESSAGE_DEVICES] = ("(a" DEVICE "ms)"),
    [CLFX_MESSAGE_DONE] = (REPLY_WITH("ay")),
};

const ClfxProtocol clfx_helper_protocol = {types, CLFX_MESSAGE_COUNT, CLFX_MAX_BODY_BYTES};

void clfx_send_answer(ClfxChannel *channel, ClfxMessageType type) {
  clfx_message_send(channel, type, NULL, CLFX_NO_HANDLE, clfx_wait_seconds(ANSWER_SECONDS, NULL));
}

static GVariant *encode_image(const ClfxSource *source) {
  const ClfxFormat format = source->format;
  return g_variant_new(IMAGE, source->width, source->height, format.type, format.colors,
                       format.alpha, format.light, source->revision);
}

static gboolean decode_image(GVariant *image, ClfxSource *source) {
  guint8 type = 0, colors = 0, light = 0;
  gboolean alpha = FALSE;
  g_variant_get(image, IMAGE, &source->width, &source->height, &type, &colors, &alpha, &light,
                &source->revision);
  source->format = (ClfxFormat){type, colors, alpha, light};
  return source->width > 0 && source->width <= MAX_COORDINATE && source->height > 0 &&
         source->height <= MAX_COORDINATE && type <= CLFX_DOUBLE && (colors == 1 || colors == 3) &&
         light <= CLFX_LIGHT_NONE;
}

/* Unlike clfx_rect_contains(), safe for any `inner`. */
static gboolean lies_within(ClfxRect inner, ClfxRect outer) {
  return inner.width >= 0 && inner.height >= 0 && inner.x >= outer.x && inner.y >= outer.y &&
         (gint64)inner.x + inner.width <= (gint64)outer.x + outer.width &&
         (gint64)inner.y + inner.height <= (gint64)outer.y + outer.height;
}

static gboolean is_offset(int value) {
  return value >= -MAX_COORDINATE && value <= MAX_COORDINATE;
}

static gboolean is_timeout(double seconds) {
  return seconds > 0 && seconds <= CLFX_MAX_SECONDS;
}

/* The recipe's FILE values. */
static GPtrArray *table_values(const ClfxRecipe *recipe) {
  GPtrArray *values = g_ptr_array_new();
  for (guint i = 0; i < recipe->steps->len; i++) {
    ClfxStep *step = recipe->steps->pdata[i];
    for (int p = 0; p < step->filter->n_params; p++)
      if (step->filter->params[p].type == CLFX_PARAM_FILE)
        g_ptr_array_add(values, &step->values[p]);
  }
  return values;
}

gboolean clfx_request_fits(const ClfxJob *job) {
  g_autoptr(GPtrArray) values = table_values(job->recipe);
  size_t bytes = job->source.profile ? g_bytes_get_size(job->source.profile) : 0;
  for (guint i = 0; i < values->len; i++)
    bytes += clfx_lut_bytes(((const ClfxValue *)values->pdata[i])->lut);
  return bytes <= CLFX_MAX_BODY_BYTES / 2;
}

static GVariant *encode_outlines(const ClfxRecipe *recipe) {
  GVariantBuilder outlines;
  g_variant_builder_init(&outlines, G_VARIANT_TYPE_BYTESTRING_ARRAY);
  for (guint i = 0; i < recipe->steps->len; i++) {
    const ClfxOutline *outline = clfx_step_outline(recipe->steps->pdata[i]);
    g_variant_builder_add_value(&outlines,
                                g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, outline,
                                                          outline ? sizeof outline->cells : 0, 1));
  }
  return g_variant_builder_end(&outlines);
}

static gboolean decode_outlines(GVariant *outlines, const ClfxRequest *request) {
  const GPtrArray *steps = request->recipe->steps;
  if (g_variant_n_children(outlines) != steps->len)
    return FALSE;
  for (guint i = 0; i < steps->len; i++) {
    g_autoptr(GVariant) cells = g_variant_get_child_value(outlines, i);
    if (clfx_step_needs_network(steps->pdata[i]) &&
        g_variant_get_size(cells) == CLFX_OUTLINE_CELLS * sizeof(guint16))
      clfx_step_set_outline(steps->pdata[i], g_variant_get_data(cells));
  }
  return !request->job.wants_outline ||
         (steps->len > 0 && clfx_step_needs_network(steps->pdata[steps->len - 1]));
}

static GVariant *encode_extras(const ClfxJob *job) {
  g_autoptr(GPtrArray) values = table_values(job->recipe);
  GVariantBuilder tables;
  g_variant_builder_init(&tables, G_VARIANT_TYPE_BYTESTRING_ARRAY);
  for (guint i = 0; i < values->len; i++) {
    ClfxLut *lut = clfx_lut_ref(((const ClfxValue *)values->pdata[i])->lut);
    g_variant_builder_add_value(
        &tables, g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, lut, clfx_lut_bytes(lut), TRUE,
                                         (GDestroyNotify)clfx_lut_unref, lut));
  }
  GBytes *profile = job->source.profile;
  return g_variant_new(
      "(@ayaay@ay@aay)",
      profile ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, profile, TRUE)
              : g_variant_new_array(G_VARIANT_TYPE_BYTE, NULL, 0),
      &tables,
      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, job->figures,
                                job->figures ? CLFX_MAX_STEPS * sizeof *job->figures : 0, 1),
      encode_outlines(job->recipe));
}

static gboolean decode_extras(GVariant *extras, ClfxRequest *request) {
  g_autoptr(GVariant) profile = g_variant_get_child_value(extras, 0);
  g_autoptr(GVariant) tables = g_variant_get_child_value(extras, 1);
  g_autoptr(GVariant) figures = g_variant_get_child_value(extras, 2);
  g_autoptr(GVariant) outlines = g_variant_get_child_value(extras, 3);
  g_autoptr(GPtrArray) values = table_values(request->recipe);
  if (g_variant_get_size(figures) == CLFX_MAX_STEPS * sizeof(ClfxFigures))
    request->job.figures = g_memdup2(g_variant_get_data(figures), g_variant_get_size(figures));
  if (g_variant_get_size(profile) > 0)
    request->job.source.profile =
        g_bytes_new(g_variant_get_data(profile), g_variant_get_size(profile));
  gboolean good = g_variant_n_children(tables) == values->len && decode_outlines(outlines, request);
  for (guint i = 0; good && i < values->len; i++) {
    g_autoptr(GVariant) table = g_variant_get_child_value(tables, i);
    ClfxValue *value = values->pdata[i];
    g_clear_pointer(&value->lut, clfx_lut_unref);
    value->lut = clfx_lut_from_bytes(g_variant_get_data(table), g_variant_get_size(table));
    good = value->lut != NULL;
  }
  return good;
}

GVariant *clfx_request_encode(const ClfxJob *job, ClfxTerms terms) {
  GVariantBuilder guides;
  g_variant_builder_init(&guides, G_VARIANT_TYPE("a" GUIDE));
  for (int i = 0; i < job->n_guides; i++) {
    const ClfxGuide *guide = &job->guides[i];
    g_variant_builder_add(&guides, "(^ay@" IMAGE "ii)", guide->name, encode_image(&guide->source),
                          guide->x, guide->y);
  }
  g_autofree char *recipe = clfx_recipe_to_text(job->recipe, CLFX_TEXT_LINE);
  const ClfxRect region = job->region;
  return g_variant_new("(^ay@" IMAGE "(iiii)a" GUIDE "bbbbbbbtd@" EXTRAS ")", recipe,
                       encode_image(&job->source), region.x, region.y, region.width, region.height,
                       &guides, job->keep, job->any_thread, job->sink.write || job->sink.pixels,
                       job->progress != NULL, job->wants_outline, terms.on_cpu, terms.gpu_only,
                       (guint64)terms.device_memory, terms.timeout, encode_extras(job));
}

static gboolean decode_guides(GVariant *guides, ClfxRequest *request) {
  const size_t count = g_variant_n_children(guides);
  if (count > (size_t)CLFX_MAX_GUIDES)
    return FALSE;
  request->job.guides = request->guides = g_new0(ClfxGuide, count);
  request->job.n_guides = (int)count;
  for (size_t i = 0; i < count; i++) {
    ClfxGuide *guide = &request->guides[i];
    g_autoptr(GVariant) image = NULL;
    g_variant_get_child(guides, i, "(^ay@" IMAGE "ii)", &guide->name, &image, &guide->x, &guide->y);
    if (!decode_image(image, &guide->source) || !is_offset(guide->x) || !is_offset(guide->y))
      return FALSE;
  }
  return TRUE;
}

gboolean clfx_request_decode(GVariant *body, ClfxRequest *request) {
  ClfxJob *job = &request->job;
  const char *recipe = NULL;
  g_autoptr(GVariant) image = NULL;
  g_autoptr(GVariant) guides = NULL;
  g_autoptr(GVariant) extras = NULL;
  guint64 memory = 0;
  g_variant_get(body, "(^&ay@" IMAGE "(iiii)@a" GUIDE "bbbbbbbtd@" EXTRAS ")", &recipe, &image,
                &job->region.x, &job->region.y, &job->region.width, &job->region.height, &guides,
                &job->keep, &job->any_thread, &request->has_sink, &request->has_progress,
                &job->wants_outline, &request->terms.on_cpu, &request->terms.gpu_only, &memory,
                &request->terms.timeout, &extras);
  request->terms.device_memory = (size_t)memory;
  if (!decode_image(image, &job->source) ||
      !lies_within(job->region, clfx_job_result_bounds(job)) ||
      !is_timeout(request->terms.timeout) || !decode_guides(guides, request))
    return FALSE;
  job->recipe = request->recipe = clfx_recipe_parse_without_tables(recipe, NULL);
  return request->recipe && decode_extras(extras, request);
}

void clfx_request_clear(ClfxRequest *request) {
  for (int i = 0; i < request->job.n_guides; i++)
    g_free((char *)request->guides[i].name);
  g_free(request->guides);
  g_free((ClfxFigures *)request->job.figures);
  g_clear_pointer(&request->job.source.profile, g_bytes_unref);
  g_clear_pointer(&request->recipe, clfx_recipe_free);
  *request = (ClfxRequest){0};
}

gboolean clfx_timeout_decode(GVariant *body, double *timeout) {
  *timeout = g_variant_get_double(body);
  return is_timeout(*timeout);
}

GVariant *clfx_move_encode(ClfxMove move) {
  return g_variant_new(MOVE, move.image, move.rect.x, move.rect.y, move.rect.width,
                       move.rect.height, move.segment, move.offset, move.stride);
}

ClfxMove clfx_move_decode(GVariant *body) {
  ClfxMove move = {0};
  g_variant_get(body, MOVE, &move.image, &move.rect.x, &move.rect.y, &move.rect.width,
                &move.rect.height, &move.segment, &move.offset, &move.stride);
  return move;
}

const ClfxSource *clfx_move_source(ClfxMove move, const ClfxJob *job) {
  if (move.image == CLFX_IMAGE_SINK)
    return NULL;
  return move.image == CLFX_IMAGE_SOURCE ? &job->source : &job->guides[move.image].source;
}

size_t clfx_move_pixel_bytes(ClfxMove move, const ClfxJob *job) {
  const ClfxSource *source = clfx_move_source(move, job);
  return clfx_pixel_bytes(source ? source->format : clfx_job_result_format(job));
}

gboolean clfx_move_is_valid(ClfxMove move, const ClfxJob *job, size_t segment_bytes) {
  if (move.image < CLFX_IMAGE_SINK || move.image >= job->n_guides || clfx_rect_is_empty(move.rect))
    return FALSE;
  const ClfxSource *source = clfx_move_source(move, job);
  if (!source && !job->sink.write && !job->sink.pixels)
    return FALSE;
  const guint64 row = (guint64)move.rect.width * clfx_move_pixel_bytes(move, job);
  return lies_within(move.rect, source ? clfx_source_bounds(source) : job->region) &&
         move.stride >= row && move.offset <= segment_bytes && row <= segment_bytes - move.offset &&
         (guint64)move.rect.height - 1 <= (segment_bytes - move.offset - row) / move.stride;
}

gboolean clfx_beat_decode(GVariant *body, ClfxPhase *phase, int *index) {
  guint8 number = 0;
  g_variant_get(body, "(yi)", &number, index);
  *phase = number < CLFX_PHASE_COUNT ? number : CLFX_PHASE_NONE;
  return number < CLFX_PHASE_COUNT;
}

GVariant *clfx_reply_encode(const ClfxReply *reply) {
  const ClfxFailure *failure = &reply->failure;
  const ClfxStatistics *counts = &reply->statistics;
  g_autofree char *device = reply->device ? g_utf8_make_valid(reply->device, -1) : NULL;
  return g_variant_new(
      REPLY, device, failure->kind, failure->phase, failure->index,
      failure->detail ? failure->detail : "", counts->passes_run, counts->blocks,
      counts->bytes_read, counts->bytes_uploaded, counts->bytes_downloaded,
      (guint64)counts->host_peak, (guint64)counts->device_peak, counts->transfer_seconds,
      counts->kernel_seconds, counts->longest_launch_seconds,
      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, counts->figures, sizeof counts->figures, 1));
}

gboolean clfx_reply_decode(GVariant *body, ClfxReply *reply) {
  clfx_reply_clear(reply);
  ClfxStatistics *counts = &reply->statistics;
  guint8 kind = 0, phase = 0;
  int index = 0;
  g_autofree char *detail = NULL;
  g_autoptr(GVariant) figures = NULL;
  guint64 host_peak = 0, device_peak = 0;
  g_variant_get(body, REPLY, &reply->device, &kind, &phase, &index, &detail, &counts->passes_run,
                &counts->blocks, &counts->bytes_read, &counts->bytes_uploaded,
                &counts->bytes_downloaded, &host_peak, &device_peak, &counts->transfer_seconds,
                &counts->kernel_seconds, &counts->longest_launch_seconds, &figures);
  if (g_variant_get_size(figures) == sizeof counts->figures)
    g_variant_store(figures, counts->figures);
  counts->host_peak = (size_t)host_peak;
  counts->device_peak = (size_t)device_peak;
  if (kind >= CLFX_FAILURE_COUNT || phase >= CLFX_PHASE_COUNT)
    return FALSE;
  clfx_failure_set(&reply->failure, kind, phase, index, detail);
  return TRUE;
}

void clfx_reply_clear(ClfxReply *reply) {
  g_free(reply->device);
  clfx_failure_clear(&reply->failure);
  *reply = (ClfxReply){0};
}

static GVariant *encode_text(const char *text) {
  return g_variant_new_take_string(g_utf8_make_valid(text, -1));
}

static GVariant *encode_optional_text(const char *text) {
  return g_variant_new_maybe(G_VARIANT_TYPE_STRING, text ? encode_text(text) : NULL);
}

GVariant *clfx_listing_encode(const ClfxListing *listing) {
  GVariantBuilder devices;
  g_variant_builder_init(&devices, G_VARIANT_TYPE("a" DEVICE));
  for (guint i = 0; i < listing->devices->len; i++) {
    const ClfxDeviceInfo *info = listing->devices->pdata[i];
    g_variant_builder_add(&devices, "(i@s@s@sytd@ms)", info->index, encode_text(info->name),
                          encode_text(info->platform), encode_text(info->driver), info->kind,
                          info->memory, info->rank, encode_optional_text(info->problem));
  }
  return g_variant_new("(a" DEVICE "@ms)", &devices, encode_optional_text(listing->why_none));
}

static void free_device_info(void *info) {
  clfx_device_info_free(info);
}

gboolean clfx_listing_decode(GVariant *body, ClfxListing *listing) {
  clfx_listing_clear(listing);
  g_autoptr(GVariant) devices = NULL;
  g_variant_get(body, "(@a" DEVICE "ms)", &devices, &listing->why_none);
  listing->devices = g_ptr_array_new_with_free_func(free_device_info);
  for (size_t i = 0; i < g_variant_n_children(devices); i++) {
    ClfxDeviceInfo *info = g_new0(ClfxDeviceInfo, 1);
    g_ptr_array_add(listing->devices, info);
    guint8 kind = 0;
    g_variant_get_child(devices, i, DEVICE, &info->index, &info->name, &info->platform,
                        &info->driver, &kind, &info->memory, &info->rank, &info->problem);
    if (kind > CLFX_DEVICE_CPU || info->index < 0)
      return FALSE;
    info->kind = kind;
  }
  return TRUE;
}

void clfx_listing_clear(ClfxListing *listing) {
  g_clear_pointer(&listing->devices, g_ptr_array_unref);
  g_clear_pointer(&listing->why_none, g_free);
}
