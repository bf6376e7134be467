#include "guard/policy/variables.h"

#include "base/calendar.h"
#include "cel/json.h"
#include "guard/policy/moved_folders.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "platform/repository.h"

enum { DERIVED_ARGUMENT_LIMIT = 8 };

static LinkedFolder place_at(Arena *arena, Str folder)
{
    if (!folder.length)
        return (LinkedFolder){0};
    return (LinkedFolder){path_normalize(arena, folder),
                          file_name_resolve(arena, folder, STR_EMPTY, false)};
}

LinkedFolder place_as_entered(Arena *arena, const Host *host, Str folder)
{
    LinkedFolder place = place_at(arena, folder);
    Str entered = environment_get(&host->environment, "PWD");
    if (!path_is_absolute(entered) || path_is_within(place.resolved, entered))
        return place;
    for (Str above = path_normalize(arena, entered); above.length > path_root_length(above);
         above = path_parent(above)) {
        LinkedFolder candidate = place_at(arena, above);
        if (str_equal(candidate.resolved, place.resolved))
            return candidate;
    }
    return place;
}

RunContext run_context_detect(Arena *arena, const Host *host, Str start)
{
    LinkedFolder home = place_at(arena, host->home);
    Str top = repository_top(arena, start);
    Str project = top.length ? top : start;
    /* A repository of dotfiles does not make all of home a project. */
    if (path_is_within(file_name_resolve(arena, project, STR_EMPTY, false), home.resolved))
        project = start;
    LinkedFolder entered = place_as_entered(arena, host, project);
    return (RunContext){
        .os = host->os,
        .home = home,
        .start = place_as_entered(arena, host, start),
        .project = entered,
        .git = place_at(arena, repository_git_folder(arena, entered.written)),
        .temporary = place_at(arena, host_temporary_folder(arena, host)),
        .cache_folders = moved_cache_folders(arena, host),
        .agent_folders = moved_agent_folders(arena, host),
        .started_us = host->now * MICROSECONDS_PER_SECOND,
        .history = {arena},
    };
}

/* The folder as the path being judged spells it, so that comparing the two needs no care. */
static CelValue spelt_like_path(const Facts *facts, LinkedFolder place)
{
    Os os = facts->run_context->os;
    if (file_name_is_within(os, place.written, facts->path))
        return cel_string(str_slice(facts->path, 0, place.written.length));
    if (file_name_is_within(os, place.resolved, facts->path))
        return cel_string(str_slice(facts->path, 0, place.resolved.length));
    return cel_string(place.written);
}

typedef struct Arguments {
    CelEntry *entries;
    size_t count;
} Arguments;

static void add_missing(Arguments *arguments, Str key, CelValue value)
{
    if (!cel_map_get(cel_map(arguments->entries, arguments->count), key))
        arguments->entries[arguments->count++] = (CelEntry){cel_string(key), value};
}

/* The request's own, and the keys that rules written for SentinelGate's hooks count on. */
static CelValue load_arguments(Arena *arena, const Facts *facts)
{
    const Action *action = facts->action;
    CelValue given = cel_from_json(arena, action->request->arguments);
    size_t count = given.kind == CEL_MAP ? given.map.count : 0;
    Arguments arguments = {ARENA_ARRAY(arena, CelEntry, count + DERIVED_ARGUMENT_LIMIT), count};
    for (size_t i = 0; i < count; i++)
        arguments.entries[i] = given.map.entries[i];
    if (facts->path.length)
        add_missing(&arguments, STR("path"), cel_string(facts->path));
    if (action->access != ACCESS_NONE) {
        add_missing(&arguments, STR("file_path"), cel_string(facts->path));
        add_missing(&arguments, STR("access"), cel_string(access_name(action->access)));
    }
    if (action->line.length) {
        add_missing(&arguments, STR("command"), cel_string(action->line));
        add_missing(&arguments, STR("full_command"), cel_string(action->line));
        add_missing(&arguments, STR("args"), cel_string_list(arena, action->words));
    }
    if (action->url.length)
        add_missing(&arguments, STR("url"), cel_string(action->url));
    return cel_map(arguments.entries, arguments.count);
}

