/* A record is a letter, numbers that each end in a space, a text and a NUL. */
#include "guard/undo/inventory.h"

#include "platform/path.h"

#include <stdlib.h>

typedef enum Tag {
    TAG_ORIGINAL = 'O',
    TAG_NAME = 'N',
    TAG_NEWCOMER = 'M',
    TAG_STAY = 'S',
    TAG_LOSS = 'L',
    TAG_OUTCOME = 'A',
    TAG_SEAL = 'E',
    TAG_PHASE = 'U',
} Tag;

enum { ENTRY_NUMBERS = 10, OUTCOME_NUMBERS = 4, MOST_NUMBERS = OUTCOME_NUMBERS + ENTRY_NUMBERS };

typedef struct Record {
    Tag tag;
    uint64_t numbers[MOST_NUMBERS];
    Str text;
} Record;

static const uint8_t number_counts[UINT8_MAX + 1] = {
    [TAG_ORIGINAL] = ENTRY_NUMBERS + 1,
    [TAG_NAME] = 2,
    [TAG_NEWCOMER] = 2,
    [TAG_STAY] = 1,
    [TAG_LOSS] = 1,
    [TAG_OUTCOME] = MOST_NUMBERS,
    [TAG_SEAL] = 1,
    [TAG_PHASE] = 2,
};

#define ENTRY_AS_NUMBERS(it)                                                 \
    (it).kind, (it).mode, (it).user, (it).group, (it).link_count, (it).size, \
        (uint64_t)(it).modified_ns, (uint64_t)(it).born_ns, (it).device, (it).inode

static Entry entry_from(const uint64_t *numbers, Str target)
{
    return (Entry){(FileKind)numbers[0],
                   (uint32_t)numbers[1],
                   (uint32_t)numbers[2],
                   (uint32_t)numbers[3],
                   (uint32_t)numbers[4],
                   numbers[5],
                   (int64_t)numbers[6],
                   .born_ns = (int64_t)numbers[7],
                   numbers[8],
                   numbers[9],
                   target};
}

Inventory inventory_new(Arena *arena)
{
    return (Inventory){arena, {arena}};
}

Name *inventory_find(const Inventory *inventory, Str path)
{
    return map_get(&inventory->by_path, path);
}

static Str inode_key(const Entry *entry)
{
    _Static_assert(offsetof(Entry, inode) == offsetof(Entry, device) + sizeof(uint64_t), "");
    return (Str){(const char *)entry + offsetof(Entry, device), 2 * sizeof(uint64_t)};
}

/* Once a file has been copied it may be gone, and its number given to another. */
static Original *find_by_inode(const Inventory *inventory, const Entry *entry)
{
    Original *original = map_get(&inventory->by_inode, inode_key(entry));
    if (!original || entry->kind != original->entry.kind)
        return NULL;
    bool may_be_gone = entry->kind != FILE_REGULAR || original->loss.length ||
                       (original->has_copy && !original->has_link);
    return may_be_gone && entry->born_ns != original->entry.born_ns ? NULL : original;
}

static bool is_untouched_file(const Original *original)
{
    return original && original->entry.kind == FILE_REGULAR && !original->has_copy &&
           !original->has_link && !original->loss.length;
}

/* An overlay may give a file a new number when it is first changed or moved. */
Original *inventory_identify(const Inventory *inventory, const Name *name, const Entry *entry)
{
    if (entry->kind == FILE_MISSING || entry->kind == FILE_UNREACHABLE)
        return NULL;
    Original *original = find_by_inode(inventory, entry);
    if (original || entry->kind != FILE_REGULAR)
        return original;
    if (is_untouched_file(name->newcomer) && name->newcomer->entry.size == entry->size &&
        name->newcomer->entry.modified_ns == entry->modified_ns)
        return name->newcomer;
    return is_untouched_file(name->first) && !name->first->has_moved ? name->first : NULL;
}

/* Applying a record */

static Original *original_numbered(const Inventory *inventory, uint64_t number)
{
    return number - 1 < inventory->originals.count ? inventory->originals.items[number - 1] : NULL;
}

