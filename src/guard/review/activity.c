#include "guard/review/activity.h"

#include "formats/json.h"
#include "guard/gate/user_answer.h"
#include "platform/path.h"

#define LISTED_ANSWER "listed"

typedef struct Reading {
    Activity activity;
    Arena *arena;
    Arena scratch;
    Map files; /* Changes by path */
    LIST(Change *) files_in_order;
} Reading;

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {"denied", "refused", "observed", "approved", "asked"};
    return names[verdict];
}

static bool has_answer(const AuditRecord *record, UserAnswer answer)
{
    return str_equal(record->answer, user_answer_name(answer));
}

static Str answer_of(const AuditRecord *record)
{
    bool is_listed =
        str_is(record->decision, "allow") && str_contains(record->reason, LISTED_REASON);
    return is_listed && has_answer(record, USER_NOT_ASKED) ? STR(LISTED_ANSWER) : record->answer;
}

/* VERDICT_COUNT where no rule objected. */
static Verdict verdict_of(const AuditRecord *record)
{
    if (has_answer(record, USER_NO) || has_answer(record, USER_SILENCE))
        return VERDICT_REFUSED;
    if (answer_of(record).length)
        return VERDICT_APPROVED;
    if (record->is_observed)
        return VERDICT_OBSERVED;
    if (str_is(record->decision, "allow"))
        return VERDICT_COUNT;
    return str_is(record->decision, "deny") ? VERDICT_DENIED : VERDICT_ASKED;
}

static Objection *objection_of(Arena *arena, ObjectionList *objections, Str rule)
{
    FOR_EACH (Objection, objection, *objections) {
        if (str_equal(objection->rule, rule))
            return objection;
    }
    LIST_PUSH(arena, objections, (Objection){str_copy(arena, rule)});
    return &objections->items[objections->count - 1];
}

/* A Yes in the agent's own prompt has a record of its own, after that of the question. */
static void settle_question(Reading *reading, const AuditRecord *record)
{
    FOR_EACH (Objection, question, reading->activity.objections[VERDICT_ASKED]) {
        if (!str_equal(question->rule, record->rule) || !question->count)
            continue;
        question->count--;
        Tallied *target = map_get(&question->targets.by_text, record->target);
        for (size_t i = question->targets.entries.count; !target || !target->count;)
            target = question->targets.entries.items[--i];
        target->count--;
    }
}

static void add_objection(Reading *reading, const AuditRecord *record, Verdict verdict)
{
    Arena *arena = reading->arena;
    Objection *objection =
        objection_of(arena, &reading->activity.objections[verdict], record->rule);
    objection->count++;
    tally_add(arena, &objection->targets,
              record->target.length ? record->target : record->action_name);
    Str answer = answer_of(record);
    if (answer.length)
        tally_add(arena, &objection->answers, answer);
    if (has_answer(record, USER_PROMPT))
        settle_question(reading, record);
}

/* The target is a URL, "host:port" or a socket's path. The web's ports go without saying. */
static void add_host(Reading *reading, Str target)
{
    Str host = target;
    Str rest;
    if (str_cut(target, "://", NULL, &rest))
        str_cut(rest, "/", &host, NULL);
    if (!str_take_suffix(&host, ":443"))
        str_take_suffix(&host, ":80");
    tally_add(reading->arena, &reading->activity.hosts, host.length ? host : target);
}

static void add_file(Reading *reading, Str path, ChangeKind kind, bool is_folder)
{
    if (!path_is_absolute(path))
        return;
    Change *change = map_get(&reading->files, path);
    if (!change) {
        change = ARENA_NEW(reading->arena, Change);
        change->path = change->old_path = str_copy(reading->arena, path);
        *map_slot(reading->arena, &reading->files, change->path) = change;
        LIST_PUSH(reading->arena, &reading->files_in_order, change);
    }
    change->kind = kind;
    change->is_edited = true;
    change->before.kind = change->after.kind = is_folder ? FILE_FOLDER : FILE_REGULAR;
}

static void add_files(Reading *reading, const AuditRecord *record, const Value *arguments)
{
    Access access = access_from_name(record->access);
    if (access != ACCESS_WRITE && access != ACCESS_DELETE)
        return;
    Str call = record->action_name;
    bool is_folder = str_starts_with(call, "mkdir") || str_starts_with(call, "rmdir");
    ChangeKind written = is_folder ? CHANGE_CREATED : CHANGE_CHANGED;
    add_file(reading, record->target, access == ACCESS_DELETE ? CHANGE_DELETED : written,
             is_folder);
    add_file(reading, value_text(value_get(arguments, "new_path")), CHANGE_CHANGED, false);
}

static void add_record(Reading *reading, const AuditRecord *record, bool wants_files)
{
    Activity *activity = &reading->activity;
    Str type = record->action_type;
    bool is_about_file = str_is(type, ACTION_FILE_ACCESS);
    const Value *arguments =
        is_about_file && !wants_files
            ? NULL
            : json_parse(&reading->scratch, record->arguments, JSON_STRICT, NULL);
    activity->has_kernel_records |= str_is(record->source, SOURCE_KERNEL);
    commands_add(&activity->commands, reading->arena, &reading->scratch, record, arguments);
    Verdict verdict = verdict_of(record);
    if (verdict != VERDICT_COUNT)
        add_objection(reading, record, verdict);
    if (!audit_counts_of(record->decision, record->is_observed).allowed)
        return;
    if (str_is_one_of(type, ACTION_HTTP_REQUEST " " ACTION_NETWORK_CONNECT))
        add_host(reading, record->target);
    else if (!str_is_one_of(type, AUDIT_PLAIN_TYPES))
        tally_add(reading->arena, &activity->tools, record->action_name);
    else if (is_about_file && wants_files)
        add_files(reading, record, arguments);
}

static void drop_settled(Activity *activity)
{
    ObjectionList *questions = &activity->objections[VERDICT_ASKED];
    size_t open = 0;
    FOR_EACH (Objection, question, *questions) {
        size_t targets = 0;
        FOR_EACH (Tallied *const, target, question->targets.entries) {
            if ((*target)->count)
                question->targets.entries.items[targets++] = *target;
        }
        question->targets.entries.count = targets;
        if (question->count)
            questions->items[open++] = *question;
    }
    questions->count = open;
}

Activity activity_read(AuditReader *reader, Str agent_id, bool wants_files)
{
    Reading reading = {.arena = reader->arena};
    Activity *activity = &reading.activity;
    bool is_logged = audit_reader_last_run(reader, agent_id).agent_id.length > 0;
    for (AuditEntryList entries;
         is_logged && (entries = audit_reader_next(&reading.scratch, reader)).count;
         arena_reset(&reading.scratch)) {
        FOR_EACH (const AuditEntry, entry, entries) {
            if (entry->record)
                add_record(&reading, entry->record, wants_files);
            else
                LIST_PUSH(reading.arena, &activity->gaps, *entry->gap);
        }
    }
    arena_free(&reading.scratch);
    drop_settled(activity);
    FOR_EACH (Change *const, change, reading.files_in_order)
        LIST_PUSH(reading.arena, &activity->files, **change);
    return *activity;
}
