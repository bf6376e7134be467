#include "guard/confine/inner.h"

#include "formats/base64.h"
#include "formats/json.h"
#include "formats/json_writer.h"
#include "guard/confine/peers.h"
#include "guard/gate/peer.h"

/* They travel in Base64, because a path need not be UTF-8. */
#define ATTEMPT_TEXTS(attempt)                                                              \
    {                                                                                       \
        &(attempt).call, &(attempt).program, &(attempt).file.written, &(attempt).file.real, \
            &(attempt).new_file.written, &(attempt).new_file.real, &(attempt).scheme,       \
            &(attempt).ip                                                                   \
    }

static Str write_question(Arena *arena, Attempt attempt, bool concludes)
{
    Str *const texts[] = ATTEMPT_TEXTS(attempt);
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_integer(&json, "kind", attempt.kind);
    json_integer(&json, "pid", attempt.process_id);
    json_integer(&json, "port", attempt.port);
    json_boolean(&json, "is_folder", attempt.is_folder);
    json_boolean(&json, "is_tentative", attempt.is_tentative);
    json_boolean(&json, "can_detour", attempt.can_detour);
    json_boolean(&json, "concludes", concludes);
    json_begin_array(&json, "texts");
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        json_string(&json, NULL, base64_encode(arena, *texts[index]));
    FOR_EACH (const Str, word, attempt.words)
        json_string(&json, NULL, base64_encode(arena, *word));
    json_end_array(&json);
    json_end_object(&json);
    return buffer_text(&out);
}

static Attempt read_question(Arena *arena, const Value *question)
{
    Attempt attempt = {
        .kind = (AttemptKind)value_integer_or(value_get(question, "kind"), -1),
        .process_id = (int)value_integer_or(value_get(question, "pid"), -1),
        .port = (int)value_integer_or(value_get(question, "port"), -1),
        .is_folder = value_is_true(value_get(question, "is_folder")),
        .is_tentative = value_is_true(value_get(question, "is_tentative")),
        .can_detour = value_is_true(value_get(question, "can_detour")),
    };
    Str *const texts[] = ATTEMPT_TEXTS(attempt);
    MemberList given = value_members(value_get(question, "texts"));
    for (size_t index = 0; index < given.count; index++) {
        Str text = base64_decode(arena, value_text(given.items[index].value));
        if (index < COUNT_OF(texts))
            *texts[index] = text;
        else
            LIST_PUSH(arena, &attempt.words, text);
    }
    return attempt;
}

static bool is_for_policy(const Attempt *attempt)
{
    return (unsigned)attempt->kind <= ATTEMPT_CONNECT;
}

InnerRuling inner_ask(Gate *gate, Arena *arena, Attempt *attempt)
{
    InnerRuns *inner_runs = &gate_peers(gate)->inner_runs;
    InnerRun run;
    if (!is_for_policy(attempt) || !inner_runs_find(inner_runs, attempt->process_id, &run) ||
        peers_is_inner_gate(gate, attempt))
        return INNER_CLEAR;
    Str text = inner_runs_ask(inner_runs, arena, &run, write_question(arena, *attempt, false));
    const Value *answer = json_parse(arena, text, JSON_STRICT, NULL);
    int ruling = (int)value_integer_or(value_get(answer, "ruling"), -1);
    if (ruling == INNER_DETOURED && attempt->can_detour) {
        attempt->detour_port = run.port;
        attempt->detour_preamble = base64_decode(arena, value_text(value_get(answer, "preamble")));
        return INNER_DETOURED;
    }
    bool is_plain = ruling == INNER_CLEAR || ruling == INNER_DENIED || ruling == INNER_SETTLED;
    return is_plain ? (InnerRuling)ruling : INNER_SILENT;
}

void inner_conclude(Gate *gate, Arena *arena, const Attempt *attempt)
{
    InnerRuns *inner_runs = &gate_peers(gate)->inner_runs;
    InnerRun run;
    if (inner_runs_find(inner_runs, attempt->process_id, &run))
        inner_runs_ask(inner_runs, arena, &run, write_question(arena, *attempt, true));
}

/* Nothing is kept between the two questions about a denial: the second is judged afresh. */
static InnerRuling rule(Oversight *oversight, Arena *arena, Attempt *attempt, bool concludes)
{
    Overseer overseer = oversight_overseer(oversight);
    bool is_allowed = overseer.permits(overseer.context, arena, attempt);
    if (attempt->note && (is_allowed || concludes))
        overseer.conclude(overseer.context, arena, attempt);
    if (is_allowed)
        return attempt->detour_port ? INNER_DETOURED : INNER_CLEAR;
    return oversight_has_recorded(attempt) ? INNER_SETTLED : INNER_DENIED;
}

struct Deputy {
    uv_rwlock_t lock;
    Oversight *oversight;
};

static Str answer(void *context, Arena *arena, const Value *question)
{
    Deputy *deputy = context;
    Attempt attempt = read_question(arena, question);
    bool concludes = value_is_true(value_get(question, "concludes"));
    InnerRuling ruling = INNER_SILENT;
    uv_rwlock_rdlock(&deputy->lock);
    if (deputy->oversight && is_for_policy(&attempt))
        ruling = rule(deputy->oversight, arena, &attempt, concludes);
    uv_rwlock_rdunlock(&deputy->lock);
    Str preamble = base64_encode(arena, attempt.detour_preamble);
    return str_format(arena, "{\"ruling\":%d,\"preamble\":\"%.*s\"}", (int)ruling,
                      STR_ARG(preamble));
}

Deputy *deputy_create(Arena *arena, Confiner *confiner)
{
    Deputy *deputy = ARENA_NEW(arena, Deputy);
    uv_rwlock_init(&deputy->lock);
    confiner->answer = answer;
    confiner->context = deputy;
    return deputy;
}

void deputy_use(Deputy *deputy, Oversight *oversight)
{
    uv_rwlock_wrlock(&deputy->lock);
    deputy->oversight = oversight;
    uv_rwlock_wrunlock(&deputy->lock);
}
