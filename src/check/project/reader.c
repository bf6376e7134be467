#include "check/project/reader.h"

#include "formats/ini.h"
#include "formats/json.h"
#include "formats/toml.h"
#include "formats/xml.h"
#include "formats/yaml.h"
#include "platform/path.h"

typedef struct CachedFile {
    bool is_readable;
    bool is_parsed;
    Str text;
    Encoding encoding;
    const Value *value;
} CachedFile;

static Str absolute(const Reader *reader, Str path)
{
    Str root = reader->project->root;
    return path.length ? path_join(reader->arena, root, path) : root;
}

Str reader_path(const Reader *reader, Str folder, const char *name)
{
    return path_join(reader->arena, folder, str_from(name));
}

FolderEntryList reader_list(const Reader *reader, Str folder)
{
    void **slot = map_slot(reader->arena, &reader->project->listings, folder);
    if (!*slot) {
        FolderEntryList *entries = ARENA_NEW(reader->arena, FolderEntryList);
        *slot = entries;
        if (!folder.length || reader_kind(reader, folder) == FILE_FOLDER)
            folder_list(reader->arena, absolute(reader, folder), entries, NULL);
    }
    return *(FolderEntryList *)*slot;
}

static FileKind listed_kind(FolderEntryList entries, Str name)
{
    size_t low = 0;
    size_t high = entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = str_compare(name, entries.items[middle].name);
        if (order == 0)
            return entries.items[middle].kind;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return FILE_MISSING;
}

FileKind reader_kind(const Reader *reader, Str path)
{
    Str name = path_name(path);
    /* No listing holds these, and a path of endless parts must not exhaust the stack. */
    enum { LONGEST_LISTED_PATH = 1024 };
    if (path.length > LONGEST_LISTED_PATH) {
        FileKind kind = file_status(reader->arena, absolute(reader, path)).kind;
        return kind == FILE_UNREACHABLE ? FILE_MISSING : kind; /* too long to name a file */
    }
    if (!name.length || str_is_one_of(name, ". ..") || path_is_absolute(path))
        return file_status(reader->arena, absolute(reader, path)).kind;

    FileKind kind = listed_kind(reader_list(reader, path_parent(path)), name);
    if (kind != FILE_LINK)
        return kind;
    kind = file_status(reader->arena, absolute(reader, path)).kind;
    return kind == FILE_MISSING ? FILE_UNREACHABLE : kind;
}

static bool is_file(FileKind kind)
{
    return kind != FILE_MISSING && kind != FILE_FOLDER;
}

bool reader_has(const Reader *reader, Str folder, const char *name)
{
    return is_file(reader_kind(reader, reader_path(reader, folder, name)));
}

bool reader_has_folder(const Reader *reader, Str folder, const char *name)
{
    return reader_kind(reader, reader_path(reader, folder, name)) == FILE_FOLDER;
}

bool reader_is_in_checkout(const Reader *reader, Str path)
{
    const Project *project = reader->project;
    return path_is_within(project->git_root.length ? project->git_root : project->root,
                          path_absolute(reader->arena, project->root, path));
}

Str reader_find(const Reader *reader, Str folder, const char *names)
{
    Str name;
    for (Str rest = str_from(names); str_next_word(&rest, &name);) {
        Str path = path_join(reader->arena, folder, name);
        if (is_file(reader_kind(reader, path)))
            return path;
    }
    return STR_EMPTY;
}

Str reader_find_suffix(const Reader *reader, Str folder, const char *suffixes)
{
    for (Str rest = str_from(suffixes), suffix; str_next_word(&rest, &suffix);) {
        FolderEntryList entries = reader_list(reader, folder);
        FOR_EACH (const FolderEntry, entry, entries)
            if (entry->kind != FILE_FOLDER && str_has_suffix(entry->name, suffix))
                return path_join(reader->arena, folder, entry->name);
    }
    return STR_EMPTY;
}

void reader_add_problem(const Reader *reader, Problem problem)
{
    if (reader->project->problems.count == READER_PROBLEM_LIMIT)
        return;
    FOR_EACH (const Problem, known, reader->project->problems)
        if (str_equal(known->error.file, problem.error.file) &&
            known->error.line == problem.error.line)
            return;
    LIST_PUSH(reader->arena, &reader->project->problems, problem);
}

static void add_problem(const Reader *reader, ProblemKind kind, Str path, Error error)
{
    if (error.code == ERROR_CODE_PAST_LIMIT || error.code == ERROR_CODE_SPECIAL_FILE)
        kind = PROBLEM_SKIPPED;
    error.file = path;
    reader_add_problem(reader, (Problem){.kind = kind, .error = error});
}

void reader_skip(const Reader *reader, Source source, Str cause)
{
    add_problem(reader, PROBLEM_SKIPPED, source.file, (Error){.line = source.line, .cause = cause});
}

void reader_problem(const Reader *reader, Source source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str cause = str_format_list(reader->arena, format, arguments);
    va_end(arguments);
    reader_add_problem(
        reader, (Problem){.error = {.file = source.file, .line = source.line, .cause = cause}});
}

