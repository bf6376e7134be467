#include "guard/confine/overseer.h"

#include "guard/confine/inner.h"
#include "guard/confine/journal.h"
#include "guard/confine/peers.h"
#include "guard/policy/kernel.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/path.h"

#include <stdatomic.h>

#define OWN_RULE "confinement"
#define KEEPING_RULE "undo"

struct Oversight {
    Judge *judge;
    const GateConfig *config;
    Journal *journal;
    Gate *gate;
    Custody custody;
    atomic_uint_fast64_t allowed_reads;
    atomic_uint_fast64_t last_datagram; /* a hash of who sent it where */
    atomic_bool has_told_of_loss;
};

/* Of an attempt, between its two calls. */
typedef struct Case {
    GateQuery query;
    ActionRequest requests[2];
} Case;

/* In place of a query, as an attempt's note. */
static char denied_by_inner_run;

Oversight *oversight_create(Arena *arena, Gate *gate, Custody custody)
{
    Oversight *oversight = ARENA_NEW(arena, Oversight);
    Judge *judge = gate_judge(gate);
    *oversight = (Oversight){judge, judge->config, journal_create(arena, judge), gate, custody};
    return oversight;
}

static bool is_within_any(StrList folders, Str path)
{
    FOR_EACH (const Str, folder, folders) {
        if (path_is_within(*folder, path))
            return true;
    }
    return false;
}

/* We use and remove these folders ourselves, unconfined. So they may hold no link to elsewhere, and
 * nothing that we could not enter. */
static bool is_plumbing(const GateConfig *config, const Attempt *attempt)
{
    Str file = attempt->file.real;
    if (attempt->kind > ATTEMPT_LINK || !is_within_any(config->plumbing, file))
        return false;
    if (str_is(attempt->call, "mkdir"))
        return str_list_contains(config->plumbing, file);
    return str_is_one_of(attempt->call, "open mknod unlink rename") && !attempt->is_folder &&
           (!attempt->new_file.real.length ||
            is_within_any(config->plumbing, attempt->new_file.real));
}

/* That run reads what is in its temporary folder, and removes all of it, without our policy. */
static bool is_another_runs(const GateConfig *config, Arena *arena, Str path)
{
    Str id;
    if (!config->runs_folder.length || !str_cut(path, "/" BOOTSTRAP_PREFIX, NULL, &id))
        return false;
    str_cut(id, "/", &id, NULL);
    return id.length && !str_equal(id, config->agent_id) &&
           file_is_folder(arena, path_join(arena, config->runs_folder, id));
}

static bool is_use_of_hook(const GateConfig *config, const Attempt *attempt)
{
    bool starts_hook = attempt->kind == ATTEMPT_START && attempt->words.count > 1 &&
                       str_is(attempt->words.items[1], "hook") &&
                       !is_within_any(config->plumbing, attempt->file.real);
    return (attempt->kind == ATTEMPT_READ || starts_hook) &&
           is_within_any(config->own_files, attempt->file.real);
}

/* Says whether it only makes or removes an empty file or folder there, and holds it to that. */
static bool take_as_mount_point(const GateConfig *config, Arena *arena, Attempt *attempt)
{
    if ((attempt->kind != ATTEMPT_WRITE && attempt->kind != ATTEMPT_DELETE) ||
        !config->has_supervisor || !str_list_contains(config->mount_points, attempt->file.real))
        return false;
    if (str_is_one_of(attempt->call, "mkdir rmdir"))
        return true;
    FileStatus status = file_link_status(arena, attempt->file.real);
    if (attempt->kind == ATTEMPT_DELETE)
        return status.kind == FILE_REGULAR && status.size == 0;
    attempt->stays_empty = str_is(attempt->call, "open") && status.kind == FILE_MISSING;
    return attempt->stays_empty;
}

