#include "integrations/team/api.h"

#include "formats/json.h"
#include "formats/json_writer.h"
#include "guard/audit/record.h"

#define OWN_ARGUMENT "sentinel_env"

typedef struct Question {
    Arena *arena;
    const Secrets *secrets;
    JsonWriter json;
    const Action *action;
    Str path; /* redacted, as is the URL */
    Str url;
    const QuestionBasis *basis;
} Question;

const QuestionBasis *question_basis(Arena *arena, const Secrets *secrets, const Action *action,
                                    const QuestionBasis *previous)
{
    if (previous && previous->given_line.data == action->line.data)
        return previous;
    const ActionRequest *request = action->request;
    Str arguments =
        redact_arguments(arena, secrets, request->name, request->arguments, action->argv);
    QuestionBasis *basis = ARENA_NEW(arena, QuestionBasis);
    *basis = (QuestionBasis){
        .secrets = secrets,
        .given_line = action->line,
        .line = audit_redact_line(arena, secrets, action),
        .arguments = json_parse(arena, arguments, JSON_STRICT, NULL),
        .destination_secrets = audit_line_secrets(arena, secrets, action, false),
        .word_secrets = audit_line_secrets(arena, secrets, action, true),
    };
    return basis;
}

static Str clean(const Question *question, Str text)
{
    return redact_name(question->arena, question->secrets, text);
}

static Str clean_destination(const Question *question, Str text)
{
    return redact_name(question->arena, question->basis->destination_secrets, text);
}

/* Part by part, so that one which looks like a secret cannot hide the others from a rule. */
static Str clean_parts(const Question *question, Str text, const char *separator)
{
    Arena *arena = question->arena;
    text = secrets_replace(arena, question->basis->destination_secrets, text, STR(REDACTED));
    StrList parts = {0};
    for (bool has_more = true; has_more;) {
        Str part;
        has_more = str_cut(text, separator, &part, &text);
        LIST_PUSH(arena, &parts, redact_name(arena, NULL, part));
    }
    return str_join(arena, parts, separator);
}

static void add_text(Question *question, const char *key, Str text)
{
    if (text.length > 0)
        json_string(&question->json, key, text);
}

static void add_destination(Question *question)
{
    const Action *action = question->action;
    json_begin_object(&question->json, "destination");
    add_text(question, "url", question->url);
    add_text(question, "scheme", clean(question, action->scheme));
    add_text(question, "domain", clean_parts(question, action->domain, "."));
    add_text(question, "ip", action->ip);
    if (action->port > 0)
        json_integer(&question->json, "port", action->port);
    add_text(question, "path", question->path);
    add_text(question, "command", clean_destination(question, action->command));
    json_end_object(&question->json);
}

/* The keys that the local policy supplies too, for rules written for SentinelGate's own hooks. */
static void add_missing_arguments(Question *question, const Value *given)
{
    const Action *action = question->action;
    Str line = question->basis->line;
    const struct {
        const char *key;
        Str text;
    } derived[] = {
        {"path", question->path},
        {"file_path", action->access == ACCESS_NONE ? STR_EMPTY : question->path},
        {"access", access_name(action->access)},
        {"command", line},
        {"full_command", line},
        {"url", question->url},
    };
    for (size_t index = 0; index < COUNT_OF(derived); index++) {
        if (!value_get(given, derived[index].key))
            add_text(question, derived[index].key, derived[index].text);
    }
    if (line.length > 0 && !value_get(given, "args"))
        json_strings(&question->json, "args",
                     redact_words(question->arena, question->basis->word_secrets, action->words));
}

static void add_arguments(Question *question, int64_t moment)
{
    JsonWriter *json = &question->json;
    const Action *action = question->action;
    const Value *given = question->basis->arguments;
    json_begin_object(json, "arguments");
    FOR_EACH (const Member, member, value_members(given)) {
        if (str_is(member->key, OWN_ARGUMENT))
            continue;
        json_key(json, member->key);
        json_value(json, NULL, member->value);
    }
    add_missing_arguments(question, given);

    /* Before 2.0 only the arguments tell cached verdicts apart, and every version's audit log
     * keeps nothing else of an action. */
    json_begin_object(json, OWN_ARGUMENT);
    add_text(question, "action_type", clean(question, action->type));
    add_text(question, "access", access_name(action->access));
    add_text(question, "source", clean(question, action->request->source));
    add_text(question, "gateway", clean(question, action->request->gateway));
    add_text(question, "in_tool", clean(question, action->request->in_tool));
    add_text(question, "program", clean_parts(question, action->request->actor, "/"));
    add_destination(question);
    json_integer(json, "time", moment);
    json_end_object(json);
    json_end_object(json);
}

Str question_write(Arena *arena, const QuestionBasis *basis, const Action *action, Str path,
                   int64_t moment)
{
    const ActionRequest *request = action->request;
    Buffer out = {.arena = arena};
    const Secrets *secrets = basis->secrets;
    Question question = {arena, secrets, {.out = &out}, action, .basis = basis};
    question.path = action->domain.length > 0
                        ? redact_url_path(arena, basis->destination_secrets, action->domain, path)
                        : clean_parts(&question, path, "/");
    question.url = clean_destination(&question, action->url);

    json_begin_object(&question.json, NULL);
    add_text(&question, "action_type", clean(&question, action->type));
    add_text(&question, "action_name", redact_text(arena, secrets, request->name));
    add_text(&question, "protocol", clean(&question, request->protocol));
    add_text(&question, "framework", clean(&question, request->framework));
    add_text(&question, "gateway", clean(&question, request->gateway));
    add_text(&question, "identity_name", request->identity_name);
    json_strings(&question.json, "identity_roles", request->identity_roles);
    add_destination(&question);
    add_arguments(&question, moment);
    json_end_object(&question.json);
    return buffer_text(&out);
}
