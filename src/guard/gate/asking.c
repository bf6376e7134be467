#include "guard/gate/asking.h"

#include "catalog/deadline.h"
#include "platform/clock.h"

#define FOR_EACH_PART(part, query) \
    for (QueryPart *part = (query)->parts; part < (query)->parts + (query)->requests.count; part++)

static bool is_agents_call(const GateQuery *query)
{
    return asker_of(query->requests.items).stage == STAGE_TOOL_CALL;
}

bool asking_is_possible(const GateQuery *query)
{
    return query->can_wait && query->judge->config->questions_folder.length;
}

void asking_begin(GateQuery *query)
{
    Prompts *prompts = &query->judge->prompts;
    if (is_agents_call(query) && !query->report.event.length)
        prompts_note_call(prompts);
    if (query->can_ask && asking_is_possible(query))
        query->can_ask = prompts_are_useful(prompts);
}

static bool is_open(const QueryPart *part)
{
    return part->decision.ruling == RULING_APPROVAL_REQUIRED && !part->answer &&
           !is_only_observed(part->query, &part->decision);
}

static void add_questions(Arena *arena, const QueryPart *part, QuestionList *questions)
{
    FOR_EACH (const RuleQuestion, question, part->local.questions)
        LIST_PUSH(arena, questions, *question);
    if (part->local.questions.count && str_equal(part->decision.rule_name, part->local.rule_name))
        return;
    RuleQuestion advisors = question_about(arena, &part->decision.action);
    advisors.rule = part->decision.rule_name;
    LIST_PUSH(arena, questions, advisors);
}

static QuestionList open_questions(const GateQuery *query)
{
    QuestionList questions = {0};
    FOR_EACH_PART(part, query)
    {
        if (is_open(part))
            add_questions(query->arena, part, &questions);
    }
    return questions;
}

static void give_answer(GateQuery *query, UserAnswer answer)
{
    FOR_EACH_PART(part, query)
    {
        if (is_open(part))
            part->answer = answer;
    }
}

bool asking_is_needed(GateQuery *query)
{
    Judge *judge = query->judge;
    QuestionList questions = open_questions(query);
    FOR_EACH_PART(part, query)
    {
        if (part->decision.ruling == RULING_DENY && !is_only_observed(query, &part->decision))
            return false;
    }
    if (!questions.count)
        return false;
    UserAnswer answer = prompts_hear(&judge->prompts, &query->report);
    if (answer)
        passes_grant(&judge->passes, questions, answer,
                     (Asker){STAGE_TOOL_CALL, .call = query->report.call});
    else
        answer = passes_find(&judge->passes, questions, query->only_asks ? PASS_LOOK : PASS_USE_UP);
    give_answer(query, answer);
    return !answer && !query->can_ask;
}

bool asking_put(GateQuery *query, Waker on_answer)
{
    Judge *judge = query->judge;
    int64_t wait_ms = judge->config->approval_wait_ms;
    int64_t left_ms = query->patience_ms - (clock_monotonic_ms() - query->started_ms);
    if (query->patience_ms > 0 && left_ms < wait_ms)
        wait_ms = left_ms;
    const QueryPart *first = query->parts;
    while (!is_open(first))
        first++;
    query->petition = (Petition){&first->decision, open_questions(query), wait_ms,
                                 query->has_left,  query->client,         on_answer};
    return wait_ms > 0 && desk_ask(&judge->desk, query->arena, &query->petition);
}

void asking_take_answer(GateQuery *query)
{
    const Petition *petition = &query->petition;
    if (petition->answer && !(query->only_asks && user_answer_allows(petition->answer)))
        passes_find(&query->judge->passes, petition->questions, PASS_USE_UP);
    give_answer(query, petition->answer);
    query->is_withdrawn = !petition->answer;
    query->deadline_ms = clock_monotonic_ms() + DECISION_MS;
}

void asking_leave_to_caller(GateQuery *query)
{
    Judge *judge = query->judge;
    if (is_agents_call(query) &&
        prompts_presume_yes(&judge->prompts, query->requests.items->source))
        passes_grant(&judge->passes, open_questions(query), USER_PROMPT, (Asker){STAGE_TOOL_CALL});
}
