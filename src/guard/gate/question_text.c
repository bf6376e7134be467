#include "guard/gate/question_text.h"

#include "base/utf8.h"
#include "guard/audit/record.h"
#include "guard/policy/rules.h"
#include "platform/file.h"
#include "platform/path.h"

/* All of a command line, since all of it would run. */
static Str describe_action(Arena *arena, const Secrets *secrets, const Action *action,
                           const AuditRecord *record)
{
    if (action->line.length)
        return str_concat(arena, STR("start "), audit_redact_line(arena, secrets, action));
    Str name = record->action_name;
    const ActionRequest *request = action->request;
    if (!record->target.length)
        return str_concat(arena, STR("call "), name);
    if (request->new_path.length)
        return str_format(arena, "%s %s to %s", request->keeps_path ? "link" : "move",
                          str_to_c(arena, redact_name(arena, secrets, request->path)),
                          str_to_c(arena, redact_name(arena, secrets, request->new_path)));
    Str verb = record->access.length ? record->access : STR("connect to");
    if (str_is(record->source, "proxy") && action->url.length && !str_is(name, "CONNECT"))
        verb = name;
    return str_format(arena, "%.*s %.*s", STR_ARG(verb), STR_ARG(record->target));
}

static Str redact_subject(Arena *arena, const Secrets *secrets, const RuleQuestion *question)
{
    const Action *action = question->action;
    const Secrets *all = audit_line_secrets(arena, secrets, action, true);
    if (action->words.count)
        return redact_command(arena, all, question_words(arena, action));
    if (str_is(question->kind, "command"))
        return audit_redact_line(arena, secrets, action);
    return redact_name(arena, all, question->subject);
}

/* Empty when an entry in the user's policy would answer it. */
static Str why_not_always(Arena *arena, const RuleQuestion *question, Str shown)
{
    Str file = question->policy_file;
    if (!question->rule_id.length)
        return STR("it is not your own policy that asks");
    if (!question->is_users)
        return str_format(arena, "the rule is in %.*s, which your own policy cannot loosen",
                          STR_ARG(file));
    if (!file.length || rules_is_preset(file))
        return str_format(arena,
                          "the run has a preset and no file of yours; write one with "
                          "'sentinel-env policy init %.*s', and leave out --policy",
                          STR_ARG(file));
    if (!str_equal(shown, question->subject))
        return STR("the entry would hold a secret, or be too long");
    if (!question->action->request->is_exact && question_has_open_words(question))
        return STR("the shell has yet to fill in some of its words");
    return utf8_find_invalid(shown) == STR_NOT_FOUND ? STR_EMPTY : STR("the name is not UTF-8");
}

static Str folder_of(Arena *arena, const ActionRequest *request)
{
    if (!request->process_id)
        return request->working_directory;
    return file_link_target(arena, str_format(arena, "/proc/%d/cwd", request->process_id));
}

OpenQuestion question_describe(Arena *arena, const GateConfig *config, const Decision *decision,
                               QuestionList questions)
{
    const Secrets *secrets = config->secrets;
    const ActionRequest *request = decision->action.request;
    AuditRecord record = audit_record_from(arena, secrets, decision);
    OpenQuestion open = {
        .agent_id = config->agent_id,
        .command = config->command,
        .working_directory = config->host->working_directory,
        .source = record.source,
        .program = redact_name(arena, secrets, request->actor),
        .process_id = request->process_id,
        .action = describe_action(arena, secrets, &decision->action, &record),
        .action_folder = redact_name(arena, secrets, folder_of(arena, request)),
        .arguments = record.target.length ? STR_EMPTY : record.arguments,
        .rule = record.rule,
        .reason = record.reason,
        .policy_file = questions.items->policy_file,
    };
    FOR_EACH (const RuleQuestion, question, questions) {
        RuleQuestion shown = {question->rule, question->kind,
                              redact_subject(arena, secrets, question)};
        if (!question_is_listed(open.covers, &shown))
            LIST_PUSH(arena, &open.covers, shown);
        if (!open.why_not_always.length)
            open.why_not_always = why_not_always(arena, question, shown.subject);
    }
    return open;
}

Str question_asker_name(const OpenQuestion *question)
{
    if (question->program.length)
        return path_name(question->program);
    return str_is(question->source, "proxy") ? STR("a client of the proxy") : question->source;
}

void decision_take_answer(Arena *arena, Decision *decision, UserAnswer answer)
{
    static const char *const phrases[] = {
        [USER_NOT_ASKED] = "approval_required, and nobody can be asked",
        [USER_PROMPT] = "approved in the agent's prompt",
        [USER_ONCE] = "approved once",
        [USER_RUN] = "approved for this run",
        [USER_ALWAYS] = "approved for always",
        [USER_NO] = "the user said no",
        [USER_SILENCE] = "nobody answered in time",
    };
    decision->ruling = user_answer_allows(answer) ? RULING_ALLOW : RULING_DENY;
    decision->reason = str_format(arena, "%.*s (%s)", STR_ARG(decision->reason), phrases[answer]);
}
