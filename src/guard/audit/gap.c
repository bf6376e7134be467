#include "guard/audit/gap.h"

#include "base/buffer.h"
#include "base/map.h"
#include "guard/audit/log.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/private.h"
#include "platform/replace.h"
#include "platform/spare_folder.h"

enum { STARTED, FIRST, LAST, ALLOWED, DENIED, ASKED, OBSERVED, CAUSE, LACKS_RUN, NUMBER_COUNT };

/* Past the year 9999 in microseconds, and far from overflowing a sum. */
#define NUMBER_LIMIT (UINT64_C(1) << 58)

static const char *const causes[] = {
    [GAP_UNWRITABLE] = "the log could not be written",
    [GAP_DISK_FULL] = "the disk was full",
    [GAP_LOCKED] = "the log was locked",
    [GAP_DAMAGED] = "the log was damaged",
    [GAP_REMOVED] = "the log was removed or replaced",
};

Str gap_encode(Arena *arena, const AuditGap *gap)
{
    const uint64_t numbers[NUMBER_COUNT] = {
        [STARTED] = (uint64_t)gap->started_us, [FIRST] = (uint64_t)gap->first_us,
        [LAST] = (uint64_t)gap->last_us,       [ALLOWED] = gap->counts.allowed,
        [DENIED] = gap->counts.denied,         [ASKED] = gap->counts.asked,
        [OBSERVED] = gap->counts.observed,     [CAUSE] = gap->cause,
        [LACKS_RUN] = gap->lacks_run,
    };
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < NUMBER_COUNT; i++)
        buffer_format(&out, "%llu.", (unsigned long long)numbers[i]);
    buffer_add(&out, gap->agent_id);
    return buffer_text(&out);
}

bool gap_decode(Str text, AuditGap *gap)
{
    uint64_t numbers[NUMBER_COUNT];
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        Str digits;
        if (!str_cut(text, ".", &digits, &text) || !str_to_number(digits, &numbers[i]) ||
            numbers[i] >= NUMBER_LIMIT)
            return false;
    }
    *gap = (AuditGap){
        .agent_id = text,
        .started_us = (int64_t)numbers[STARTED],
        .first_us = (int64_t)numbers[FIRST],
        .last_us = (int64_t)numbers[LAST],
        .counts = {numbers[ALLOWED], numbers[DENIED], numbers[ASKED], numbers[OBSERVED]},
        .cause = numbers[CAUSE] < COUNT_OF(causes) ? (GapCause)numbers[CAUSE] : GAP_UNWRITABLE,
        .lacks_run = numbers[LACKS_RUN] != 0,
    };
    gap->counts.unlogged = audit_counts_total(gap->counts);
    return text.length > 0;
}

/* These two give the start of a note's path. One spare folder serves all of a user's logs. */

static Str beside_log(Arena *arena, Str log_path)
{
    return str_concat(arena, log_path, STR("-gap."));
}

static Str in_spare_folder(Arena *arena, Str spare, Str log_path)
{
    return path_join(arena, spare,
                     str_format(arena, "gap-%llx.", (unsigned long long)hash_text(log_path)));
}

/* Sorts the notes whose paths begin with `start` into the young and the paths of the old. */
static void read_notes(Arena *arena, Str start, AuditGapList *young, StrList *old)
{
    FolderEntryList entries = {0};
    folder_list(arena, path_parent(start), &entries, NULL);
    Str prefix = path_name(start);
    FOR_EACH (const FolderEntry, entry, entries) {
        AuditGap gap;
        if (!str_has_prefix(entry->name, prefix) ||
            !gap_decode(str_skip(entry->name, prefix.length), &gap))
            continue;
        if (gap.last_us >= audit_log_cutoff_us())
            LIST_PUSH(arena, young, gap);
        else
            LIST_PUSH(arena, old, path_join(arena, path_parent(start), entry->name));
    }
}

static bool put_note(Arena *arena, Str start, Str old, const AuditGap *gap, Str *path)
{
    *path = str_concat(arena, start, gap_encode(arena, gap));
    if (old.length && replace_commit(arena, old, *path, NULL))
        return true;
    if (!private_file_create(arena, *path, STR_EMPTY, NULL))
        return false;
    StrList outdated = {0};
    if (old.length && !str_equal(old, *path))
        LIST_PUSH(arena, &outdated, old);
    read_notes(arena, start, &(AuditGapList){0}, &outdated);
    FOR_EACH (const Str, note, outdated)
        file_remove(arena, *note, NULL);
    return true;
}

Str gap_note(Arena *arena, const Host *host, Str log_path, Str old, const AuditGap *gap)
{
    if (!gap)
        return !old.length || file_remove(arena, old, NULL) ? STR_EMPTY : old;
    Str path;
    Str spare;
    bool is_noted = put_note(arena, beside_log(arena, log_path), old, gap, &path) ||
                    (spare_folder_claim(arena, host, &spare, NULL) &&
                     put_note(arena, in_spare_folder(arena, spare, log_path), old, gap, &path));
    return is_noted ? path : old;
}

AuditGapList gap_list(Arena *arena, const Host *host, Str log_path)
{
    AuditGapList gaps = {0};
    StrList old = {0};
    read_notes(arena, beside_log(arena, log_path), &gaps, &old);
    Str spare = spare_folder_path(arena, host);
    if (private_folder_is_ours(arena, spare))
        read_notes(arena, in_spare_folder(arena, spare, log_path), &gaps, &old);
    return gaps;
}

const char *gap_cause_text(GapCause cause)
{
    return causes[cause];
}
