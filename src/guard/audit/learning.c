#include "guard/audit/learning.h"

#include "agents/hosts.h"
#include "base/calendar.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "guard/policy/variables.h"
#include "platform/path.h"

enum { NAMING_LASTS_US = 5 * MICROSECONDS_PER_SECOND, LONGEST_COMMAND_SHOWN = 70 };

bool learning_begin(Learning *learning, Arena *arena, const Host *host, AuditRun run, Error *error)
{
    PolicyOptions options = {STR(LEARNING_PRESET), run.folder, .is_alone = true};
    *learning = (Learning){run, policy_load(arena, host, &options, error)};
    if (!learning->preset)
        return false;
    learning->proposal =
        (Proposal){arena, {host, policy_run_context(learning->preset)->project.written}};
    Str program;
    str_cut(run.command, " ", &program, NULL);
    const Agent *agent = agent_find_guarded(path_name(program));
    learning->open_hosts = agent ? agent_own_hosts(arena, agent) : (StrList){0};
    return true;
}

/* One record, and who made it. */
typedef struct Lesson {
    Learning *learning;
    Arena *scratch;
    const AuditRecord *record;
    ActionRequest sender;
    bool was_denied;
} Lesson;

static Decision judge(const Lesson *lesson, const Action *action)
{
    ActionRequest *request = ARENA_NEW(lesson->scratch, ActionRequest);
    *request = lesson->sender;
    request->is_exact = true;
    request->type = action->type;
    if (action->words.count) {
        request->argv = action->words;
        request->resolved_path = action->words.items[0];
    } else if (action->access == ACCESS_NONE && !str_is(action->scheme, "unix")) {
        request->host = action->domain;
        request->port = action->port;
    } else {
        request->access = action->access;
        request->scheme = action->scheme;
        request->host = action->domain;
        request->path = action->path;
        request->resolved_path = example_real_path(lesson->scratch, action);
    }
    return policy_preview(lesson->learning->preset, lesson->scratch, request,
                          lesson->record->time_us);
}

static void note_unliftable(const Lesson *lesson, Str rule)
{
    Learning *learning = lesson->learning;
    Arena *arena = learning->proposal.arena;
    if (!str_list_contains(learning->unliftable, rule))
        LIST_PUSH(arena, &learning->unliftable, str_copy(arena, rule));
}

static bool needs_listing(const Lesson *lesson, const Action *action)
{
    Learning *learning = lesson->learning;
    const AuditRecord *record = lesson->record;
    Arena *arena = learning->proposal.arena;
    Str host = action->domain;
    if (!host.length || str_is_one_of(host, LOCAL_HOSTS))
        return false;
    bool is_address = str_equal(host, action->ip);
    if (!is_address && source_is_hook(record->source)) {
        learning->named_port = action->port;
        learning->named_us = record->time_us;
    }
    if (is_address && str_is(record->source, SOURCE_KERNEL) &&
        !map_get(&learning->proposal.seen,
                 str_concat(lesson->scratch, STR("network.allow"), host))) {
        if (action->port == learning->named_port &&
            (uint64_t)(record->time_us - learning->named_us) < NAMING_LASTS_US &&
            !map_get(&learning->named_addresses, host))
            map_add(arena, &learning->named_addresses, str_copy(arena, host));
        if (map_get(&learning->named_addresses, host))
            return false;
        learning->has_bare_address = true;
    }
    return !str_list_contains(learning->open_hosts, host);
}

