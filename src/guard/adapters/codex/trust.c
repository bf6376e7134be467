/* Codex skips, without a word, a hook whose hash it has not been told to trust. How it computes the
 * hash is not documented, so ours is a first guess and Codex is asked what it makes of it. */
#include "base/ascii.h"
#include "formats/json.h"
#include "guard/adapters/codex/codex.h"
#include "guard/adapters/hook.h"
#include "guard/adapters/hook_entry.h"
#include "platform/dialogue.h"

#include <openssl/sha.h>

#define FIRST_OVERRIDE_KEY "/<session-flags>/config.toml:%s:0:0" /* of an event */

enum { QUESTION_ID = 2, ANSWER_TIMEOUT_MS = 60000 };

typedef struct Trust {
    EventHook hook;
    Str key;
    Str hash;
} Trust;

typedef LIST(Trust) TrustList;

/* "PreToolUse" is "pre_tool_use". */
static const char *in_snake_case(Arena *arena, Str name)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < name.length; i++) {
        if (i > 0 && ascii_is_upper(name.data[i]))
            buffer_add_char(&out, '_');
        buffer_add_char(&out, name.data[i]);
    }
    return str_to_c(arena, str_lower(arena, buffer_text(&out)));
}

static Trust guess(Arena *arena, EventHook hook)
{
    const char *event = in_snake_case(arena, hook.event);
    Buffer identity = {.arena = arena};
    buffer_format(&identity,
                  "{\"event_name\":\"%s\",\"hooks\":[{\"async\":false,\"command\":", event);
    json_quote(&identity, hook.line);
    buffer_format(&identity, ",\"timeout\":%d,\"type\":\"command\"}],\"matcher\":\"*\"}",
                  HOOK_TIMEOUT_SECONDS + hook.wait_seconds);
    unsigned char digest[SHA256_DIGEST_LENGTH] = {0};
    SHA256((const unsigned char *)identity.data, identity.length, digest);
    Buffer hash = {.arena = arena};
    buffer_add_c(&hash, "sha256:");
    for (size_t i = 0; i < sizeof(digest); i++)
        buffer_format(&hash, "%02x", digest[i]);
    return (Trust){hook, str_format(arena, FIRST_OVERRIDE_KEY, event), buffer_text(&hash)};
}

/* The user's configuration may have disabled a hook under the same key. */
static Str override_for(Arena *arena, TrustList trusts)
{
    Buffer out = {.arena = arena};
    FOR_EACH (const Trust, trust, trusts) {
        buffer_add_c(&out, trust == trusts.items ? "hooks.state={" : ",");
        json_quote(&out, trust->key);
        buffer_add_c(&out, "={enabled=true,trusted_hash=");
        json_quote(&out, trust->hash);
        buffer_add_char(&out, '}');
    }
    buffer_add_char(&out, '}');
    return buffer_text(&out);
}

typedef struct Listener {
    Arena *arena;
    const Value *answer;
} Listener;

static bool hear(Str line, void *context)
{
    Listener *listener = context;
    const Value *message = json_parse(listener->arena, line, JSON_LONE_SURROGATES, NULL);
    if (value_integer_or(value_get(message, "id"), -1) == QUESTION_ID)
        listener->answer = message;
    return listener->answer != NULL;
}