static CelValue load_words(Arena *arena, const Facts *facts)
{
    StrList words = facts->action->words;
    return words.count ? cel_string_list(arena, (StrList){words.items + 1, words.count - 1})
                       : cel_list(NULL, 0);
}

/* Each row is a name, its kind, the kind of its elements, its trait and its value. */
#define TEXT(X, name, text) X(name, CEL_STRING, CEL_ANY, VARIABLE_ANY, cel_string(text))
#define COUNTER(X, name, count) X(name, CEL_INT, CEL_ANY, VARIABLE_HISTORY, cel_int(count))
#define NAMES(X, name, set) \
    X(name, CEL_MAP, CEL_BOOL, VARIABLE_HISTORY, cel_map((set).items, (set).count))
#define VARIABLES(X)                                                                              \
    TEXT(X, action_type, action->type)                                                            \
    X(action_name, CEL_STRING, CEL_ANY, VARIABLE_NAME, cel_string(request->name))                 \
    X(tool_name, CEL_STRING, CEL_ANY, VARIABLE_NAME, cel_string(request->name))                   \
    TEXT(X, in_tool, request->in_tool)                                                            \
    TEXT(X, access, access_name(action->access))                                                  \
    TEXT(X, source, request->source)                                                              \
    TEXT(X, program, request->actor)                                                              \
    X(is_tool_call, CEL_BOOL, CEL_ANY, VARIABLE_ANY, cel_bool(request->is_tool_call))             \
    X(arguments, CEL_MAP, CEL_ANY, VARIABLE_HOST, load_arguments(arena, facts))                   \
    X(tool_args, CEL_MAP, CEL_ANY, VARIABLE_HOST, load_arguments(arena, facts))                   \
    X(dest_path, CEL_STRING, CEL_ANY, VARIABLE_PATH, cel_string(facts->path))                     \
    TEXT(X, dest_command, action->command)                                                        \
    X(dest_args, CEL_LIST, CEL_STRING, VARIABLE_ANY, load_words(arena, facts))                    \
    X(dest_url, CEL_STRING, CEL_ANY, VARIABLE_HOST, cel_string(action->url))                      \
    TEXT(X, dest_scheme, action->scheme)                                                          \
    X(dest_domain, CEL_STRING, CEL_ANY, VARIABLE_HOST, cel_string(action->domain))                \
    TEXT(X, dest_ip, action->ip)                                                                  \
    X(dest_port, CEL_INT, CEL_ANY, VARIABLE_ANY, cel_int(action->port))                           \
    X(home, CEL_STRING, CEL_ANY, VARIABLE_ANY, spelt_like_path(facts, run->home))                 \
    X(project_dir, CEL_STRING, CEL_ANY, VARIABLE_ANY, spelt_like_path(facts, *project))           \
    X(start_dir, CEL_STRING, CEL_ANY, VARIABLE_ANY, spelt_like_path(facts, run->start))           \
    X(temp_dir, CEL_STRING, CEL_ANY, VARIABLE_ANY, spelt_like_path(facts, run->temporary))        \
    X(git_dir, CEL_STRING, CEL_ANY, VARIABLE_ANY, spelt_like_path(facts, run->git))               \
    X(cache_dirs, CEL_LIST, CEL_STRING, VARIABLE_ANY, cel_string_list(arena, run->cache_folders)) \
    X(agent_dirs, CEL_LIST, CEL_STRING, VARIABLE_ANY, cel_string_list(arena, run->agent_folders)) \
    TEXT(X, protocol, request->protocol)                                                          \
    TEXT(X, framework, request->framework)                                                        \
    TEXT(X, gateway, request->gateway)                                                            \
    TEXT(X, session_id, request->session_id)                                                      \
    TEXT(X, identity_name, request->identity_name)                                                \
    X(identity_roles, CEL_LIST, CEL_STRING, VARIABLE_ANY,                                         \
      cel_string_list(arena, request->identity_roles))                                            \
    X(user_roles, CEL_LIST, CEL_STRING, VARIABLE_ANY,                                             \
      cel_string_list(arena, request->identity_roles))                                            \
    X(request_time, CEL_TIMESTAMP, CEL_ANY, VARIABLE_CHANGING, timestamp_from_us(facts->now_us))  \
    COUNTER(X, session_call_count, history->count)                                                \
    COUNTER(X, session_write_count, history->count_by_access[ACCESS_WRITE])                       \
    COUNTER(X, session_delete_count, history->count_by_access[ACCESS_DELETE])                     \
    X(session_duration_seconds, CEL_INT, CEL_ANY, VARIABLE_CHANGING,                              \
      cel_int((facts->now_us - run->started_us) / MICROSECONDS_PER_SECOND))                       \
    X(session_action_history, CEL_LIST, CEL_MAP, VARIABLE_HISTORY, history_records(history))      \
    NAMES(X, session_action_set, history->tool_names)                                             \
    NAMES(X, session_arg_key_set, history->key_names)                                             \
    X(identity_id, CEL_STRING, CEL_ANY, VARIABLE_PLACEHOLDER, cel_string(STR_EMPTY))              \
    X(session_cumulative_cost, CEL_DOUBLE, CEL_ANY, VARIABLE_PLACEHOLDER, cel_double(0))          \
    X(user_deny_rate, CEL_DOUBLE, CEL_ANY, VARIABLE_PLACEHOLDER, cel_double(0))                   \
    X(user_drift_score, CEL_DOUBLE, CEL_ANY, VARIABLE_PLACEHOLDER, cel_double(0))                 \
    X(user_error_rate, CEL_DOUBLE, CEL_ANY, VARIABLE_PLACEHOLDER, cel_double(0))                  \
    X(user_violation_count, CEL_INT, CEL_ANY, VARIABLE_PLACEHOLDER, cel_int(0))                   \
    X(user_total_calls, CEL_INT, CEL_ANY, VARIABLE_PLACEHOLDER, cel_int(0))

