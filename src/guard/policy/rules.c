#include "guard/policy/rules.h"

#include "base/ascii.h"
#include "base/suggest.h"
#include "formats/encoding.h"
#include "formats/glob.h"
#include "formats/yaml.h"
#include "guard/policy/presets.h"
#include "guard/policy/variables.h"
#include "platform/file.h"

#include <stdlib.h>

enum { FILE_SIZE_LIMIT = 4 * 1024 * 1024 };

#define RULE_KEYS \
    "name condition action description priority tool_match approval_timeout timeout_action"

typedef struct Reader {
    Arena *arena;
    Str text;
    CelEnvironment environment;
    RuleSet *set;
    Error *error;
} Reader;

static const char *const ruling_names[] = {"allow", "approval_required", "deny"};

Str ruling_name(Ruling ruling)
{
    return str_from(ruling_names[ruling]);
}

static bool expect_type(const Reader *reader, const Value *value, ValueType type, const char *what)
{
    return value->type == type || fail_at(reader->arena, reader->error, value->line, value->column,
                                          "%s must be %s, not %s", what, value_type_name(type),
                                          value_type_name(value->type));
}

static bool expect_word(const Reader *reader, int line, int column, const char *what, Str word,
                        const char *choices)
{
    if (str_is_one_of(word, choices))
        return true;
    Arena *arena = reader->arena;
    StrList words = str_words(arena, str_from(choices));
    Str hint = suggest_phrase(arena, word, words);
    if (!hint.length)
        hint = str_concat(arena, STR("; expected one of: "), str_join(arena, words, ", "));
    return fail_at(arena, reader->error, line, column, "unknown %s '%.*s'%.*s", what, STR_ARG(word),
                   STR_ARG(hint));
}

static bool expect_mapping(const Reader *reader, const Value *value, const char *what,
                           const char *keys)
{
    if (!expect_type(reader, value, VALUE_OBJECT, what))
        return false;
    FOR_EACH (const Member, member, value->members) {
        if (!expect_word(reader, member->line, member->column, "key", member->key, keys))
            return false;
    }
    return true;
}

/* Leaves `*text` alone when an optional key is absent. */
static bool read_text(const Reader *reader, const Value *mapping, const char *key, bool is_required,
                      Str *text)
{
    const Value *value = value_get(mapping, key);
    if (!value)
        return !is_required || fail_at(reader->arena, reader->error, mapping->line, mapping->column,
                                       "'%s' is missing", key);
    /* YAML takes an unquoted "!x && y" for a tag, and would hand us a different condition. */
    if (value->tag.length && !str_starts_with(value->tag, "tag:") &&
        !str_starts_with(value->tag, "!!"))
        return fail_at(reader->arena, reader->error, value->line, value->column,
                       "'%s' starts with '!', which YAML reads as a tag; put it in quotes", key);
    if (value->type == VALUE_ARRAY || value->type == VALUE_OBJECT)
        return fail_at(reader->arena, reader->error, value->line, value->column,
                       "'%s' must be text, not %s; put it in quotes", key,
                       value_type_name(value->type));
    *text = str_trim_end(value_text(value));
    return text->length || !is_required ||
           fail_at(reader->arena, reader->error, value->line, value->column, "'%s' is empty", key);
}

static size_t offset_of(Str text, int line, int column)
{
    Str rest = text;
    for (int i = 1; i < line; i++)
        str_cut(rest, "\n", NULL, &rest);
    return text.length - rest.length + (size_t)(column > 0 ? column - 1 : 0);
}

/* Turns a place in a condition into one in the file. Quoting and folding only add bytes or change
 * white space, so the condition's other bytes can be followed through the file one by one. */
static bool fail_in_condition(const Reader *reader, const Value *written, Error inner)
{
    Str text = reader->text;
    size_t at = offset_of(text, written->line, written->column);
    if (str_at(text, at) == '|' || str_at(text, at) == '>')
        at += str_find_char(str_skip(text, at), '\n');
    else if (str_at(text, at) == '"' || str_at(text, at) == '\'')
        at++;
    size_t end = offset_of(written->text, inner.line, inner.column);
    size_t found = at;
    for (size_t i = 0; i <= end && i < written->text.length; i++) {
        if (ascii_is_space(written->text.data[i]))
            continue;
        size_t distance = str_find_char(str_skip(text, at), written->text.data[i]);
        if (distance == STR_NOT_FOUND)
            break;
        found = at + distance;
        at = found + 1;
    }
    size_t line_start = str_find_last_char(str_slice(text, 0, found), '\n') + 1;
    return fail_at(reader->arena, reader->error, str_line_at(text, found),
                   (int)(found - line_start) + 1, "in the condition: %.*s", STR_ARG(inner.cause));
}

