#include "check/runtimes/rust/lockfile.h"

#include "check/project/script_text.h"

enum { LABEL_LIMIT = 256 };

typedef struct LockSlot {
    uint32_t check;  /* the high half of the hash */
    uint32_t number; /* of the crate, from 1; 0 in a free slot */
} LockSlot;

typedef struct LockReader {
    CargoLock *lock;
    Stream *stream;
    LockedCrate *crate; /* whose table is open; otherwise NULL */
    bool is_in_list;
    char name[LABEL_LIMIT];
    char version[LABEL_LIMIT];
} LockReader;

static LockSlot *slot_for(const CargoLock *lock, uint64_t hash)
{
    size_t index = (size_t)(hash % lock->slot_count);
    while (lock->slots[index].number && lock->slots[index].check != hash >> 32)
        index = (index + 1) % lock->slot_count;
    return &lock->slots[index];
}

static void build_index(Arena *arena, CargoLock *lock)
{
    lock->slot_count = 3 * lock->crates.count + 1;
    lock->slots = ARENA_ARRAY(arena, LockSlot, lock->slot_count);
    for (uint32_t i = 0; i < 2 * lock->crates.count; i++) {
        const LockedCrate *crate = &lock->crates.items[i / 2];
        uint64_t hash = hash_text(i % 2 ? crate->label : locked_name(crate));
        LockSlot *slot = slot_for(lock, hash);
        if (!slot->number)
            *slot = (LockSlot){(uint32_t)(hash >> 32), i / 2 + 1};
    }
}

static bool is_past_limit(LockReader *reader)
{
    if (reader->lock->crates.count < CARGO_LOCK_CRATE_LIMIT &&
        reader->lock->edges.count < CARGO_LOCK_EDGE_LIMIT)
        return false;
    stream_fail(reader->stream, "lists more than 250,000 crates or 2,000,000 dependencies");
    return !fail_as(&reader->stream->error, ERROR_CODE_PAST_LIMIT);
}

static void end_crate(LockReader *reader)
{
    if (reader->crate)
        reader->crate->label =
            str_format(reader->stream->arena, "%s %s", reader->name, reader->version);
    reader->crate = NULL;
    reader->name[0] = reader->version[0] = '\0';
}

static void begin_crate(LockReader *reader)
{
    CargoLock *lock = reader->lock;
    LIST_PUSH(reader->stream->arena, &lock->crates,
              (LockedCrate){.first_edge = (uint32_t)lock->edges.count,
                            .line = reader->stream->line + 1,
                            .is_local = true});
    reader->crate = &lock->crates.items[lock->crates.count - 1];
}

/* Each is "name", "name version" or "name version (source)". */
static void read_dependencies(LockReader *reader, Str line)
{
    Str label;
    while (script_take_string(&line, &label) && !is_past_limit(reader)) {
        if (str_at(label, label.length - 1) == ')')
            str_cut(label, " (", &label, NULL);
        LIST_PUSH(reader->stream->arena, &reader->lock->edges, hash_text(label));
        reader->crate->edge_count++;
        line = str_trim_start(str_skip(line, str_at(line, 0) == ','));
    }
    reader->is_in_list = str_at(line, 0) != ']';
    if (reader->is_in_list && line.length && line.data[0] != '#')
        stream_fail(reader->stream, "expected a dependency in quotes, or ]");
}

static void keep_string(LockReader *reader, Str value, char room[LABEL_LIMIT])
{
    Str text;
    if (!script_take_string(&value, &text) || !text.length || text.length >= LABEL_LIMIT) {
        stream_fail(reader->stream, "expected a name or version in quotes");
        return;
    }
    memcpy(room, text.data, text.length);
    room[text.length] = '\0';
}

static void read_field(LockReader *reader, Str line)
{
    size_t equals = str_find_char(line, '=');
    Str key = str_trim_end(str_slice(line, 0, equals));
    Str value = str_trim_start(str_skip(line, key.length ? equals + 1 : 0));
    if (equals == STR_NOT_FOUND) {
        stream_fail(reader->stream, "expected a key and =");
    } else if (!reader->crate) {
        if (str_is(key, "version") && str_to_number(value, &reader->lock->format))
            reader->lock->format_line = reader->stream->line;
    } else if (str_is(key, "name")) {
        keep_string(reader, value, reader->name);
    } else if (str_is(key, "version")) {
        keep_string(reader, value, reader->version);
    } else if (str_is(key, "source")) {
        reader->crate->is_local = false;
    } else if (str_is(key, "dependencies") && str_take_prefix(&value, "[")) {
        read_dependencies(reader, str_trim_start(value));
    }
}

CargoLock cargo_lock_read(const Reader *reader, Str file)
{
    CargoLock lock = {.file = file};
    LockReader lines = {&lock, reader_open(reader, file)};
    if (!lines.stream)
        return (CargoLock){0};
    bool is_in_other_table = false;
    for (Str line; stream_next_line(lines.stream, &line);) {
        line = str_trim(line);
        if (lines.is_in_list) {
            read_dependencies(&lines, line);
        } else if (str_at(line, 0) == '[') {
            end_crate(&lines);
            is_in_other_table = !str_starts_with(line, "[[package]]");
            if (!is_in_other_table && !is_past_limit(&lines))
                begin_crate(&lines);
        } else if (line.length && line.data[0] != '#' && !is_in_other_table) {
            read_field(&lines, line);
        }
    }
    end_crate(&lines);
    if (lines.is_in_list)
        stream_fail(lines.stream, "the file ends in a list of dependencies");
    if (!reader_close(reader, lines.stream))
        return (CargoLock){0};
    build_index(reader->arena, &lock);
    return lock;
}

Str locked_name(const LockedCrate *crate)
{
    return str_slice(crate->label, 0, str_find_char(crate->label, ' '));
}

Str locked_version(const LockedCrate *crate)
{
    return str_skip(crate->label, locked_name(crate).length + 1);
}

static const LockedCrate *find_by_hash(const CargoLock *lock, uint64_t hash)
{
    uint32_t number = lock->slots ? slot_for(lock, hash)->number : 0;
    return number ? &lock->crates.items[number - 1] : NULL;
}

const LockedCrate *cargo_lock_find(const CargoLock *lock, Str name)
{
    return find_by_hash(lock, hash_text(name));
}

const LockedCrate *cargo_lock_dependency(const CargoLock *lock, const LockedCrate *crate,
                                         size_t index)
{
    return find_by_hash(lock, lock->edges.items[crate->first_edge + index]);
}