#define AS_SLOT(name, kind, element, trait, value) SLOT_##name,
#define AS_DECLARATION(name, kind, element, trait, value) {#name, kind, element},
#define AS_TRAIT(name, kind, element, trait, value) trait,
#define AS_CASE(name, kind, element, trait, value) \
    case SLOT_##name:                              \
        return value;

enum { VARIABLES(AS_SLOT) SLOT_COUNT };
static const CelVariable declarations[] = {VARIABLES(AS_DECLARATION)};
static const VariableTrait traits[] = {VARIABLES(AS_TRAIT)};

static CelValue load(CelRun *evaluation, size_t slot)
{
    Arena *arena = evaluation->arena;
    const Facts *facts = evaluation->context;
    const Action *action = facts->action;
    const ActionRequest *request = action->request;
    const RunContext *run = facts->run_context;
    const History *history = &run->history;
    const LinkedFolder *project = facts->project ? facts->project : &run->project;
    if ((facts->hides_history && traits[slot] == VARIABLE_HISTORY) ||
        (facts->only_known && !str_is_one_of(str_from(declarations[slot].name), facts->only_known)))
        return (CelValue){CEL_ERROR, .text = STR("not known")};
    switch (slot) {
        VARIABLES(AS_CASE) /* NOLINT(bugprone-branch-clone): aliases have the same value */
    default:
        return cel_error(evaluation, "no such variable");
    }
}

CelEnvironment variables_environment(Arena *arena, bool strict)
{
    CelFunctionList functions = {0};
    matching_functions_add(arena, &functions);
    argument_functions_add(arena, &functions);
    git_function_add(arena, &functions);
    history_functions_add(arena, &functions);
    return (CelEnvironment){
        .variables = declarations,
        .variable_count = SLOT_COUNT,
        .functions = functions.items,
        .function_count = functions.count,
        .strict = strict,
        .result = strict ? CEL_BOOL : CEL_ANY,
        .length_limit = strict ? CEL_LENGTH_LIMIT : 0,
        .nesting_limit = strict ? CEL_NESTING_LIMIT : 0,
    };
}

CelRun variables_bind(Arena *arena, Facts *facts)
{
    return (CelRun){arena, ARENA_ARRAY(arena, CelValue, SLOT_COUNT), load, facts};
}

const char *variables_find_used(const CelProgram *program, VariableTrait trait)
{
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        bool has_trait = trait == VARIABLE_ANY || traits[slot] == trait ||
                         (trait == VARIABLE_CHANGING && traits[slot] == VARIABLE_HISTORY);
        if (has_trait && cel_uses_variable(program, slot))
            return declarations[slot].name;
    }
    return NULL;
}
