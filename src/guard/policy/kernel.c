#include "guard/policy/kernel.h"

#include "platform/path.h"

#define ALWAYS_KNOWN "action_type access source is_tool_call in_tool dest_url "
#define NO_COMMAND "dest_command dest_args "
#define NO_PEER "dest_scheme dest_domain dest_ip dest_port "

/* `known` names the variables that are the same for every action of the kind. */
static const struct {
    ActionKind kind;
    const char *type;
    Access access;
    const char *known;
} kinds[] = {
    {KIND_READ, ACTION_FILE_ACCESS, ACCESS_READ, ALWAYS_KNOWN NO_COMMAND NO_PEER},
    {KIND_WRITE, ACTION_FILE_ACCESS, ACCESS_WRITE, ALWAYS_KNOWN NO_COMMAND NO_PEER},
    {KIND_DELETE, ACTION_FILE_ACCESS, ACCESS_DELETE, ALWAYS_KNOWN NO_COMMAND NO_PEER},
    {KIND_COMMAND, ACTION_COMMAND_EXEC, ACCESS_NONE, ALWAYS_KNOWN NO_PEER "dest_path "},
    {KIND_CONNECTION, ACTION_NETWORK_CONNECT, ACCESS_NONE, ALWAYS_KNOWN NO_COMMAND},
};

ActionKind action_kind(const Action *action)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (action->access == kinds[i].access &&
            (action->access != ACCESS_NONE || str_is(action->type, kinds[i].type)))
            return kinds[i].kind;
    }
    return KIND_ALL;
}

/* An unknown variable is an error to CEL, and `&&`, `||`, `all` and `exists` absorb an error just
 * when their result does not depend on it. So a plain false is false for every value. */
unsigned rule_possible_kinds(Arena *scratch, const RunContext *run_context, const Rule *rule,
                             Str source, Str name)
{
    ActionRequest request = {.source = source, .name = name};
    unsigned possible = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Action action = {&request, str_from(kinds[i].type), .access = kinds[i].access};
        Str known = str_concat(scratch, str_from(kinds[i].known),
                               name.length ? STR("action_name tool_name") : STR_EMPTY);
        Facts facts = {run_context, &action, .only_known = known.data};
        CelRun run = variables_bind(scratch, &facts);
        CelValue result = rule_test(rule, &run, name.length ? name : rule->tool_match);
        bool is_open = rule->tool_match.length && !name.length;
        if (is_open || result.kind != CEL_BOOL || result.boolean)
            possible |= kinds[i].kind;
    }
    return possible;
}

static const char *const baseline_folders[] = {
    "/usr",
    "/lib",
    "/lib32",
    "/lib64",
    "/bin",
    "/sbin",
    "/nix/store",
    "/proc",
    "/sys",
    "/etc/ssl/certs",
    "/etc/alternatives",
    "/dev/pts",
};

#define BASELINE_DEVICES "/dev/null /dev/zero /dev/random /dev/urandom /dev/tty"
#define BASELINE_SETTINGS                                                                      \
    "/etc/ld.so.cache /etc/ld.so.preload /etc/localtime /etc/locale.alias /etc/nsswitch.conf " \
    "/etc/passwd /etc/group /etc/hosts /etc/host.conf /etc/gai.conf /etc/resolv.conf "         \
    "/etc/ssl/openssl.cnf"

bool kernel_is_baseline(const Action *action)
{
    if (action->access == ACCESS_WRITE)
        return str_is_one_of(action->resolved_path, BASELINE_DEVICES);
    if (action->access != ACCESS_READ)
        return false;
    for (size_t i = 0; i < COUNT_OF(baseline_folders); i++) {
        if (path_is_within(str_from(baseline_folders[i]), action->resolved_path))
            return true;
    }
    return str_is_one_of(action->resolved_path, BASELINE_DEVICES " " BASELINE_SETTINGS) ||
           str_is_one_of(action->path, BASELINE_SETTINGS);
}
