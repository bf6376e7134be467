/* A secret stays out of any .env text and any response, however that is cut into pieces. */
#include "fuzz/target.h"

#include "guard/secrets/env_text.h"
#include "guard/secrets/injection.h"
#include "guard/secrets/stand_in.h"

#define REAL "sk_live_Real/Value+0"
#define ENCODED "sk_live_Real%2FValue%2B0"

static void check_stand_in(Arena *arena, Str value)
{
    Str stand_in = stand_in_for(arena, STR("KEY"), value, 0);
    REQUIRE(value.length < SHORTEST_SECRET || stand_in.length == value.length);
    REQUIRE(!str_contains_any(stand_in, "\" ' ` $ \\ #") && !str_contains(stand_in, "\n"));
}

static void check_file(Arena *arena, Vault *vault, Str text)
{
    MaskedText masked = env_text_mask(arena, &(Masking){vault, .keeps = true}, text);
    REQUIRE(!str_contains_any(masked.text, REAL " " ENCODED));
    REQUIRE(masked.is_unclear || str_contains_any(text, "KEY " REAL " " ENCODED) ||
            str_equal(masked.text, text));
}

static void check_response(Arena *arena, const Vault *vault, Str text, size_t step)
{
    Url url = {STR("https"), .host = STR("a.test")};
    SwapList echoes = inject_secrets(vault, arena, &(HttpHead){0}, &url).echoes;
    SwapStream *stream = swap_stream_create(arena, echoes);
    Buffer out = {.arena = arena};
    for (size_t at = 0; at < text.length; at += step)
        buffer_add(&out, swap_stream_add(stream, str_slice(text, at, at + step)));
    buffer_add(&out, swap_stream_finish(stream));
    REQUIRE(out.length == text.length && !str_contains(buffer_text(&out), REAL));
}

static void fuzz_one(Arena *arena, Str input)
{
    Url place = {STR("https"), .host = STR("a.test")};
    SecretEntry secret = {STR("KEY"), {&place, 1}};
    RuleSet set = {.secrets = {&secret, 1}};
    Vault *vault = vault_create(arena, (RuleSetList){&set, 1});
    vault_keep(vault, arena, vault_find_secret(vault, secret.name), STR(REAL), STR_EMPTY);
    Str text = str_replace(arena, input, "@", STR(REAL));
    check_stand_in(arena, input);
    check_file(arena, vault, text);
    check_response(arena, vault, text, 1 + input.length % 23);
    vault_free(vault);
}
