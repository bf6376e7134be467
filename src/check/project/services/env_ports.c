#include "check/project/services/port_sources.h"

#include "formats/address.h"
#include "formats/dotenv.h"

typedef struct Server {
    const char *schemes;
    const char *name_words; /* in the names of its variables */
    uint16_t usual_port;
} Server;

static const Server servers[] = {
    {"postgres postgresql postgis pgsql psql", "POSTGRES POSTGRESQL PG", 5432},
    {"mysql mysql2 mariadb trilogy", "MYSQL MARIADB", 3306},
    {"redis rediss valkey", "REDIS VALKEY", 6379},
    {"mongodb", "MONGO MONGODB", 27017},
    {"sqlserver mssql", "MSSQL", 1433},
    {"amqp pyamqp", "RABBITMQ AMQP", 5672},
    {"nats", "NATS", 4222},
    {"memcached memcache", "MEMCACHED", 11211},
    {"bolt neo4j", "NEO4J", 7687},
    {"smtp", "", 25},
};

/* With one of these in its name, a variable speaks of another program's port. */
static const char service_words[] =
    "BROKER CACHE CHROMA CLICKHOUSE DATABASE DB ELASTIC ELASTICSEARCH KAFKA MEILI MEILISEARCH MINIO "
    "OLLAMA OPENSEARCH QDRANT S3 TYPESENSE";

/* These too, but it is seldom this machine unless a host says so. */
static const char remote_words[] =
    "EMAIL FTP IMAP LDAP MAIL MAILER POP3 PROXY SFTP SMTP SSH STATSD";

/* With one of these, a host beside the port is the address to bind. */
static const char own_words[] =
    "API APP BACKEND DEV FRONTEND GRPC HTTP HTTPS LISTEN SERVER VITE WEB";

/* A port that only tests use, or that only others see. */
static const char unchecked_words[] = "CONTAINER EXTERNAL INTERNAL PROD PRODUCTION TEST TESTING";

static const char *const host_suffixes[] = {"HOST", "HOSTNAME", "SERVER", "ADDRESS"};
static const char *const driver_suffixes[] = {"CONNECTION", "DRIVER", "MAILER", "TYPE", "CLIENT"};
static const char serverless_drivers[] =
    "array better-sqlite3 file h2 log memory null sqlite sqlite3";

typedef struct Variables {
    PortReader *ports;
    Arena *arena;
    EnvScope scope;
} Variables;

static const Server *server_named_in(Str name)
{
    for (size_t index = 0; index < COUNT_OF(servers); index++)
        if (dotenv_name_has_word(name, servers[index].name_words))
            return &servers[index];
    return NULL;
}

/* "jdbc:postgresql" and "postgresql+asyncpg" are both PostgreSQL's. */
static const Server *server_with_scheme(Str scheme)
{
    str_take_prefix(&scheme, "jdbc:");
    str_cut(scheme, "+", &scheme, NULL);
    for (size_t index = 0; index < COUNT_OF(servers); index++)
        if (str_is_one_of(scheme, servers[index].schemes))
            return &servers[index];
    return NULL;
}

static bool is_this_machine(Str host)
{
    Address address;
    return str_equal_ignoring_case(host, STR("localhost")) ||
           (address_parse(host, &address) && address_is_loopback(&address));
}

static Str get(const Variables *variables, Str prefix, const char *suffix)
{
    Str name = str_concat(variables->arena, prefix, str_from(suffix));
    return env_scope_get(variables->arena, &variables->scope, name);
}

static Str get_first(const Variables *variables, Str prefix, const char *const *suffixes,
                     size_t count)
{
    Str value = STR_EMPTY;
    for (size_t index = 0; index < count && !value.length; index++)
        value = get(variables, prefix, suffixes[index]);
    return value;
}

/* Laravel's example locates Redis and Memcached whether or not any driver is set to use them. */
static bool is_unused_by_laravel(const Variables *variables, const Server *server)
{
    const EnvFolder *folder = variables->scope.folder;
    if (server != server_with_scheme(STR("redis")) &&
        server != server_with_scheme(STR("memcached")))
        return false;
    static const char *const choices[] = {"CACHE_STORE",      "CACHE_DRIVER",
                                          "SESSION_DRIVER",   "QUEUE_CONNECTION",
                                          "BROADCAST_DRIVER", "BROADCAST_CONNECTION"};
    for (size_t index = 0; index < COUNT_OF(choices); index++)
        if (server_with_scheme(get(variables, STR_EMPTY, choices[index])) == server)
            return false;
    return reader_has(variables->ports->reader, folder->path, "artisan");
}

/* "localhost", "[::1]:5432"... `port` is left alone when there is none. */
static bool split_host(Str text, Str *host, uint16_t *port)
{
    size_t colon = str_find_last_char(text, ':');
    bool has_port = colon != STR_NOT_FOUND && !str_ends_with(text, "]") && !str_is(text, "::1");
    *host = has_port ? str_slice(text, 0, colon) : text;
    return !has_port || port_parse(str_skip(text, colon + 1), port);
}

