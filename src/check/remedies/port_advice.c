#include "check/remedies/port_advice.h"

#include "check/project/docker.h"
#include "check/project/services/env_files.h"
#include "check/remedies/install.h"
#include "platform/path.h"

/* Ending one of these loses data or takes more with it than a port, or it starts again at once. */
static const char daemons[] =
    "apache2 caddy cupsd dnsmasq haproxy httpd init launchd mariadbd memcached mongod mysqld nginx "
    "postgres postmaster redis-server sshd svchost.exe System systemd systemd-resolve "
    "valkey-server";

enum { INIT_PROCESS_ID = 1, AIRPLAY_PORT = 5000, AIRPLAY_VIDEO_PORT = 7000 };

Str port_describe_holder(Arena *arena, const Holder *holder)
{
    const SocketOwner *owner = &holder->listener->owner;
    if (holder->container.name.length)
        return str_format(arena, "container \"%.*s\"", STR_ARG(holder->container.name));
    if (owner->process_id)
        return str_format(arena, "process \"%.*s\" (PID %d)", STR_ARG(owner->name),
                          owner->process_id);
    return holder->listener->is_ours ? STR("a process that could not be identified")
                                     : STR("another user's process");
}

static Str quote(const CheckContext *check, Str word)
{
    return quote_word(check->arena, host_shell(check->host), word);
}

static bool is_airplay(const Host *host, const Listener *listener)
{
    return host->os == OS_MACOS &&
           (listener->port == AIRPLAY_PORT || listener->port == AIRPLAY_VIDEO_PORT) &&
           (!listener->owner.process_id || str_starts_with(listener->owner.name, "ControlCe"));
}

/* Why the holder is better left running, or the empty string when it may simply be ended. */
static Str reason_to_spare(const CheckContext *check, const Listener *listener)
{
    Arena *arena = check->arena;
    const SocketOwner *owner = &listener->owner;
    if (is_airplay(check->host, listener))
        return STR("The port belongs to AirPlay Receiver, which macOS restarts. You can turn it "
                   "off in System Settings > General > AirDrop & Handoff.");
    if (containers_use_process(owner->name))
        return str_format(arena,
                          "A container publishes the port. To see which, and stop it if you can "
                          "spare it: docker ps --filter publish=%d",
                          listener->port);
    if (owner->service.length)
        return str_concat(arena, STR("A system service holds the port. If you can spare it: "),
                          writer_elevate(check->writer, str_concat(arena, STR("systemctl stop "),
                                                                   quote(check, owner->service))));
    if (!owner->process_id && check->host->os == OS_LINUX)
        return str_concat(arena, STR("To see what holds the port: "),
                          writer_elevate(check->writer,
                                         str_format(arena, "ss -l%snp 'sport = :%d'",
                                                    listener->is_udp ? "u" : "t", listener->port)));
    if (owner->process_id <= INIT_PROCESS_ID || !listener->is_ours ||
        str_is_one_of(owner->name, daemons))
        return STR("A service or another user holds the port. If you can spare it, stop it the "
                   "way it was started.");
    return STR_EMPTY;
}

/* Where a port is best changed: where its variable is set, if it has one, and never an example. */
static Source place_to_change(const CheckContext *check, const Need *need)
{
    if (!need->port.variable.length)
        return need->source;
    const Environment nothing = {0};
    FOR_EACH (const EnvFolder, folder, check->project->env_files->folders) {
        EnvValue value;
        if (str_equal(folder->path, need->folder) &&
            env_scope_find(&(EnvScope){&nothing, folder}, need->port.variable, &value))
            return (Source){value.file->path, value.entry->line};
    }
    bool only_shell_sets_it = need->port.origin == PORT_DECLARED;
    return only_shell_sets_it ? need->source
                              : (Source){path_join(check->arena, need->folder, STR(".env"))};
}

static Str describe_change(const CheckContext *check, const Need *need, Source place)
{
    Arena *arena = check->arena;
    Str variable = need->port.variable;
    if (variable.length && environment_find(&check->host->environment, variable, NULL))
        return str_format(arena, "change %.*s in your environment", STR_ARG(variable));
    if (variable.length)
        return str_format(arena, "change %.*s in %.*s", STR_ARG(variable), STR_ARG(place.file));
    if (need->port.origin == PORT_DEFAULT && need->kind == NEED_PORT)
        return str_format(arena, "start %.*s on another port", STR_ARG(need->reason));
    return str_format(arena, "change the port in %.*s", STR_ARG(place.file));
}

