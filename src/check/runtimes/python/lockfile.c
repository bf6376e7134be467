#include "check/runtimes/python/lockfile.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "formats/json_stream.h"
#include "formats/requirement.h"

typedef enum Section {
    SECTION_OTHER,
    SECTION_PACKAGE,
    SECTION_FILE,  /* one wheel or archive, in pylock.toml */
    SECTION_LINKS, /* Poetry's */
    SECTION_EXTRAS,
    SECTION_GROUPS,
    SECTION_METADATA,
} Section;

static const struct {
    const char *headers;
    Section section;
} SECTIONS[] = {
    {"[[package]] [[packages]]", SECTION_PACKAGE},
    {"[[packages.wheels]] [packages.sdist] [packages.archive]", SECTION_FILE},
    {"[package.dependencies]", SECTION_LINKS},
    {"[package.optional-dependencies]", SECTION_EXTRAS},
    {"[package.dev-dependencies]", SECTION_GROUPS},
    {"[metadata]", SECTION_METADATA},
};

typedef struct LockReader {
    Arena *arena;
    Stream *stream;
    PythonLock lock;
    LockedPackage *package;
    Section section;
    int list_line; /* where the list that is still open began, or 0 */
    bool is_list_of_links;
    bool is_in_long_string;
    Buffer links; /* of `package` */
    size_t kept;
} LockReader;

bool locked_next_string(Str *rest, Str *string)
{
    size_t start = str_find_char(*rest, '"');
    if (start == STR_NOT_FOUND)
        return false;
    for (size_t end = ++start;; end++) {
        size_t offset = str_find_char(str_skip(*rest, end), '"');
        if (offset == STR_NOT_FOUND)
            return false;
        end += offset;
        if (rest->data[end - 1] != '\\') {
            *string = str_slice(*rest, start, end);
            *rest = str_skip(*rest, end + 1);
            return true;
        }
    }
}

static Str first_string(Str text)
{
    Str string = STR_EMPTY;
    if (str_take_prefix(&text, "'"))
        str_cut(text, "'", &string, NULL);
    else
        locked_next_string(&text, &string);
    return string;
}

/* What follows `key` in an inline table. */
static Str after(Str table, const char *key)
{
    Str rest = STR_EMPTY;
    return str_cut(table, key, NULL, &rest) ? rest : STR_EMPTY;
}

/* The links are kept as lines: "+NAME" opens an extra, "*NAME" a group, and the rest are uv's
 * inline tables or Poetry's `name = ...`. */
bool locked_links_next(Str *links, LockedLink *link)
{
    for (Str line; str_next_line(links, &line);) {
        if (str_at(line, 0) == '+' || str_at(line, 0) == '*') {
            *link = (LockedLink){str_skip(line, 1), line.data[0] == '*'};
            continue;
        }
        bool is_table = str_at(line, 0) == '{';
        str_cut(line, " = ", &link->name, NULL);
        if (is_table || str_at(line, 0) == '"')
            link->name = first_string(line);
        link->version = is_table ? first_string(after(line, " version = ")) : STR_EMPTY;
        link->marker = first_string(after(line, is_table ? " marker = " : "markers = "));
        str_cut(after(line, " extra = "), "]", &link->extras, NULL);
        return true;
    }
    return false;
}

static bool is_within_limits(LockReader *reader, size_t more_text)
{
    reader->kept += more_text;
    if (reader->kept <= LOCKED_TEXT_LIMIT && reader->lock.packages.count < LOCKED_PACKAGE_LIMIT)
        return true;
    stream_fail(reader->stream, "has more than 100,000 packages, or 8 MB of dependencies");
    return fail_as(&reader->stream->error, ERROR_CODE_PAST_LIMIT);
}

static Str keep(LockReader *reader, Str text)
{
    return text.length && is_within_limits(reader, text.length) ? str_copy(reader->arena, text)
                                                                : STR_EMPTY;
}

