#include "check/project/services/port_sources.h"

#include "check/project/databases.h"

typedef struct Driver {
    const char *title;
    uint16_t port;          /* 0 for a database that runs in the process */
    const char *name_parts; /* of the variables that would locate its server */
    const char *packages;   /* a name that two registries share means the same in both */
    bool is_auxiliary;      /* used beside a database, and not in place of one */
} Driver;

/* A line each for npm, PyPI, gems, Packagist, Go, crates, Maven and Hex, where they add a name. */
/* clang-format off */
static const Driver drivers[] = {
    {"PostgreSQL", 5432, "DATABASE DATASOURCE DB_ PG POSTGRES",
     "pg postgres pg-promise slonik "
     "psycopg psycopg2 psycopg2-binary asyncpg pg8000 "
     "ext-pgsql ext-pdo_pgsql "
     "github.com/lib/pq github.com/jackc/pgx gorm.io/driver/postgres "
     "tokio-postgres sqlx/postgres diesel/postgres sea-orm/sqlx-postgres "
     "postgresql r2dbc-postgresql quarkus-jdbc-postgresql "
     "postgrex"},
    {"MySQL", 3306, "DATABASE DATASOURCE DB_ MYSQL MARIADB",
     "mysql mysql2 mariadb "
     "mysqlclient pymysql aiomysql asyncmy mysql-connector-python "
     "trilogy "
     "ext-mysqli ext-pdo_mysql "
     "github.com/go-sql-driver/mysql gorm.io/driver/mysql "
     "mysql_async sqlx/mysql diesel/mysql sea-orm/sqlx-mysql "
     "mysql-connector-j mysql-connector-java mariadb-java-client "
     "myxql"},
    {"MongoDB", 27017, "DATABASE DB_ MONGO",
     "mongodb mongoose "
     "pymongo motor mongoengine beanie flask-pymongo "
     "mongo mongoid "
     "ext-mongodb mongodb/mongodb "
     "go.mongodb.org/mongo-driver "
     "mongodb-driver-sync spring-boot-starter-data-mongodb "
     "mongodb_driver"},
    {"SQL Server", 1433, "DATABASE DATASOURCE DB_ MSSQL",
     "mssql tedious "
     "pymssql "
     "tiny_tds "
     "ext-pdo_sqlsrv "
     "github.com/microsoft/go-mssqldb gorm.io/driver/sqlserver "
     "tiberius "
     "mssql-jdbc "
     "tds"},
    {"SQLite", 0, "",
     "sqlite3 better-sqlite3 @libsql/client @electric-sql/pglite mongodb-memory-server "
     "aiosqlite "
     "ext-sqlite3 ext-pdo_sqlite "
     "github.com/mattn/go-sqlite3 modernc.org/sqlite gorm.io/driver/sqlite github.com/glebarez/sqlite "
     "rusqlite sqlx/sqlite diesel/sqlite sea-orm/sqlx-sqlite "
     "h2 hsqldb derby sqlite-jdbc "
     "ecto_sqlite3 exqlite"},
    {"Redis", 6379, "REDIS VALKEY BROKER CACHE_URL",
     "redis ioredis bull bullmq "
     "django-redis rq "
     "sidekiq resque "
     "predis/predis ext-redis "
     "github.com/redis/go-redis github.com/go-redis/redis github.com/gomodule/redigo "
     "deadpool-redis "
     "jedis lettuce-core spring-boot-starter-data-redis "
     "redix",
     .is_auxiliary = true},
};
/* clang-format on */

/* POSTGRES_PASSWORD does not say where the server is; POSTGRES_HOST does. */
static bool locates(const Driver *driver, Str name)
{
    Str ending = str_skip(name, str_find_last_char(name, '_') + 1);
    if (!str_is_one_of(ending, "URL URI DSN HOST PORT SERVER PGHOST PGPORT STRING"))
        return false;
    Str part;
    for (Str rest = str_from(driver->name_parts); str_next_word(&rest, &part);)
        if (str_find(name, part) != STR_NOT_FOUND)
            return true;
    return false;
}

static bool is_located_in(const Driver *driver, EnvFileList files)
{
    FOR_EACH (const EnvFile, file, files) {
        if (!file->is_read)
            return true;
        FOR_EACH (const DotenvEntry, entry, file->dotenv.entries)
            if (locates(driver, entry->key))
                return true;
    }
    return false;
}

static bool is_located(const PortReader *ports, const Driver *driver)
{
    for (const EnvFolder *folder = ports->scope.folder; folder; folder = folder->outer)
        if (is_located_in(driver, folder->files) || is_located_in(driver, folder->examples))
            return true;
    FOR_EACH (const Str, entry, ports->scope.environment->entries) {
        Str name;
        if (str_cut(*entry, "=", &name, NULL) && locates(driver, name))
            return true;
    }
    return false;
}

/* Whether Spring's settings give a JDBC address other than this machine's usual port. */
static bool is_located_by_jdbc(const Reader *reader, Str folder, const Driver *driver)
{
    Str path = reader_find(reader, folder, SPRING_SETTINGS);
    Str text, address;
    if (driver->is_auxiliary || !path.length || !reader_text(reader, path, &text) ||
        !str_cut(text, "jdbc:", NULL, &text) || !str_next_word(&text, &address))
        return false;
    return !str_contains(address, "//localhost/") &&
           !str_contains(address, str_format(reader->arena, "//localhost:%d", driver->port).data);
}

/* The package that stands for a driver, preferring one that every user installs; or NULL. */
static const Package *find_package(const Map *by_name, const Driver *driver)
{
    const Package *found = NULL;
    for (Str rest = str_from(driver->packages), name; str_next_word(&rest, &name);) {
        const Package *package = map_get(by_name, name);
        /* On PyPI and as a crate, h2 is HTTP/2. */
        if (package && str_is(name, "h2") && package->registry != REGISTRY_MAVEN)
            continue;
        if (package && (!found || found->is_for_development))
            found = package;
    }
    return found;
}

void drivers_read_ports(PortReader *ports, PackageList packages)
{
    const Reader *reader = ports->reader;
    Str folder = ports->scope.folder->path;
    Map by_name = {0};
    FOR_EACH (Package, package, packages) {
        void **slot = map_slot(reader->arena, &by_name, package->name);
        *slot = *slot ? *slot : package;
    }
    const Package *found[COUNT_OF(drivers)];
    size_t databases = 0, servers = 0;
    for (size_t row = 0; row < COUNT_OF(drivers); row++) {
        found[row] = find_package(&by_name, &drivers[row]);
        databases += found[row] && !drivers[row].is_auxiliary;
        servers += found[row] && !drivers[row].is_auxiliary && drivers[row].port;
    }

    /* Laravel's variables choose among its drivers, and env_ports_read has judged those. */
    if (reader_has(reader, folder, "artisan"))
        return;
    /* With drivers for several, the project merely supports each. */
    for (size_t row = 0; row < COUNT_OF(drivers) && servers <= 1; row++) {
        const Driver *driver = &drivers[row];
        const Package *package = found[row];
        if (!package || package->is_for_development || !driver->port ||
            !packages_serve_application(reader, folder, package->registry) ||
            is_located(ports, driver) || is_located_by_jdbc(reader, folder, driver) ||
            (!driver->is_auxiliary && (databases > 1 || databases_default_to_file(reader, folder))))
            continue;
        Need need = {.kind = NEED_SERVICE,
                     .source = package->source,
                     .reason = str_format(reader->arena, "the %s driver", driver->title),
                     .port = {.first = driver->port, .origin = PORT_DEFAULT}};
        port_reader_add(ports, need);
    }
}
