#include "guard/launch/session.h"

#include "base/calendar.h"
#include "catalog/deadline.h"
#include "formats/json_writer.h"
#include "guard/gate/client.h"
#include "guard/gate/judge.h"
#include "guard/launch/cleanup.h"
#include "guard/launch/session_parts.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "platform/private.h"
#include "shell/package_script.h"

#include <assert.h>
#include <limits.h>

enum { PERMISSIONS_PROGRAM = 0700 };

void session_warn(const Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_format_list(session->arena, format, arguments);
    va_end(arguments);
    session->options.on_notice(message, session->options.notice_context);
}

void session_warn_of_leftovers(const Session *session, const Error *error)
{
    Str cause = error_describe(session->arena, error);
    session_warn(session, "'sentinel-env cleanup' will try again: %.*s", STR_ARG(cause));
}

ChildVariableList session_variables(const Session *session)
{
    ChildVariableList variables = variables_for_child(session->arena, &session->link);
    FOR_EACH (const ChildVariable, variable, session->extra_variables)
        LIST_PUSH(session->arena, &variables, *variable);
    return variables;
}

static ChildCommand describe_child(const Session *session)
{
    Arena *arena = session->arena;
    return (ChildCommand){
        .program = session->program.path,
        .words = session->command.words,
        .environment = variables_merge(arena, session->host, &session->concealment.environment,
                                       session_variables(session)),
    };
}

/* Others' plans */

AgentRun session_describe(const Session *session)
{
    AgentRun run = {
        .arena = session->arena,
        .host = session->host,
        .command = session->command,
        .program = session->program.path,
        .hook_program = session->hook_program,
        .uses_user_hooks = session->options.uses_user_hooks,
        .is_confined = session->link.is_confined,
        .may_ask = session->may_ask,
        .wait_seconds = (int)((session->options.approval_wait_ms + MILLISECONDS_PER_SECOND - 1) /
                              MILLISECONDS_PER_SECOND),
        .fail_mode = session->link.fail_mode,
        .id = session->link.agent_id,
        .key = session->link.key,
        .address = session->link.address,
        .temporary_folder = session->entry.bootstrap,
        .notes_folder = session->entry.folder,
    };
    if (session->gate)
        run.environment = describe_child(session).environment;
    return run;
}

void session_pass_on(const Session *session, StrList warnings)
{
    FOR_EACH (const Str, warning, warnings)
        session_warn(session, "%.*s", STR_ARG(*warning));
}

static bool write_files(Arena *arena, PlannedFileList files, Error *error)
{
    FOR_EACH (const PlannedFile, file, files) {
        if (!folder_create(arena, path_parent(file->path), PERMISSIONS_PRIVATE, error) ||
            !(file->is_program
                  ? file_write_atomically(arena, file->path, file->text, PERMISSIONS_PROGRAM, error)
                  : private_file_create(arena, file->path, file->text, error)))
            return false;
    }
    return true;
}

bool session_carry_out(Session *session, const RunPlan *plan, bool is_made, Error *error)
{
    Arena *arena = session->arena;
    session_pass_on(session, plan->warnings);
    FOR_EACH (const FolderLock, lock, plan->locks)
        LIST_PUSH(arena, &session->locks, *lock);
    if (!is_made)
        return false;

    session->command = plan->command;
    if (plan->coverage.length)
        session->coverage = plan->coverage;
    FOR_EACH (const ChildVariable, variable, plan->variables)
        LIST_PUSH(arena, &session->extra_variables, *variable);
    if (plan->has_prompt && session->gate_config.prompt_trust == TRUST_NOBODY)
        session->gate_config.prompt_trust = TRUST_AGENT;
    assert(!session->gate || !plan->protected_paths.count); /* the policy is then the gate's */
    FOR_EACH (const Str, path, plan->protected_paths)
        policy_protect(session->gate_config.policy, *path);
    FOR_EACH (const Str, path, plan->mount_points)
        LIST_PUSH(arena, &session->gate_config.mount_points,
                  file_name_resolve(arena, STR_EMPTY, *path, true));
    return write_files(arena, plan->files, error);
}

/* Start */

/* What `node --run` starts is the command's doing, and no hook will report it. */
static bool admit_package_script(const Session *session, Error *error)
{
    Arena *arena = session->arena;
    const Host *host = session->host;
    PackageScript script =
        package_script_find(arena, host, host->working_directory, session->program.words);
    if (script.is_unreadable)
        return fail(arena, error, PACKAGE_SCRIPT_UNREADABLE);
    if (!script.line.length)
        return true;
    Buffer body = {.arena = arena};
    JsonWriter json = {.out = &body};
    json_begin_object(&json, NULL);
    json_string(&json, "source", str_lower(arena, str_from(runtime_name(RUNTIME_NODE))));
    json_string(&json, "action_type", STR(ACTION_COMMAND_EXEC));
    json_string(&json, "action_name", STR("node --run"));
    json_string(&json, "cwd", script.folder);
    json_string(&json, "command_line", script.line);
    json_end_object(&json);
    const GateLink *link = &session->link;
    GateReply reply = gate_ask(
        arena, (GateRequest){link->address, link->key, buffer_text(&body), GATE_SILENCE_MS},
        INT_MAX);
    return reply.ruling == RULING_ALLOW ||
           fail(arena, error, "the script is denied: %.*s", STR_ARG(reply.reason));
}

bool session_start(Session *session, Error *error)
{
    if (!session->keeper)
        gate_open_log(session->gate);
    if (!admit_package_script(session, error))
        return false;
    ChildCommand child = describe_child(session);
    if (!session->keeper)
        return foreground_run(session->foreground, &child, &session->status, error);
    child.mark = session->mark;
    return keeper_run(session->keeper, &child, oversight_overseer(session->oversight),
                      &session->status, error);
}

bool session_has_survivors(const Session *session)
{
    return session->keeper && keeper_has_survivors(session->keeper);
}

void session_outlast(Session *session)
{
    if (!session->confinement.is_enclosed)
        registry_take_over(session->arena, &session->entry);
    keeper_outlast(session->keeper, session->status);
}

/* Finish */

GateCounts session_finish(Session *session)
{
    if (session->keeper)
        keeper_stop(session->keeper);
    if (session->deputy)
        deputy_use(session->deputy, NULL);
    if (session->oversight)
        oversight_close(session->oversight);
    if (session->keeping)
        session->tally = keeping_end(session->keeping);
    if (session->tally.has_store)
        stores_prune(session->arena, session->host, session->undo_limit);
    if (session->gate)
        recorder_note_end(&gate_judge(session->gate)->recorder, session->status,
                          (int64_t)session->tally.changed);
    GateCounts counts = session->gate ? gate_stop(session->gate) : (GateCounts){0};
    policy_free(session->gate_config.policy);
    masks_free(session->gate_config.masks);
    vault_free(session->gate_config.vault);
    FOR_EACH (Share, share, session->shares)
        share_release(share);
    FOR_EACH (FolderLock, lock, session->locks)
        folder_unlock(lock);
    Error error = {0};
    if (session->is_entered && !cleanup_run(session->arena, session->host, &session->entry, &error))
        session_warn_of_leftovers(session, &error);
    return counts;
}
