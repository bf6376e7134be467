#include "check/machine/installed_server.h"

#include "platform/file.h"

typedef struct Server {
    uint16_t port;
    const char *services; /* as Linux distributions and Homebrew name them */
    /* Only packages that leave a service ready to start: apt's the first of `services`, and
     * Homebrew's one of their own name. */
    const char *apt_package;
    const char *brew_package;
    const char *program; /* which may be here without a service, from conda or a version manager */
    bool has_accounts;
} Server;

static const Server servers[] = {
    {3306, "mariadb mysql mysqld", "mariadb-server", "mysql", "mysqld", .has_accounts = true},
    {4222, "nats-server", NULL, "nats-server", "nats-server"},
    {5432, "postgresql postgresql@18 postgresql@17 postgresql@16 postgresql@15 postgresql@14",
     "postgresql", "postgresql@17", "postgres", .has_accounts = true},
    {5672, "rabbitmq-server rabbitmq", "rabbitmq-server", "rabbitmq", "rabbitmq-server"},
    {6379, "redis-server redis valkey-server valkey", "redis-server", "redis", "redis-server"},
    {11211, "memcached", "memcached", "memcached", "memcached"},
    {27017, "mongod mongodb mongodb-community"},
};

/* A service is installed if FOLDER/NAME SUFFIX exists, and its manager runs if `sign` does. */
static const struct {
    Os os;
    const char *sign;
    const char *folder;
    const char *suffix;
    const char *before_name;
    const char *after_name;
} service_managers[] = {
    {OS_LINUX, "/run/systemd/system", "/lib/systemd/system", ".service", "systemctl start ", ""},
    {OS_LINUX, "/etc/init.d", "/etc/init.d", "", "service ", " start"},
    {OS_MACOS, "/opt/homebrew", "/opt/homebrew/opt", "", "brew services start ", ""},
    {OS_MACOS, "/usr/local/Homebrew", "/usr/local/opt", "", "brew services start ", ""},
};

static Str start_command(Arena *arena, Os os, const char *services)
{
    for (size_t row = 0; row < COUNT_OF(service_managers); row++) {
        if (service_managers[row].os != os ||
            !file_is_folder(arena, str_from(service_managers[row].sign)))
            continue;
        Str name;
        for (Str rest = str_from(services); str_next_word(&rest, &name);) {
            Str path = str_format(arena, "%s/%.*s%s", service_managers[row].folder, STR_ARG(name),
                                  service_managers[row].suffix);
            if (file_status(arena, path).kind != FILE_MISSING)
                return str_format(arena, "%s%.*s%s", service_managers[row].before_name,
                                  STR_ARG(name), service_managers[row].after_name);
        }
    }
    return STR_EMPTY;
}

static void offer_package(Arena *arena, const Server *known, InstalledServer *server)
{
    Installer system = server->installers.system;
    bool is_apt = system == INSTALLER_APT;
    const char *package = is_apt ? known->apt_package : known->brew_package;
    if (!(is_apt || system == INSTALLER_BREW) || !server->installers.has[system] || !package)
        return;
    server->missing_package = str_from(package);
    server->has_accounts = known->has_accounts;
    Str service = server->missing_package;
    if (is_apt)
        str_cut(str_from(known->services), " ", &service, NULL);
    /* Debian's `service` hands over to systemd where that runs. */
    server->start_command = str_format(
        arena, is_apt ? "service %.*s start" : "brew services start %.*s", STR_ARG(service));
}

InstalledServer installed_server_find(Arena *arena, const Host *host, Locator *locator,
                                      uint16_t port)
{
    InstalledServer server = {.needs_administrator = host->os == OS_LINUX};
    for (const Server *known = servers; known < servers + COUNT_OF(servers); known++) {
        if (known->port != port)
            continue;
        server.start_command = start_command(arena, host->os, known->services);
        if (!server.start_command.length && known->program &&
            !locate_program(locator, str_from(known->program)).length) {
            server.installers = installers_find(arena, host, locator);
            offer_package(arena, known, &server);
        }
    }
    return server;
}