static const struct {
    const char *type;
    Access access;
} meanings[] = {
    [ATTEMPT_READ] = {ACTION_FILE_ACCESS, ACCESS_READ},
    [ATTEMPT_WRITE] = {ACTION_FILE_ACCESS, ACCESS_WRITE},
    [ATTEMPT_READ_WRITE] = {ACTION_FILE_ACCESS, ACCESS_WRITE},
    [ATTEMPT_DELETE] = {ACTION_FILE_ACCESS, ACCESS_DELETE},
    [ATTEMPT_MOVE] = {ACTION_FILE_ACCESS, ACCESS_DELETE},
    [ATTEMPT_SWAP] = {ACTION_FILE_ACCESS, ACCESS_DELETE},
    [ATTEMPT_LINK] = {ACTION_FILE_ACCESS, ACCESS_WRITE},
    [ATTEMPT_START] = {ACTION_COMMAND_EXEC},
    [ATTEMPT_CONNECT] = {ACTION_NETWORK_CONNECT},
    [ATTEMPT_FORBIDDEN] = {ACTION_FILE_ACCESS},
    [ATTEMPT_UNCHECKED] = {ACTION_FILE_ACCESS},
};

static ActionRequest request_for(const Attempt *attempt, FileNames file, FileNames new_file)
{
    return (ActionRequest){
        .source = STR(SOURCE_KERNEL),
        .type = str_from(meanings[attempt->kind].type),
        .name = attempt->call,
        .path = attempt->kind == ATTEMPT_START ? STR_EMPTY : file.written,
        .access = meanings[attempt->kind].access,
        .also_reads = attempt->kind == ATTEMPT_READ_WRITE,
        .new_path = new_file.written,
        .argv = attempt->words,
        .scheme = attempt->scheme,
        .host = str_is(attempt->scheme, "unix") ? STR("localhost") : STR_EMPTY,
        .port = attempt->port,
        .ip = attempt->ip,
        .actor = attempt->program,
        .process_id = attempt->process_id,
        .is_exact = true,
        .resolved_path = file.real,
        .resolved_new_path = new_file.real,
        .is_folder = attempt->is_folder,
        .keeps_path = attempt->kind == ATTEMPT_LINK,
    };
}

static Case *open_case(const Oversight *oversight, Arena *arena, Attempt *attempt,
                       const char *own_rule)
{
    Case *held = ARENA_NEW(arena, Case);
    GateQuery *query = &held->query;
    query->arena = arena;
    query->can_wait = query->defers_question = true;
    query->requests = (ActionRequestList){held->requests, 1};
    held->requests[0] = request_for(attempt, attempt->file, attempt->new_file);
    if (attempt->kind == ATTEMPT_SWAP)
        held->requests[query->requests.count++] =
            request_for(attempt, attempt->new_file, attempt->file);
    if (attempt->ip.length && !attempt->reason.length)
        query->requests = peers_describe(oversight->gate, arena, attempt, held->requests[0]);
    if (attempt->reason.length) {
        query->refusal_rule = str_from(own_rule);
        query->refusal =
            str_format(arena, "matched rule %s: %.*s", own_rule, STR_ARG(attempt->reason));
    }
    return held;
}

/* Whether its record, and any advisor's word, must come before the action. */
static bool needs_answer(const Oversight *oversight, const Attempt *attempt, const GateQuery *query)
{
    const GateConfig *config = oversight->config;
    if (attempt->kind != ATTEMPT_READ && config->fail_mode == FAIL_CLOSED)
        return true;
    return advisor_hears_kernel(&config->advisor) &&
           !(attempt->kind <= ATTEMPT_READ_WRITE && str_is(attempt->call, "open") &&
             kernel_is_baseline(&judge_decision(query, 0)->action));
}

static void answer(const Oversight *oversight, GateQuery *query)
{
    journal_flush(oversight->journal); /* to keep the log in order */
    judge_finish_and_wait(query);
}

