/* package-lock.json, in versions 1 to 3, and bun.lock. */
#include "check/runtimes/node/lockfile/draft.h"
#include "formats/json_stream.h"

enum { ENTRY_DEPTH = 2, WORDS_LIMIT = 256 };

/* The field of an entry whose members are being read. */
typedef enum Field {
    FIELD_OTHER,
    FIELD_ENGINES,
    FIELD_OS,
    FIELD_CPU,
    FIELD_REQUIRED,
    FIELD_OPTIONAL,
} Field;

static void add_word(Buffer *words, Str word)
{
    if (words->length + word.length >= WORDS_LIMIT)
        return;
    if (words->length)
        buffer_add_char(words, ' ');
    buffer_add(words, word);
}

/* The name in "node_modules/a/node_modules/@b/c". A workspace member's folder has none. */
static Str installed_name(Str path)
{
    Str name = STR_EMPTY;
    while (str_cut(path, "node_modules/", NULL, &path))
        name = path;
    return name;
}

static Field read_npm_field(Draft *draft, const JsonValue *value)
{
    Str key = value->key;
    Str text = value->text;
    if (str_is(key, "version")) {
        /* Version 1 writes an alias so. */
        draft_set(&draft->version,
                  str_take_prefix(&text, "npm:") ? draft_take_name(draft, text) : text);
    } else if (str_is(key, "resolved")) {
        draft->is_over_ssh = git_address_is_ssh(text) && !git_address_is_hosted(text);
    } else if (str_is(key, "engines")) {
        return FIELD_ENGINES;
    } else if (str_is(key, "optional") || str_is(key, "extraneous")) {
        draft->is_optional |= str_is(text, "true");
    } else if (str_is(key, "name") && draft->name.length) {
        draft_set(&draft->name, text);
    } else if (str_is(key, "os")) {
        return FIELD_OS;
    } else if (str_is(key, "cpu")) {
        return FIELD_CPU;
    } else if (str_is(key, "dependencies") || str_is(key, "requires")) {
        return FIELD_REQUIRED;
    } else if (str_is(key, "optionalDependencies")) {
        return FIELD_OPTIONAL;
    }
    return FIELD_OTHER;
}

/* Version 1 nests "dependencies", version 3 lists "packages", and version 2 has one and then the
 * other. */
void read_npm_lockfile(Stream *stream, Draft *draft)
{
    JsonStream json = {stream};
    bool is_flat = false;
    bool is_nested = false;
    bool has_been_flat = false;
    int entry_depth = ENTRY_DEPTH;
    Field field = FIELD_OTHER;
    for (JsonValue value; json_stream_next(&json, &value);) {
        if (value.depth < ENTRY_DEPTH) {
            is_flat = str_is(value.key, "packages");
            is_nested = !has_been_flat && str_is(value.key, "dependencies");
            has_been_flat |= is_flat;
            if (str_is(value.key, "lockfileVersion"))
                draft->lockfile.lacks_peers = str_is(value.text, "1");
        } else if (!is_flat && !is_nested) {
            continue;
        } else if (value.depth == ENTRY_DEPTH ||
                   (is_nested && value.type == VALUE_OBJECT && value.depth % 2 == 0)) {
            draft_begin(draft, stream->line);
            draft_set(&draft->name, is_flat ? installed_name(value.key) : value.key);
            entry_depth = value.depth;
        } else if (value.depth == entry_depth + 1) {
            field = read_npm_field(draft, &value);
        } else if (field == FIELD_ENGINES && str_is(value.key, "node")) {
            draft_set(&draft->engines, value.text);
        } else if (field == FIELD_OS || field == FIELD_CPU) {
            add_word(field == FIELD_OS ? &draft->os : &draft->cpu, value.text);
        } else if (field == FIELD_REQUIRED || field == FIELD_OPTIONAL) {
            draft_notice(draft, value.key, field == FIELD_OPTIONAL);
        }
    }
}

static Field read_bun_field(Draft *draft, Str key)
{
    draft->is_optional |= str_is(key, "os") || str_is(key, "cpu");
    if (str_is(key, "dependencies"))
        return FIELD_REQUIRED;
    return str_is(key, "optionalDependencies") ? FIELD_OPTIONAL : FIELD_OTHER;
}

/* An entry is "key": ["name@version", "registry", {fields}, "hash"]. */
void read_bun_lockfile(Stream *stream, Draft *draft)
{
    JsonStream json = {stream, .allows_trailing_commas = true};
    bool is_in_packages = false;
    Field field = FIELD_OTHER;
    for (JsonValue value; json_stream_next(&json, &value);) {
        if (value.depth < ENTRY_DEPTH) {
            is_in_packages = str_is(value.key, "packages");
        } else if (!is_in_packages) {
            continue;
        } else if (value.depth == ENTRY_DEPTH) {
            draft_begin(draft, stream->line);
        } else if (value.depth == ENTRY_DEPTH + 1 && !draft->name.length) {
            Str version = draft_take_name(draft, value.text);
            draft_set(&draft->version, version);
            draft->is_over_ssh = git_address_is_ssh(version) && !git_address_is_hosted(version);
        } else if (value.depth == ENTRY_DEPTH + 2) {
            field = read_bun_field(draft, value.key);
        } else if (value.depth > ENTRY_DEPTH + 2 && field != FIELD_OTHER) {
            draft_depend(draft, value.key, field == FIELD_OPTIONAL);
        }
    }
}
