#include "check/runtimes/php/php.h"
#include "formats/json_stream.h"

/* Of each kind of thing that is kept. Real lockfiles have a few dozen. */
enum { KEPT_LIMIT = 200, NAME_CAPACITY = 128 };

typedef enum Field { FIELD_OTHER, FIELD_REQUIRE, FIELD_PROVIDE } Field;

typedef struct LockReader {
    Arena *arena;
    const Map *index;
    ComposerLock lock;
    Source source;
    bool is_for_development;
    char name[NAME_CAPACITY]; /* of the package, which Composer writes first */
    size_t name_length;
    Map seen[2]; /* by is_for_development */
} LockReader;

static Str package_name(const LockReader *reader)
{
    return json_stream_text(reader->arena, (Str){reader->name, reader->name_length});
}

/* False for what has been kept before, and once the list is full. */
static bool is_new(LockReader *reader, const NeedList *list, Str key)
{
    Map *seen = &reader->seen[reader->is_for_development];
    if (list->count >= KEPT_LIMIT || map_get(seen, key))
        return false;
    *map_slot(reader->arena, seen, str_copy(reader->arena, key)) = reader;
    return true;
}

static void keep(LockReader *reader, NeedList *list, Need need)
{
    need.reason = package_name(reader);
    need.is_optional = reader->is_for_development;
    LIST_PUSH(reader->arena, list, need);
}

static void keep_range(LockReader *reader, NeedList *list, Str subject, Str written)
{
    Str range = json_stream_text(reader->arena, written);
    keep(reader, list,
         need_range(subject, ORIGIN_DEPENDENCY, reader->source, DIALECT_COMPOSER, range));
}

static bool names_extension(Str key)
{
    return str_starts_with(key, EXTENSION_PREFIX) || str_starts_with(key, "lib-");
}

static void read_requirement(LockReader *reader, const JsonValue *value)
{
    ComposerLock *lock = &reader->lock;
    if (str_find_char(value->key, '/') != STR_NOT_FOUND ||
        value->text.length > CONSTRAINT_LENGTH_LIMIT)
        return;
    if (names_extension(value->key)) {
        Str name = is_new(reader, &lock->extensions, value->key)
                       ? php_extension_of(reader->arena, value->key)
                       : STR_EMPTY;
        if (name.length)
            keep(reader, &lock->extensions,
                 (Need){NEED_EXTENSION, name, reader->source, .origin = ORIGIN_DEPENDENCY});
    } else if (str_is(value->key, "php") || str_is(value->key, "php-64bit")) {
        if (is_new(reader, &lock->php, value->text))
            keep_range(reader, &lock->php, STR("php"), value->text);
    } else if (str_is_one_of(value->key, "composer-plugin-api composer-runtime-api") &&
               lock->composer.count < KEPT_LIMIT) {
        keep_range(reader, &lock->composer, STR("composer"), value->text);
    }
}

static void read_provision(LockReader *reader, Str key)
{
    StrList *provided = &reader->lock.provided;
    if (names_extension(key) && provided->count < KEPT_LIMIT && !str_list_contains(*provided, key))
        LIST_PUSH(reader->arena, provided, str_lower(reader->arena, key));
}

static void read_name(LockReader *reader, Str name)
{
    reader->name_length = name.length <= NAME_CAPACITY ? name.length : 0;
    if (reader->name_length)
        memcpy(reader->name, name.data, name.length);
    if (map_get(reader->index, name) && reader->lock.known.count < KEPT_LIMIT)
        LIST_PUSH(reader->arena, &reader->lock.known,
                  (DependencyUse){.name = package_name(reader), .source = reader->source});
}

static Field field_named(Str key)
{
    if (str_is(key, "require"))
        return FIELD_REQUIRE;
    return str_is(key, "provide") || str_is(key, "replace") ? FIELD_PROVIDE : FIELD_OTHER;
}

ComposerLock composer_lock_read(const ProjectPart *part, const Map *index)
{
    LockReader reader = {part->reader.arena, index, .source = {part_path(part, "composer.lock")}};
    JsonStream json = {reader_open(&part->reader, reader.source.file)};
    if (!json.stream)
        return (ComposerLock){0};
    bool is_in_packages = false;
    Field field = FIELD_OTHER;
    for (JsonValue value; json_stream_next(&json, &value);) {
        reader.source.line = json.stream->line;
        if (value.depth == 1) {
            reader.is_for_development = str_is(value.key, "packages-dev");
            is_in_packages = reader.is_for_development || str_is(value.key, "packages");
        } else if (!is_in_packages) {
            continue;
        } else if (value.depth == 2) {
            reader.name_length = 0;
        } else if (value.depth == 3) {
            field = field_named(value.key);
            if (str_is(value.key, "name"))
                read_name(&reader, value.text);
        } else if (value.depth == 4 && field == FIELD_REQUIRE) {
            read_requirement(&reader, &value);
        } else if (value.depth == 4 && field == FIELD_PROVIDE) {
            read_provision(&reader, value.key);
        }
    }
    reader.lock.is_read = true;
    return reader_close(&part->reader, json.stream) ? reader.lock : (ComposerLock){0};
}