static bool read_ruling(const Reader *reader, const Value *mapping, const char *key,
                        const char *choices, Ruling *ruling)
{
    Str word;
    if (!read_text(reader, mapping, key, true, &word))
        return false;
    const Value *value = value_get(mapping, key);
    for (size_t i = 0; i < COUNT_OF(ruling_names); i++) {
        if (str_is(word, ruling_names[i]))
            *ruling = (Ruling)i;
    }
    return expect_word(reader, value->line, value->column, key, word, choices);
}

static bool read_rule(const Reader *reader, const Value *written, Str id)
{
    Rule rule = {
        .id = id, .written = written, .position = reader->set->rules.count, .exact_kinds = ~0U};
    const Value *priority = value_get(written, "priority");
    if (!expect_mapping(reader, written, "a rule", RULE_KEYS) ||
        !read_text(reader, written, "name", true, &rule.name) ||
        !read_text(reader, written, "description", false, &rule.description) ||
        !read_text(reader, written, "tool_match", false, &rule.tool_match) ||
        !read_text(reader, written, "condition", !rule.tool_match.length, &rule.condition) ||
        !read_ruling(reader, written, "action", "allow deny approval_required", &rule.ruling) ||
        (priority && !expect_type(reader, priority, VALUE_INTEGER, "'priority'")))
        return false;
    rule.priority = value_integer_or(priority, 0);
    if (!glob_is_valid(rule.tool_match)) {
        const Value *pattern = value_get(written, "tool_match");
        return fail_at(reader->arena, reader->error, pattern->line, pattern->column,
                       "'tool_match' is not a valid pattern");
    }
    if (str_is(rule.tool_match, "*"))
        rule.tool_match = STR_EMPTY;
    if (!rule.condition.length)
        rule.condition = STR("true");

    Error inner;
    rule.program = cel_compile(reader->arena, &reader->environment, rule.condition, &inner);
    if (!rule.program)
        return fail_in_condition(reader, value_get(written, "condition"), inner);
    LIST_PUSH(reader->arena, &reader->set->rules, rule);
    return true;
}

static bool read_policy(const Reader *reader, const Value *written)
{
    Str name;
    if (!expect_mapping(reader, written, "a policy", "name description rules") ||
        !read_text(reader, written, "name", true, &name))
        return false;
    const Value *rules = value_get(written, "rules");
    if (!rules || rules->type == VALUE_NULL)
        return fail_at(reader->arena, reader->error, written->line, written->column,
                       "the policy has no 'rules'");
    if (!expect_type(reader, rules, VALUE_ARRAY, "'rules'"))
        return false;
    for (size_t i = 0; i < rules->members.count; i++) {
        Str id = str_format(reader->arena, "%.*s-rule-%zu", STR_ARG(name), i);
        if (!read_rule(reader, rules->members.items[i].value, id))
            return false;
    }
    return true;
}

/* It is no error, since a policy with such a key loaded before there was a `confine`. */
static void note_slip(const Reader *reader, const Member *section)
{
    Arena *arena = reader->arena;
    Str key = str_lower(arena, section->key);
    bool is_near = str_contains(key, "confine") || str_starts_with(key, "sandbox") ||
                   (section->value->type != VALUE_OBJECT && section->value->type != VALUE_ARRAY &&
                    suggest(arena, key, str_words(arena, STR("confine"))).length);
    if (is_near)
        fail_at(arena, &reader->set->slip, section->line, section->column,
                "the key '%.*s' is ignored; did you mean 'confine'?", STR_ARG(section->key));
}

static bool check_other_section(const Reader *reader, const Member *section)
{
    Arena *arena = reader->arena;
    Str key = section->key;
    if (str_is_one_of(key, "rules condition action") || value_get(section->value, "policies"))
        return fail_at(arena, reader->error, section->line, section->column,
                       "rules under '%.*s' would never apply; they belong in a top-level "
                       "'policies' list",
                       STR_ARG(key));
    note_slip(reader, section);
    Str meant = suggest(arena, key, str_words(arena, STR("policies default")));
    if (str_starts_with(key, "default"))
        meant = STR("default");
    if (str_is(key, "policy"))
        meant = STR("policies");
    return !meant.length ||
           fail_at(arena, reader->error, section->line, section->column,
                   "unknown key '%.*s'; did you mean '%.*s'?", STR_ARG(key), STR_ARG(meant));
}

