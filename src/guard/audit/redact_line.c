/* Redaction of commands and other text with words of its own: first what redact_name removes, and
 * then the words that may be a secret. */
#include "guard/audit/redact.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/quote.h"
#include "guard/audit/redact_text.h"
#include "guard/audit/secret_words.h"
#include "guard/audit/word.h"

/* Of a line, without its here-documents, in which the secrets of its expansions are looked for. */
enum { LEARNING_LIMIT = 16 * REDACTED_TEXT_LIMIT };

/* Quotes inside what is hidden stay, so that they are still paired. */
static Str without_hidden(Arena *arena, Str text, const bool *hidden)
{
    if (!hidden || !memchr(hidden, true, text.length))
        return text;
    Buffer out = {.arena = arena};
    bool is_marked = false;
    for (size_t at = 0; at < text.length; at++) {
        if (!hidden[at])
            buffer_add_char(&out, text.data[at]);
        else if (!is_marked)
            buffer_add_c(&out, REDACTED);
        is_marked =
            hidden[at] || (is_marked && (ascii_is_quote(text.data[at]) || text.data[at] == '\\'));
    }
    return buffer_text(&out);
}

static Str sift(Arena *arena, Str text, DroppedList *dropped)
{
    /* A shell line with a call in it is broken, or PowerShell's. */
    bool is_code = text_kind(text) == TEXT_CODE && !str_contains_any(text, "| &&");
    bool *hidden = secret_words_in_text(arena, text, is_code ? TEXT_CODE : TEXT_SHELL, dropped);
    return without_hidden(arena, text, hidden);
}

Str redact_text(Arena *arena, const Secrets *secrets, Str text)
{
    return redact_bound(arena, sift(arena, redact_known(arena, secrets, text), NULL), text.length);
}

Str redact_argument(Arena *arena, const Secrets *secrets, Str key, Str text, bool handles_secret)
{
    if (str_is_one_of(key, "command cmd full_command") && !handles_secret)
        return redact_text(arena, secrets, text);
    Str known = redact_known(arena, secrets, text);
    bool *hidden = secret_words_in_argument(arena, key, known, handles_secret);
    return redact_bound(arena, without_hidden(arena, known, hidden), text.length);
}

static StrList sift_words(Arena *arena, StrList words, DroppedList *dropped)
{
    bool **hidden = secret_words_in_command(arena, words, dropped);
    for (size_t i = 0; i < words.count; i++)
        words.items[i] = without_hidden(arena, words.items[i], hidden[i]);
    return words;
}

StrList redact_words(Arena *arena, const Secrets *secrets, StrList words)
{
    StrList known = {0};
    FOR_EACH (const Str, word, words)
        LIST_PUSH(arena, &known, redact_known(arena, secrets, *word));
    StrList redacted = sift_words(arena, known, NULL);
    for (size_t i = 0; i < words.count; i++)
        redacted.items[i] = redact_bound(arena, redacted.items[i], words.items[i].length);
    return redacted;
}

Str redact_command(Arena *arena, const Secrets *secrets, StrList words)
{
    return redact_cut(arena,
                      quote_command(arena, SHELL_POSIX, redact_words(arena, secrets, words)));
}

/* `TOKEN=$(cat FILE)` and `token: x; cat FILE` lose more than their secrets, and what those
 * commands touch must still be told. */
static DroppedList without_commands(Arena *arena, DroppedList list)
{
    static const char *const operators[] = {"; ", " && ", " | "};
    DroppedList values = {0};
    FOR_EACH (const Dropped, dropped, list) {
        Str rest = dropped->value;
        for (size_t start; (start = str_find(rest, STR("$("))) != STR_NOT_FOUND;) {
            size_t end = start + word_bracketed_length(str_skip(rest, start));
            LIST_PUSH(arena, &values, (Dropped){str_slice(rest, 0, start), dropped->cause});
            secret_words_in_substitution(arena, str_slice(rest, start, end), &values);
            rest = str_skip(rest, end);
        }
        for (size_t i = 0; dropped->cause == DROP_NAMED && i < COUNT_OF(operators); i++)
            str_cut(rest, operators[i], &rest, NULL);
        if (!str_starts_with(rest, "`"))
            LIST_PUSH(arena, &values, (Dropped){rest, dropped->cause});
    }
    return values;
}

LineSecrets redact_learn(Arena *arena, Str line, StrList argv)
{
    DroppedList dropped = {0};
    StrList known = {0};
    for (size_t i = 0, used = 0; i < argv.count && used < LEARNING_LIMIT; i++) {
        LIST_PUSH(arena, &known,
                  redact_known_and_list(arena, argv.items[i], LEARNING_LIMIT, &dropped));
        used += known.items[i].length + 1;
    }
    Str shown =
        argv.count
            ? str_join(arena, sift_words(arena, known, &dropped), " ")
            : sift(arena, redact_known_and_list(arena, line, LEARNING_LIMIT, &dropped), &dropped);
    FOR_EACH (Dropped, each, dropped)
        each->value = str_slice(each->value, 0, LEARNING_LIMIT);
    return (LineSecrets){without_commands(arena, dropped), shown};
}