static void keep_link(LockReader *reader, const char *mark, Str line)
{
    if (!is_within_limits(reader, line.length))
        return;
    buffer_add_c(&reader->links, mark);
    buffer_add(&reader->links, line);
    buffer_add_char(&reader->links, '\n');
}

static void end_package(LockReader *reader)
{
    LockedPackage *package = reader->package;
    reader->package = NULL;
    if (!package)
        return;
    if (!package->name.length) {
        reader->stream->line = package->line;
        stream_fail(reader->stream, "a package has no name");
        return;
    }
    if (reader->links.length)
        package->links = str_copy(reader->arena, buffer_text(&reader->links));
    reader->links.length = 0;
    void **slot = map_slot(reader->arena, &reader->lock.by_name, package->name);
    package->index = (uint32_t)reader->lock.packages.count;
    package->namesake = *slot;
    *slot = package;
    LIST_PUSH(reader->arena, &reader->lock.packages, package);
}

static void start_package(LockReader *reader)
{
    end_package(reader);
    is_within_limits(reader, 0);
    reader->package = ARENA_NEW(reader->arena, LockedPackage);
    reader->package->line = reader->stream->line;
}

static bool is_normal_byte(char byte)
{
    return ascii_is_lower(byte) || ascii_is_digit(byte) || byte == '-';
}

static void name_package(LockReader *reader, Str name)
{
    Str rest = name = keep(reader, name);
    str_take_while(&rest, is_normal_byte);
    reader->package->name = rest.length ? requirement_normalize_name(reader->arena, name) : name;
}

static void read_files(LockReader *reader, Str line)
{
    for (Str string; reader->package && locked_next_string(&line, &string);)
        wheels_add_file(&reader->package->wheels, string);
}

/* Poetry writes `{main = "...", dev = "..."}` where groups differ; any of them will do. */
static Str read_markers(LockReader *reader, Str value)
{
    if (str_at(value, 0) != '{')
        return keep(reader, first_string(value));
    StrList markers = {0};
    size_t groups = 0;
    Str string;
    for (Str rest = reader->package->groups; locked_next_string(&rest, &string);)
        groups++;
    while (is_within_limits(reader, sizeof string) && locked_next_string(&value, &string))
        LIST_PUSH(reader->arena, &markers, string);
    return markers.count < groups ? STR_EMPTY
                                  : keep(reader, str_join(reader->arena, markers, " or "));
}

static void read_package_field(LockReader *reader, Str key, Str value)
{
    LockedPackage *package = reader->package;
    if (str_is(key, "name")) {
        name_package(reader, first_string(value));
    } else if (str_is(key, "version")) {
        package->version = keep(reader, first_string(value));
    } else if (str_is(key, "source")) {
        package->is_member = str_contains(value, "editable =") || str_contains(value, "virtual =");
        package->is_root = package->is_member && str_is(first_string(value), ".");
    } else if (str_is_one_of(key, "sdist wheels files archive")) {
        package->wheels.has_source |= str_is(key, "sdist");
        read_files(reader, value);
    } else if (str_is_one_of(key, "marker markers")) {
        package->marker = read_markers(reader, value);
    } else if (str_is_one_of(key, "python-versions requires_python requires-python")) {
        package->python = keep(reader, first_string(value));
    } else if (str_is(key, "groups")) {
        package->groups = keep(reader, value);
        reader->lock.is_flat = true;
    } else if (str_is(key, "optional")) {
        package->is_extra = str_is(value, "true");
    }
}

