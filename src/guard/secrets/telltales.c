#include "guard/secrets/telltales.h"

#include "base/ascii.h"
#include "formats/dotenv.h"
#include "formats/encoding.h"
#include "formats/git_patch.h"
#include "guard/audit/redact.h"
#include "guard/audit/redact_text.h"
#include "guard/secrets/stand_in.h"

enum {
    MOST_VALUES = 512,
    LONGEST_PLAIN_WORD = 11, /* `postgres` may be a password, but is no sign of one */
    RUN_START = 12,          /* no run that is learnt is shorter */
    OVERLAP = 256,           /* of the pieces in which a long line is read */
};

typedef struct KnownRun {
    Str text;
    const struct KnownRun *next; /* with the same start */
} KnownRun;

static Str as_text(Arena *arena, Str bytes)
{
    Str text;
    return encoding_decode(arena, bytes, &text, NULL, NULL) ? text : bytes;
}

/* What the log would leave out of the line. */
static DroppedList suspects_in(Arena *arena, Str line)
{
    DroppedList suspects = {0};
    for (; line.length; line = str_skip(line, REDACTED_TEXT_LIMIT))
        redact_known_and_list(arena, str_slice(line, 0, REDACTED_TEXT_LIMIT + OVERLAP), SIZE_MAX,
                              &suspects);
    return suspects;
}

/* Anywhere in it and in any case, as a flag may come before it and a host's name is lowered. */
static bool holds_known_run(const Telltales *telltales, Arena *scratch, Str run)
{
    if (run.length < RUN_START)
        return false;
    for (Str rest = str_lower(scratch, run); rest.length >= RUN_START; rest = str_skip(rest, 1)) {
        for (const KnownRun *known = map_get(&telltales->runs, str_slice(rest, 0, RUN_START));
             known; known = known->next) {
            if (str_has_prefix(rest, known->text))
                return true;
        }
    }
    return false;
}

static void learn_runs(Telltales *telltales, Arena *scratch, Str text)
{
    for (Str run; str_next_run(&text, ascii_is_alphanumeric, &run);) {
        if (!dotenv_has_generated_text(run) || holds_known_run(telltales, scratch, run))
            continue;
        KnownRun *known = ARENA_NEW(telltales->arena, KnownRun);
        known->text = str_lower(telltales->arena, run);
        void **slot =
            map_slot(telltales->arena, &telltales->runs, str_slice(known->text, 0, RUN_START));
        known->next = *slot;
        *slot = known;
    }
}

static bool is_distinctive(Str value)
{
    return value.length > LONGEST_PLAIN_WORD ||
           (value.length >= SHORTEST_SECRET && !str_has_only(value, ascii_is_letter));
}

static void add_value(Telltales *telltales, Str value)
{
    StrList *values = &telltales->values;
    if (!value.length || values->count == MOST_VALUES || str_list_contains(*values, value))
        return;
    value = str_copy(telltales->arena, value);
    LIST_PUSH(telltales->arena, values, value);
    Str *place = &values->items[values->count - 1];
    for (; place > values->items && place[-1].length < value.length; place--)
        *place = place[-1];
    *place = value;
}

/* A value that could be any word is known only with the rest of its line. */
static void learn_value(Telltales *telltales, Arena *scratch, Str value, Str line)
{
    learn_runs(telltales, scratch, value);
    if (str_has_only(value, ascii_is_alphanumeric) && dotenv_has_generated_text(value))
        return;
    Str known = is_distinctive(value) ? value : str_trim(line);
    add_value(telltales, known);
    add_value(telltales, str_replace(scratch, known, "'", STR("'\\''"))); /* in a logged line */
}

static void learn_line(Telltales *telltales, Arena *scratch, Str line)
{
    DroppedList suspects = suspects_in(scratch, line);
    FOR_EACH (const Dropped, suspect, suspects) {
        Str value = suspect->value;
        if (str_contains(line, "://")) /* user:password */
            value = str_skip(value, str_find_char(value, ':') + 1);
        if (!str_starts_with(value, "-----") && !str_starts_with(value, "${"))
            learn_value(telltales, scratch, value, line);
    }
    Str rest;
    Str password; /* as in a .netrc */
    if (!str_starts_with(line, "#") && str_cut(line, "password ", NULL, &rest) &&
        str_next_word(&rest, &password) && is_distinctive(password))
        learn_value(telltales, scratch, password, line);
}

void telltales_learn_file(Telltales *telltales, Arena *scratch, Str contents)
{
    Str text = as_text(scratch, contents);
    if (!str_trim(text).length)
        return;
    map_add(telltales->arena, &telltales->files,
            str_copy(telltales->arena, git_blob_digest(scratch, str_trim(text))));
    learn_runs(telltales, scratch, text);
    for (Str line; str_next_line(&text, &line);)
        learn_line(telltales, scratch, line);
}

void telltales_learn_environment(Telltales *telltales, const Environment *environment)
{
    Secrets secrets = secrets_from_environment(telltales->arena, environment);
    FOR_EACH (const Str, value, secrets.values)
        learn_value(telltales, telltales->arena, *value, STR_EMPTY);
}

static bool is_code_byte(char byte)
{
    return ascii_is_space(byte) || ascii_is_among(byte, "()[]{}<>");
}

/* Source code is full of `token = next()` and `password: string`. */
static bool is_credential(Str value)
{
    if (str_starts_with(value, "-----"))
        return str_contains(value, "PRIVATE KEY");
    Str scheme;
    Str rest;
    if (str_cut(value, " ", &scheme, &rest) && str_is_one_of_any_case(scheme, "basic bearer token"))
        value = rest;
    Str word = str_take_until(&value, is_code_byte);
    return str_at(value, 0) != '(' && !str_starts_with(word, "$") &&
           str_has_some(word, ascii_is_digit) && looks_like_key(word);
}

static bool shows_credential(Str text)
{
    Arena scratch = {0};
    bool shows = false;
    for (Str line; !shows && str_next_line(&text, &line); arena_reset(&scratch)) {
        DroppedList suspects = suspects_in(&scratch, line);
        FOR_EACH (const Dropped, suspect, suspects)
            shows = shows || is_credential(suspect->value);
    }
    arena_free(&scratch);
    return shows;
}

bool telltales_occur_in(const Telltales *telltales, Arena *scratch, Str contents)
{
    Str text = as_text(scratch, contents);
    if (map_get(&telltales->files, git_blob_digest(scratch, str_trim(text))))
        return true;
    for (Str rest = text, run; str_next_run(&rest, ascii_is_alphanumeric, &run);) {
        if (holds_known_run(telltales, scratch, run))
            return true;
    }
    FOR_EACH (const Str, value, telltales->values) {
        if (str_find(text, *value) != STR_NOT_FOUND)
            return true;
    }
    return shows_credential(text);
}

Str telltales_conceal(const Telltales *telltales, Arena *arena, Str text)
{
    text = secrets_replace(arena, &(Secrets){telltales->values}, text, STR(REDACTED));
    Buffer out = {.arena = arena};
    size_t copied = 0;
    for (Str rest = text, run; str_next_run(&rest, ascii_is_alphanumeric, &run);) {
        if (!holds_known_run(telltales, arena, run))
            continue;
        size_t start = (size_t)(run.data - text.data);
        buffer_add(&out, str_slice(text, copied, start));
        buffer_add_c(&out, REDACTED);
        copied = start + run.length;
    }
    return copied ? str_concat(arena, buffer_text(&out), str_skip(text, copied)) : text;
}

Str telltales_redact_path(Arena *arena, Str path)
{
    return shows_credential(path) ? redact_name(arena, NULL, path) : path;
}