/* The hooks that Codex would load with the arguments so far; NULL when it does not say. */
static const Value *list_hooks(const AgentRun *run, const RunPlan *plan)
{
    Arena *arena = run->arena;
    const Host *host = run->host;
    StrList words = {0};
    for (size_t i = 0; i < plan->command.first_argument; i++)
        LIST_PUSH(arena, &words, plan->command.words.items[i]);
    LIST_PUSH(arena, &words, STR("app-server"));

    Buffer input = {.arena = arena};
    buffer_format(&input,
                  "{\"id\":1,\"method\":\"initialize\",\"params\":{\"clientInfo\":{\"name\":"
                  "\"" HOOK_NAME "\",\"version\":\"" SENTINEL_ENV_VERSION "\"}}}\n"
                  "{\"method\":\"initialized\"}\n"
                  "{\"id\":%d,\"method\":\"hooks/list\",\"params\":{\"cwds\":[",
                  QUESTION_ID);
    json_quote(&input, host->working_directory);
    buffer_add_c(&input, "]}}\n");

    ChildCommand codex = {run->program, words,
                          child_environment(arena, host, &run->environment, plan->variables)};
    /* This Codex is not confined, so it must not load what confined programs have compiled. */
    for (Str rest = STR("PYTHONPATH NODE_OPTIONS BUN_OPTIONS"), name;
         run->is_confined && str_next_word(&rest, &name);) {
        const char *variable = str_to_c(arena, name);
        environment_set(arena, &codex.environment, variable,
                        environment_get(&host->environment, variable));
    }
    Listener listener = {arena};
    dialogue_hold(arena,
                  &(Dialogue){codex, buffer_text(&input), ANSWER_TIMEOUT_MS, hear, &listener});
    MemberList folders = value_members(value_at(listener.answer, "result.data"));
    return folders.count ? value_get(folders.items[0].value, "hooks") : NULL;
}

static const Value *find_hook(const Value *hooks, Str command)
{
    MemberList items = value_members(hooks);
    FOR_EACH (const Member, item, items) {
        if (str_equal(value_text(value_get(item->value, "command")), command) &&
            str_is(value_text(value_get(item->value, "source")), "sessionFlags"))
            return item->value;
    }
    return NULL;
}

static bool will_run(const Value *hook)
{
    return value_is_true(value_get(hook, "enabled")) &&
           str_is(value_text(value_get(hook, "trustStatus")), "trusted");
}

static bool go_on_unconfirmed(const AgentRun *run, RunPlan *plan, Error *error)
{
    const char *cause =
        run->command.is_assumed ? "cannot be asked through a wrapper" : "did not answer when asked";
    if (run->fail_mode == FAIL_CLOSED)
        return fail(run->arena, error,
                    "Codex %s whether it will run the hook, and the fail mode is closed", cause);
    plan_warn(plan, "Codex %s whether it will run the hook; tool calls may be unguarded", cause);
    return true;
}

/* Takes Codex's word for each hook that it would skip. Says whether there was one. */
static bool correct(TrustList trusts, const Value *listed)
{
    bool is_corrected = false;
    FOR_EACH (Trust, trust, trusts) {
        const Value *hook = find_hook(listed, trust->hook.line);
        if (!hook || will_run(hook))
            continue;
        trust->key = value_text(value_get(hook, "key"));
        trust->hash = value_text(value_get(hook, "currentHash"));
        is_corrected = true;
    }
    return is_corrected;
}

bool codex_trust_hooks(const AgentRun *run, RunPlan *plan, EventHookList hooks, Error *error)
{
    Arena *arena = run->arena;
    TrustList trusts = {0};
    FOR_EACH (const EventHook, hook, hooks)
        LIST_PUSH(arena, &trusts, guess(arena, *hook));
    plan_add_argument(plan, STR("-c"));
    plan_add_argument(plan, override_for(arena, trusts));
    /* A wrapper may do things that must not be done twice. */
    const Value *listed = run->command.is_assumed ? NULL : list_hooks(run, plan);
    if (!listed)
        return go_on_unconfirmed(run, plan, error);

    if (correct(trusts, listed)) {
        plan->command.words.items[plan->command.first_argument - 1] = override_for(arena, trusts);
        listed = list_hooks(run, plan);
    }
    FOR_EACH (const EventHook, hook, hooks) {
        if (will_run(find_hook(listed, hook->line)))
            continue;
        if (str_is(hook->event, run->command.agent->hook_event))
            return fail(arena, error,
                        "Codex says that it will not run the hook, so it is not started; its "
                        "configuration may be broken, or an administrator's may allow only "
                        "managed hooks");
        plan_warn(plan,
                  "Codex will not run our %.*s hook, so the model is not told which rule has "
                  "denied a program",
                  STR_ARG(hook->event));
    }
    return true;
}