static void read_field(LockReader *reader, Str line)
{
    Str key;
    Str value;
    if (!str_cut(line, "=", &key, &value)) {
        stream_fail(reader->stream, "expected a key and a value");
        return;
    }
    key = str_trim_end(key);
    value = str_trim_start(value);
    Section section = reader->section;
    bool opens_list = str_starts_with(value, "[") && !str_ends_with(value, "]");
    if (opens_list)
        reader->list_line = reader->stream->line;
    reader->is_in_long_string =
        str_starts_with(value, "\"\"\"") && !str_ends_with(str_skip(value, 3), "\"\"\"");
    reader->is_list_of_links = section == SECTION_EXTRAS || section == SECTION_GROUPS ||
                               (section == SECTION_PACKAGE && str_is(key, "dependencies"));
    if (section == SECTION_PACKAGE) {
        read_package_field(reader, key, value);
    } else if (section == SECTION_FILE) {
        read_files(reader, value);
    } else if (section == SECTION_LINKS && !reader->lock.is_flat &&
               !str_contains(value, "optional = true")) {
        keep_link(reader, "", line);
    } else if (reader->is_list_of_links) {
        keep_link(reader, section == SECTION_EXTRAS ? "+" : "*", key);
    } else if (section == SECTION_METADATA && str_is(key, "lock-version")) {
        reader->lock.format = keep(reader, first_string(value));
        reader->lock.format_line = reader->stream->line;
    }
}

static void read_list_item(LockReader *reader, Str line)
{
    if (line.data[0] == ']' || str_ends_with(line, "}]"))
        reader->list_line = 0;
    if (reader->is_list_of_links && line.data[0] == '{')
        keep_link(reader, "", line);
    else if (reader->section == SECTION_PACKAGE && !reader->is_list_of_links)
        read_files(reader, line);
}

static void read_header(LockReader *reader, Str line)
{
    reader->section = SECTION_OTHER;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        if (str_is_one_of(line, SECTIONS[i].headers))
            reader->section = SECTIONS[i].section;
    if (reader->section == SECTION_PACKAGE)
        start_package(reader);
    else if (!str_contains(line, "]"))
        stream_fail(reader->stream, "a table's header is not closed");
}

static void read_toml(LockReader *reader)
{
    for (Str line; stream_next_line(reader->stream, &line);) {
        line = str_trim(line);
        if (reader->is_in_long_string)
            reader->is_in_long_string = !str_ends_with(line, "\"\"\"");
        else if (!line.length || line.data[0] == '#')
            continue;
        else if (reader->list_line)
            read_list_item(reader, line);
        else if (line.data[0] == '[')
            read_header(reader, line);
        else
            read_field(reader, line);
    }
    if (reader->list_line) {
        reader->stream->line = reader->list_line;
        stream_fail(reader->stream, "a list is not closed");
    }
}

static void read_pipfile_lock(LockReader *reader)
{
    JsonStream json = {reader->stream};
    bool is_installed = false;
    bool is_for_development = false;
    for (JsonValue value; json_stream_next(&json, &value);) {
        if (value.depth == 1) {
            is_for_development = str_is(value.key, "develop");
            is_installed = is_for_development || str_is(value.key, "default");
        }
        if (is_installed && value.depth == 2) {
            start_package(reader);
            name_package(reader, value.key);
            reader->package->is_for_development = is_for_development;
        } else if (is_installed && value.depth == 3 && str_is(value.key, "version")) {
            str_take_prefix(&value.text, "==");
            reader->package->version = keep(reader, value.text);
        } else if (is_installed && value.depth == 3 && str_is(value.key, "markers")) {
            reader->package->marker = keep(reader, value.text);
        }
    }
}

PythonLock python_lock_read(const ProjectPart *part, const char *name)
{
    Arena *arena = part->reader.arena;
    Str file = part_path(part, name);
    Stream *stream = reader_open(&part->reader, file);
    if (!stream)
        return (PythonLock){0};
    LockReader reader = {arena, stream, .links = {arena}};
    reader.lock = (PythonLock){
        .file = file,
        .dialect = str_ends_with(file, "poetry.lock") ? DIALECT_POETRY : DIALECT_PEP440,
        .is_flat = str_is_one_of(str_from(name), "Pipfile.lock pylock.toml"),
    };
    if (str_ends_with(file, "Pipfile.lock"))
        read_pipfile_lock(&reader);
    else
        read_toml(&reader);
    end_package(&reader);
    return reader_close(&part->reader, stream) ? reader.lock : (PythonLock){0};
}
