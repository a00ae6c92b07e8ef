#include "kernels/api/filter.h"
#include "plugin/recipe/input-error.h"
#include "plugin/recipe/preset-store.h"
#include "plugin/recipe/preset.h"
#include "plugin/recipe/recipe-text.h"
#include "plugin/recipe/recipe-tokens.h"
#include "plugin/recipe/spelling.h"
#include "plugin/recipe/text.h"

#include <string.h>

#define MAX_NESTING 16

/* The reading of one text. A file or a preset that it names gets a parser of its own. */
typedef struct Parser {
  ClfxRecipe *recipe;
  ClfxReach reach;
  const struct Parser *outer;
  const char *path; /* of the text's file, or NULL */
  const char *rest;
  gint64 version; /* of the text's format */
  ClfxToken token;
} Parser;

static gboolean parse_text(Parser *parser, GError **error);

static gboolean advance(Parser *parser, GError **error) {
  return clfx_token_read(&parser->token, &parser->rest, error);
}

static char *folder_of(const Parser *parser) {
  return parser->path ? g_path_get_dirname(parser->path) : NULL;
}

static gboolean may_read_files(const Parser *parser, GError **error) {
  return clfx_origin_check((ClfxOrigin){parser->reach, NULL}, error);
}

static gboolean parse_nested(const Parser *parser, const char *text, const char *path,
                             GError **error) {
  int depth = 0;
  for (const Parser *outer = parser; outer; outer = outer->outer)
    if ((path && g_strcmp0(outer->path, path) == 0) || ++depth > MAX_NESTING)
      return clfx_refuse(error, _("The recipe names itself, or its files are nested too deeply."));
  Parser inner = {.recipe = parser->recipe, .outer = parser, .path = path, .rest = text};
  return parse_text(&inner, error);
}

static gboolean parse_file(Parser *parser, GError **error) {
  if (!may_read_files(parser, error))
    return FALSE;
  g_autofree char *folder = folder_of(parser);
  g_autofree char *path =
      clfx_origin_resolve((ClfxOrigin){parser->reach, folder}, parser->token.value);
  g_autofree char *text = clfx_text_load(path, error);
  if (!text)
    return FALSE;
  if (!parse_nested(parser, text, path, error)) {
    clfx_prefix_path(error, path);
    return FALSE;
  }
  return advance(parser, error);
}

static gboolean parse_value(const Parser *parser, const ClfxParam *param, ClfxValue *value,
                            GError **error) {
  const ClfxToken *token = &parser->token;
  const gboolean is_name = param->type == CLFX_PARAM_GUIDE || param->type == CLFX_PARAM_TEXT ||
                           param->type == CLFX_PARAM_NAME || param->type == CLFX_PARAM_FILE;
  if (is_name && g_ascii_isdigit(token->after_hash))
    return clfx_refuse(error, _("A name with a # in it needs quotes."));
  if (param->type == CLFX_PARAM_COLORS && g_ascii_isxdigit(token->after_hash))
    return clfx_refuse(error, _("A list of colours needs quotes."));
  g_autofree char *folder = folder_of(parser);
  return clfx_value_read(param, token->value, (ClfxOrigin){parser->reach, folder}, value, error);
}

static gboolean parse_enabled(const Parser *parser, ClfxStep *step, GError **error) {
  ClfxValue value = {0};
  if (!parse_value(parser, &(ClfxParam){.type = CLFX_PARAM_BOOLEAN}, &value, error))
    return FALSE;
  step->enabled = value.choice;
  return TRUE;
}

/* `preset` is parsed as a step with no description, and has no result of its own to blend. */
static int count_params(const ClfxStep *step) {
  return step->filter->blurb ? clfx_step_n_params(step) : step->filter->n_params;
}

static GPtrArray *keys_of(const ClfxStep *step) {
  GPtrArray *keys = g_ptr_array_new();
  for (int i = 0; i < count_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    if (param->link && !g_ptr_array_find_with_equal_func(keys, param->link, g_str_equal, NULL))
      g_ptr_array_add(keys, (gpointer)param->link);
    g_ptr_array_add(keys, (gpointer)param->name);
  }
  g_ptr_array_add(keys, "enabled");
  return keys;
}

