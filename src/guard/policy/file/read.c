/* A policy's top-level keys. */
#include "guard/policy/file/read.h"

#include "base/suggest.h"
#include "guard/policy/file/layers.h"
#include "guard/policy/file/short_form.h"
#include "guard/policy/locations.h"
#include "guard/policy/rule_index.h"
#include "platform/path.h"

#define OWN_KEYS "extends " SHORT_SECTIONS " default confine policies approved"

/* The rest of its server's settings, from 1.0 to 2.0. */
#define SENTINELGATE_KEYS \
    "server upstream auth audit audit_file rate_limit http_gateway dev_mode evidence webhook"

static Str hint_for_key(Arena *arena, const Member *section)
{
    Str key = str_lower(arena, section->key);
    if (str_starts_with(key, NO_BREAK_SPACE))
        return STR(NO_BREAK_ADVICE);
    if (str_contains(key, "confine") || str_starts_with(key, "sandbox"))
        return STR("; did you mean 'confine'?");
    if (str_is_one_of(key, "preset base include import from inherit inherits"))
        return STR("; did you mean 'extends'?");
    if (str_is_one_of(key, "env environment"))
        return STR("; did you mean 'variables'?");
    const char *parent = short_section_with_key(key);
    if (parent)
        return str_format(arena, "; is it meant to be indented under '%s'?", parent);
    return choices_phrase(arena, key, OWN_KEYS);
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
    Str meant = suggest(arena, key, str_words(arena, STR("policies default")));
    if (str_starts_with(key, "default"))
        meant = STR("default");
    if (str_is(key, "policy"))
        meant = STR("policies");
    if (meant.length)
        return fail_at(arena, reader->error, section->line, section->column,
                       "unknown key '%.*s'; did you mean '%.*s'?", STR_ARG(key), STR_ARG(meant));
    /* It is no error, since a stored policy may have it. */
    if (!str_is_one_of(key, SENTINELGATE_KEYS))
        reader_warn(reader, section->line, section->column, "the key '%.*s' is ignored%s",
                    STR_ARG(key), hint_for_key(arena, section).data);
    return true;
}

static bool read_confinement(const Reader *reader, const Value *root, const Value *value)
{
    Str word = STR_EMPTY;
    if (!read_text(reader, root, "confine", true, &word))
        return false;
    if (value->type == VALUE_BOOLEAN)
        word = value->boolean ? STR("true") : STR("false");
    for (Confinement each = CONFINEMENT_OFF; each <= CONFINEMENT_REQUIRED; each++) {
        if (str_equal(word, confinement_setting(each)))
            reader->set->confinement = each;
    }
    return expect_word(reader, value->line, value->column, "value of 'confine'", word,
                       "true false required");
}

static bool read_default(const Reader *reader, const Value *root, const Member *section)
{
    Ruling ruling = RULING_DENY;
    bool is_read = read_ruling(reader, root, "default", "allow deny", &ruling);
    reader->set->denies_by_default = ruling == RULING_DENY;
    reader->set->default_file = reader->file;
    reader->set->default_line = section->line;
    return is_read;
}

static bool read_section(Reader *reader, const Value *root, const Member *section)
{
    Str key = section->key;
    if (str_is(key, "default"))
        return read_default(reader, root, section);
    if (str_is(key, "confine"))
        return read_confinement(reader, root, section->value);
    if (str_is(key, "policies"))
        return read_policies(reader, section->value);
    if (str_is(key, "approved"))
        return read_approved(reader, section->value);
    if (str_is_one_of(key, SHORT_SECTIONS))
        return read_short_section(reader, root, section);
    return str_is(key, "extends") || check_other_section(reader, section);
}

bool rules_parse(Arena *arena, const PolicyUse *use, Str file, Str text, RuleSet *set, Error *error)
{
    *set = (RuleSet){file, use->role};
    Reader reader = {arena, use, variables_environment(arena, true), set, error};
    LayerList layers;
    if (!layers_gather(&reader, file, text, &layers))
        return false;
    FOR_EACH (const Layer, layer, layers) {
        reader.layer = (size_t)(layer - layers.items);
        reader.file = layer->file;
        reader.text = layer->text;
        FOR_EACH (const Member, section, layer->root->members) {
            if (!read_section(&reader, layer->root, section))
                return fail_in_file(error, layer->file);
        }
    }
    order_rules(&reader);
    set->index = rule_index_create(arena, set);
    return true;
}

bool rules_read(Arena *arena, const PolicyUse *use, Str file, RuleSet *set, Error *error)
{
    Str text;
    return layer_read_text(arena, file, &text, error) &&
           rules_parse(arena, use, file, text, set, error);
}

PolicyUse policy_use_of_file(Arena *arena, const Host *host, Str file)
{
    Str folder = path_parent(file);
    bool is_projects = path_is_absolute(file) &&
                       str_list_contains(policy_project_files(arena, folder), file) &&
                       !str_list_contains(policy_user_files(arena, host), file);
    RunContext *context = ARENA_NEW(arena, RunContext);
    *context = run_context_detect(arena, host, is_projects ? folder : host->working_directory);
    if (is_projects)
        return (PolicyUse){host, context, context->start, ROLE_PROJECT};
    bool is_floor = file.length && str_equal(file, policy_floor_file(host));
    return (PolicyUse){host, context, context->project, is_floor ? ROLE_FLOOR : ROLE_USER};
}
