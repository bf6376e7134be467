#include "fuzz/target.h"

#include "formats/json.h"
#include "guard/audit/redact.h"

#define SECRET "zq7xw9kj"

static bool is_clean(Str text)
{
    return !str_contains(text, SECRET);
}

static void check_known_secret(Arena *arena, Str before, Str after)
{
    Str known = STR(SECRET);
    Secrets secrets = {.values = {&known, 1}};
    Str text = str_concat(arena, str_concat(arena, before, known), after);
    Str redacted = redact_text(arena, &secrets, text);
    REQUIRE(is_clean(redacted));
    REQUIRE(redacted.length < 2 * (size_t)REDACTED_TEXT_LIMIT);
    REQUIRE(is_clean(redact_name(arena, &secrets, text)));

    StrList words = str_words(arena, text);
    REQUIRE(redact_words(arena, &secrets, words).count == words.count);
    REQUIRE(is_clean(redact_command(arena, &secrets, words)));

    const Value *value = json_parse(arena, text, JSON_STRICT, NULL);
    Str arguments = redact_arguments(arena, &secrets, before, value, (StrList){0});
    REQUIRE(is_clean(arguments));
    REQUIRE(value_is(json_parse(arena, arguments, JSON_STRICT, NULL), VALUE_OBJECT));
}

/* Whatever follows it, a secret that only its line gives away is gone from the line and from what
 * the line expands to. */
static void check_told_secret(Arena *arena, Str input)
{
    Str line = str_concat(arena, STR("API_KEY=" SECRET "; "), input);
    REQUIRE(is_clean(redact_text(arena, NULL, line)));
    LineSecrets learnt = redact_learn(arena, line, (StrList){0});
    const Secrets *secrets = secrets_with_line(arena, NULL, &learnt, STR_EMPTY, true);
    REQUIRE(is_clean(redact_name(arena, secrets, str_concat(arena, input, STR(SECRET)))));

    StrList words = str_words(arena, str_concat(arena, STR("tool login " SECRET " "), input));
    REQUIRE(is_clean(redact_command(arena, NULL, words)));
}

static void fuzz_one(Arena *arena, Str input)
{
    size_t middle = input.length / 2;
    check_known_secret(arena, STR_EMPTY, input);
    check_known_secret(arena, str_slice(input, 0, middle), str_skip(input, middle));
    /* Inside the last string, so that JSON stays JSON. */
    size_t quote = str_find_last_char(input, '"');
    check_known_secret(arena, str_slice(input, 0, quote), str_skip(input, quote));
    if (is_clean(str_lower(arena, input)))
        check_told_secret(arena, input);
}
