#include "guard/gate/desk.h"

#include "base/calendar.h"
#include "catalog/deadline.h"
#include "guard/audit/redact.h"
#include "guard/gate/question_text.h"
#include "platform/clock.h"
#include "platform/local_client.h"

enum { INQUIRY_LIMIT = 64, TICK_MS = 50, LONGEST_ACTION_IN_NOTICE = 200 };

/* A question, which may outlast the one who put it. */
typedef struct Inquiry {
    Arena arena; /* holds the inquiry itself */
    Ring link;
    Str id;
    Str gist; /* who wants what */
    QuestionList questions;
    Asker asker;
    AuditRecord unanswered;
    int64_t deadline_ms;
    Petition *petition; /* NULL once it has left, */
    int64_t left_ms;    /* which was then */
} Inquiry;

void desk_init(Desk *desk, uv_loop_t *loop)
{
    ring_init(&desk->inquiries);
    uv_timer_init(loop, &desk->timer);
    desk->timer.data = desk;
}

static void dismiss(Inquiry *inquiry, UserAnswer answer)
{
    Petition *petition = inquiry->petition;
    inquiry->petition = NULL;
    petition->answer = answer;
    petition->waker.wake(petition->waker.owner);
}

static void ignore_delay(void *owner)
{
    (void)owner;
}

static void close_inquiry(Desk *desk, Inquiry *inquiry, UserAnswer answer)
{
    passes_grant(desk->passes, inquiry->questions, answer, inquiry->asker);
    ring_remove(&inquiry->link);
    desk->count--;
    if (inquiry->petition) {
        dismiss(inquiry, answer);
    } else if (!user_answer_allows(answer)) {
        inquiry->unanswered.answer = user_answer_name(answer);
        RecorderEntry entry = {&inquiry->unanswered, 1, clock_monotonic_ms() + DECISION_MS,
                               .is_denial = true};
        recorder_write(desk->recorder, &entry, (Waker){ignore_delay});
    }
    Arena arena = inquiry->arena;
    arena_free(&arena);
}

/* An answer for the whole run settles the others that wait for the same thing. */
static UserAnswer answer_in_absence(Desk *desk, const Inquiry *inquiry)
{
    int64_t now_ms = clock_monotonic_ms();
    if (desk->is_closed || now_ms >= inquiry->deadline_ms)
        return USER_SILENCE;
    if (inquiry->petition)
        return passes_find(desk->passes, inquiry->petition->questions, PASS_LOOK_FOR_LASTING);
    return now_ms >= inquiry->left_ms + QUESTION_LINGER_MS ? USER_SILENCE : USER_NOT_ASKED;
}

static void attend(Desk *desk, Arena *scratch, Inquiry *inquiry)
{
    Str folder = desk->config->questions_folder;
    const Petition *petition = inquiry->petition;
    if (petition && petition->has_left && atomic_load(petition->has_left)) {
        inquiry->left_ms = clock_monotonic_ms();
        dismiss(inquiry, USER_NOT_ASKED);
    }
    UserAnswer ours = answer_in_absence(desk, inquiry);
    if (ours)
        question_file_answer(scratch, folder, inquiry->id, ours, NULL);
    UserAnswer given = question_file_take_answer(scratch, folder, inquiry->id);
    if (given || ours)
        close_inquiry(desk, inquiry, given ? given : ours);
}

static void on_tick(uv_timer_t *timer)
{
    Desk *desk = timer->data;
    Arena scratch = {0};
    for (Ring *link = desk->inquiries.next; link != &desk->inquiries;) {
        Inquiry *inquiry = link->owner;
        link = link->next;
        attend(desk, &scratch, inquiry);
    }
    arena_free(&scratch);
    if (!desk->count)
        uv_timer_stop(timer);
}

static void notify(const Desk *desk, Str message)
{
    if (desk->config->on_notice)
        desk->config->on_notice(message, desk->config->notice_context);
}

static void announce(const Desk *desk, Arena *scratch, const OpenQuestion *question)
{
    Str action = str_slice(question->action, 0, LONGEST_ACTION_IN_NOTICE);
    Str name = question_asker_name(question);
    int64_t wait_us = question->expires_us - question->asked_us;
    notify(desk, str_format(scratch,
                            "%.*s is waiting to %.*s%s (rule %.*s); answer question %.*s within "
                            "%llds with 'sentinel-env approve' in another terminal",
                            STR_ARG(name), STR_ARG(action),
                            action.length < question->action.length ? "..." : "",
                            STR_ARG(question->rule), STR_ARG(question->id),
                            (long long)(wait_us + MICROSECONDS_PER_SECOND / 2) /
                                MICROSECONDS_PER_SECOND));
}

