#include "guard/audit/export/export.h"

#include "base/calendar.h"
#include "guard/audit/export/message.h"
#include "guard/audit/row.h"
#include "platform/path.h"
#include "platform/shared_home.h"

enum { CURSOR_SIZE_LIMIT = 16 * 1024 * 1024 };

/* Hosts that share the state folder share a cursor too, unless each means itself by the URL. */
static bool find_cursor(Export *export, Error *error)
{
    Arena *arena = export->arena;
    const Host *host = export->sender.host;
    const Url *url = &export->sender.settings.url;
    Str state = str_is_one_of(url->host, LOCAL_HOSTS) ? shared_home_own_state(arena, host)
                                                      : host_state_folder(arena, host);
    if (!state.length)
        return fail(arena, error, "the audit log has no folder: set HOME or XDG_STATE_HOME");
    Str key = str_format(arena, "%s %.*s", url_text(arena, url).data, STR_ARG(export->filter));
    Str name = str_format(arena, "exports/%016llx/cursor.json", (unsigned long long)hash_text(key));
    export->cursor_path = path_join(arena, state, name);
    return true;
}

static bool make_folder(Arena *arena, const Export *export, Error *error)
{
    return folder_create(arena, path_parent(export->cursor_path), PERMISSIONS_PRIVATE, error);
}

static bool lock_cursor(Export *export, Error *error)
{
    Arena *arena = export->arena;
    Error failure = {0};
    export->is_locked =
        folder_lock(arena, path_parent(export->cursor_path), 0, &export->lock, &failure);
    return export->is_locked ||
           fail(arena, error, "is another export to %s running? %s",
                export->sender.settings.shown_url.data, error_describe(arena, &failure).data);
}

static bool load_cursor(Export *export, Error *error)
{
    Arena *arena = export->arena;
    Str text;
    FileStatus status;
    Error failure = {0};
    export->cursor.arena = arena;
    if (!file_read_if_present(arena, export->cursor_path, CURSOR_SIZE_LIMIT, &text, &status, error))
        return false;
    if (status.kind == FILE_MISSING || cursor_decode(&export->cursor, text, &failure))
        return true;
    failure.file = export->cursor_path;
    failure.cause = str_concat(arena, failure.cause, STR("; remove it to send everything again"));
    return fail_with(error, failure);
}

/* The state folder may have been removed under an export that follows. */
static bool save_cursor(Arena *arena, const Export *export, Error *error)
{
    Str destination = str_format(arena, "%s %.*s", export->sender.settings.shown_url.data,
                                 STR_ARG(export->filter));
    Str text = cursor_encode(arena, &export->cursor, str_trim(destination));
    return make_folder(arena, export, error) &&
           file_write_atomically(arena, export->cursor_path, text, PERMISSIONS_PRIVATE, error);
}

/* Saving at once keeps an export that could never save from sending one batch over and over. */
bool export_open(Export *export, AuditReader *reader, Error *error)
{
    Arena *arena = export->arena;
    if (!otlp_sender_open(arena, &export->sender, error) || !find_cursor(export, error) ||
        !make_folder(arena, export, error) || !lock_cursor(export, error) ||
        !load_cursor(export, error))
        return false;
    /* An age means a later time with each try, which would pass over what an outage held up. */
    if (!export->cursor.since_us || reader->query.since_us < export->cursor.since_us)
        export->cursor.since_us = reader->query.since_us;
    cursor_apply(&export->cursor, reader);
    return save_cursor(arena, export, error);
}

static void note_acceptance(Arena *arena, Export *export, AuditEntryList batch, OtlpReply reply)
{
    const OtlpSender *sender = &export->sender;
    size_t rejected = reply.rejected < batch.count ? (size_t)reply.rejected : batch.count;
    export->sent += batch.count;
    export->rejected += rejected;
    FOR_EACH (const AuditEntry, entry, batch)
        cursor_move_past(&export->cursor, entry);
    if (rejected || reply.problem.length)
        sender->on_notice(str_format(arena, "%s rejected %zu of %zu records%s%.*s",
                                     sender->settings.shown_url.data, rejected, batch.count,
                                     reply.problem.length ? ": " : "", STR_ARG(reply.problem)),
                          sender->notice_context);
}

/* False unless it is the one entry that the user chose to go past. */
static bool bear_refusal(Arena *arena, const Export *export, AuditEntryList batch, OtlpReply reply,
                         Error *error)
{
    Str advice = STR_EMPTY;
    if (batch.count == 1 && reply.verdict != OTLP_TRY_AGAIN) {
        Str uid = otlp_entry_uid(arena, batch.items);
        if (str_equal(uid, export->skipped_uid))
            return true;
        advice = str_format(
            arena, ". If the record of %s is at fault, add --skip %s",
            calendar_format_us(arena, row_record(arena, batch.items).time_us, 0).data, uid.data);
    }
    return fail(arena, error, "cannot send to %s: %.*s; the next export goes on from here%.*s",
                export->sender.settings.shown_url.data, STR_ARG(reply.problem), STR_ARG(advice));
}

bool export_send(Export *export, AuditEntryList entries, Error *error)
{
    size_t limit = (size_t) export->sender.settings.batch_size;
    Arena *scratch = &export->scratch;
    for (; entries.count; arena_reset(scratch)) {
        AuditEntryList batch = {entries.items, entries.count < limit ? entries.count : limit};
        OtlpReply reply = otlp_send(scratch, &export->sender, batch);
        if (reply.verdict == OTLP_TRY_FEWER && batch.count > 1) {
            limit = batch.count / 2;
            continue;
        }
        if (reply.verdict != OTLP_ACCEPTED) {
            if (!bear_refusal(scratch, export, batch, reply, error))
                return false;
            reply.rejected = 1;
        }
        note_acceptance(scratch, export, batch, reply);
        if (!save_cursor(scratch, export, error))
            return false;
        entries.items += batch.count;
        entries.count -= batch.count;
    }
    return true;
}

void export_close(Export *export)
{
    if (export->is_locked)
        folder_unlock(&export->lock);
    otlp_sender_close(&export->sender);
    arena_free(&export->scratch);
}
