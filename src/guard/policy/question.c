#include "guard/policy/question.h"

#include "platform/path.h"

StrList question_words(Arena *arena, const Action *action)
{
    StrList words = {0};
    FOR_EACH (const Str, word, action->words)
        LIST_PUSH(arena, &words, words.count ? *word : action->command);
    return words;
}

static RuleQuestion about(const Action *action, Str kind, Str subject)
{
    return (RuleQuestion){.kind = kind, .subject = subject, .action = action};
}

RuleQuestion question_about(Arena *arena, const Action *action)
{
    if (action->words.count)
        return about(action, STR("command"),
                     quote_command(arena, SHELL_POSIX, question_words(arena, action)));
    if (str_is(action->scheme, "unix"))
        return about(action, STR("socket"),
                     action->resolved_path.length ? action->resolved_path : action->path);
    Str host = action->domain.length ? action->domain : action->ip;
    if (host.length)
        return about(action, STR("host"),
                     str_is_one_of(host, "127.0.0.1 ::1") ? STR("localhost") : host);
    if (action->access != ACCESS_NONE && action->resolved_path.length)
        return about(action, access_name(action->access), action->resolved_path);
    if (action->line.length)
        return about(action, STR("command"), action->line);
    return about(action, STR("tool"), action->request->name);
}

RuleQuestion question_copy(Arena *arena, const RuleQuestion *question)
{
    return (RuleQuestion){
        str_copy(arena, question->rule),        str_copy(arena, question->kind),
        str_copy(arena, question->subject),     str_copy(arena, question->rule_id),
        str_copy(arena, question->policy_file), question->is_users};
}

static bool have_one_rule(const RuleQuestion *one, const RuleQuestion *other)
{
    return str_equal(one->rule, other->rule) && str_equal(one->policy_file, other->policy_file);
}

static bool have_one_subject(const RuleQuestion *one, const RuleQuestion *other)
{
    return str_equal(one->kind, other->kind) && str_equal(one->subject, other->subject);
}

bool question_equals(const RuleQuestion *one, const RuleQuestion *other)
{
    return have_one_rule(one, other) && have_one_subject(one, other);
}

bool question_is_listed(QuestionList entries, const RuleQuestion *question)
{
    FOR_EACH (const RuleQuestion, entry, entries) {
        if (str_equal(entry->rule, question->rule) && have_one_subject(entry, question))
            return true;
    }
    return false;
}

/* Claude Code 2.1.358 saves NAME by way of NAME.tmp.PID.RANDOM, and first makes its folders. */
static bool is_part_of_change(const RuleQuestion *part, Str path)
{
    Str rest = str_skip(part->subject, path.length);
    return path_is_within(path, part->subject) ||
           (str_has_prefix(part->subject, path) && str_starts_with(rest, ".tmp")) ||
           (str_is(part->action->request->name, "mkdir") && path_is_within(part->subject, path));
}

static Str program_of(Str command)
{
    return str_slice(command, 0, str_find_char(command, ' '));
}

bool question_is_part_of(const RuleQuestion *part, const RuleQuestion *whole)
{
    if (question_equals(part, whole))
        return true;
    /* The entries of one list have one name. */
    if (!have_one_rule(part, whole) || !str_equal(part->rule_id, whole->rule_id))
        return false;
    if (str_is_one_of(whole->kind, "write delete"))
        return access_from_name(part->kind) != ACCESS_NONE &&
               is_part_of_change(part, whole->subject);
    if (!str_equal(part->kind, whole->kind))
        return false;
    if (str_is(whole->kind, "read"))
        return path_is_within(whole->subject, part->subject);
    if (str_is(whole->kind, "host"))
        return str_equal(part->action->ip, whole->subject);
    return str_is(whole->kind, "command") &&
           str_equal(program_of(part->subject), program_of(whole->subject));
}