static bool is_authority_byte(char byte)
{
    return byte != '/' && byte != '?' && byte != ';' && byte != ',' && byte != '#';
}

static void connect_to(PortUse *use, const Server *server, uint16_t port)
{
    use->first = port;
    use->is_unusual = server && port != server->usual_port;
}

/* Passwords in these URLs are seldom escaped, so the host is whatever follows the last `@`:
 * digits in a password must never be taken for a port. */
static void read_url(Str name, Str scheme, Str rest, PortUse *use)
{
    const Server *server = server_with_scheme(scheme);
    bool is_web_service =
        str_is_one_of(scheme, "http https") && dotenv_name_has_word(name, service_words);
    if (!server && !is_web_service)
        return;
    bool names_socket = str_contains(rest, "host=/") || str_contains(rest, "socket=");
    size_t at_sign = str_find_last_char(rest, '@');
    rest = at_sign == STR_NOT_FOUND ? rest : str_skip(rest, at_sign + 1);

    Str host;
    uint16_t port = server ? server->usual_port : 0;
    bool is_local =
        split_host(str_take_while(&rest, is_authority_byte), &host, &port) && is_this_machine(host);
    if (is_local && !names_socket)
        connect_to(use, server, port);
}

/* The port of the service that PREFIX_HOST and PREFIX_PORT locate, if it is on this machine. */
static void read_pair(const Variables *variables, Str prefix, PortUse *use)
{
    const Server *server = server_named_in(prefix);
    Str driver = get_first(variables, prefix, driver_suffixes, COUNT_OF(driver_suffixes));
    server = server ? server : server_with_scheme(driver);
    if (str_is_one_of(driver, serverless_drivers) ||
        str_is_one_of_any_case(get(variables, prefix, "ENABLED"), "0 false no off") ||
        is_unused_by_laravel(variables, server))
        return;

    uint16_t port = server ? server->usual_port : 0;
    Str number = get(variables, prefix, "PORT");
    if (number.length && !port_parse(number, &port))
        return;
    Str host = get_first(variables, prefix, host_suffixes, COUNT_OF(host_suffixes));
    bool is_local = host.length ? split_host(host, &host, &port) && is_this_machine(host)
                                : number.length && !dotenv_name_has_word(prefix, remote_words);
    if (is_local)
        connect_to(use, server, port);
}

static bool names_service(const Variables *variables, Str prefix)
{
    if (server_named_in(prefix) || dotenv_name_has_word(prefix, service_words) ||
        dotenv_name_has_word(prefix, remote_words))
        return true;
    Str host = get_first(variables, prefix, host_suffixes, COUNT_OF(host_suffixes));
    return prefix.length && host.length && !dotenv_name_has_word(prefix, own_words) &&
           !str_is(host, "0.0.0.0");
}

/* Takes PORT from "PORT", "DB_PORT" and "PGPORT", but not from "TRANSPORT". */
static bool take_role(Str *name, const char *role)
{
    Str prefix = *name;
    if (!str_take_suffix(&prefix, role) ||
        (prefix.length && !str_ends_with(prefix, "_") && !str_is(prefix, "PG")))
        return false;
    *name = prefix;
    return true;
}

static void read_variable(const Variables *variables, Str name, Source source)
{
    Need need = {.kind = NEED_SERVICE,
                 .source = source,
                 .reason = name,
                 .port = {.origin = PORT_VARIABLE, .variable = name}};
    Str value = get(variables, name, "");
    Str prefix = name;
    Str scheme, rest;
    if (str_cut(value, "://", &scheme, &rest)) {
        read_url(name, scheme, rest, &need.port);
    } else if (take_role(&prefix, "PORT")) {
        need.kind = names_service(variables, prefix) ? NEED_SERVICE : NEED_PORT;
        if (need.kind == NEED_SERVICE)
            read_pair(variables, prefix, &need.port);
        else
            port_parse(value, &need.port.first);
    } else if (take_role(&prefix, "HOST") && !get(variables, prefix, "PORT").length &&
               names_service(variables, prefix)) {
        read_pair(variables, prefix, &need.port);
    }
    if (need.port.first)
        port_reader_add(variables->ports, need);
}

static void read_files(const Variables *variables, EnvFileList files, Map *seen)
{
    FOR_EACH (const EnvFile, file, files) {
        FOR_EACH (const DotenvEntry, entry, file->dotenv.entries) {
            if (entry->is_doubtful || map_get(seen, entry->key) ||
                entry != dotenv_find(&file->dotenv, entry->key) ||
                dotenv_name_has_word(entry->key, unchecked_words))
                continue;
            *map_slot(variables->arena, seen, entry->key) = seen;
            read_variable(variables, entry->key, (Source){file->path, entry->line});
        }
    }
}

void env_ports_read(PortReader *ports)
{
    Variables variables = {ports, ports->reader->arena, ports->scope};
    variables.scope.uses_examples = true;
    Map seen = {0};
    read_files(&variables, ports->scope.folder->files, &seen);
    read_files(&variables, ports->scope.folder->examples, &seen);
}
