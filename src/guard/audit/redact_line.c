/* Redaction of commands and other text with words of its own: first what redact_name removes, and
 * then the words that may be a secret. */
#include "guard/audit/redact.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/quote.h"
#include "guard/audit/redact_text.h"
#include "guard/audit/secret_words.h"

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

LineSecrets redact_learn(Arena *arena, Str line, StrList argv)
{
    LineSecrets learnt = {0};
    if (!argv.count) {
        Str known = redact_known_and_list(arena, line, LEARNING_LIMIT, &learnt.dropped);
        learnt.shown = sift(arena, known, &learnt.dropped);
        return learnt;
    }
    StrList known = {0};
    for (size_t i = 0, used = 0; i < argv.count && used < LEARNING_LIMIT; i++) {
        LIST_PUSH(arena, &known,
                  redact_known_and_list(arena, argv.items[i], LEARNING_LIMIT, &learnt.dropped));
        used += known.items[i].length + 1;
    }
    learnt.shown = str_join(arena, sift_words(arena, known, &learnt.dropped), " ");
    return learnt;
}