/* `is_target` says that the record's ruling was about this action. */
static void learn_action(const Lesson *lesson, Action action, bool is_target)
{
    Learning *learning = lesson->learning;
    bool is_host =
        action.access == ACCESS_NONE && !action.words.count && !str_is(action.scheme, "unix");
    if (is_host && !needs_listing(lesson, &action))
        return;
    Decision decision = judge(lesson, &action);
    const Rule *rule = NULL;
    if (decision.ruling != RULING_ALLOW) {
        rule = rules_find_objecting(policy_rule_sets(learning->preset).items, decision.rule_name);
        if (!rule) {
            note_unliftable(lesson, decision.rule_name);
            return;
        }
    } else if (!is_host) {
        return;
    }
    /* The run's own policy may have singled the host out. */
    Rule own = {lesson->record->rule};
    if (is_host && !rule && is_target && !str_is(lesson->record->decision, "allow"))
        rule = &own;
    action.path = is_host ? STR_EMPTY : action.path;
    if (!proposal_add(&learning->proposal, lesson->scratch, &action, rule, lesson->was_denied) &&
        rule)
        note_unliftable(lesson, rule->name);
}

/* A hook judges all that a line names, but its record has one target. */
static void learn_line(const Lesson *lesson, Str line)
{
    ActionRequest request = lesson->sender;
    request.type = STR(ACTION_COMMAND_EXEC);
    request.command_line = line;
    request.working_directory = lesson->learning->run.folder;
    ActionList actions = {0};
    action_normalize(lesson->scratch, lesson->learning->proposal.surroundings.host, &request,
                     &actions, NULL);
    FOR_EACH (const Action, action, actions)
        learn_action(lesson, *action, false);
}

void learning_add(Learning *learning, Arena *scratch, const AuditRecord *record)
{
    const Value *arguments = json_parse(scratch, record->arguments, JSON_STRICT, NULL);
    bool is_kernels = str_is(record->source, SOURCE_KERNEL);
    Lesson lesson = {
        learning,
        scratch,
        record,
        .sender = {record->source, record->is_tool_call || source_is_agent(record->source),
                   .name = record->action_name,
                   .actor = is_kernels ? value_text(value_get(arguments, "program")) : STR_EMPTY},
        .was_denied = str_is(record->decision, "deny") && !record->is_observed,
    };
    learning->was_confined |= is_kernels;
    if (record->is_final) {
        note_unliftable(&lesson, record->rule);
        return;
    }
    Action example = record_example(scratch, record);
    if (example.type.length)
        learn_action(&lesson, example, true);
    Str new_path = value_text(value_get(arguments, "new_path"));
    if (is_kernels && path_is_absolute(new_path))
        learn_action(
            &lesson,
            (Action){example.request, example.type, .access = ACCESS_WRITE, .path = new_path},
            false);
    Str line = value_text(value_get(arguments, "command"));
    if (!line.length && str_is(record->action_type, ACTION_COMMAND_EXEC))
        line = record->target;
    if (!is_kernels && line.length && !str_is(record->action_type, ACTION_TOOL_CALL))
        learn_line(&lesson, line);
}

Str learning_finish(Learning *learning)
{
    Arena *arena = learning->proposal.arena;
    const AuditRun *run = &learning->run;
    Buffer out = {.arena = arena};
    buffer_format(&out, "# Learnt from run %s: %s%s\n", utf8_printable(arena, run->agent_id).data,
                  utf8_printable(arena, str_slice(run->command, 0, LONGEST_COMMAND_SHOWN)).data,
                  run->command.length > LONGEST_COMMAND_SHOWN ? "..." : "");
    if (!learning->was_confined)
        buffer_add_c(
            &out,
            "# The kernel recorded nothing of it, so this has only what the hooks and the proxy saw.\n");
    if (learning->has_gap)
        buffer_add_c(&out, "# The log has a gap, so something may be missing.\n");
    if (learning->has_bare_address)
        buffer_add_c(
            &out,
            "# Some hosts are known only by address. A run with --observe finds more names.\n");
    if (learning->unliftable.count)
        buffer_format(&out, "# No entry can lift the denials by: %s\n",
                      utf8_printable(arena, str_join(arena, learning->unliftable, ", ")).data);
    buffer_add_c(&out, "extends: " LEARNING_PRESET "\n");
    proposal_write(&out, &learning->proposal, true);
    policy_free(learning->preset);
    return buffer_text(&out);
}
