#include "cli/run_report.h"

#include "base/calendar.h"
#include "base/utf8.h"
#include "guard/audit/redact.h"
#include "platform/path.h"

static const char *const confined_phrases[] = {
    [CONFINE_FILES] =
        "confined: every program's files and commands, and connections short of a race",
    [CONFINE_FULL] = "confined: every program's files, commands and connections",
};

static Str coverage_of(const Session *session)
{
    if (!session->link.is_confined)
        return session->coverage;
    return str_format(session->arena, "%s%s%.*s", confined_phrases[session->confinement.level],
                      session->coverage.length ? "; " : "", STR_ARG(session->coverage));
}

static Str what_is_left_open(const Session *session)
{
    if (session->confinement.is_enclosed)
        return STR("other programs are held only to the policy of the run around this one");
    bool may_be_had = session->host->os == OS_LINUX && !session->confinement.was_tried &&
                      !session->options.declines_confinement;
    return str_format(session->arena, "other programs can reach any file or host%s",
                      may_be_had ? " unless you add --confine" : "");
}

Str run_report_start(const Session *session)
{
    Arena *arena = session->arena;
    Str name = path_name(session->program.path);
    Str coverage = coverage_of(session);
    Str policies = policy_describe(arena, session->gate_config.policy);
    Buffer out = {.arena = arena};
    buffer_format(&out, "%s %.*s (%.*s) with %.*s%s",
                  session->options.observes ? "observing" : "guarding", STR_ARG(name),
                  STR_ARG(coverage), STR_ARG(policies),
                  session->options.server_address.length ? " and the team server" : "");
    if (!session->link.is_confined)
        buffer_format(&out, "; not confined: %s", what_is_left_open(session).data);
    return buffer_text(&out);
}

static void add_tally(Buffer *out, KeepingTally tally)
{
    if (!tally.changed && !tally.lost && !tally.is_incomplete)
        return;
    buffer_format(out, "; %s%zu file%s changed", tally.is_incomplete ? "at least " : "",
                  tally.changed, tally.changed == 1 ? "" : "s");
    if (tally.is_incomplete)
        buffer_add_c(out, ", and not all can be undone");
    else if (tally.lost)
        buffer_format(out, ", of which %zu cannot be undone", tally.lost);
    buffer_add_c(out, ": see 'sentinel-env review'");
}

Str run_report_end(Arena *arena, const RunEnd *end)
{
    Buffer out = {.arena = arena};
    buffer_add(&out, audit_counts_describe(arena, end->counts));
    if (end->oversight.allowed_reads)
        buffer_format(&out, ", besides %llu allowed reads",
                      (unsigned long long)end->oversight.allowed_reads);
    if (end->counts.denied || end->counts.observed)
        buffer_add_c(&out, "; see 'sentinel-env audit --denied'");
    add_tally(&out, end->tally);
    if (end->has_survivors)
        buffer_add_c(&out, "; what the command left running stays confined, see 'sentinel-env ps'");
    return buffer_text(&out);
}

static void add_row(Buffer *out, const char *label, Str value)
{
    Str shown = utf8_printable(out->arena, value);
    buffer_format(out, "%-11s%.*s\n", label, STR_ARG(shown));
}

static void add_variables(Buffer *out, Session session)
{
    static const char *const forms[] = {
        [MERGE_REPLACE] = "=",
        [MERGE_PATH_FIRST] = " starts with ",
        [MERGE_PATH_LAST] = " ends with ",
        [MERGE_OPTION_LAST] = " ends with ",
        [MERGE_REPLACE_IF_SET] = ", if set, becomes ",
        [MERGE_REMOVE] = " is removed",
    };
    session.link.address = STR("http://127.0.0.1:PORT");
    session.link.key = STR("KEY");
    session.link.hooks =
        hook_files_cache_place(out->arena, session.host, session.confinement.realm);
    ChildVariableList variables = session_variables(&session);
    FOR_EACH (const ChildVariable, variable, variables)
        add_row(out, variable == variables.items ? "Variables" : "",
                str_format(out->arena, "%s%s%.*s", variable->name, forms[variable->merge],
                           STR_ARG(variable->value)));
}

static void add_concealed(Buffer *out, const Session *session)
{
    Arena *arena = out->arena;
    const GateConfig *gate = &session->gate_config;
    if (session->concealment.hidden.count)
        add_row(out, "Hides", str_join(arena, session->concealment.hidden, " "));
    SecretEntryList secrets = vault_secrets(gate->vault);
    FOR_EACH (const SecretEntry, secret, secrets) {
        Str places = str_join(arena, secret_places_text(arena, secret), ", ");
        add_row(out, secret == secrets.items ? "Secrets" : "",
                str_format(arena, "%.*s goes to %s", STR_ARG(secret->name),
                           places.length ? places.data : "no host"));
    }
    StrList files = gate->masks && gate->has_supervisor ? masks_files(gate->masks) : (StrList){0};
    FOR_EACH (const Str, file, files)
        add_row(out, file == files.items ? "Masks" : "", *file);
}

Str run_report_plan(const Session *session)
{
    Arena *arena = session->arena;
    const GateConfig *gate = &session->gate_config;
    Buffer out = {.arena = arena};
    add_row(&out, "Command", redact_command(arena, &session->secrets, session->command.words));
    add_row(&out, "Program", session->program.path);
    add_row(&out, gate->observes ? "Observes" : "Guards", coverage_of(session));
    add_row(&out, "Confined",
            session->link.is_confined
                ? confinement_name(session->confinement.level)
                : str_concat(arena, STR("none: "), what_is_left_open(session)));
    add_row(&out, "Policy", policy_describe(arena, gate->policy));
    if (session->options.server_address.length)
        add_row(&out, "Server", session->options.server_address);
    add_row(&out, "HTTPS", gate->inspects_tls ? STR("inspected") : STR("judged by host and port"));
    FOR_EACH (const Str, glob, gate->uninspected_hosts)
        add_row(&out, "", str_concat(arena, STR("except "), *glob));
    add_concealed(&out, session);
    FOR_EACH (const Share, share, session->shares)
        add_row(&out, share == session->shares.items ? "Edits" : "", share->location.name);
    add_row(&out, "Log", gate->log_path.length ? gate->log_path : STR("none: HOME is not set"));
    if (gate->approval_wait_ms)
        add_row(&out, "Questions",
                str_format(arena, "wait %g s for 'sentinel-env approve'",
                           (double)gate->approval_wait_ms / MILLISECONDS_PER_SECOND));
    if (gate->has_supervisor)
        add_row(&out, "Undo",
                session->options.declines_undo ? STR("off") : stores_root(arena, session->host));
    add_variables(&out, *session);
    return buffer_text(&out);
}
