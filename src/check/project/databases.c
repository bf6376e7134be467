#include "check/project/databases.h"

#include "base/ascii.h"
#include "check/project/readers.h"
#include "check/runtimes/python/python.h"
#include "platform/path.h"

typedef struct Database {
    const char *names;   /* as providers, dialects, URL schemes and engines spell it */
    const char *drivers; /* Python packages that speak to it alone */
    const char *client;  /* NULL where the application needs none */
    const char *other_client;
} Database;

static const Database DATABASES[] = {
    {"postgresql postgres postgresql_psycopg2 postgis pg",
     "psycopg psycopg2 psycopg2-binary asyncpg pg8000", "psql", NULL},
    {"mysql mysql2 mariadb", "mysqlclient pymysql aiomysql asyncmy mysql-connector-python", "mysql",
     "mariadb"},
    {"mongodb", "", "mongosh", "mongo"},
    {"sqlserver mssql", "pymssql", "sqlcmd", NULL},
    {"cockroachdb", "", "cockroach", "psql"},
    {"sqlite sqlite3 spatialite turso libsql pglite", "", NULL, NULL},
};

/* What a set of migrations says about its database, and where. */
typedef struct Evidence {
    const Database *database;
    Source source;
} Evidence;

static const Database *database_named(Str name)
{
    for (size_t index = 0; index < COUNT_OF(DATABASES); index++)
        if (str_is_one_of(name, DATABASES[index].names))
            return &DATABASES[index];
    return NULL;
}

/* The first database named right after `marker` on a line that is no comment. One that needs no
 * client wins, since the project then runs without a server. */
static Evidence search_file(const Reader *reader, Str file, const char *marker)
{
    Evidence evidence = {0};
    Str rest;
    Str line;
    reader_text(reader, file, &rest);
    for (int number = 1; str_next_line(&rest, &line); number++) {
        line = str_trim(line);
        if (str_starts_with(line, "#") || str_starts_with(line, "//") ||
            !str_cut(line, marker, NULL, &line))
            continue;
        str_take_until(&line, ascii_is_identifier);
        const Database *database = database_named(str_take_while(&line, ascii_is_identifier));
        if (database && (!evidence.database || !database->client))
            evidence = (Evidence){database, {file, number}};
    }
    return evidence;
}

static Evidence from_python_driver(const ProjectPart *part, Str file)
{
    for (size_t index = 0; index < COUNT_OF(DATABASES); index++) {
        Str driver;
        for (Str rest = str_from(DATABASES[index].drivers); str_next_word(&rest, &driver);)
            if (python_mentions(part, str_to_c(part->reader.arena, driver)))
                return (Evidence){&DATABASES[index], {file, 0}};
    }
    return (Evidence){0};
}

static Evidence find_prisma(const ProjectPart *part)
{
    Str file = reader_find(&part->reader, part->folder,
                           "prisma/schema.prisma schema.prisma prisma/schema/schema.prisma "
                           "prisma/migrations/migration_lock.toml");
    return file.length ? search_file(&part->reader, file, "provider") : (Evidence){0};
}

static Evidence find_drizzle(const ProjectPart *part)
{
    Str file = reader_find(&part->reader, part->folder,
                           "drizzle.config.ts drizzle.config.js drizzle.config.mjs "
                           "drizzle.config.cjs drizzle.config.mts drizzle.config.json");
    if (!file.length)
        return (Evidence){0};
    /* The driver can make a server's dialect run in the process, as PGlite does. */
    Evidence driver = search_file(&part->reader, file, "driver");
    return driver.database ? driver : search_file(&part->reader, file, "dialect");
}

static Evidence find_alembic(const ProjectPart *part)
{
    Str file = reader_find(&part->reader, part->folder, "alembic.ini migrations/alembic.ini");
    if (!file.length)
        return (Evidence){0};
    Evidence evidence = search_file(&part->reader, file, "sqlalchemy.url");
    return evidence.database ? evidence : from_python_driver(part, file);
}

static Evidence find_django(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    if (!part_has(part, "manage.py"))
        return (Evidence){0};
    FolderEntryList entries = reader_list(reader, part->folder);
    StrList folders = {0};
    LIST_PUSH(reader->arena, &folders, part->folder);
    FOR_EACH (const FolderEntry, entry, entries)
        if (entry->kind == FILE_FOLDER && ascii_is_letter(str_at(entry->name, 0)))
            LIST_PUSH(reader->arena, &folders, path_join(reader->arena, part->folder, entry->name));

    FOR_EACH (const Str, folder, folders) {
        Str file =
            reader_find(reader, *folder, "settings.py settings/base.py settings/__init__.py");
        Evidence evidence = file.length ? search_file(reader, file, "db.backends.") : (Evidence){0};
        if (evidence.database)
            return evidence;
    }
    return from_python_driver(part, part_path(part, "manage.py"));
}

static const struct {
    const char *reason;
    Evidence (*find)(const ProjectPart *part);
} migrations[] = {
    {"Prisma migrations", find_prisma},
    {"Drizzle migrations", find_drizzle},
    {"Alembic migrations", find_alembic},
    {"Django migrations", find_django},
};

static bool names_sqlite(const Reader *reader, Str file)
{
    Str rest, line;
    reader_text(reader, file, &rest);
    while (str_next_line(&rest, &line)) {
        line = str_trim(line);
        if (!str_starts_with(line, "#") && !str_starts_with(line, "//") &&
            str_contains(line, "sqlite"))
            return true;
    }
    return false;
}

bool databases_default_to_file(const Reader *reader, Str folder)
{
    static const char settings[] = "app.py app/config.py config.py config/database.yml database.py "
                                   "knexfile.js knexfile.ts settings.py";
    for (size_t index = 0; index < COUNT_OF(migrations); index++) {
        Evidence evidence = migrations[index].find(&(ProjectPart){*reader, folder});
        if (evidence.database && !evidence.database->client)
            return true;
    }
    for (Str rest = str_from(settings), name; str_next_word(&rest, &name);)
        if (names_sqlite(reader, path_join(reader->arena, folder, name)))
            return true;
    return false;
}

void databases_read(const ProjectPart *part)
{
    for (size_t index = 0; index < COUNT_OF(migrations); index++) {
        Evidence evidence = migrations[index].find(part);
        const Database *database = evidence.database;
        if (!database || !database->client)
            continue;
        Need need = need_presence(str_from(database->client), ORIGIN_DATABASE, evidence.source);
        need.reason = str_from(migrations[index].reason);
        need.is_optional = true;
        if (database->other_client)
            LIST_PUSH(part->reader.arena, &need.alternatives, str_from(database->other_client));
        part_declare(part, need);
    }
}
