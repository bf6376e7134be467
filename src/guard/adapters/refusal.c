#include "guard/adapters/refusal.h"

#include "formats/json.h"
#include "guard/adapters/adapter.h"
#include "platform/file.h"

enum { SETTINGS_SIZE_LIMIT = 64 * 1024 * 1024, SUBCOMMAND_DEPTH = 2 };

bool read_agent_settings(Arena *arena, Str path, const Value **settings, Error *error)
{
    *settings = NULL;
    Str text;
    FileStatus status;
    if (!file_is_regular(arena, path))
        return true;
    if (!file_read_if_present(arena, path, SETTINGS_SIZE_LIMIT, &text, &status, error))
        return false;
    str_take_prefix(&text, "\xEF\xBB\xBF");
    if (!str_trim(text).length)
        return true;
    *settings = json_parse(arena, text, JSON_COMMENTS | JSON_LONE_SURROGATES, error);
    return *settings || fail_in_file(error, path);
}

bool refuse_run(const AgentRun *run, Str file, const Value *value, Str what, const char *effect,
                Error *error)
{
    fail_at(run->arena, error, value ? value->line : 0, 0, "'%.*s' would %s, so %s is not started",
            STR_ARG(what), effect, run->command.agent->title);
    return fail_in_file(error, file);
}

bool refuse_options(const AgentRun *run, const char *names, const char *effect, Error *error)
{
    Str option = arguments_given_option(&run->command, names);
    return !option.length || refuse_run(run, STR_EMPTY, NULL, option, effect, error);
}

bool refuse_subcommands(const AgentRun *run, const OptionKinds *options, const char *names,
                        Error *error)
{
    StrList operands = arguments_operands(run->arena, &run->command, options);
    for (size_t i = 0; i < operands.count && i < SUBCOMMAND_DEPTH; i++) {
        Str given = str_join(run->arena, (StrList){operands.items, i + 1}, "/");
        if (str_is_one_of(given, names))
            return refuse_run(run, STR_EMPTY, NULL, str_replace(run->arena, given, "/", STR(" ")),
                              LEAVES_RUN, error);
    }
    return true;
}

/* Every agent's variables count, as one agent may start another. */
static const char *effect_of_setting(Str name)
{
    bool is_proxy = str_is_one_of(name, "HTTP_PROXY HTTPS_PROXY NO_PROXY");
    FOR_EACH_GUARDED_AGENT (agent) {
        const Adapter *adapter = adapter_for(agent);
        if (adapter->hook_variables && str_is_one_of(name, adapter->hook_variables))
            return SWITCHES_HOOK_OFF;
        is_proxy |= adapter->proxy_variables && str_is_one_of(name, adapter->proxy_variables);
    }
    if (is_proxy)
        return "take traffic past the gate (set it in your shell, and the gate follows it)";
    bool is_ours = str_contains(name, "SENTINELGATE_") || str_is(name, VARIABLE_COMMAND_MARKS);
    return is_ours ? "redirect the hook" : NULL;
}

/* These cannot be pinned in the agent's settings in their turn: some hold the key. */
bool refuse_variable(const AgentRun *run, Str file, int line, Str name, Error *error)
{
    const char *effect = effect_of_setting(str_upper(run->arena, name));
    return !effect || refuse_run(run, file, &(Value){.line = line}, name, effect, error);
}

bool refuse_variables(const AgentRun *run, Str file, const Value *variables, Error *error)
{
    MemberList members = value_members(variables);
    FOR_EACH (const Member, member, members) {
        if (!refuse_variable(run, file, member->line, member->key, error))
            return false;
    }
    return true;
}

void warn_of_replaced_hooks(RunPlan *plan, Str file, const Value *variables)
{
    MemberList members = value_members(variables);
    FOR_EACH (const Member, member, members) {
        if (str_is_one_of(member->key, "PYTHONPATH NODE_OPTIONS BUN_OPTIONS"))
            plan_warn(plan,
                      "%.*s:%d: '%.*s' replaces the variable that loads a hook into the agent's "
                      "commands; set it before 'sentinel-env run' instead",
                      STR_ARG(file), member->line, STR_ARG(member->key));
    }
}

bool refuse_wrapper_variables(const AgentRun *run, Error *error)
{
    bool is_env = str_is(program_name(run->arena, run->program), "env");
    for (size_t i = 1; i < run->command.first_argument; i++) {
        Str word = run->command.words.items[i];
        if (is_env && str_is_one_of(word, "- -i --ignore-environment"))
            return refuse_run(run, STR_EMPTY, NULL, STR("env -i"), SWITCHES_HOOK_OFF, error);
        str_take_prefix(&word, "--unset=");
        str_cut(word, "=", &word, NULL);
        if (!refuse_variable(run, STR_EMPTY, 0, word, error))
            return false;
    }
    return true;
}
