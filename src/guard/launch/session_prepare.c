#include "guard/adapters/adapter.h"
#include "guard/launch/cleanup.h"
#include "guard/launch/gate_setup.h"
#include "guard/launch/session_parts.h"
#include "guard/launch/team.h"
#include "guard/launch/user_settings.h"
#include "platform/clock.h"
#include "platform/private.h"
#include "platform/public.h"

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
        session_warn_of_leftovers(session, failure);

    session->is_entered = registry_enter(arena, session->host, &session->entry, error);
    return session->is_entered &&
           gate_setup_create_folders(arena, &session->gate_config, &session->entry, error) &&
           hook_files_cache(arena, session->host, session->confinement.realm, &session->link.hooks,
                            error);
}

static bool prepare_questions(Session *session, Error *error)
{
    GateConfig *config = &session->gate_config;
    if (!config->approval_wait_ms)
        return true;
    config->questions_folder = registry_questions_folder(session->arena, &session->entry);
    return private_folder_create(session->arena, config->questions_folder, error);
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
    session_warn(session, "%.*s", STR_ARG(trouble));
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
    session_pass_on(session, plan.warnings);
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
        session_warn(session, "the policy of the run around this one does not apply: %s",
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

static Custody prepare_custody(Session *session)
{
    Arena *arena = session->arena;
    const Host *host = session->host;
    const GateConfig *config = &session->gate_config;
    if (str_is(config->keeping, KEEPING_ON)) {
        Scope *scope = ARENA_NEW(arena, Scope);
        *scope = scope_detect(arena, host, host->working_directory);
        FOR_EACH (const Str, folder, config->plumbing)
            scope_add(arena, scope, *folder, ROLE_TEMPORARY);
        StoreLabel label = {config->agent_id, .command = config->command, host->working_directory,
                            clock_wall_us()};
        session->keeping =
            keeping_begin(arena, (KeepingConfig){host, label, scope, session->undo_limit,
                                                 config->fail_mode == FAIL_CLOSED});
    }
    return (Custody){config->has_supervisor ? stores_root(arena, host) : STR_EMPTY,
                     session->keeping};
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
        session->oversight = oversight_create(arena, session->gate, prepare_custody(session));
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
    AgentRun run = session_describe(session);
    RunPlan plan = plan_begin(&run);
    return session_carry_out(session, &plan, adapter_for(agent)->prepare(&run, &plan, error),
                             error);
}

static bool prepare_user_settings(Session *session, Error *error)
{
    if (!session->shares.count)
        return true;
    AgentRun run = session_describe(session);
    RunPlan plan = plan_begin(&run);
    bool is_made = user_settings_join(&run, &session->options, session->team_server.was_away,
                                      session->shares, &plan, error);
    return session_carry_out(session, &plan, is_made, error);
}

bool session_prepare(Session *session, Error *error)
{
    if (session->concealment.is_needed)
        host_conceal(&session->concealment.environment);
    session->foreground = foreground_reserve(session->arena);
    if (session->link.is_confined) {
        const ConfinementPlan *plan = &session->confinement;
        Supervision supervision = {plan->is_enclosed ? CONFINE_NONE : plan->level,
                                   plan->judges_reads, session->gate_config.masks != NULL};
        if (!keeper_split(session->foreground, supervision, &session->keeper, &session->status,
                          error))
            return false;
        session->is_front = !session->keeper;
        if (session->is_front)
            return true;
    }
    return prepare_folders(session, error) && prepare_questions(session, error) &&
           prepare_team(session, error) && prepare_nesting(session, error) &&
           check_other_users(session, error) && prepare_gate(session, error) &&
           prepare_agent(session, error) && prepare_user_settings(session, error);
}