static gboolean refuse_key(const ClfxStep *step, const char *key, const GPtrArray *keys,
                           GError **error) {
  clfx_refuse_text(error, _("There is no parameter “%s”."), key);
  for (int i = 0; i < count_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    if (clfx_is_among(key, param->synonyms))
      return clfx_suggest_name(error, param->link ? param->link : param->name);
  }
  return clfx_suggest(error, key, keys);
}

/* A parameter's own key wins over its link, in either order. */
static gboolean apply_setting(const Parser *parser, ClfxStep *step, GHashTable *given,
                              GError **error) {
  const char *key = parser->token.name;
  if (!g_hash_table_add(given, g_strdup(key)))
    return clfx_refuse(error, _("It is set twice."));
  if (g_str_equal(key, "enabled"))
    return parse_enabled(parser, step, error);
  for (int i = 0; i < count_params(step); i++) {
    const ClfxParam *param = clfx_step_param(step, i);
    const gboolean linked =
        g_strcmp0(key, param->link) == 0 && !g_hash_table_contains(given, param->name);
    if ((linked || g_str_equal(key, param->name)) &&
        !parse_value(parser, param, &step->values[i], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean parse_settings(Parser *parser, ClfxStep *step, GError **error) {
  g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) keys = keys_of(step);
  while (advance(parser, error)) {
    const char *key = parser->token.name;
    const gboolean known = key && g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL);
    if (parser->token.type != CLFX_TOKEN_SETTING)
      return !known || clfx_refuse(error, _("“%s” needs “=” and a value."), key);
    if (!known)
      return refuse_key(step, key, keys, error);
    if (!apply_setting(parser, step, given, error)) {
      g_prefix_error(error, "%s: ", key);
      return FALSE;
    }
  }
  return FALSE;
}

static gboolean parse_filter(Parser *parser, const ClfxFilter *filter, GError **error) {
  ClfxStep *step =
      parser->version == 1 ? clfx_step_new_for_format_1(filter) : clfx_step_new(filter);
  g_ptr_array_add(parser->recipe->steps, step);
  if (!parse_settings(parser, step, error)) {
    g_prefix_error(error, "%s: ", filter->name);
    return FALSE;
  }
  return clfx_step_check(step, error);
}

static gboolean expand_preset(const Parser *parser, const char *name, GError **error) {
  g_autofree char *path = NULL;
  g_autofree char *text = clfx_preset_text(name, &path, error);
  if (text && parse_nested(parser, text, path, error))
    return TRUE;
  if (text)
    g_prefix_error(error, _("Preset “%s”: "), name);
  return FALSE;
}

static gboolean parse_preset(Parser *parser, GError **error) {
  static const ClfxParam name = {.name = "name", .type = CLFX_PARAM_TEXT, .initial = ""};
  static const ClfxFilter syntax = {.name = "preset", .params = &name, .n_params = 1};
  g_autoptr(ClfxStep) step = clfx_step_new(&syntax);
  GPtrArray *steps = parser->recipe->steps;
  const guint first = steps->len;
  if (!may_read_files(parser, error) || !parse_settings(parser, step, error))
    return FALSE;
  if (!step->values[0].text)
    return clfx_refuse(error, _("A preset is written as: preset name=\"Its name\"."));
  if (!expand_preset(parser, step->values[0].text, error))
    return FALSE;
  for (guint i = first; i < steps->len; i++)
    ((ClfxStep *)steps->pdata[i])->enabled &= step->enabled;
  return TRUE;
}

static gboolean refuse_word(const char *word, GError **error) {
  if (!g_ascii_isalpha(*word))
    return clfx_refuse_text(error,
                            _("“%s” is not a filter. Write each value as key=value, in quotes if "
                              "it has spaces."),
                            word);
  clfx_refuse_text(error, _("There is no filter “%s”."), word);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int i = 0; i < clfx_filter_count(); i++) {
    const ClfxFilter *filter = clfx_filter_at(i);
    if (clfx_is_among(word, filter->synonyms))
      return clfx_suggest_name(error, filter->name);
    g_ptr_array_add(names, (gpointer)filter->name);
  }
  g_ptr_array_add(names, "preset");
  return clfx_suggest(error, word, names);
}

static gboolean parse_step(Parser *parser, GError **error) {
  const ClfxToken *token = &parser->token;
  if (token->type == CLFX_TOKEN_FILE)
    return parse_file(parser, error);
  if (token->type == CLFX_TOKEN_SETTING)
    return clfx_refuse_text(error, _("“%s=” needs a filter's name before it."), token->name);
  if (g_str_equal(token->name, "preset"))
    return parse_preset(parser, error);
  const ClfxFilter *filter = clfx_filter_find(token->name);
  return filter ? parse_filter(parser, filter, error) : refuse_word(token->name, error);
}

static gboolean read_version(Parser *parser, GError **error) {
  const char *text = parser->rest + strspn(parser->rest, " \t\r\n");
  const size_t length = strlen(CLFX_RECIPE_MARK);
  parser->version = g_ascii_strncasecmp(text, CLFX_RECIPE_MARK, length) == 0
                        ? g_ascii_strtoll(text + length, NULL, 10)
                        : CLFX_RECIPE_VERSION;
  return parser->version <= CLFX_RECIPE_VERSION ||
         clfx_refuse(error, _("The recipe was saved by a newer version of clfx."));
}

static gboolean parse_steps(Parser *parser, GError **error) {
  int number = 0;
  while (parser->token.type != CLFX_TOKEN_END) {
    if (parser->token.type == CLFX_TOKEN_BAR) {
      if (!advance(parser, error))
        return FALSE;
      continue;
    }
    if (parser->recipe->steps->len == CLFX_MAX_STEPS)
      return clfx_refuse(error, _("The recipe has more than the limit of %d steps."),
                         CLFX_MAX_STEPS);
    number++;
    const gboolean names_source = parser->token.type == CLFX_TOKEN_FILE;
    if (!parse_step(parser, error)) {
      if (!names_source)
        g_prefix_error(error, _("Step %d: "), number);
      return FALSE;
    }
  }
  return number > 0 || parser->reach != CLFX_REACH_FILES ||
         clfx_refuse(error, _("The recipe has no steps."));
}

static gboolean parse_text(Parser *parser, GError **error) {
  const gboolean good =
      read_version(parser, error) && advance(parser, error) && parse_steps(parser, error);
  clfx_token_clear(&parser->token);
  return good;
}

static ClfxRecipe *parse_recipe(Parser parser, GError **error) {
  g_autoptr(ClfxRecipe) recipe = parser.recipe = clfx_recipe_new();
  return parse_text(&parser, error) && clfx_recipe_check_names(recipe, error)
             ? g_steal_pointer(&recipe)
             : NULL;
}

ClfxRecipe *clfx_recipe_parse(const char *text, GError **error) {
  g_autofree char *decoded = clfx_text_decode(text, strlen(text), error);
  return decoded ? parse_recipe((Parser){.rest = decoded}, error) : NULL;
}

ClfxRecipe *clfx_recipe_parse_without_tables(const char *text, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return parse_recipe((Parser){.rest = valid, .reach = CLFX_REACH_NOTHING}, error);
}

char *clfx_recipe_text_of_format_1(const char *text,
                                   ClfxRecipe *(*parse)(const char *text, GError **error)) {
  g_autofree char *marked = g_strconcat(CLFX_RECIPE_MARK " 1\n", text, NULL);
  g_autoptr(ClfxRecipe) then = parse(marked, NULL), now = parse(text, NULL);
  return then && !clfx_recipe_equal(then, now) ? g_steal_pointer(&marked) : g_strdup(text);
}

ClfxRecipe *clfx_preset_load(const char *name, GError **error) {
  g_autoptr(ClfxRecipe) recipe = clfx_recipe_new();
  return expand_preset(&(Parser){.recipe = recipe}, name, error) ? g_steal_pointer(&recipe) : NULL;
}