static bool take_on_trust(const Oversight *oversight, Attempt *attempt,
                          const ActionRequest *request)
{
    Decision decision = {RULING_ALLOW, STR(OWN_RULE), .reason = attempt->reason,
                         .action = {request, request->type, request->path}};
    journal_add(oversight->journal, &decision, clock_wall_us());
    return true;
}

static bool judge_attempt(const Oversight *oversight, Arena *arena, Attempt *attempt,
                          const char *own_rule)
{
    GateQuery *query = &open_case(oversight, arena, attempt, own_rule)->query;
    if (!query->requests.count)
        return true;
    if (attempt->kind == ATTEMPT_UNCHECKED && oversight->config->fail_mode == FAIL_OPEN)
        return take_on_trust(oversight, attempt, query->requests.items);

    LocalRuling ruling = judge_decide_locally(oversight->judge, query);
    bool must_answer = ruling == LOCALLY_ASKED ||
                       (ruling != LOCALLY_DENIED && needs_answer(oversight, attempt, query));
    if (attempt->is_tentative && (ruling != LOCALLY_ALLOWED || must_answer))
        return false;
    attempt->note = query;
    if (!must_answer)
        return ruling != LOCALLY_DENIED;
    answer(oversight, query);
    attempt->awaits_answer = query->is_deferred && oversight->config->questions_folder.length;
    return query->is_answered && query->answer.ruling == RULING_ALLOW;
}

/* The policy protects the files that held a secret at the start. This goes by what one holds now.
 */
static bool judge_with_secrets(const Oversight *oversight, Arena *arena, Attempt *attempt)
{
    Masks *masks = oversight->config->masks;
    FileNames file = attempt->file;
    if (attempt->is_folder && (attempt->kind == ATTEMPT_MOVE || attempt->kind == ATTEMPT_SWAP)) {
        Str inside = masks_served_in(masks, file.real);
        file = inside.length ? (FileNames){inside, inside} : file;
    }
    if (!masks_may_apply(masks, file) && !masks_may_apply(masks, attempt->new_file))
        return judge_attempt(oversight, arena, attempt, OWN_RULE);
    if (attempt->is_tentative)
        return false;
    Secrecy secrecy = masks_examine(masks, arena, file);
    if (secrecy == SECRECY_NONE) {
        file = attempt->new_file;
        secrecy = masks_examine(masks, arena, file);
    }
    if (secrecy != SECRECY_NONE && attempt->kind != ATTEMPT_READ)
        attempt->reason = str_concat(arena, file.real, STR(" " SECRET_FILES_CAUSE));
    else if (secrecy == SECRECY_UNCLEAR)
        attempt->reason = str_concat(arena, file.real, STR(" " UNCLEAR_SECRET_CAUSE));
    if (!judge_attempt(oversight, arena, attempt, SECRET_FILES_RULE))
        return false;
    if (attempt->kind == ATTEMPT_READ)
        attempt->is_masked = masks_contents(masks, arena, attempt->file, &attempt->contents);
    else
        masks_note_change(masks, attempt->new_file.real.length ? attempt->new_file : attempt->file);
    return true;
}

static bool rule_on(const Oversight *oversight, Arena *arena, Attempt *attempt)
{
    const GateConfig *config = oversight->config;
    switch (inner_ask(oversight->gate, arena, attempt)) {
    case INNER_CLEAR:
        if (is_plumbing(config, attempt) || is_use_of_hook(config, attempt) ||
            take_as_mount_point(config, arena, attempt))
            return true;
        break;
    case INNER_DETOURED:
        return true;
    case INNER_DENIED:
        attempt->note = &denied_by_inner_run;
        return false;
    case INNER_SETTLED:
        return false;
    case INNER_SILENT:
        attempt->reason = STR("the inner run that started this program does not answer");
        break;
    }
    if (attempt->kind > ATTEMPT_READ && attempt->kind <= ATTEMPT_LINK &&
        (is_another_runs(config, arena, attempt->file.real) ||
         is_another_runs(config, arena, attempt->new_file.real)))
        attempt->reason = STR("it is in the temporary folder of another run");
    if (custody_forbids(&oversight->custody, attempt))
        attempt->reason = STR("it is in the store of what 'sentinel-env undo' brings back");
    if (config->masks && config->has_supervisor && attempt->kind <= ATTEMPT_LINK &&
        !attempt->reason.length)
        return judge_with_secrets(oversight, arena, attempt);
    return judge_attempt(oversight, arena, attempt, OWN_RULE);
}