bool reader_spend(const Reader *reader, Str path, uint64_t work)
{
    Project *project = reader->project;
    if (project->work > READER_WORK_LIMIT)
        return false;
    project->work += arena_size(reader->arena) > READER_MEMORY_LIMIT ? READER_WORK_LIMIT + 1 : work;
    if (project->work <= READER_WORK_LIMIT)
        return true;
    reader_skip(reader, (Source){path, 0},
                STR("and later files lie past the limit on reading a whole project"));
    return false;
}

static CachedFile *load(const Reader *reader, Str path)
{
    Arena *arena = reader->arena;
    void **slot = map_slot(arena, &reader->project->files, path);
    if (*slot)
        return *slot;
    CachedFile *file = *slot = ARENA_NEW(arena, CachedFile);
    if (!is_file(reader_kind(reader, path)) || !reader_spend(reader, path, 0))
        return file;

    Str bytes;
    Error error = {0};
    if (!file_read(arena, absolute(reader, path), READER_FILE_LIMIT, &bytes, &error))
        add_problem(reader, PROBLEM_UNREADABLE, path, error);
    else if (!reader_spend(reader, path, READER_TEXT_WORK * bytes.length))
        return file;
    else if (!encoding_decode(arena, bytes, &file->text, &file->encoding, &error))
        add_problem(reader, PROBLEM_MALFORMED, path, error);
    else
        file->is_readable = true;
    file->text = encoding_mend_line_ends(arena, file->text);
    return file;
}

bool reader_text(const Reader *reader, Str path, Str *text)
{
    const CachedFile *file = load(reader, path);
    *text = file->text;

    return file->is_readable;
}

Encoding reader_encoding(const Reader *reader, Str path)
{
    return load(reader, path)->encoding;
}

Str reader_start(const Reader *reader, Str path, size_t limit)
{
    Str start = STR_EMPTY;
    if (reader_kind(reader, path) == FILE_REGULAR && reader_spend(reader, path, 0))
        file_read_start(reader->arena, absolute(reader, path), limit, &start, NULL);
    Str text = STR_EMPTY;
    if (reader_spend(reader, path, READER_TEXT_WORK * start.length))
        encoding_decode(reader->arena, start, &text, NULL, NULL);
    return encoding_mend_line_ends(reader->arena, text);
}

static const Value *parse(Arena *arena, Str text, Syntax syntax, Error *error)
{
    switch (syntax) {
    case SYNTAX_JSON:
        return json_parse(arena, text, JSON_LONE_SURROGATES, error);
    case SYNTAX_JSON_OF_ANY_BYTES:
        return json_parse(arena, text, JSON_LONE_SURROGATES | JSON_ANY_BYTES, error);
    case SYNTAX_JSON_WITH_COMMENTS:
        return json_parse(arena, text, JSON_LONE_SURROGATES | JSON_COMMENTS, error);
    case SYNTAX_JSON_WITH_ONLY_COMMENTS:
        return json_parse(arena, text,
                          JSON_LONE_SURROGATES | JSON_COMMENTS | JSON_NO_TRAILING_COMMAS, error);
    case SYNTAX_TOML:
        return toml_parse(arena, text, error);
    case SYNTAX_YAML:
        return yaml_parse(arena, text, error);
    case SYNTAX_XML:
        return xml_parse(arena, text, error);
    case SYNTAX_INI:
        return ini_parse(arena, text);
    }
    return NULL;
}

const Value *reader_parse(const Reader *reader, Str path, Syntax syntax)
{
    CachedFile *file = load(reader, path);
    if (file->is_readable && !file->is_parsed) {
        Error error = {0};
        file->is_parsed = true;
        file->value = parse(reader->arena, file->text, syntax, &error);
        if (!file->value)
            add_problem(reader, PROBLEM_MALFORMED, path, error);
    }
    return file->value;
}

typedef struct StreamedFile {
    OpenedFile file;
    Str path;
} StreamedFile;

static size_t read_streamed(void *source, char *room, size_t size)
{
    return file_read_next(&((StreamedFile *)source)->file, room, size);
}

Stream *reader_open(const Reader *reader, Str path)
{
    Arena *arena = reader->arena;
    if (!is_file(reader_kind(reader, path)))
        return NULL;
    StreamedFile *source = ARENA_NEW(arena, StreamedFile);
    Str place = absolute(reader, path);
    uint64_t size = file_status(arena, place).size;
    if (size <= READER_STREAM_LIMIT && !reader_spend(reader, path, size))
        return NULL;
    if (size > READER_STREAM_LIMIT || !file_open_to_read(arena, place, &source->file)) {
        Str unused;
        Error error = {0};
        if (!file_read(arena, place, READER_STREAM_LIMIT, &unused, &error))
            add_problem(reader, PROBLEM_UNREADABLE, path, error);
        return NULL;
    }
    source->path = path;
    Stream *stream = ARENA_NEW(arena, Stream);
    size_t capacity = size < STREAM_WINDOW_LIMIT ? (size_t)size + 1 : STREAM_WINDOW_LIMIT;
    *stream = (Stream){arena, read_streamed, source, ARENA_ARRAY(arena, char, capacity), capacity};
    return stream;
}

bool reader_close(const Reader *reader, Stream *stream)
{
    StreamedFile *source = stream->source;
    file_end_reading(&source->file);
    if (stream->error.cause.length)
        add_problem(reader, PROBLEM_MALFORMED, source->path, stream->error);
    return !stream->error.cause.length;
}
