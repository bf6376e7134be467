#include "guard/policy/rules.h"

#include "formats/glob.h"
#include "guard/policy/presets.h"
#include "platform/path.h"

Str ruling_name(Ruling ruling)
{
    static const char *const names[] = {"allow", "approval_required", "deny"};
    return str_from(names[ruling]);
}

Str confinement_setting(Confinement confinement)
{
    static const char *const settings[] = {"false", "true", "required"};
    return str_from(settings[confinement]);
}

StrList secret_places_text(Arena *arena, const SecretEntry *secret)
{
    StrList texts = {0};
    FOR_EACH (const Url, place, secret->places) {
        Str authority = url_authority(arena, &(Url){.host = place->host, .port = place->port});
        LIST_PUSH(arena, &texts,
                  str_format(arena, "%.*s://%.*s", STR_ARG(place->scheme), STR_ARG(authority)));
    }
    return texts;
}

bool rules_is_preset(Str file)
{
    return str_is_one_of(file, PRESET_NAMES);
}

Str rules_describe(Arena *arena, Str file)
{
    if (rules_is_preset(file))
        return str_format(arena, "the %.*s preset", STR_ARG(file));
    return file.length ? file : STR("the built-in policy");
}

Str rules_describe_briefly(Arena *arena, const Host *host, Str file)
{
    if (!path_is_absolute(file))
        return rules_describe(arena, file);
    if (str_equal(path_parent(file), host->working_directory))
        return str_concat(arena, STR("./"), path_name(file));
    if (path_is_within(host->home, file))
        return str_concat(arena, STR("~/"), path_below(host->home, file));
    return file;
}

bool rules_are_idle(const RuleSet *set)
{
    return !set->rules.count && !set->denies_by_default && !set->secrets.count &&
           !set->hidden_variables.count;
}

const Rule *rules_find_objecting(const RuleSet *set, Str name)
{
    FOR_EACH (const Rule, rule, set->rules) {
        if (rule->ruling != RULING_ALLOW && str_equal(rule->name, name))
            return rule;
    }
    return NULL;
}

void rule_add_json_members(JsonWriter *json, const Rule *rule)
{
    json_string(json, "rule", rule->name);
    json_string(json, "rule_id", rule->id);
    json_string(json, "file", rule->file);
    json_integer(json, "line", rule->line);
    json_string(json, "action", ruling_name(rule->ruling));
}

int64_t rule_priority_to_outrank(const Rule *rule)
{
    return rule->written || rule->priority == INT64_MAX ? rule->priority : rule->priority + 1;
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