static Str stop_command(const CheckContext *check, const Holder *holder)
{
    if (holder->container.name.length)
        return str_concat(check->arena, STR("docker stop "), quote(check, holder->container.name));
    return str_format(check->arena,
                      check->host->os == OS_WINDOWS ? "Stop-Process -Id %d" : "kill %d",
                      holder->listener->owner.process_id);
}

void port_advise_conflict(const CheckContext *check, const Need *need, const Holder *holder,
                          uint16_t free_port, Finding *finding)
{
    Arena *arena = check->arena;
    Source place = place_to_change(check, need);
    Str change = describe_change(check, need, place);
    Str reason =
        holder->container.name.length ? STR_EMPTY : reason_to_spare(check, holder->listener);
    if (!reason.length) {
        LIST_PUSH(arena, &finding->fix, remedy_run(STAGE_PERSON, stop_command(check, holder)));
        finding->alternative = str_concat(arena, STR("or "), change);
        return;
    }
    LIST_PUSH(arena, &finding->fix, check_edit(check, STAGE_PERSON, place.file, place.line));
    finding->alternative =
        free_port ? str_format(arena, "and %.*s (%d is free)", STR_ARG(change), free_port)
                  : str_concat(arena, STR("and "), change);
    LIST_PUSH(arena, &finding->hints, reason);
}

static Remedy start_remedy(const InstalledServer *server)
{
    return server->needs_administrator
               ? remedy_run_as_administrator(STAGE_SERVICES, server->start_command)
               : remedy_run(STAGE_SERVICES, server->start_command);
}

static void advise_compose(const CheckContext *check, const ServiceOffer *offer, Finding *finding)
{
    Arena *arena = check->arena;
    Str container = offer->published->port.container;
    Str name = quote(check, container);
    Str command = str_format(arena, "%s up -d %s%.*s", offer->compose,
                             str_starts_with(container, "-") ? "-- " : "", STR_ARG(name));
    if (offer->awaits_person)
        LIST_PUSH(
            arena, &finding->fix,
            remedy_tell(STAGE_PERSON, STR("First give Compose the files and values it lacks")));
    Remedy start = remedy_run_in(offer->has_docker ? STAGE_SERVICES : STAGE_PERSON,
                                 offer->published->folder, command);
    start.program = STR(COMPOSE_NAME);
    LIST_PUSH(arena, &finding->fix, start);
    if (!offer->has_docker)
        finding->alternative = STR("once Docker is installed, or start a server on this port");
}

void port_advise_service(const CheckContext *check, const Need *need, const ServiceOffer *offer,
                         Finding *finding)
{
    Arena *arena = check->arena;
    const InstalledServer *server = &offer->server;
    Remedy start = start_remedy(server);
    bool is_installed = start.text.length && !server->missing_package.length;
    if (offer->published && (offer->has_docker || !start.text.length)) {
        advise_compose(check, offer, finding);
        if (is_installed)
            LIST_PUSH(arena, &finding->hints,
                      str_concat(arena, STR("Or start the server that is installed here: "),
                                 start.needs_administrator
                                     ? writer_elevate(check->writer, start.text)
                                     : start.text));
        return;
    }
    if (is_installed) {
        LIST_PUSH(arena, &finding->fix, start);
        return;
    }

    Source place = place_to_change(check, need);
    if (need->port.origin == PORT_DEFAULT)
        place = (Source){path_join(arena, need->folder, STR(".env"))};
    if (server->missing_package.length) {
        install_add_package(check, &server->installers, server->installers.system,
                            server->missing_package, &finding->fix);
        LIST_PUSH(arena, &finding->fix, start);
        if (server->has_accounts)
            LIST_PUSH(arena, &finding->fix,
                      remedy_tell(STAGE_PERSON, STR("In the new server, create the user and the "
                                                    "database that the project connects with")));
        finding->alternative =
            str_concat(arena, STR("or name a server that is running in "), place.file);
        return;
    }
    LIST_PUSH(arena, &finding->fix, check_edit(check, STAGE_PERSON, place.file, place.line));
    finding->alternative = STR("and name a server that is running, or start one on this port");
}