static bool apply_original(Inventory *inventory, const Record *record)
{
    Arena *arena = inventory->arena;
    Original *original = ARENA_NEW(arena, Original);
    *original = (Original){inventory->originals.count + 1,
                           entry_from(record->numbers, str_copy(arena, record->text)),
                           .has_moved = record->numbers[ENTRY_NUMBERS]};
    LIST_PUSH(arena, &inventory->originals, original);
    *map_slot(arena, &inventory->by_inode, inode_key(&original->entry)) = original;
    return record->numbers[0] > FILE_MISSING && record->numbers[0] <= FILE_SPECIAL;
}

static bool apply_name(Inventory *inventory, const Record *record)
{
    Arena *arena = inventory->arena;
    Name *name = ARENA_NEW(arena, Name);
    *name = (Name){inventory->names.count + 1, str_copy(arena, record->text),
                   original_numbered(inventory, record->numbers[0]),
                   .is_agents_own = record->numbers[1]};
    void **slot = map_slot(arena, &inventory->by_path, name->path);
    bool is_new = !*slot;
    *slot = name;
    LIST_PUSH(arena, &inventory->names, name);
    return is_new && (name->first || !record->numbers[0]) && path_is_absolute(name->path);
}

static bool apply_to_name(Inventory *inventory, Name *name, const Record *record)
{
    const uint64_t *numbers = record->numbers;
    Original *original = original_numbered(inventory, numbers[1]);
    switch (record->tag) {
    case TAG_NEWCOMER:
        name->newcomer = original;
        return original && (original->has_moved = true);
    case TAG_STAY:
        return name->stays = true;
    case TAG_OUTCOME:
        name->outcome = (Outcome){
            entry_from(numbers + OUTCOME_NUMBERS, str_copy(inventory->arena, record->text)),
            original, numbers[2], numbers[3]};
        return numbers[OUTCOME_NUMBERS] <= FILE_SPECIAL;
    case TAG_PHASE:
        name->phase = (Phase)numbers[1];
        return numbers[1] <= PHASE_DONE;
    default:
        return false;
    }
}

static bool apply(Inventory *inventory, const Record *record)
{
    uint64_t subject = record->numbers[0];
    Original *original = original_numbered(inventory, subject);
    switch (record->tag) {
    case TAG_ORIGINAL:
        return apply_original(inventory, record);
    case TAG_NAME:
        return apply_name(inventory, record);
    case TAG_LOSS:
        if (original)
            original->loss = str_copy(inventory->arena, record->text);
        return original != NULL;
    case TAG_SEAL:
        inventory->was_killed = subject;
        return inventory->is_sealed = true;
    default:
        return subject - 1 < inventory->names.count &&
               apply_to_name(inventory, inventory->names.items[subject - 1], record);
    }
}

/* Writing */

/* Not with printf, which would take a tenth of a deletion's time. */
static void add_number(Buffer *out, uint64_t number)
{
    char digits[sizeof("18446744073709551615")];
    char *start = digits + sizeof digits;
    *--start = ' ';
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    buffer_add(out, (Str){start, (size_t)(digits + sizeof digits - start)});
}

static void add(Inventory *inventory, Record record)
{
    Buffer *out = &inventory->records;
    buffer_add_char(out, (char)record.tag);
    for (size_t i = 0; i < number_counts[record.tag]; i++)
        add_number(out, record.numbers[i]);
    buffer_add(out, record.text);
    buffer_add_char(out, '\0');
    apply(inventory, &record);
}

static uint64_t number_of(const Original *original)
{
    return original ? original->number : 0;
}

Name *inventory_add_name(Inventory *inventory, Str path, const Entry *entry, bool is_agents_own)
{
    const Original *known = entry->kind > FILE_UNREACHABLE && entry->kind != FILE_FOLDER
                                ? find_by_inode(inventory, entry)
                                : NULL;
    uint64_t number = known && known->entry.link_count > 1 ? known->number : 0;
    if (!number && entry->kind != FILE_MISSING) {
        add(inventory, (Record){TAG_ORIGINAL, {ENTRY_AS_NUMBERS(*entry)}, entry->target});
        number = inventory->originals.count;
    }
    add(inventory, (Record){TAG_NAME, {number, is_agents_own}, path});
    return inventory->names.items[inventory->names.count - 1];
}

