#include "check/project/settings.h"

#include "base/ascii.h"
#include "base/suggest.h"
#include "check/finding.h"
#include "check/project/part.h"

/* An empty part matches anything. */
typedef struct Silence {
    Str rule;
    Str subject;
} Silence;

typedef struct Settings {
    NeedList needs; /* ports, services and variables */
    StrList optional;
    LIST(Silence) silences;
} Settings;

static Source place(const Value *value)
{
    return source_of(STR(SETTINGS_FILE), value);
}

static void complain(const Reader *reader, int line, Str cause)
{
    Error error = {.file = STR(SETTINGS_FILE), .line = line, .cause = cause};
    reader_add_problem(reader, (Problem){.kind = PROBLEM_SETTING, .error = error});
}

static void complain_of_key(const Reader *reader, const Member *member, StrList known)
{
    Str guess = suggest_phrase(reader->arena, member->key, known);
    if (!guess.length)
        guess =
            str_concat(reader->arena, STR("; the keys are "), str_join(reader->arena, known, ", "));
    complain(
        reader, member->line,
        str_format(reader->arena, "unknown key '%.*s'%.*s", STR_ARG(member->key), STR_ARG(guess)));
}

static bool add_tool(const Reader *reader, Settings *settings, const Value *item)
{
    (void)settings;
    Str range = str_trim(value_text(item));
    Str name = str_take_while(&range, need_is_program_byte);
    Need need = need_range(name, ORIGIN_SETTINGS, place(item), DIALECT_NPM, str_trim(range));
    if (!value_is(item, VALUE_STRING) || !need_is_program_name(name) ||
        (need.role == ROLE_RANGE && !constraint_is_valid(reader->arena, need.constraint)))
        return false;
    part_declare(&(ProjectPart){.reader = *reader}, need);
    return true;
}

/* A name outside the catalog is taken for a .pc file's. */
static bool add_library(const Reader *reader, Settings *settings, const Value *item)
{
    (void)settings;
    Str range = str_trim(value_text(item));
    Str name = str_take_while(&range, need_is_program_byte);
    const Library *row = library_find(name, LIBRARY_BY_NAME);
    bool is_row = row ? str_is(name, row->name) : library_is_standard(name, LIBRARY_BY_NAME);
    Need need = need_library(name, is_row ? LIBRARY_BY_NAME : LIBRARY_BY_PKG_CONFIG,
                             ORIGIN_SETTINGS, place(item));
    if (range.length)
        need.constraint = (Constraint){DIALECT_NPM, str_trim(range)};
    if (!value_is(item, VALUE_STRING) || !need_is_program_name(name) ||
        (range.length && !constraint_is_valid(reader->arena, need.constraint)))
        return false;

    const Library *meant = row ? NULL : library_from_apt(name);
    if (meant)
        complain(reader, item->line,
                 str_format(reader->arena, "'%.*s' is a package's name; the library is '%s'",
                            STR_ARG(name), meant->name));
    else
        part_declare(&(ProjectPart){.reader = *reader}, need);
    return true;
}

static bool add_port_need(const Reader *reader, Settings *settings, const Value *item,
                          NeedKind kind)
{
    uint64_t number;
    if (!str_to_number(value_text(item), &number) || number == 0 || number > UINT16_MAX)
        return false;
    Need need = need_presence(str_format(reader->arena, "%u", (unsigned)number), ORIGIN_SETTINGS,
                              place(item));
    need.kind = kind;
    need.port = (PortUse){.first = (uint16_t)number, .last = (uint16_t)number};
    LIST_PUSH(reader->arena, &settings->needs, need);
    return true;
}

static bool add_port(const Reader *reader, Settings *settings, const Value *item)
{
    return add_port_need(reader, settings, item, NEED_PORT);
}

static bool add_service(const Reader *reader, Settings *settings, const Value *item)
{
    return add_port_need(reader, settings, item, NEED_SERVICE);
}

static bool add_variable(const Reader *reader, Settings *settings, const Value *item)
{
    Str rest = value_text(item);
    Str name = str_take_while(&rest, ascii_is_identifier);
    if (!value_is(item, VALUE_STRING) || !name.length || rest.length)
        return false;
    Need need = need_presence(name, ORIGIN_SETTINGS, place(item));
    need.kind = NEED_ENV;
    LIST_PUSH(reader->arena, &settings->needs, need);
    return true;
}

static bool add_optional(const Reader *reader, Settings *settings, const Value *item)
{
    Str subject = value_text(item);
    if (subject.length)
        LIST_PUSH(reader->arena, &settings->optional, subject);
    return subject.length > 0;
}

