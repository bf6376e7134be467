#include "guard/gate/prompts.h"

#include "guard/gate/key.h"

void prompts_init(Prompts *prompts, const GateConfig *config, Passes *passes)
{
    *prompts = (Prompts){config, passes};
    uv_mutex_init(&prompts->mutex);
}

void prompts_free(Prompts *prompts)
{
    arena_free(&prompts->arena);
    uv_mutex_destroy(&prompts->mutex);
}

PromptReport prompt_report_read(const Value *object)
{
    return (PromptReport){
        value_text(value_get(object, "event")),
        value_text(value_get(object, "call")),
        value_text(value_get(object, "secret")),
        value_text(value_get(object, "source")),
        value_is_true(value_get(object, "is_unattended")),
    };
}

static void enrol(Prompts *prompts, const PromptReport *report)
{
    Arena *arena = &prompts->arena;
    uv_mutex_lock(&prompts->mutex);
    bool is_first = !prompts->enrolment.secret.length && !prompts->has_seen_call;
    if (is_first || prompts->config->prompt_trust == TRUST_ANY_CALLER) {
        arena_reset(arena);
        prompts->enrolment = (PromptReport){.secret = str_copy(arena, report->secret),
                                            .source = str_copy(arena, report->source),
                                            .is_unattended = report->is_unattended};
    }
    uv_mutex_unlock(&prompts->mutex);
}

void prompts_take_report(Prompts *prompts, const PromptReport *report)
{
    if (str_is(report->event, "enrol"))
        enrol(prompts, report);
    else if (str_is(report->event, "end"))
        passes_end_call(prompts->passes, report->call);
}

void prompts_note_call(Prompts *prompts)
{
    uv_mutex_lock(&prompts->mutex);
    prompts->has_seen_call = true;
    uv_mutex_unlock(&prompts->mutex);
    passes_end_call(prompts->passes, STR_EMPTY);
}

bool prompts_are_useful(Prompts *prompts)
{
    uv_mutex_lock(&prompts->mutex);
    bool is_unattended = prompts->enrolment.is_unattended;
    uv_mutex_unlock(&prompts->mutex);
    return prompts->config->prompt_trust != TRUST_NOBODY && !is_unattended;
}

UserAnswer prompts_hear(Prompts *prompts, const PromptReport *report)
{
    PromptTrust trust = prompts->config->prompt_trust;
    if (!str_is_one_of(report->event, "yes no") || trust == TRUST_NOBODY)
        return USER_NOT_ASKED;
    uv_mutex_lock(&prompts->mutex);
    Str secret = prompts->enrolment.secret;
    bool is_agent = secret.length && key_matches(secret, report->secret);
    uv_mutex_unlock(&prompts->mutex);
    if (!is_agent && trust == TRUST_AGENT)
        return USER_NOT_ASKED;
    return str_is(report->event, "yes") ? USER_PROMPT : USER_NO;
}

bool prompts_presume_yes(Prompts *prompts, Str source)
{
    PromptTrust trust = prompts->config->prompt_trust;
    uv_mutex_lock(&prompts->mutex);
    const PromptReport *enrolment = &prompts->enrolment;
    bool will_hear =
        enrolment->secret.length && (trust == TRUST_AGENT || str_equal(source, enrolment->source));
    uv_mutex_unlock(&prompts->mutex);
    return trust != TRUST_NOBODY && !will_hear;
}
