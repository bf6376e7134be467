#include "guard/launch/session.h"

#include "agents/state.h"
#include "catalog/agents.h"
#include "catalog/deadline.h"
#include "formats/json_writer.h"
#include "guard/adapters/adapter.h"
#include "guard/gate/client.h"
#include "guard/launch/cleanup.h"
#include "guard/launch/gate_setup.h"
#include "guard/launch/outer.h"
#include "guard/launch/program.h"
#include "guard/launch/recognise.h"
#include "guard/launch/team.h"
#include "guard/launch/user_settings.h"
#include "guard/policy/hook_view.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "platform/private.h"
#include "platform/public.h"
#include "shell/package_script.h"

#include <assert.h>
#include <limits.h>

enum { PERMISSIONS_PROGRAM = 0700, PERMISSIONS_SETUID = 04000 };

PRINTF_LIKE(2) static void warn(const Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_format_list(session->arena, format, arguments);
    va_end(arguments);
    session->options.on_notice(message, session->options.notice_context);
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
    const Host *host = session->host;
    return (ChildCommand){
        .program = session->program.path,
        .words = session->command.words,
        .environment =
            variables_merge(session->arena, host, &host->environment, session_variables(session)),
    };
}

/* Others' plans */

static AgentRun describe_run(const Session *session)
{
    AgentRun run = {
        .arena = session->arena,
        .host = session->host,
        .command = session->command,
        .program = session->program.path,
        .hook_program = session->hook_program,
        .uses_user_hooks = session->options.uses_user_hooks,
        .is_confined = session->link.is_confined,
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

static void pass_on_warnings(const Session *session, StrList warnings)
{
    FOR_EACH (const Str, warning, warnings)
        warn(session, "%.*s", STR_ARG(*warning));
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

/* `is_made` is the outcome of making the plan, and a false one is passed on. */
static bool carry_out(Session *session, const RunPlan *plan, bool is_made, Error *error)
{
    Arena *arena = session->arena;
    pass_on_warnings(session, plan->warnings);
    FOR_EACH (const FolderLock, lock, plan->locks)
        LIST_PUSH(arena, &session->locks, *lock);
    if (!is_made)
        return false;

    session->command = plan->command;
    if (plan->coverage.length)
        session->coverage = plan->coverage;
    FOR_EACH (const ChildVariable, variable, plan->variables)
        LIST_PUSH(arena, &session->extra_variables, *variable);
    assert(!session->gate || !plan->protected_paths.count); /* the policy is then the gate's */
    FOR_EACH (const Str, path, plan->protected_paths)
        policy_protect(session->gate_config.policy, *path);
    FOR_EACH (const Str, path, plan->mount_points)
        LIST_PUSH(arena, &session->gate_config.mount_points,
                  file_name_resolve(arena, STR_EMPTY, *path, true));
    return write_files(arena, plan->files, error);
}

/* Plan */

static void warn_of_lost_variables(const Session *session)
{
    const Program *program = &session->program;
    for (size_t runtime = 0; runtime < COUNT_OF(program->lost_variables); runtime++) {
        const char *name = program->lost_variables[runtime];
        if (name)
            warn(session,
                 "the command replaces %s, which loads the %s hook; set it before "
                 "'sentinel-env run', or keep $%s in it",
                 name, runtime_name((HookRuntime)runtime), name);
    }
}

static void choose_agent(Session *session)
{
    Arena *arena = session->arena;
    const RunOptions *options = &session->options;
    session->command = recognise_command(arena, session->host, &session->program, options->agent);
    if (session->command.agent || options->uses_user_hooks)
        session->hook_program = host_executable(arena);
    if (session->command.agent || options->agent.length)
        return;
    const Agent *wrapped = recognise_mention(arena, session->program.words);
    if (wrapped && !(options->uses_user_hooks && wrapped->shares_settings))
        warn(session, "if this command starts %s, its tool calls are not guarded; add '--agent %s'",
             wrapped->title, wrapped->name);
}

static bool plan_program(Session *session, Error *error)
{
    Arena *arena = session->arena;
    Program *program = &session->program;
    if (!program_identify(arena, session->host, session->options.command, program, error)) {
        session->status = STATUS_NOT_FOUND;
        return false;
    }
    choose_agent(session);
    warn_of_lost_variables(session);
    if (program->hook_obstacle.length) {
        session->coverage = STR("no hook, so at most proxied HTTP");
    } else if (program->runtime == RUNTIME_OTHER) {
        session->coverage =
            STR("no hook: only proxied HTTP, and any Python, Node or Bun it starts");
    } else {
        session->coverage = str_format(arena, "%s hook: files, processes and network",
                                       runtime_name(program->runtime));
    }
    return true;
}

/* A state file that cannot be read stops only the agents that it is likely to speak of. */
static bool refuse_if_disabled(const Session *session, Error *error)
{
    Arena *arena = session->arena;
    const Host *host = session->host;
    const Agent *agent = session->command.agent;
    Str name =
        agent ? str_from(agent->name) : program_name(arena, session->options.command.items[0]);
    Str file = {0};
    if (!agent_disabled_in_project(arena, host, host->working_directory, name, &file, error))
        return !agent_find(name);
    if (!file.length)
        return true;
    Str word = quote_word(arena, host_shell(host), name);
    fail(arena, error, "%.*s is disabled; to enable it, run: sentinel-env agents enable %.*s",
         STR_ARG(word), STR_ARG(word));
    return fail_in_file(error, file);
}

static bool plan_gate(Session *session, Error *error)
{
    Arena *arena = session->arena;
    const Host *host = session->host;
    const RunOptions *options = &session->options;
    session->gate_config = (GateConfig){
        .host = host,
        .framework = str_from(framework_detect(arena, options->command, &host->environment)),
        .fail_mode = options->fail_mode,
        .observes = options->observes,
        .relays_mcp = options->relays_mcp,
        .inspects_tls = options->inspects_tls,
        .uninspected_hosts = options->uninspected_hosts,
        .ca_files = options->ca_files,
        .on_notice = options->on_notice,
        .notice_context = options->notice_context,
    };
    return gate_setup_plan(arena, &session->gate_config, options->command,
                           (PolicyOptions){.file = options->policy_file}, &session->secrets,
                           &session->entry, error);
}

static bool plan_confinement(Session *session, Error *error)
{
    ConfinementPlan *plan = &session->confinement;
    Str obstacle = session->program.hook_obstacle;
    GateConfig *config = &session->gate_config;
    session->outer = outer_detect(session->arena, session->host);
    if (!confinement_plan(session->arena, &session->options, config->policy, session->outer, plan,
                          error))
        return false;
    pass_on_warnings(session, plan->warnings);
    session->link.is_confined = plan->level != CONFINE_NONE;
    config->has_supervisor = session->link.is_confined && !plan->is_enclosed;
    config->supervises_reads = plan->judges_reads;
    config->performs_connections = plan->level == CONFINE_FULL;
    session->entry.confinement = confinement_name(plan->level);
    if (!session->link.is_confined) {
        if (obstacle.length)
            warn(session, "'%.*s' turns the hook off: files and processes are not guarded",
                 STR_ARG(obstacle));
        return true;
    }
    session->coverage = STR_EMPTY; /* a runtime's hook adds nothing worth a mention */
    Str program = session->program.path;
    if (!session->host->is_administrator &&
        (file_status(session->arena, program).permissions & PERMISSIONS_SETUID))
        warn(session, NO_PRIVILEGES, STR_ARG(path_name(program)));
    return true;
}

static void plan_link(Session *session)
{
    Arena *arena = session->arena;
    const GateConfig *config = &session->gate_config;
    GateLink *link = &session->link;
    link->agent_id = config->agent_id;
    link->key = config->key;
    link->cache_seconds = session->options.cache_seconds;
    link->fail_mode = config->fail_mode;
    link->framework = config->framework;
    link->channel_folder = config->channel_folder;
    /* The rules of a team's server, or of a run around this one, are not known here. */
    link->leaves_files = link->is_confined && !session->options.server_address.length &&
                         !environment_get(&session->host->environment, VARIABLE_AGENT_ID).length &&
                         !policy_needs_hook_view(config->policy, session->host);
    link->ca_bundle = gate_setup_bundle_path(arena, config, &session->entry);
    if (session->options.adds_site_packages && session->program.runtime == RUNTIME_PYTHON)
        link->site_packages =
            site_packages_find(arena, session->host, session->program.interpreter);
}

static bool plan_team(Session *session, Error *error)
{
    const RunOptions *options = &session->options;
    TeamServer *server = &session->team_server;
    if (!options->server_address.length)
        return true;
    if (!server_locate(session->arena, session->host, options->server_address, options->ca_files,
                       server, error))
        return false;
    LIST_PUSH(session->arena, &session->gate_config.forbidden,
              (GateEndpoint){server->url.host, server->url.port});
    return true;
}

static bool plan_user_settings(Session *session, Error *error)
{
    AgentRun run = describe_run(session);
    RunPlan plan = plan_begin(&run);
    Str own_coverage = session->program.runtime == RUNTIME_OTHER ? STR_EMPTY : session->coverage;
    bool is_made =
        user_settings_plan(&run, &session->options, own_coverage, &plan, &session->shares, error);
    return carry_out(session, &plan, is_made, error);
}

static bool plan_agent(Session *session, Error *error)
{
    if (!session->command.agent)
        return true;
    AgentRun run = describe_run(session);
    RunPlan plan = plan_begin(&run);
    return carry_out(session, &plan, adapter_plan(&run, &plan, error), error);
}

bool session_plan(Session *session, Arena *arena, const Host *host, const RunOptions *options,
                  Error *error)
{
    *session = (Session){arena, host, *options, .status = STATUS_REFUSED};
    if (!plan_program(session, error) || !refuse_if_disabled(session, error) ||
        !plan_gate(session, error) || !plan_confinement(session, error))
        return false;
    plan_link(session);
    return plan_team(session, error) && plan_user_settings(session, error) &&
           plan_agent(session, error);
}

/* Prepare */

static void warn_of_leftovers(const Session *session, const Error *error)
{
    Str cause = error_describe(session->arena, error);
    warn(session, "'sentinel-env cleanup' will try again: %.*s", STR_ARG(cause));
}

static bool prepare_folders(Session *session, Error *error)
{
    Arena *arena = session->arena;
    if (session->confinement.is_enclosed) {
        session->is_entered = true;
        return gate_setup_create_enclosed(arena, &session->gate_config, &session->entry,
                                          &session->link.hooks, error);
    }
    CleanupResult cleanup = cleanup_dead_runs(arena, session->host);
    cleanup_settings(arena, session->host, false, &cleanup);
    FOR_EACH (const Error, failure, cleanup.failures)
        warn_of_leftovers(session, failure);

    session->is_entered = registry_enter(arena, session->host, &session->entry, error);
    return session->is_entered &&
           gate_setup_create_folders(arena, &session->gate_config, &session->entry, error) &&
           hook_files_cache(arena, session->host, session->confinement.realm, &session->link.hooks,
                            error);
}

static bool check_other_users(const Session *session, Error *error)
{
    Str switcher = program_user_switcher(session->arena, &session->program);
    if (!switcher.length || !public_user_is_root() || session->link.hooks.is_public)
        return true;
    Str trouble = str_format(session->arena,
                             "after '%.*s', Python cannot read its hook and Node.js cannot start; "
                             "set TMPDIR to a folder that every user can enter",
                             STR_ARG(switcher));
    if (session->link.fail_mode == FAIL_CLOSED)
        return fail(session->arena, error, "the fail mode is closed, and %.*s", STR_ARG(trouble));
    warn(session, "%.*s", STR_ARG(trouble));
    return true;
}

static bool prepare_team(Session *session, Error *error)
{
    Arena *arena = session->arena;
    GateConfig *config = &session->gate_config;
    if (!session->options.server_address.length)
        return true;
    TeamPlan plan = {0};
    bool is_made = team_join(arena, &session->options, config, &session->entry,
                             &session->team_server, &plan, error);
    pass_on_warnings(session, plan.warnings);
    config->advisor = plan.advisor;
    config->mcp = plan.mcp;
    FOR_EACH (const Str, file, plan.hidden_files)
        LIST_PUSH(arena, &config->hidden_files, *file);
    if (plan.secret.length)
        LIST_PUSH(arena, &session->secrets.values, plan.secret);
    return is_made;
}

static bool prepare_nesting(Session *session, Error *error)
{
    Arena *arena = session->arena;
    const Host *host = session->host;
    Outer *outer = session->outer;
    bool is_alive = session->confinement.is_enclosed; /* whose supervisor will judge the command */
    if (outer && !is_alive &&
        !outer_admit(arena, outer, session->options.command, &is_alive, error))
        return false;
    if (is_alive) {
        outer_attach(outer, &session->gate_config);
        session->link.fail_mode = session->gate_config.fail_mode;
        session->link.cache_seconds = 0; /* the outer policy may look at the time or the history */
    } else if (environment_get(&host->environment, VARIABLE_AGENT_ID).length) {
        warn(session, "the policy of the run around this one does not apply: %s",
             outer ? "that run has ended" : "its gate is not one of ours");
        if (outer)
            session->gate_config.host = outer_forget_proxy(arena, outer, host);
    }
    return true;
}

/* Node cannot start at all without its hook. */
static void restore_hooks(void *owner)
{
    const Session *session = owner;
    hook_files_restore(session->host, &session->link.hooks);
}

static bool prepare_gate(Session *session, Error *error)
{
    Arena *arena = session->arena;
    Confiner *confiner = &session->gate_config.confiner;
    bool is_enclosed = session->confinement.is_enclosed;
    if (!is_enclosed)
        session->gate_config.each_second = (Waker){restore_hooks, session};
    else if (!gate_generate_key(arena, &confiner->own_key, error))
        return false;
    else if (session->link.is_confined)
        session->deputy = deputy_create(arena, confiner);
    if (session->link.is_confined)
        confinement_open_own_files(arena, &session->entry, &session->link.hooks,
                                   &session->gate_config);
    if (!gate_setup_start(arena, &session->gate_config, &session->entry, &session->gate, error))
        return false;
    if (session->link.is_confined)
        session->oversight = oversight_create(arena, session->gate);
    if (session->deputy)
        deputy_use(session->deputy, session->oversight);
    session->link.address = gate_address(arena, session->gate);
    return !is_enclosed || outer_join(arena, &session->gate_config, gate_port(session->gate),
                                      &session->mark, error);
}

static bool prepare_agent(Session *session, Error *error)
{
    const Agent *agent = session->command.agent;
    if (!agent)
        return true;
    AgentRun run = describe_run(session);
    RunPlan plan = plan_begin(&run);
    return carry_out(session, &plan, adapter_for(agent)->prepare(&run, &plan, error), error);
}

static bool prepare_user_settings(Session *session, Error *error)
{
    if (!session->shares.count)
        return true;
    AgentRun run = describe_run(session);
    RunPlan plan = plan_begin(&run);
    bool is_made = user_settings_join(&run, &session->options, session->team_server.was_away,
                                      session->shares, &plan, error);
    return carry_out(session, &plan, is_made, error);
}

bool session_prepare(Session *session, Error *error)
{
    session->foreground = foreground_reserve(session->arena);
    if (session->link.is_confined) {
        const ConfinementPlan *plan = &session->confinement;
        Supervision supervision = {plan->is_enclosed ? CONFINE_NONE : plan->level,
                                   plan->judges_reads};
        if (!keeper_split(session->foreground, supervision, &session->keeper, &session->status,
                          error))
            return false;
        session->is_front = !session->keeper;
        if (session->is_front)
            return true;
    }
    return prepare_folders(session, error) && prepare_team(session, error) &&
           prepare_nesting(session, error) && check_other_users(session, error) &&
           prepare_gate(session, error) && prepare_agent(session, error) &&
           prepare_user_settings(session, error);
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
    GateCounts counts = session->gate ? gate_stop(session->gate) : (GateCounts){0};
    policy_free(session->gate_config.policy);
    FOR_EACH (Share, share, session->shares)
        share_release(share);
    FOR_EACH (FolderLock, lock, session->locks)
        folder_unlock(lock);
    Error error = {0};
    if (session->is_entered && !cleanup_run(session->arena, session->host, &session->entry, &error))
        warn_of_leftovers(session, &error);
    return counts;
}
