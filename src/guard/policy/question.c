#include "guard/policy/question.h"

#include "base/ascii.h"
#include "platform/path.h"

enum { PORT_HTTP = 80, PORT_HTTPS = 443 };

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

static RuleQuestion about_command(Arena *arena, const Action *action)
{
    StrList words = question_words(arena, action);
    RuleQuestion question = about(action, STR("command"), quote_command(arena, SHELL_POSIX, words));
    question.words = words;
    return question;
}

/* Any other port than the web's two is another service. */
static RuleQuestion about_host(Arena *arena, const Action *action, Str host)
{
    RuleQuestion question = about(action, STR("host"), host);
    question.host = host;
    question.port = action->port == PORT_HTTP ? PORT_HTTPS : action->port;
    if (question.port && question.port != PORT_HTTPS)
        question.subject = str_format(arena, str_contains(host, ":") ? "[%.*s]:%d" : "%.*s:%d",
                                      STR_ARG(host), question.port);
    return question;
}

RuleQuestion question_about(Arena *arena, const Action *action)
{
    if (action->words.count)
        return about_command(arena, action);
    if (str_is(action->scheme, "unix"))
        return about(action, STR("socket"),
                     action->resolved_path.length ? action->resolved_path : action->path);
    Str host = action->domain.length ? action->domain : action->ip;
    if (host.length)
        return about_host(arena, action,
                          str_is_one_of(host, "127.0.0.1 ::1") ? STR("localhost") : host);
    if (action->access != ACCESS_NONE && action->resolved_path.length)
        return about(action, access_name(action->access), action->resolved_path);
    if (action->line.length)
        return about(action, STR("command"), action->line);
    return about(action, STR("tool"), action->request->name);
}

RuleQuestion question_copy(Arena *arena, const RuleQuestion *question)
{
    StrList words = {0};
    FOR_EACH (const Str, word, question->words)
        LIST_PUSH(arena, &words, str_copy(arena, *word));
    return (RuleQuestion){str_copy(arena, question->rule),
                          str_copy(arena, question->kind),
                          str_copy(arena, question->subject),
                          str_copy(arena, question->rule_id),
                          str_copy(arena, question->policy_file),
                          question->is_users,
                          words,
                          str_copy(arena, question->host),
                          question->port};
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

static bool is_for_shell(char byte)
{
    return ascii_is_among(byte, "$`*?[{");
}

/* What comes before anything that a shell fills in. */
static Str fixed_start(Str word)
{
    return str_starts_with(word, "~") ? STR_EMPTY : str_take_until(&word, is_for_shell);
}

static bool is_open_word(Str word)
{
    return fixed_start(word).length < word.length;
}

bool question_has_open_words(const RuleQuestion *question)
{
    FOR_EACH (const Str, word, question->words) {
        if (is_open_word(*word))
            return true;
    }
    return false;
}

/* An open word may become any number of words that start as it does. */
static bool can_become(StrList written, StrList words)
{
    size_t at = 0;
    size_t after_open = 0;
    size_t retry = 0;
    for (size_t index = 0; index < words.count || at < written.count;) {
        if (at < written.count && is_open_word(written.items[at])) {
            after_open = ++at;
            retry = index;
        } else if (at < written.count && index < words.count &&
                   str_equal(written.items[at], words.items[index])) {
            at++;
            index++;
        } else if (after_open && retry < words.count &&
                   str_has_prefix(words.items[retry], fixed_start(written.items[after_open - 1]))) {
            at = after_open;
            index = ++retry;
        } else {
            return false;
        }
    }
    return written.count > 0;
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
        return (!whole->port || part->port == whole->port) &&
               (str_equal(part->host, whole->host) || str_equal(part->action->ip, whole->host));
    return can_become(whole->words, part->words);
}