void inventory_add_newcomer(Inventory *inventory, Name *name, Original *original)
{
    add(inventory, (Record){TAG_NEWCOMER, {name->number, original->number}});
}

void inventory_add_stay(Inventory *inventory, Name *name)
{
    add(inventory, (Record){TAG_STAY, {name->number}});
}

void inventory_add_loss(Inventory *inventory, Original *original, Str loss)
{
    add(inventory, (Record){TAG_LOSS, {original->number}, loss});
}

void inventory_add_outcome(Inventory *inventory, Name *name, Outcome outcome)
{
    add(inventory, (Record){TAG_OUTCOME,
                            {name->number, number_of(outcome.original), outcome.is_edited,
                             outcome.is_doubtful, ENTRY_AS_NUMBERS(outcome.entry)},
                            outcome.entry.target});
}

void inventory_add_seal(Inventory *inventory, bool was_killed)
{
    add(inventory, (Record){TAG_SEAL, {was_killed}});
}

void inventory_add_phase(Inventory *inventory, Name *name, Phase phase)
{
    add(inventory, (Record){TAG_PHASE, {name->number, phase}});
}

Inventory inventory_without_vacated(Arena *arena, Arena *scratch, const Inventory *old)
{
    Inventory new = inventory_new(arena);
    FOR_EACH (Original *const, it, old->originals) {
        const Original *from = *it;
        add(&new, (Record){TAG_ORIGINAL,
                           {ENTRY_AS_NUMBERS(from->entry), from->has_moved},
                           from->entry.target});
        Original *original = original_numbered(&new, from->number);
        original->has_copy = from->has_copy;
        original->has_link = from->has_link;
        if (from->loss.length)
            inventory_add_loss(&new, original, from->loss);
    }
    FOR_EACH (Name *const, it, old->names) {
        const Name *from = *it;
        if (from->is_vacated && entry_look(scratch, from->path).kind == FILE_MISSING)
            continue;
        add(&new, (Record){TAG_NAME, {number_of(from->first), from->is_agents_own}, from->path});
        Name *name = new.names.items[new.names.count - 1];
        if (from->newcomer)
            inventory_add_newcomer(&new, name, from->newcomer);
        name->is_settled = from->is_settled;
        name->outcome = from->outcome;
        name->outcome.entry.target = str_copy(arena, from->outcome.entry.target);
        name->outcome.original = original_numbered(&new, number_of(from->outcome.original));
        if (from->stays)
            inventory_add_stay(&new, name);
    }
    return new;
}

/* Reading */

static bool read_record(Str text, Record *record)
{
    *record = (Record){(uint8_t)str_at(text, 0), .text = str_skip(text, 1)};
    for (size_t i = 0; i < number_counts[record->tag]; i++) {
        Str digits;
        if (!str_cut(record->text, " ", &digits, &record->text) ||
            !str_to_number(digits, &record->numbers[i]))
            return false;
    }
    return true;
}

bool inventory_parse(Inventory *inventory, Str text, size_t *length, Error *error)
{
    *length = 0;
    for (int count = 1;; count++) {
        Str rest = str_skip(text, *length);
        size_t end = str_find_char(rest, '\0');
        if (end == STR_NOT_FOUND)
            return true;
        Record record;
        if (!read_record(str_slice(rest, 0, end), &record) || !apply(inventory, &record))
            return fail(inventory->arena, error, "record %d is damaged", count);
        *length += end + 1;
    }
}

static int compare_paths(const void *left, const void *right)
{
    return str_compare((*(Name *const *)left)->path, (*(Name *const *)right)->path);
}

NameList inventory_sorted_names(Arena *arena, const Inventory *inventory)
{
    NameList names = {0};
    FOR_EACH (Name *const, name, inventory->names)
        LIST_PUSH(arena, &names, *name);
    if (names.count)
        qsort(names.items, names.count, sizeof(Name *), compare_paths);
    return names;
}
