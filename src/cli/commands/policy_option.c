#include "cli/commands/policy_option.h"

#include "base/suggest.h"
#include "cli/output.h"
#include "guard/policy/presets.h"
#include "platform/file.h"

bool policy_find_typed(const Invocation *invocation, Str typed, Str *policy, Error *error)
{
    Arena *arena = invocation->arena;
    *policy = resolve_typed_path(invocation, typed);
    if (!typed.length || strpbrk(str_to_c(arena, typed), "./\\"))
        return true;
    bool is_preset = str_is_one_of(typed, PRESET_NAMES);
    if (file_link_status(arena, *policy).kind != FILE_MISSING && !file_is_folder(arena, *policy)) {
        if (is_preset)
            print_notice(invocation, "using the file ./%.*s, not the preset of that name",
                         STR_ARG(typed));
        return true;
    }
    *policy = typed;
    if (is_preset)
        return true;
    Str hint = suggest_phrase(arena, typed, str_words(arena, STR(PRESET_NAMES)));
    return fail(arena, error, "no such file or preset: '%.*s'%s", STR_ARG(typed),
                hint.length ? hint.data : "; the presets are: " PRESET_NAMES);
}

bool policy_option(const Invocation *invocation, Str *policy, Error *error)
{
    return !option_given(invocation, "policy") ||
           policy_find_typed(invocation, option_value(invocation, "policy"), policy, error);
}

Policy *policy_load_chosen(const Invocation *invocation, Error *error)
{
    const char *naming = option_given(invocation, "agent") ? "agent" : "source";
    PolicyOptions options = {.agent = agent_find_guarded(option_value(invocation, naming))};
    if (!policy_option(invocation, &options.file, error))
        return NULL;
    return policy_load(invocation->arena, invocation->host, &options, error);
}

void policy_print_warnings(const Invocation *invocation, const Policy *policy)
{
    WarningList warnings = policy_warnings(invocation->arena, policy);
    FOR_EACH (const Error, warning, warnings)
        print_notice(invocation, "%s", error_describe(invocation->arena, warning).data);
}