static void name_client(const Desk *desk, Arena *scratch, const Connection *connection,
                        OpenQuestion *question)
{
    LocalClient client =
        local_client_find(scratch, connection_peer_port(connection), LEAST_WAIT_MS);
    question->program = redact_name(scratch, desk->config->secrets, client.program);
    question->process_id = client.process_id;
}

static bool publish(const Desk *desk, Arena *scratch, OpenQuestion *question, int64_t wait_ms)
{
    uint32_t number = 0;
    uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
    question->id = str_format(scratch, "%08x", (unsigned)number);
    question->asked_us = clock_wall_us();
    question->expires_us = question->asked_us + wait_ms * MICROSECONDS_PER_MILLISECOND;
    Error error = {0};
    if (question_file_create(scratch, desk->config->questions_folder, question, &error))
        return true;
    notify(desk, str_concat(scratch, STR("cannot put a question to you, so the action is denied: "),
                            error_describe(scratch, &error)));
    return false;
}

static AuditRecord unanswered_record(Arena *arena, const GateConfig *config, Decision decision)
{
    decision_take_answer(arena, &decision, USER_SILENCE);
    AuditRecord record = audit_record_from(arena, config->secrets, &decision);
    record.time_us = clock_wall_us();
    record.agent_id = config->agent_id;
    record.is_tool_call = decision.action.request->is_tool_call;
    audit_record_own(arena, &record);
    return record;
}

static void open_inquiry(Desk *desk, Petition *petition, Str id, Str gist)
{
    Arena arena = {0};
    Inquiry *inquiry = ARENA_NEW(&arena, Inquiry);
    *inquiry = (Inquiry){
        .id = str_copy(&arena, id),
        .gist = str_copy(&arena, gist),
        .asker = asker_of(petition->decision->action.request),
        .unanswered = unanswered_record(&arena, desk->config, *petition->decision),
        .deadline_ms = clock_monotonic_ms() + petition->wait_ms,
        .petition = petition,
    };
    FOR_EACH (const RuleQuestion, question, petition->questions)
        LIST_PUSH(&arena, &inquiry->questions, question_copy(&arena, question));
    inquiry->arena = arena;
    ring_add(&desk->inquiries, &inquiry->link, inquiry);
    if (desk->count++ == 0)
        uv_timer_start(&desk->timer, on_tick, TICK_MS, TICK_MS);
}

/* The gist is redacted and cut short, so it may hide a difference. */
static bool asks_the_same(const Inquiry *inquiry, QuestionList questions)
{
    bool is_same = inquiry->questions.count == questions.count;
    for (size_t i = 0; is_same && i < questions.count; i++)
        is_same = question_equals(&inquiry->questions.items[i], &questions.items[i]);
    return is_same;
}

bool desk_ask(Desk *desk, Arena *scratch, Petition *petition)
{
    OpenQuestion question =
        question_describe(scratch, desk->config, petition->decision, petition->questions);
    Str gist =
        str_format(scratch, "%.*s %d %.*s %.*s", STR_ARG(question.source), question.process_id,
                   STR_ARG(question.action), STR_ARG(question.arguments));
    bool is_news = true;
    for (Ring *link = desk->inquiries.next; link != &desk->inquiries; link = link->next) {
        Inquiry *inquiry = link->owner;
        if (!str_equal(inquiry->gist, gist) || !asks_the_same(inquiry, petition->questions))
            continue;
        if (!inquiry->petition) {
            inquiry->petition = petition;
            return true;
        }
        is_news = false;
    }
    if (desk->is_closed || desk->count == INQUIRY_LIMIT)
        return false;
    if (petition->client && !question.process_id)
        name_client(desk, scratch, petition->client, &question);
    if (!publish(desk, scratch, &question, petition->wait_ms))
        return false;
    open_inquiry(desk, petition, question.id, gist);
    if (is_news)
        announce(desk, scratch, &question);
    return true;
}

void desk_close(Desk *desk)
{
    if (desk->is_closed)
        return;
    desk->is_closed = true;
    on_tick(&desk->timer);
    uv_close((uv_handle_t *)&desk->timer, NULL);
}