static bool is_rule(Str text)
{
    Str family;
    return str_cut(text, ".", &family, NULL) && finding_family_exists(family);
}

static bool add_silence(const Reader *reader, Settings *settings, const Value *item)
{
    Silence silence = {value_text(value_get(item, "rule")), value_text(value_get(item, "subject"))};
    if (value_is(item, VALUE_OBJECT)) {
        Str keys[] = {STR("rule"), STR("subject")};
        StrList known = {.items = keys, .count = COUNT_OF(keys)};
        FOR_EACH (const Member, member, item->members) {
            /* With half of the pair lost, the rest would silence more than was meant. */
            if (!str_list_contains(known, member->key)) {
                complain_of_key(reader, member, known);
                return true;
            }
        }
    } else if (is_rule(value_text(item))) {
        silence.rule = value_text(item);
    } else {
        silence.subject = value_text(item);
    }
    if (silence.rule.length ? !is_rule(silence.rule) : !silence.subject.length)
        return false;
    LIST_PUSH(reader->arena, &settings->silences, silence);
    return true;
}

typedef struct Key {
    const char *name;
    const char *items; /* what the list holds, for messages */
    bool (*add)(const Reader *reader, Settings *settings, const Value *item);
} Key;

static const Key KEYS[] = {
    {"tools", "program names, each with an optional range: \"ffmpeg >=6\"", add_tool},
    {"libraries", "pkg-config names, each with an optional range: \"openssl >=3\"", add_library},
    {"ports", "port numbers from 1 to 65535", add_port},
    {"services", "port numbers from 1 to 65535", add_service},
    {"variables", "variable names, without values", add_variable},
    {"optional", "program or library names, port numbers or variable names", add_optional},
    {"silence", "rules, subjects or { rule = ..., subject = ... } pairs", add_silence},
};

static void read_list(const Reader *reader, Settings *settings, const Key *key,
                      const Member *member)
{
    Str advice = str_format(reader->arena, "'%s' must be a list of %s", key->name, key->items);
    if (!value_is(member->value, VALUE_ARRAY)) {
        complain(reader, member->line, advice);
        return;
    }
    MemberList items = limited_members(member->value);
    FOR_EACH (const Member, item, items)
        if (!key->add(reader, settings, item->value))
            complain(reader, item->value->line, advice);
}

void settings_read(const Reader *reader)
{
    Settings *settings = ARENA_NEW(reader->arena, Settings);
    reader->project->settings = settings;
    StrList known = {0};
    for (size_t index = 0; index < COUNT_OF(KEYS); index++)
        LIST_PUSH(reader->arena, &known, str_from(KEYS[index].name));

    MemberList members = limited_members(reader_parse(reader, STR(SETTINGS_FILE), SYNTAX_TOML));
    FOR_EACH (const Member, member, members) {
        if (!str_list_contains(known, member->key))
            complain_of_key(reader, member, known);
        for (size_t index = 0; index < COUNT_OF(KEYS); index++)
            if (str_is(member->key, KEYS[index].name))
                read_list(reader, settings, &KEYS[index], member);
    }
}

static Need *find_same(NeedList needs, const Need *wanted)
{
    FOR_EACH (Need, need, needs)
        if (need->kind == wanted->kind && str_equal(need->subject, wanted->subject))
            return need;
    return NULL;
}

void settings_apply(const Reader *reader)
{
    Project *project = reader->project;
    FOR_EACH (const Need, need, project->settings->needs) {
        Need *known = find_same(project->needs, need);
        if (known)
            known->is_optional = false;
        else
            LIST_PUSH(reader->arena, &project->needs, *need);
    }
    FOR_EACH (Need, need, project->needs)
        need->is_optional |= settings_make_optional(project, need->subject);
}

/* "port.*" stands for its whole family. */
static bool rule_matches(Str pattern, Str rule)
{
    return str_take_suffix(&pattern, "*") ? str_has_prefix(rule, pattern)
                                          : str_equal(rule, pattern);
}

bool settings_silence(const Project *project, Str rule, Str subject)
{
    if (!project->settings)
        return false;
    FOR_EACH (const Silence, silence, project->settings->silences)
        if ((!silence->rule.length || rule_matches(silence->rule, rule)) &&
            (!silence->subject.length || str_equal(silence->subject, subject)))
            return true;
    return false;
}

bool settings_make_optional(const Project *project, Str subject)
{
    return project->settings && str_list_contains(project->settings->optional, subject);
}
