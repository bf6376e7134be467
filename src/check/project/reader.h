/* Reading a project's files: `Reader reader = {arena, project};`
 *
 * Paths are relative to the project's root, and the root itself is the empty string. Each folder is
 * listed once and each file read and parsed once, so asking again is cheap, and asking for a file
 * that is not there costs no system call. A file that is there but cannot be read or parsed becomes
 * one of the project's Problems, once.
 */
#pragma once

#include "check/project/project.h"
#include "formats/encoding.h"
#include "formats/stream.h"
#include "formats/value.h"
#include "platform/file.h"

enum {
    READER_FILE_LIMIT = 4 * 1024 * 1024,
    READER_STREAM_LIMIT = 256 * 1024 * 1024,
    READER_PROBLEM_LIMIT = 100,

    /* Of a whole project. A byte of a lockfile is one unit of work, and a byte of any other file
     * is READER_TEXT_WORK. */
    READER_WORK_LIMIT = 400 * 1024 * 1024,
    READER_TEXT_WORK = 8,
    READER_MEMORY_LIMIT = 512 * 1024 * 1024,
};

typedef struct Reader {
    Arena *arena;
    Project *project;
} Reader;

typedef enum Syntax {
    SYNTAX_JSON,
    SYNTAX_JSON_OF_ANY_BYTES,  /* as JavaScript programs read it */
    SYNTAX_JSON_WITH_COMMENTS, /* and trailing commas */
    SYNTAX_JSON_WITH_ONLY_COMMENTS,
    SYNTAX_TOML,
    SYNTAX_YAML,
    SYNTAX_XML,
    SYNTAX_INI,
} Syntax;

/* The path of `name` in `folder`. */
Str reader_path(const Reader *reader, Str folder, const char *name);

/* A folder's entries in byte order; none when it cannot be listed. */
FolderEntryList reader_list(const Reader *reader, Str folder);

/* What `path` is, with links followed. A link that leads nowhere is FILE_UNREACHABLE. */
FileKind reader_kind(const Reader *reader, Str path);

/* Whether `folder` holds `name` (which may have slashes) as anything but a folder. */
bool reader_has(const Reader *reader, Str folder, const char *name);
bool reader_has_folder(const Reader *reader, Str folder, const char *name);

/* Whether `path`, which may lead out of the root, stays in the repository. */
bool reader_is_in_checkout(const Reader *reader, Str path);

/* The path of the first of the space-separated `names` that `folder` holds, or the empty string. */
Str reader_find(const Reader *reader, Str folder, const char *names);

/* Likewise for the first file whose name ends in one of the `suffixes`. */
Str reader_find_suffix(const Reader *reader, Str folder, const char *suffixes);

/* A file's text as UTF-8 without a BOM. False when it is missing or a Problem. A pipe is never
 * opened; ask reader_kind first where a pipe is no fault. */
bool reader_text(const Reader *reader, Str path, Str *text);

/* How a file that reader_text has read was saved. */
Encoding reader_encoding(const Reader *reader, Str path);

/* The text of at most the first `limit` bytes of a file; empty, and no Problem, on any failure. */
Str reader_start(const Reader *reader, Str path, size_t limit);

/* A parsed file, or NULL when it is missing or a Problem. */
const Value *reader_parse(const Reader *reader, Str path, Syntax syntax);

/* For lockfiles, which may be large: a stream of the file, or NULL when it is missing or a Problem.
 * It is not cached, and must be closed. */
Stream *reader_open(const Reader *reader, Str path);

/* False when the stream had an error, which becomes a Problem. */
bool reader_close(const Reader *reader, Stream *stream);

/* Asks leave for `work` on behalf of `path`. Reading a file asks by itself; a loop whose length is
 * the product of two lists' must ask too. False, with one Problem, once the project is past its
 * limits. No further file is read then. */
bool reader_spend(const Reader *reader, Str path, uint64_t work);

/* Records a Problem, unless that file already has one on that line. */
void reader_add_problem(const Reader *reader, Problem problem);

/* Likewise, for input past one of our limits. */
void reader_skip(const Reader *reader, Source source, Str cause);

/* Likewise, for a file that is malformed. */
void reader_problem(const Reader *reader, Source source, const char *format, ...) PRINTF_LIKE(3);
