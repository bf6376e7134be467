#include "agents/state.h"
#include "guard/adapters/adapter.h"
#include "guard/launch/gate_setup.h"
#include "guard/launch/recognise.h"
#include "guard/launch/session_parts.h"
#include "guard/launch/team.h"
#include "guard/launch/user_settings.h"
#include "guard/policy/hook_view.h"
#include "platform/file.h"
#include "platform/path.h"

enum { PERMISSIONS_SETUID = 04000 };

static void warn_of_lost_variables(const Session *session)
{
    const Program *program = &session->program;
    for (size_t runtime = 0; runtime < COUNT_OF(program->lost_variables); runtime++) {
        const char *name = program->lost_variables[runtime];
        if (name)
            session_warn(session,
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
        session_warn(session,
                     "if this command starts %s, its tool calls are not guarded; add '--agent %s'",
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
        .policy_file = options->policy_file,
        .fail_mode = options->fail_mode,
        .observes = options->observes,
        .relays_mcp = options->relays_mcp,
        .inspects_tls = options->inspects_tls,
        .uninspected_hosts = options->uninspected_hosts,
        .ca_files = options->ca_files,
        .on_notice = options->on_notice,
        .notice_context = options->notice_context,
    };
    GateConfig *config = &session->gate_config;
    PolicyOptions wanted = {options->policy_file, .agent = session->command.agent};
    if (!gate_setup_load_policy(arena, config, &wanted, error))
        return false;
    session->concealment = concealment_plan(arena, config, options->command);
    session_pass_on(session, session->concealment.warnings);
    return gate_setup_plan(arena, config, options->command, session->concealment.values,
                           &session->secrets, &session->entry, error);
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
    session_pass_on(session, plan->warnings);
    session->link.is_confined = plan->level != CONFINE_NONE;
    config->has_supervisor = session->link.is_confined && !plan->is_enclosed;
    config->supervises_reads = plan->judges_reads;
    config->performs_connections = plan->level == CONFINE_FULL;
    session->entry.confinement = confinement_name(plan->level);
    config->confinement = session->link.is_confined ? session->entry.confinement : STR_EMPTY;
    if (config->masks && !config->has_supervisor)
        session_warn(session, "%s",
                     concealment_unmasked_warning(session->arena, config, plan->is_enclosed).data);
    if (!session->link.is_confined) {
        if (obstacle.length)
            session_warn(session, "'%.*s' turns the hook off: files and processes are not guarded",
                         STR_ARG(obstacle));
        return true;
    }
    session->coverage = STR_EMPTY; /* a runtime's hook adds nothing worth a mention */
    Str program = session->program.path;
    if (!session->host->is_administrator &&
        (file_status(session->arena, program).permissions & PERMISSIONS_SETUID))
        session_warn(session, NO_PRIVILEGES, STR_ARG(path_name(program)));
    return true;
}

static bool plan_keeping(Session *session, Error *error)
{
    GateConfig *config = &session->gate_config;
    if (!config->has_supervisor)
        return true;
    config->keeping = session->options.declines_undo ? STR(KEEPING_OFF) : STR(KEEPING_ON);
    return stores_limit(session->arena, session->host, &session->undo_limit, error);
}

static bool plan_approvals(Session *session, Error *error)
{
    GateConfig *config = &session->gate_config;
    bool is_enclosed = session->confinement.is_enclosed;
    session->may_ask =
        policy_asks(config->policy) || session->options.server_address.length || session->outer;
    config->approval_wait_ms = session->options.approval_wait_ms;
    if (session->link.is_confined || is_enclosed)
        config->prompt_trust = TRUST_NOBODY;
    return !config->approval_wait_ms || !is_enclosed ||
           fail(session->arena, error,
                "a run inside a confined run cannot wait for approval, since nobody outside could "
                "be told from those inside; give --wait-for-approval to the outer one");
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
    link->vault = config->vault;
    link->relies_on_proxy = vault_serves(config->vault, &(Url){0}) && !config->performs_connections;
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
    AgentRun run = session_describe(session);
    RunPlan plan = plan_begin(&run);
    Str own_coverage = session->program.runtime == RUNTIME_OTHER ? STR_EMPTY : session->coverage;
    bool is_made =
        user_settings_plan(&run, &session->options, own_coverage, &plan, &session->shares, error);
    return session_carry_out(session, &plan, is_made, error);
}

static bool plan_agent(Session *session, Error *error)
{
    if (!session->command.agent)
        return true;
    AgentRun run = session_describe(session);
    RunPlan plan = plan_begin(&run);
    return session_carry_out(session, &plan, adapter_plan(&run, &plan, error), error);
}

bool session_plan(Session *session, Arena *arena, const Host *host, const RunOptions *options,
                  Error *error)
{
    *session = (Session){arena, host, *options, .status = STATUS_REFUSED};
    if (!plan_program(session, error) || !refuse_if_disabled(session, error) ||
        !plan_gate(session, error) || !plan_confinement(session, error) ||
        !plan_keeping(session, error) || !plan_approvals(session, error))
        return false;
    plan_link(session);
    return plan_team(session, error) && plan_user_settings(session, error) &&
           plan_agent(session, error);
}
