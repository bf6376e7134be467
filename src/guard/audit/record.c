#include "guard/audit/record.h"

#include "formats/json_writer.h"

/* "api-token: why" is a rule and its description, not a secret's name and its value. */
static Str redact_reason(Arena *arena, const Secrets *secrets, const Decision *decision)
{
    Str reason = decision->reason;
    Str name = decision->rule_name;
    size_t colon = str_find_char(reason, ':');
    Str head = str_slice(reason, 0, colon);
    if (!name.length || colon == STR_NOT_FOUND || !str_has_suffix(head, name))
        return redact_name(arena, secrets, reason);
    return str_concat(arena, redact_name(arena, secrets, head),
                      redact_name(arena, secrets, str_skip(reason, colon)));
}

size_t audit_record_own(Arena *arena, AuditRecord *record)
{
    Str *const texts[] = RECORD_TEXT_FIELDS(record);
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = str_copy(arena, *texts[i]);
        size += texts[i]->length;
    }
    return size;
}

Str audit_redact_line(Arena *arena, const Secrets *secrets, const Action *action)
{
    return action->argv.count ? redact_command(arena, secrets, action->argv)
                              : redact_text(arena, secrets, action->line);
}

static Str folder_of(const Action *action)
{
    return action->request ? action->request->working_directory : STR_EMPTY;
}

const Secrets *audit_line_secrets(Arena *arena, const Secrets *secrets, const Action *action,
                                  bool with_guesses)
{
    LineSecrets line = redact_learn(arena, action->line, action->argv);
    return secrets_with_line(arena, secrets, &line, folder_of(action), with_guesses);
}

static bool targets_line(const Action *action)
{
    return action->line.length && str_equal(action->target, action->line);
}

/* Words are redacted before they are quoted, since quoting disguises what is inside them. */
static Str redact_part(Arena *arena, const Secrets *secrets, const Action *action)
{
    if (action->words.count)
        return redact_command(arena, secrets, action->words);
    /* A request that could not be read has its command as the target, but no line. */
    const Value *arguments = action->request ? action->request->arguments : NULL;
    return str_equal(action->target, value_text(value_get(arguments, "command")))
               ? redact_text(arena, secrets, action->target)
               : redact_name(arena, secrets, action->target);
}

/* The kernel's actions have no arguments, so a record has these in their place. */
static Str describe_caller(Arena *arena, const Secrets *secrets, const ActionRequest *request)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_string(&json, "program", redact_name(arena, secrets, request->actor));
    json_integer(&json, "pid", request->process_id);
    if (request->new_path.length) {
        json_string(&json, "path", redact_name(arena, secrets, request->path));
        json_string(&json, "new_path", redact_name(arena, secrets, request->new_path));
    }
    json_end_object(&json);
    return buffer_text(&out);
}

AuditRecord audit_record_from(Arena *arena, const Secrets *secrets, const Decision *decision)
{
    static const ActionRequest unreadable = {0};
    const Action *action = &decision->action;
    const ActionRequest *request = action->request ? action->request : &unreadable;
    LineSecrets line = redact_learn(arena, action->line, action->argv);
    secrets = secrets_with_recent(arena, secrets, &line);
    const Secrets *expanded = secrets_with_line(arena, secrets, &line, folder_of(action), true);
    return (AuditRecord){
        .source = redact_name(arena, secrets, request->source),
        .action_type = redact_name(arena, secrets, action->type),
        .action_name = redact_text(arena, secrets, request->name),
        .access = access_name(action->access),
        .target = targets_line(action) ? audit_redact_line(arena, secrets, action)
                                       : redact_part(arena, expanded, action),
        .arguments = request->is_exact ? describe_caller(arena, secrets, request)
                                       : redact_arguments(arena, secrets, request->name,
                                                          request->arguments, action->argv),
        .decision = ruling_name(decision->ruling),
        .rule = decision->rule_name,
        .reason = redact_reason(arena, expanded, decision),
        .policy_file = decision->policy_file,
        .in_tool = redact_name(arena, secrets, request->in_tool),
        .is_final = decision->is_final,
    };
}
