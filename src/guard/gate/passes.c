#include "guard/gate/passes.h"

#include "catalog/deadline.h"
#include "platform/clock.h"

typedef struct Pass {
    Arena arena; /* holds the pass itself */
    struct Pass *older;
    RuleQuestion question;
    UserAnswer answer;
    Asker asker;
    int64_t until_ms;

    /* How far the action has come. */
    Stage reached;
    int process_id;
    StrList deeds;
} Pass;

void passes_init(Passes *passes)
{
    *passes = (Passes){0};
    uv_mutex_init(&passes->mutex);
}

static void drop(Pass **link)
{
    Arena arena = (*link)->arena;
    *link = (*link)->older;
    arena_free(&arena);
}

void passes_free(Passes *passes)
{
    while (passes->newest)
        drop(&passes->newest);
    uv_mutex_destroy(&passes->mutex);
}

static Stage stage_of(const ActionRequest *request)
{
    bool is_request = str_is(request->type, ACTION_HTTP_REQUEST);
    if (request->is_tool_call && source_is_agent(request->source))
        return STAGE_TOOL_CALL;
    if (!str_is_one_of(request->source, "proxy " SOURCE_KERNEL))
        return is_request ? STAGE_HTTP_CLIENT : STAGE_RUNTIME;
    return is_request && !str_is(request->name, "CONNECT") ? STAGE_PROXIED_REQUEST : STAGE_SYSTEM;
}

Asker asker_of(const ActionRequest *request)
{
    return (Asker){stage_of(request), request->process_id};
}

static bool lasts(const Pass *pass)
{
    return pass->answer == USER_RUN || pass->answer == USER_ALWAYS;
}

static void drop_expired(Passes *passes)
{
    int64_t now_ms = clock_monotonic_ms();
    for (Pass **link = &passes->newest; *link;) {
        if (!lasts(*link) && now_ms >= (*link)->until_ms)
            drop(link);
        else
            link = &(*link)->older;
    }
}

void passes_grant(Passes *passes, QuestionList questions, UserAnswer answer, Asker asker)
{
    if (!user_answer_allows(answer) && !asker.process_id)
        return;
    uv_mutex_lock(&passes->mutex);
    drop_expired(passes);
    FOR_EACH (const RuleQuestion, question, questions) {
        Arena arena = {0};
        Pass *pass = ARENA_NEW(&arena, Pass);
        *pass = (Pass){
            .older = passes->newest,
            .question = question_copy(&arena, question),
            .answer = answer,
            .asker = {asker.stage, asker.process_id, str_copy(&arena, asker.call)},
            .until_ms = asker.stage == STAGE_TOOL_CALL ? INT64_MAX : clock_monotonic_ms() + ONCE_MS,
            .reached = asker.stage - 1,
            .process_id = asker.process_id,
        };
        pass->arena = arena;
        passes->newest = pass;
    }
    uv_mutex_unlock(&passes->mutex);
}

void passes_end_call(Passes *passes, Str call)
{
    uv_mutex_lock(&passes->mutex);
    for (Pass *pass = passes->newest; pass; pass = pass->older) {
        if (pass->asker.stage == STAGE_TOOL_CALL && str_equal(pass->asker.call, call))
            pass->until_ms = 0;
    }
    drop_expired(passes);
    uv_mutex_unlock(&passes->mutex);
}

/* `touch` opens a file and then sets its time, and a client tries each address of a host. Those are
 * one action, and the same deed a second time is another. */
static Str deed_of(Arena *arena, const RuleQuestion *question)
{
    const Action *action = question->action;
    if (stage_of(action->request) == STAGE_HTTP_CLIENT)
        return STR("request");
    return str_format(arena, "%d %.*s %.*s %.*s %.*s", stage_of(action->request),
                      STR_ARG(action->request->name), STR_ARG(action->scheme), STR_ARG(action->ip),
                      STR_ARG(question->subject));
}

/* A tool call may use its host or file many times, and a Yes in a prompt is to all that it does. */
static bool serves_whole_call(const Pass *pass)
{
    return pass->asker.stage == STAGE_TOOL_CALL &&
           (pass->answer == USER_PROMPT || !str_is(pass->question.kind, "command"));
}

static bool is_same_action(const Pass *pass, const RuleQuestion *question, Str deed)
{
    Asker asker = asker_of(question->action->request);
    bool is_later = asker.stage > pass->asker.stage;
    if (clock_monotonic_ms() >= pass->until_ms ||
        !(is_later ? question_is_part_of : question_equals)(question, &pass->question))
        return false;
    if (pass->asker.stage == STAGE_TOOL_CALL && (!is_later || serves_whole_call(pass)))
        return is_later;
    /* A hook reports a host's name, each address and the request, in any order. */
    if (question->host.length && asker.stage > STAGE_TOOL_CALL && asker.stage < STAGE_SYSTEM &&
        pass->asker.stage < STAGE_SYSTEM)
        return user_answer_allows(pass->answer) && !str_list_contains(pass->deeds, deed);
    if (!asker.process_id || !pass->process_id)
        return asker.stage > pass->reached && user_answer_allows(pass->answer);
    /* A process becomes a command only once, however many shims that takes. */
    return asker.process_id == pass->process_id &&
           (str_is(question->kind, "command") || !str_list_contains(pass->deeds, deed));
}

static Pass *find_pass(const Passes *passes, const RuleQuestion *question, Str deed, PassUse use)
{
    for (Pass *pass = passes->newest; pass; pass = pass->older) {
        if ((lasts(pass) && question_equals(question, &pass->question)) ||
            (use != PASS_LOOK_FOR_LASTING && is_same_action(pass, question, deed)))
            return pass;
    }
    return NULL;
}

static void use_up(Pass *pass, const RuleQuestion *question, Str deed)
{
    Asker asker = asker_of(question->action->request);
    if (serves_whole_call(pass) || clock_monotonic_ms() >= pass->until_ms)
        return;
    if (asker.stage > pass->reached)
        pass->reached = asker.stage;
    if (asker.process_id)
        pass->process_id = asker.process_id;
    if (!str_list_contains(pass->deeds, deed))
        LIST_PUSH(&pass->arena, &pass->deeds, str_copy(&pass->arena, deed));
}

UserAnswer passes_find(Passes *passes, QuestionList questions, PassUse use)
{
    Arena scratch = {0};
    LIST(Pass *) found = {0};
    uv_mutex_lock(&passes->mutex);
    FOR_EACH (const RuleQuestion, question, questions) {
        Pass *pass = find_pass(passes, question, deed_of(&scratch, question), use);
        if (!pass)
            break;
        LIST_PUSH(&scratch, &found, pass);
    }
    UserAnswer answer = USER_NOT_ASKED;
    for (size_t i = 0; i < found.count && found.count == questions.count; i++) {
        if (i == 0 || !user_answer_allows(found.items[i]->answer))
            answer = found.items[i]->answer;
        if (use == PASS_USE_UP)
            use_up(found.items[i], &questions.items[i], deed_of(&scratch, &questions.items[i]));
    }
    uv_mutex_unlock(&passes->mutex);
    arena_free(&scratch);
    return answer;
}
