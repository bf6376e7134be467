#include "formats/address.h"
#include "formats/gitignore.h"
#include "formats/glob.h"
#include "formats/idna.h"
#include "guard/policy/variables.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

static CelValue match(CelRun *run, Str pattern, Str text)
{
    if (!cel_charge(run, 1 + pattern.length * text.length / CEL_BYTES_PER_COST))
        return cel_bool(false);
    GlobResult result = glob_match(pattern, text);
    if (result == GLOB_TOO_COSTLY)
        return cel_halt(run, STR("glob limit exceeded"));
    return cel_bool(result == GLOB_MATCHES);
}

static CelValue call_glob(CelRun *run, const CelValue *arguments)
{
    return match(run, arguments[0].text, arguments[1].text);
}

static CelValue call_path_within(CelRun *run, const CelValue *arguments)
{
    const Facts *facts = run->context;
    Str folder = arguments[1].text;
    if (folder.length > 1)
        str_take_suffix(&folder, "/");
    return cel_bool(file_name_is_within(facts->run_context->os, folder, arguments[0].text));
}

static CelValue call_path_matches(CelRun *run, const CelValue *arguments)
{
    Os os = ((const Facts *)run->context)->run_context->os;
    Str path = arguments[0].text;
    Str folder = arguments[1].text;
    Str pattern = arguments[2].text;
    while (str_starts_with(pattern, "/../") || str_is(pattern, "/..")) {
        pattern = str_skip(pattern, strlen("/.."));
        folder = path_parent(folder);
    }
    if (!file_name_is_within(os, folder, path) ||
        !cel_charge(run, 1 + pattern.length * path.length / CEL_BYTES_PER_COST))
        return cel_bool(false);
    Str below = str_skip(path, folder.length);
    str_take_prefix(&below, "/");
    if (file_names_ignore_case(os)) {
        pattern = str_lower(run->arena, pattern);
        below = str_lower(run->arena, below);
    }
    /* Git keeps branches and its own files under any name. */
    size_t git = str_starts_with(below, ".git/") ? 0 : str_find(below, STR("/.git/"));
    if (git != STR_NOT_FOUND && !str_contains(pattern, ".git"))
        below = str_slice(below, 0, git + strlen(git ? "/.git" : ".git"));
    /* What is not there yet may be about to be a folder. */
    return cel_bool(!pattern.length || str_is(pattern, "/") ||
                    gitignore_pattern_covers(pattern, below, false) ||
                    (str_ends_with(pattern, "/") &&
                     gitignore_pattern_covers(pattern, below, true) &&
                     !file_is_regular(run->arena, path)));
}

static CelValue call_domain_matches(CelRun *run, const CelValue *arguments)
{
    if (!arguments[0].text.length)
        return cel_bool(!arguments[1].text.length);
    Str domain;
    Str pattern;
    Error error;
    if (!idna_to_ascii(run->arena, arguments[0].text, &domain, &error) ||
        !idna_to_ascii(run->arena, arguments[1].text, &pattern, &error))
        return cel_error(run, "dest_domain_matches: %.*s", STR_ARG(error.cause));
    str_take_suffix(&domain, ".");
    str_take_suffix(&pattern, ".");
    /* A domain has no slash, so a star already spans any number of labels. */
    return match(run, pattern, domain);
}

static CelValue call_ip_in_cidr(CelRun *run, const CelValue *arguments)
{
    (void)run;
    Address address;
    Network network;
    return cel_bool(arguments[0].text.length && address_parse(arguments[0].text, &address) &&
                    network_parse(arguments[1].text, &network) &&
                    network_contains(&network, &address));
}

static CelValue call_action_arg(CelRun *run, const CelValue *arguments)
{
    cel_charge(run, arguments[0].map.count);
    const CelValue *value = cel_map_get(arguments[0], arguments[1].text);
    return value ? *value : cel_null();
}

static bool holds_text(CelRun *run, CelValue value, Str text, int depth)
{
    if (depth > CEL_VALUE_DEPTH_LIMIT)
        cel_halt(run, STR("the arguments nest too deeply"));
    if (run->halted.length || !cel_charge(run, 1))
        return false;
    if (value.kind == CEL_STRING)
        return cel_charge(run, value.text.length / CEL_BYTES_PER_COST) &&
               str_find(value.text, text) != STR_NOT_FOUND;
    for (size_t i = 0; value.kind == CEL_LIST && i < value.list.count; i++) {
        if (holds_text(run, value.list.items[i], text, depth + 1))
            return true;
    }
    for (size_t i = 0; value.kind == CEL_MAP && i < value.map.count; i++) {
        if (holds_text(run, value.map.entries[i].value, text, depth + 1))
            return true;
    }
    return false;
}

static CelValue call_action_arg_contains(CelRun *run, const CelValue *arguments)
{
    return cel_bool(holds_text(run, arguments[0], arguments[1].text, 0));
}

static const CelFunction functions[] = {
    {"glob", 2, {CEL_STRING, CEL_STRING}, CEL_BOOL, call_glob},
    {"path_within", 2, {CEL_STRING, CEL_STRING}, CEL_BOOL, call_path_within},
    {"path_matches", 3, {CEL_STRING, CEL_STRING, CEL_STRING}, CEL_BOOL, call_path_matches},
    {"dest_domain_matches", 2, {CEL_STRING, CEL_STRING}, CEL_BOOL, call_domain_matches},
    {"dest_ip_in_cidr", 2, {CEL_STRING, CEL_STRING}, CEL_BOOL, call_ip_in_cidr},
    {"action_arg", 2, {CEL_MAP, CEL_STRING}, CEL_ANY, call_action_arg},
    {"action_arg_contains", 2, {CEL_MAP, CEL_STRING}, CEL_BOOL, call_action_arg_contains},
};

void matching_functions_add(Arena *arena, CelFunctionList *list)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        LIST_PUSH(arena, list, functions[i]);
}
