/* The log's three files, and leaving them safely once one has been removed or replaced. */
#include "guard/audit/database.h"

#include "platform/path.h"
#include "platform/store.h"

static const char *const suffixes[LOG_FILE_COUNT] = {"", "-wal", "-shm"};

/* SQLite puts the side files beside the end of a link. */
Str database_file(Arena *arena, const Database *database, LogFile file)
{
    if (file == LOG_FILE_MAIN)
        return database->path;
    Str real = database->connection ? str_from(sqlite3_db_filename(database->connection, "main"))
                                    : file_follow_links(arena, database->path);
    return str_concat(arena, path_from_native(arena, real), str_from(suffixes[file]));
}

bool database_remember_files(Arena *arena, Database *database)
{
    for (LogFile file = 0; file < LOG_FILE_COUNT; file++)
        database->files[file] = file_status(arena, database_file(arena, database, file));
    return true;
}

typedef enum Fate { FATE_KEPT, FATE_GONE, FATE_EMPTIED, FATE_REPLACED } Fate;

/* We hold each file open, so its inode cannot have gone to another. */
static Fate fate_of(Arena *arena, const Database *database, LogFile file)
{
    FileStatus then = database->files[file];
    if (then.kind != FILE_REGULAR)
        return FATE_KEPT;
    FileStatus now = file_status(arena, database_file(arena, database, file));
    if (now.kind == FILE_UNREACHABLE)
        return FATE_KEPT; /* as far as can be told, and a passing fault must not end the log */
    if (now.kind == FILE_MISSING)
        return FATE_GONE;
    if (now.inode == then.inode && now.device == then.device)
        return file == LOG_FILE_MAIN && !now.size ? FATE_EMPTIED : FATE_KEPT;
    return file == LOG_FILE_JOURNAL && !now.size ? FATE_GONE : FATE_REPLACED;
}

bool database_is_in_place(Arena *arena, const Database *database)
{
    for (LogFile file = 0; file < LOG_FILE_COUNT; file++) {
        if (fate_of(arena, database, file) != FATE_KEPT)
            return false;
    }
    return true;
}

/* The three files are of use only together. Ours are still open, so the journal can be folded into
 * the main file wherever that is now, unless another process has begun a journal or index since.
 * What is left of them must not be taken for part of a new log, nor the new log's be removed. */
static void abandon(Arena *arena, const Database *database)
{
    Fate main_file = fate_of(arena, database, LOG_FILE_MAIN);
    Fate journal = fate_of(arena, database, LOG_FILE_JOURNAL);
    Fate index = fate_of(arena, database, LOG_FILE_INDEX);
    if (main_file != FATE_EMPTIED && journal != FATE_REPLACED && index != FATE_REPLACED)
        sqlite3_wal_checkpoint_v2(database->connection, NULL, SQLITE_CHECKPOINT_FULL, NULL, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (main_file != FATE_KEPT && fate_of(arena, database, LOG_FILE_JOURNAL) == FATE_KEPT)
        file_remove(arena, database_file(arena, database, LOG_FILE_JOURNAL), NULL);
    if (fate_of(arena, database, LOG_FILE_INDEX) == FATE_KEPT)
        file_remove(arena, database_file(arena, database, LOG_FILE_INDEX), NULL);
    /* The locks that other runs have on it would keep a new log from being made in it. */
    if (main_file == FATE_EMPTIED)
        file_remove(arena, file_follow_links(arena, database->path), NULL);
}

void database_close(Database *database)
{
    Arena arena = {0};
    if (database->connection && database->files[LOG_FILE_INDEX].kind == FILE_REGULAR &&
        !database->is_guest && !database_is_in_place(&arena, database))
        abandon(&arena, database);
    arena_free(&arena);
    sqlite3_close(database->connection);
    database->connection = NULL;
}
