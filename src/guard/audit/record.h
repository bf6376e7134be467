/* What the audit log keeps: runs, and one record for each decision. */
#pragma once

#include "guard/audit/redact.h"
#include "guard/policy/policy.h"

/* An action of any other type is the call of a tool. */
#define AUDIT_PLAIN_TYPES \
    ACTION_FILE_ACCESS " " ACTION_COMMAND_EXEC " " ACTION_HTTP_REQUEST " " ACTION_NETWORK_CONNECT

typedef struct AuditRun {
    Str agent_id;
    int64_t started_us; /* since 1970 */
    Str command;        /* already redacted: see redact_command */
    Str folder;
    Str confinement; /* a level's name; empty for none */
    Str keeping;     /* one word for what became of the files that it replaced */
    Str policy;      /* the file or preset that it was given, if any */

    /* Set by the log. */
    int64_t after_record; /* its records have later ids */
    Str user;
    Str host;
    int64_t ended_us; /* 0 when the end was never recorded, as are the next two */
    int exit_status;
    int64_t changed_files;
} AuditRun;

typedef LIST(AuditRun) AuditRunList;

typedef struct AuditRecord {
    int64_t id;      /* set by reading; it counts up within one log */
    int64_t time_us; /* since 1970 */
    Str agent_id;
    Str source;
    Str action_type;
    Str action_name;
    Str access;
    Str target;
    Str arguments; /* a JSON object */
    Str decision;  /* a ruling's name */
    Str rule;
    Str reason;
    Str policy_file;
    Str in_tool;
    Str answer; /* a person's, if one was asked: prompt, once, run, always, no or silence */
    Str user;   /* set by the log, as is the next */
    Str host;
    bool is_tool_call; /* `action_name` is a tool's name */
    bool is_final;     /* no rule could have allowed it */
    bool is_observed;  /* it was not allowed, yet went ahead because the run only observes */
} AuditRecord;

/* The texts that the log's caller gives. */
#define RECORD_TEXT_FIELDS(record)                                                              \
    {                                                                                           \
        &(record)->agent_id, &(record)->source, &(record)->action_type, &(record)->action_name, \
            &(record)->access, &(record)->target, &(record)->arguments, &(record)->decision,    \
            &(record)->rule, &(record)->reason, &(record)->policy_file, &(record)->in_tool,     \
            &(record)->answer                                                                   \
    }

/* Copies the texts that the record points to into the arena. Returns their size. */
size_t audit_record_own(Arena *arena, AuditRecord *record);

/* The command line that an action is part of, without its secrets. */
Str audit_redact_line(Arena *arena, const Secrets *secrets, const Action *action);

/* `secrets` and those of an action's line, for what the line expands to. See secrets_with_line. */
const Secrets *audit_line_secrets(Arena *arena, const Secrets *secrets, const Action *action,
                                  bool with_guesses);

/* The record of a decision, with secrets and file contents removed. It points into `arena`, the
 * decision and its request. The caller sets `time_us`, `agent_id`, `is_tool_call` and
 * `is_observed`. */
AuditRecord audit_record_from(Arena *arena, const Secrets *secrets, const Decision *decision);