static bool read_confinement(const Reader *reader, const Value *root, const Value *value)
{
    Str word = STR_EMPTY;
    if (!read_text(reader, root, "confine", true, &word))
        return false;
    if (value->type == VALUE_BOOLEAN) {
        reader->set->confinement = value->boolean ? CONFINEMENT_WANTED : CONFINEMENT_OFF;
        return true;
    }
    if (!expect_word(reader, value->line, value->column, "value of 'confine'", word,
                     "true false required"))
        return false;
    if (!str_is(word, "false"))
        reader->set->confinement = str_is(word, "true") ? CONFINEMENT_WANTED : CONFINEMENT_REQUIRED;
    return true;
}

static bool read_section(const Reader *reader, const Value *root, const Member *section)
{
    if (str_is(section->key, "default")) {
        Ruling ruling = RULING_DENY;
        bool ok = read_ruling(reader, root, "default", "allow deny", &ruling);
        reader->set->denies_by_default = ruling == RULING_DENY;
        reader->set->default_line = section->line;
        return ok;
    }
    if (str_is(section->key, "confine"))
        return read_confinement(reader, root, section->value);
    if (!str_is(section->key, "policies"))
        return check_other_section(reader, section);
    if (section->value->type != VALUE_NULL &&
        !expect_type(reader, section->value, VALUE_ARRAY, "'policies'"))
        return false;
    FOR_EACH (const Member, policy, section->value->members) {
        if (!read_policy(reader, policy->value))
            return false;
    }
    return true;
}

static int compare_rules(const void *left, const void *right)
{
    const Rule *first = left;
    const Rule *second = right;
    if (first->priority != second->priority)
        return first->priority > second->priority ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

/* YAML's own errors do not say what to change. These are the two usual slips. */
static bool fail_with_yaml_advice(Arena *arena, Str text, Error *error)
{
    if (!error)
        return false;
    Str rest = str_skip(text, offset_of(text, error->line, 1));
    str_take_while(&rest, ascii_is_space);
    bool is_item = str_take_prefix(&rest, "- ");
    if (str_take_prefix(&rest, "condition:") && error->code != ERROR_CODE_DUPLICATE_KEY)
        error->cause = str_concat(arena, error->cause, STR("; is the condition in single quotes?"));
    else if (is_item && error->code == ERROR_CODE_BLOCK_LAYOUT)
        error->cause = str_concat(arena, error->cause, STR("; is it indented like the others?"));
    return false;
}

bool rules_parse(Arena *arena, Str text, RuleSet *set, Error *error)
{
    *set = (RuleSet){0};
    Reader reader = {arena, text, variables_environment(arena, true), set, error};
    if (!str_trim(text).length)
        return fail_at(arena, error, 1, 1,
                       "the file is empty; to allow everything, write 'default: allow'");
    const Value *root = yaml_parse(arena, text, error);
    if (!root)
        return fail_with_yaml_advice(arena, text, error);
    if (root->type != VALUE_NULL && !expect_type(&reader, root, VALUE_OBJECT, "a policy file"))
        return false;
    FOR_EACH (const Member, section, root->members) {
        if (!read_section(&reader, root, section))
            return false;
    }
    if (set->rules.count)
        qsort(set->rules.items, set->rules.count, sizeof(Rule), compare_rules);
    return true;
}

bool rules_is_preset(Str file)
{
    return str_is_one_of(file, PRESET_NAMES);
}

static bool read_text_of(Arena *arena, Str file, Str *text, Error *error)
{
    if (!file.length || rules_is_preset(file)) {
        *text = preset_text(arena, file.length ? file : STR("default"));
        return true;
    }
    Str bytes;
    return file_read(arena, file, FILE_SIZE_LIMIT, &bytes, error) &&
           encoding_decode(arena, bytes, text, NULL, error);
}

bool rules_read(Arena *arena, Str file, RuleSet *set, Error *error)
{
    Str text;
    if (!read_text_of(arena, file, &text, error) || !rules_parse(arena, text, set, error))
        return fail_in_file(error, file);
    set->file = file;
    return true;
}

Str rules_describe(Arena *arena, Str file)
{
    if (rules_is_preset(file))
        return str_format(arena, "the %.*s preset", STR_ARG(file));
    return file.length ? file : STR("the built-in policy");
}

CelValue rule_test(const Rule *rule, CelRun *run, Str tool)
{
    if (rule->tool_match.length && !str_equal(rule->tool_match, tool)) {
        GlobResult match = glob_match(rule->tool_match, tool);
        if (match != GLOB_MATCHES)
            return match == GLOB_DIFFERS ? cel_bool(false) : cel_error(run, "glob limit exceeded");
    }
    CelValue result = cel_evaluate(rule->program, run);
    if (result.kind == CEL_BOOL || result.kind == CEL_ERROR)
        return result;
    return cel_error(run, "the result is of type %s, not bool", cel_kind_name(result.kind));
}