static bool permits(void *context, Arena *arena, Attempt *attempt)
{
    Oversight *oversight = context;
    if (!rule_on(oversight, arena, attempt))
        return false;
    Str trouble = custody_keep(&oversight->custody, arena, attempt);
    if (!trouble.length)
        return true;
    const GateConfig *config = oversight->config;
    if (config->fail_mode == FAIL_CLOSED) {
        attempt->reason = str_concat(arena, STR("the fail mode is closed, and "), trouble);
        return judge_attempt(oversight, arena, attempt, KEEPING_RULE);
    }
    if (!atomic_exchange(&oversight->has_told_of_loss, true) && config->on_notice)
        config->on_notice(trouble, config->notice_context);
    return true;
}

/* A stream of datagrams to one place is one connection. */
static bool is_repeated_datagram(Oversight *oversight, const Attempt *attempt, Str target)
{
    if (!str_is(attempt->call, "send"))
        return false;
    uint64_t mark = hash_text(target) + (uint64_t)attempt->process_id;
    return atomic_exchange(&oversight->last_datagram, mark) == mark;
}

static void conclude(void *context, Arena *arena, const Attempt *attempt)
{
    Oversight *oversight = context;
    if (attempt->note == &denied_by_inner_run) {
        inner_conclude(oversight->gate, arena, attempt);
        return;
    }
    GateQuery *query = attempt->note;
    if (query->is_deferred || (!query->is_answered && judge_local_ruling(query) != LOCALLY_ALLOWED))
        answer(oversight, query);
    if (attempt->is_setuid && query->answer.ruling == RULING_ALLOW)
        denials_add_remark(
            &oversight->judge->denials,
            str_format(arena, NO_PRIVILEGES, STR_ARG(path_name(attempt->file.real))));
    if (attempt->kind == ATTEMPT_READ && !query->entry.count)
        atomic_fetch_add_explicit(&oversight->allowed_reads, 1, memory_order_relaxed);
    if (query->is_answered || attempt->kind == ATTEMPT_READ)
        return;
    for (size_t i = 0; i < query->requests.count; i++) {
        const Decision *decision = judge_decision(query, i);
        if (!is_repeated_datagram(oversight, attempt, decision->action.target))
            journal_add(oversight->journal, decision, query->started_us);
    }
}

static bool await(void *context, const Attempt *attempt, const atomic_bool *has_left)
{
    GateQuery *query = attempt->note;
    query->has_left = has_left;
    answer(context, query);
    return query->answer.ruling == RULING_ALLOW;
}

bool oversight_has_recorded(const Attempt *attempt)
{
    return attempt->note && ((const GateQuery *)attempt->note)->is_answered;
}

/* Any sooner, and the command would wait for a processor. */
static void open_log(void *context)
{
    gate_open_log(((Oversight *)context)->gate);
}

Overseer oversight_overseer(Oversight *oversight)
{
    return (Overseer){permits, conclude, await, open_log, oversight};
}

OversightReport oversight_report(Arena *arena, Oversight *oversight)
{
    journal_flush(oversight->journal);
    return (OversightReport){atomic_load(&oversight->allowed_reads),
                             denials_summary(&oversight->judge->denials, arena)};
}

void oversight_close(Oversight *oversight)
{
    journal_close(oversight->journal);
}
