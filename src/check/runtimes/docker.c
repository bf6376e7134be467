#include "check/machine/docker.h"
#include "catalog/releases.h"
#include "check/project/docker.h"
#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/shortfall.h"

#define PLUGIN_FILE "\"${DOCKER_CONFIG:-$HOME/.docker}/cli-plugins/docker-compose\""

/* What was asked of a Docker that works and that the project's files call for. */
typedef struct DockerProbes {
    const Process *daemon;  /* NULL for Podman, and for a daemon on another host */
    const Process *compose; /* NULL unless the plugin would have to stand in for docker-compose */
} DockerProbes;

/* Whether the program by that name will do, so that the plugin need not be asked for. */
static bool is_good_alone(const ToolchainFacts *facts, const Subject *compose)
{
    return subject_works(compose) &&
           !shortfall_of(facts, compose, subject_version(facts, compose)).demand;
}

static void ask_more(ToolchainFacts *facts)
{
    const CheckContext *check = facts->check;
    Subject *docker = facts_subject(facts, "docker");
    const Subject *compose = facts_subject(facts, "docker-compose");
    if (!subject_works(docker) || docker->details || !subject_need_from(docker, ORIGIN_MANIFEST))
        return;
    DockerProbes *probes = ARENA_NEW(check->arena, DockerProbes);
    docker->details = probes;
    Str program = docker->inspection->program;
    if (!docker_is_podman(docker->inspection))
        probes->daemon = docker_ask_daemon(check->arena, check->host, facts->inventory, program);
    if (compose && !is_good_alone(facts, compose))
        probes->compose = docker_ask_compose(check->arena, facts->inventory, program);
}

static Remedy start_daemon(const CheckContext *check)
{
    /* Docker Desktop takes its time, and may ask its user something first. */
    if (check->host->os == OS_MACOS)
        return remedy_run(STAGE_PERSON, STR("open -a Docker"));
    if (check->host->os == OS_WINDOWS)
        return remedy_run(
            STAGE_PERSON,
            STR("Start-Process \"$env:ProgramFiles\\Docker\\Docker\\Docker Desktop.exe\""));
    bool runs_systemd = file_is_folder(check->arena, STR("/run/systemd/system"));
    Remedy start = remedy_run_as_administrator(
        STAGE_SERVICES, runs_systemd ? STR("systemctl start docker") : STR("service docker start"));
    /* The init script fails where the daemon is running. */
    if (!runs_systemd && check->writer->is_script)
        start.unless = STR("/etc/init.d/docker status >/dev/null 2>&1");
    start.program = STR("docker");
    return start;
}

/* The client alone may be installed, for Docker Desktop or another engine. */
static bool has_service(Arena *arena)
{
    return metadata_has_files(
        arena, STR("/"),
        "etc/init.d/docker|lib/systemd/system/docker.service|etc/systemd/system/docker.service");
}

/* The group is as good as root, so joining it is for the user to decide. */
static void join_group(const CheckContext *check, Finding *finding)
{
    Str command =
        str_format(check->arena, "usermod -aG docker \"$(id -un %u)\"", check->host->user_id);
    LIST_PUSH(check->arena, &finding->fix, remedy_run_as_administrator(STAGE_PERSON, command));
    finding->alternative = STR("then log in again");
}

static bool is_absent(const Subject *docker)
{
    return docker && !docker->inspection && !docker->substitute.length;
}

static void foresee_daemon(const ToolchainFacts *facts, const Subject *docker,
                           FindingList *findings)
{
    const CheckContext *check = facts->check;
    const Need *need = subject_need_from(docker, ORIGIN_MANIFEST);
    if (!need)
        return;
    Finding finding = subject_finding(docker, need, STATUS_WARN, FINDING_DAEMON);
    finding.message = STR("Docker will also need its daemon running and open to this user");
    finding.cause = docker->name;
    finding.stops = STR(COMPOSE_NAME);
    LIST_PUSH(check->arena, &finding.fix, start_daemon(check));
    if (check->host->os == OS_LINUX && !check->host->is_administrator)
        join_group(check, &finding);
    LIST_PUSH(check->arena, findings, finding);
}

static void judge_daemon(const ToolchainFacts *facts, FindingList *findings)
{
    static const char *const messages[] = {
        [DAEMON_ANSWERS] = "Docker daemon",
        [DAEMON_UNREACHABLE] = "The Docker daemon is not reachable",
        [DAEMON_FORBIDDEN] = "The Docker daemon's socket is closed to this user",
        [DAEMON_STUCK] = "The Docker daemon did not answer in time, so its state is unknown",
        [DAEMON_REMOTE] = "The Docker daemon is on another host, so it was not checked",
    };
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const Subject *docker = facts_subject(facts, "docker");
    const DockerProbes *probes = docker ? docker->details : NULL;
    if (is_absent(docker))
        foresee_daemon(facts, docker, findings);
    if (!probes || docker_is_podman(docker->inspection))
        return;

    Daemon daemon = docker_daemon(probes->daemon);
    Finding finding = {
        .kind = FINDING_DAEMON,
        .status = daemon == DAEMON_ANSWERS ? STATUS_PASS : STATUS_WARN,
        .subject = docker->name,
        .message = str_from(messages[daemon]),
        .source = subject_main_need(docker)->source,
        .stops = STR(COMPOSE_NAME),
        .is_optional = need_can_wait(subject_main_need(docker)),
    };
    if (daemon == DAEMON_UNREACHABLE) {
        LIST_PUSH(arena, &finding.fix, start_daemon(check));
        if (!has_service(arena))
            finding.fix.items[0].stage = STAGE_PERSON;
        finding.alternative =
            check->host->os == OS_LINUX ? STR("or start Docker Desktop") : STR_EMPTY;
    } else if (daemon == DAEMON_FORBIDDEN) {
        join_group(check, &finding);
    } else if (daemon == DAEMON_STUCK) {
        LIST_PUSH(
            arena, &finding.fix,
            remedy_tell(STAGE_ADVICE, STR("Wait for Docker to finish starting, or restart it")));
    } else if (daemon == DAEMON_REMOTE) {
        LIST_PUSH(
            arena, &finding.fix,
            remedy_tell(STAGE_ADVICE, STR("Make sure that the daemon on that host is running")));
    }
    LIST_PUSH(arena, findings, finding);
}

/* Where apt's only package is Compose 1, which is no `docker compose` and reads no recent file, or
 * is known to be too old. */
static bool lacks_package(const ToolchainFacts *facts, const Subject *subject)
{
    const Installers *installers = facts->installers;
    FOR_EACH (const PackageVariant *const, variant, installers->variants)
        if (str_is(subject->name, (*variant)->tool))
            return false;
    Str packaged = releases_in_apt(installers->distribution, subject->name);
    return installers->system == INSTALLER_APT &&
           (!packaged.length || str_starts_with(packaged, "1.") ||
            shortfall_of(facts, subject, packaged).demand);
}

/* https://docs.docker.com/compose/install/linux/#install-the-plugin-manually */
static void fix_by_download(const ToolchainFacts *facts, const Subject *compose, Finding *finding)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    /* Later releases refuse to build without a recent Buildx, which such a system lacks too. */
    Str release = str_from(releases_of(compose->name)->packaged);
    Str folder = shortfall_of(facts, compose, release).demand
                     ? STR("latest/download")
                     : str_concat(arena, STR("download/v"), release);
    Str address = str_format(
        arena,
        "\"https://github.com/docker/compose/releases/%.*s/docker-compose-linux-$(uname -m)\"",
        STR_ARG(folder));
    install_add_download(check, facts->installers, address, STR(PLUGIN_FILE), &finding->fix);
}

/* A Compose that is too old is replaced by the plugin, which no version manager installs. */
static bool fix_compose(const ToolchainFacts *facts, const Subject *subject, const Target *target,
                        Finding *finding)
{
    (void)target;
    if (!lacks_package(facts, subject))
        return subject->inspection &&
               install_add_commands(facts->check, facts->installers, subject->name, &finding->fix);
    fix_by_download(facts, subject, finding);
    return true;
}

static void amend_absence(const ToolchainFacts *facts, const Subject *subject,
                          FindingList *findings)
{
    const Subject *docker = facts_subject(facts, "docker");
    FOR_EACH (Finding, finding, *findings) {
        if (finding->kind != FINDING_MISSING || !str_equal(finding->subject, subject->name))
            continue;
        if (is_absent(docker))
            finding->cause = docker->name;
        /* The general advice would list apt's package. */
        if (lacks_package(facts, subject))
            finding->guidance.count = 0;
    }
}

static void describe_old_plugin(const ToolchainFacts *facts, const Subject *subject,
                                Shortfall shortfall, Finding *finding)
{
    const Need *need = shortfall.demand->need;
    finding->status = shortfall.status;
    finding->source = need->source;
    finding->required = need->constraint.text;
    finding->message = str_format(facts->check->arena, "%.*s installed but %.*s required by %.*s",
                                  STR_ARG(finding->message), STR_ARG(need->constraint.text),
                                  STR_ARG(need->reason.length ? need->reason : need->source.file));
    if (facts->check->host->os == OS_LINUX)
        fix_by_download(facts, subject, finding);
    else
        install_advise(facts->check, facts->installers, subject->name, finding);
}

/* Settles docker-compose where the plugin stands in for it or Docker itself is missing. */
static bool judge_compose(const ToolchainFacts *facts, const Subject *subject,
                          FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Subject *docker = facts_subject(facts, "docker");
    if (!docker || subject_is_only_wrapped(subject) || is_good_alone(facts, subject))
        return false;
    const DockerProbes *probes = docker->details;
    const Process *plugin = probes ? probes->compose : NULL;
    /* Docker Desktop comes with it, and Linux's packages do not. */
    if (!plugin && is_absent(docker) && facts->check->host->os == OS_LINUX)
        return false;
    if (!plugin)
        return !docker->substitute.length && !subject_works(docker) && !subject_works(subject);
    if (!process_succeeded(plugin) && plugin->outcome != PROCESS_TIMED_OUT)
        return false;

    Finding finding =
        subject_finding(docker, subject_main_need(subject), STATUS_PASS, FINDING_VERSION);
    finding.subject = subject->name;
    finding.found = probe_version(subject->tool, plugin);
    finding.message = str_trim(str_concat(arena, STR("Docker Compose "), finding.found));
    Shortfall shortfall = shortfall_of(facts, subject, finding.found);
    if (shortfall.demand) {
        describe_old_plugin(facts, subject, shortfall, &finding);
    } else if (plugin->outcome == PROCESS_TIMED_OUT) {
        finding.kind = FINDING_UNKNOWN_VERSION;
        finding.status = STATUS_WARN;
        finding.message =
            STR("Could not determine the version of Docker Compose: it did not answer in time");
        LIST_PUSH(arena, &finding.fix,
                  remedy_tell(STAGE_ADVICE, STR("Check again when the machine is less busy")));
    }
    LIST_PUSH(arena, findings, finding);
    return true;
}

static const Quirks quirks[] = {
    {"docker-compose", .companion_name = "docker compose", .judge_instead = judge_compose,
     .judge_more = amend_absence, .fix_version = fix_compose},
    {0},
};

const Ecosystem docker_ecosystem = {
    .quirks = quirks,
    .ask_more = ask_more,
    .judge = judge_daemon,
};
