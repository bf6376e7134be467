#include "guard/audit/secret_words.h"

#include "base/ascii.h"
#include "catalog/wrappers.h"
#include "guard/audit/command_sense.h"
#include "guard/audit/plain_words.h"
#include "guard/audit/secret_flags.h"
#include "guard/audit/word.h"

enum { DEEPEST_TEXT = 6, MOST_NAMES = 3 };

/* How much goes. */
typedef enum Care {
    CARE_NONE,
    CARE_ODD,   /* what looks like no word */
    CARE_ALL,   /* all but what is plainly no secret */
    CARE_VALUE, /* all but a reference to something kept elsewhere */
} Care;

typedef struct Sifter {
    Arena *arena;
    DroppedList *dropped;
    int depth;
    bool is_within_secret; /* the text is an argument of a command that handles one */
} Sifter;

/* Where a value stands. */
typedef struct Place {
    Care care;
    Str name;        /* of the flag, key or variable that it belongs to */
    TextKind kind;   /* should it be a text of its own */
    bool is_line;    /* a shell runs it */
    bool may_name;   /* it may be the name of a secret rather than the secret */
    bool is_mention; /* it is what says that a secret is handled */
    bool is_operand; /* nothing says that this very word is the secret */
} Place;

static bool *sift_text(Sifter sifter, Str text, TextKind kind, bool *hidden);

static bool *flags_from(const Sifter *sifter, LineWord *word, size_t start)
{
    if (!word->hidden)
        word->hidden = ARENA_ARRAY(sifter->arena, bool, word->value.length);
    return word->hidden + start;
}

static void hide(const Sifter *sifter, LineWord *word, Str part, DropCause cause)
{
    if (!part.length)
        return;
    memset(flags_from(sifter, word, (size_t)(part.data - word->value.data)), true, part.length);
    if (sifter->dropped)
        LIST_PUSH(sifter->arena, sifter->dropped, (Dropped){part, cause});
}

static void sift_inner(Sifter sifter, LineWord *word, Str part, TextKind kind, Care care)
{
    if (!part.length)
        return;
    if (++sifter.depth > DEEPEST_TEXT) {
        hide(&sifter, word, part, DROP_GUESSED);
        return;
    }
    sifter.is_within_secret = care >= CARE_ALL;
    sift_text(sifter, part, kind,
              flags_from(&sifter, word, (size_t)(part.data - word->value.data)));
}

static bool is_url(Str value)
{
    return str_take_while(&value, word_is_scheme_byte).length && str_starts_with(value, "://");
}

/* Its credentials, and parameters with a secret's name, are gone already. */
static void sift_url(const Sifter *sifter, LineWord *word, Str url, Care care)
{
    Str query;
    str_cut(url, "?", &url, &query);
    str_cut(url, "://", NULL, &url);
    str_cut(url, "/", NULL, &url);
    for (Str run; care >= CARE_ALL && str_next_run(&url, ascii_is_alphanumeric, &run);) {
        if (word_is_random(run))
            hide(sifter, word, run, DROP_GUESSED);
    }
    for (Str name, value; str_next_field(&query, '&', &value);) {
        str_cut(value, "=", &name, &value);
        if (!word_takes_name(name) &&
            (care >= CARE_ALL ? !word_is_common(value) : word_is_odd(value)))
            hide(sifter, word, value, DROP_GUESSED);
    }
}

static bool has_space(Str value)
{
    str_take_until(&value, ascii_is_space);
    return value.length > 0;
}

static bool is_plain(Str value, const Place *place, char quote)
{
    if (word_is_reference(value) && !(quote == '\'' && value.data[0] == '$' && value.length > 2))
        return true;
    if (place->care == CARE_VALUE)
        return value.length <= 2 || (ascii_is_digit(value.data[0]) && word_is_common(value));
    if (word_is_common(value) || word_is_place(value) || word_is_format(value))
        return true;
    if (word_takes_name(place->name) && word_is_label(value) &&
        (place->name.length > 2 || !word_is_odd(value)))
        return !secret_is_mentioned(place->name) || !word_is_odd(value);
    if (place->care == CARE_ODD)
        return !word_is_odd(value);
    return (place->may_name && (word_is_constant(value) || word_is_compound(value))) ||
           (place->is_mention && word_is_name(value));
}

/* Moves past each `NAME=`, which then says what the rest is. */
static void take_names(Str *value, Place *place)
{
    for (int count = 0; count < MOST_NAMES && !secret_has_name(place->name); count++) {
        Str rest = *value;
        Str name = word_take_assigned_name(&rest);
        if (!name.length || (place->care >= CARE_ALL && word_is_odd(name)))
            return;
        *value = rest;
        /* In `secret put db=VALUE`, the key is the user's own and says nothing. */
        if (place->care >= CARE_ALL && name.data[0] != '-' && word_takes_name(name) &&
            !str_is_one_of_any_case(name, "user username email host method type"))
            name = STR_EMPTY;
        *place = (Place){place->care, name, place->kind};
    }
}

/* Sifts a value that is a text of its own. False if it is none, or must be judged whole. */
static bool sift_as_text(const Sifter *sifter, LineWord *word, Str value, const Place *place)
{
    Str inner = value;
    if (word->quote != '\'' && str_take_suffix(&inner, ")") &&
        (str_take_prefix(&inner, "$(") || str_take_prefix(&inner, "<(") ||
         (!word->quote && str_take_prefix(&inner, "(")))) {
        sift_inner(*sifter, word, inner, TEXT_SHELL, place->care);
        return true;
    }
    bool is_structure = word_is_structure(value);
    if (!is_structure && !has_space(value) && !str_contains_any(value, "(' (\""))
        return false;
    TextKind kind = text_kind(value);
    bool is_program =
        place->is_line || (word_takes_program(place->name) && !secret_is_mentioned(place->name));
    if (place->care >= CARE_ALL && !is_structure && !is_program &&
        !(kind == TEXT_CODE && str_contains_any(value, "' \"") && secret_is_mentioned(value)))
        return word_is_harmless_header(value);
    if (kind != TEXT_CODE && is_program)
        kind = TEXT_SHELL;
    else if (kind != TEXT_SHELL && place->kind == TEXT_PROSE && !str_contains_any(value, "' \""))
        kind = TEXT_PROSE;
    else if (kind == TEXT_UNKNOWN || (kind == TEXT_PROSE && place->kind == TEXT_SHELL))
        kind = place->kind == TEXT_PROSE ? TEXT_PROSE : TEXT_SHELL;
    sift_inner(*sifter, word, value, kind, is_structure ? place->care : CARE_NONE);
    return true;
}

/* The second half of sed's s/OLD/NEW/. False for anything else. */
static bool sift_replacement(const Sifter *sifter, LineWord *word, Str value, Care care)
{
    char mark = str_at(value, 1);
    Str rest = str_skip(value, 2);
    Str old;
    if (!care || care == CARE_VALUE || value.data[0] != 's' || !ascii_is_among(mark, "/|#") ||
        !str_next_field(&rest, mark, &old) || str_find_char(rest, mark) == STR_NOT_FOUND)
        return false;
    Str replacement = str_slice(rest, 0, str_find_last_char(rest, mark));
    bool is_renaming =
        word_is_name(replacement) && secret_is_mentioned(replacement) && !word_is_constant(old);
    if (!is_renaming && !word_is_reference(replacement))
        hide(sifter, word, replacement, DROP_GUESSED);
    return true;
}

static void sift_value(const Sifter *sifter, LineWord *word, Str value, Place place)
{
    Str whole = value;
    if (!place.is_line)
        take_names(&value, &place);
    if (value.length < whole.length && secret_has_name(place.name)) {
        hide(sifter, word, value, DROP_NAMED);
        return;
    }
    if (word_takes_message(place.name))
        place = (Place){CARE_NONE, .kind = TEXT_PROSE};
    else if (place.care == CARE_ALL && str_is(place.name, "--body"))
        place.care = CARE_VALUE;
    else if (place.care && word_takes_value(place.name))
        place.care = place.care == CARE_ODD && place.name.length == 2 ? CARE_ODD : CARE_VALUE;
    else if (place.care == CARE_ODD && secret_is_mentioned(place.name))
        place.care = CARE_ALL;
    if (!value.length || sift_replacement(sifter, word, value, place.care) ||
        sift_as_text(sifter, word, value, &place) || !place.care)
        return;
    if (is_url(value) && !has_space(value) && place.care != CARE_VALUE)
        sift_url(sifter, word, value, place.care);
    else if (!is_plain(value, &place, word->quote))
        hide(sifter, word, value, place.is_operand ? DROP_GUESSED : DROP_NAMED);
}

static bool hide_flagged(const Sifter *sifter, unsigned *programs, Str previous, LineWord *word)
{
    size_t start = flag_find_secret(*programs, previous, word->value);
    if (start == STR_NOT_FOUND)
        *programs |= flags_of_program(word->value);
    else
        hide(sifter, word, str_skip(word->value, start), DROP_NAMED);
    return start != STR_NOT_FOUND;
}

/* Shell commands */

static Care care_for(Sense sense)
{
    return sense == SENSE_HANDLES ? CARE_ALL : (Care)(sense != SENSE_NONE);
}

static Place place_of(const Command *command, size_t index, bool is_fed_secret)
{
    const LineWord *word = &command->words[index];
    Str previous = index ? word[-1].value : STR_EMPTY;
    bool is_argument = index > command->program;
    Place place = {care_for(command->sense), .is_line = index == command->line, .is_operand = true};
    if (word->is_input || (command->passes_on && (is_argument || !command->has_program)))
        return (Place){is_fed_secret || (word->is_input && command->sense) ? CARE_ALL : CARE_NONE,
                       .kind = command->is_printed ? TEXT_PROSE : TEXT_SHELL};
    if (is_argument && (command->only_mentions || command->is_printed))
        return (Place){CARE_NONE, .kind = TEXT_PROSE, .is_line = place.is_line};
    if (command->only_reads)
        place.kind = TEXT_PROSE;
    if (word_is_flag(previous))
        place.name = previous;
    if (secret_has_name(place.name))
        place.name = STR_EMPTY;
    if (command->names_user && str_is_one_of(previous, "-p -P -w") &&
        !ascii_is_digit(str_at(word->value, 0)) && !word_is_reference(word->value))
        return (Place){CARE_ALL};
    if (place.care && index > 1 && str_is_one_of(word[-2].value, "--arg --argjson"))
        return (Place){CARE_ALL};
    place.is_mention = index == command->first_mention;
    place.may_name = index <= command->first_mention ||
                     (!word->quote && word_is_constant(word->value) && !secret_has_name(previous));
    /* In `secret set NAME VALUE`. */
    bool has_more = index + 1 < command->count && !word_is_flag(word[1].value);
    if (word_is_name(word->value) &&
        str_is_one_of(previous, has_more ? "set put create generic" : "generic"))
        place.name = STR("name");
    return place;
}

static bool is_program_or_subcommand(const Command *command, size_t index)
{
    if (index < command->program)
        return wrapper_next_named(command->words[index].value, NULL);
    return command->has_program && index <= command->last_subcommand;
}

static void sift_command(const Sifter *sifter, const Command *command, bool is_fed_secret)
{
    unsigned programs = 0;
    Str previous = STR_EMPTY;
    for (size_t i = 0; i < command->count; i++) {
        LineWord *word = &command->words[i];
        Str value = word->value;
        if (word->is_file)
            continue;
        bool is_flagged = !word->is_input && hide_flagged(sifter, &programs, previous, word);
        previous = is_flagged ? STR_EMPTY : value;
        if (is_flagged || word_is_flag(value))
            continue;
        Place place = place_of(command, i, is_fed_secret);
        if (is_program_or_subcommand(command, i))
            place.care = CARE_NONE;
        if (place.care && value.length > 2 && value.data[0] == '-' && !str_contains(value, "=") &&
            ascii_is_letter(value.data[1]) && !place.name.length && !command->passes_on) {
            place.name = str_slice(value, 0, 2);
            value = str_skip(value, 2);
        }
        sift_value(sifter, word, value, place);
    }
}

static void sift_commands(const Sifter *sifter, LineWords words)
{
    CommandList commands = commands_read(sifter->arena, words);
    Sense line = sifter->is_within_secret ? SENSE_HANDLES : SENSE_NONE;
    FOR_EACH (const Command, command, commands)
        line = command->sense > line ? command->sense : line;
    FOR_EACH (Command, command, commands) {
        /* What a substitution prints goes to the command around it. */
        command->passes_on |= sifter->is_within_secret && command->is_printed;
        command->is_printed &= !command->passes_on;
        bool is_fed_secret = line == SENSE_HANDLES || command->pipeline_mentions ||
                             (command->assigns && (line == SENSE_SHOWS || command->sense));
        sift_command(sifter, command, is_fed_secret);
    }
}

/* Statements and sentences */

static bool is_key(const LineWord *word)
{
    return word->after == ':' || word->after == '=';
}

static Care care_in_statement(const Sifter *sifter, LineWords words)
{
    Care care = sifter->is_within_secret ? CARE_ALL : CARE_NONE;
    for (size_t i = 0; i < words.count && care != CARE_ALL; i++) {
        const LineWord *word = &words.items[i];
        if (has_space(word->value) || !secret_is_mentioned(word->value) ||
            (i && str_is_one_of_any_case(word[-1].value, "primary foreign duplicate")))
            continue;
        bool is_shown = i + 1 < words.count && secret_has_name(word->value) &&
                        (word->value.data[0] == '-' || str_contains(word[1].value, "redacted"));
        care = is_shown ? CARE_ODD : CARE_ALL;
    }
    return care;
}

/* As in `IDENTIFIED BY x`, `<password>x`, `AUTH x` or "the password is x". */
static bool is_announced(const LineWord *word, size_t index, TextKind kind)
{
    if (!index)
        return false;
    Str name = word[-1].value;
    if (word->before)
        return word->before == '>' && word[-1].before == '<' && name.length &&
               name.data[0] != '/' && secret_has_name(name) && word->after == '<';
    if (index > 1 && str_is_one_of_any_case(name, "by is to as"))
        return str_is_one_of_any_case(word[-2].value, "identified password passphrase pin");
    if (kind == TEXT_PROSE && !word->quote)
        return str_is(name, "AUTH");
    return str_is_one_of_any_case(name, "password passphrase");
}

static void sift_statement(const Sifter *sifter, LineWords words, TextKind kind)
{
    Care care = care_in_statement(sifter, words);
    unsigned programs = 0;
    Str previous = STR_EMPTY;
    for (size_t i = 0; i < words.count; i++) {
        LineWord *word = &words.items[i];
        Str value = word->value;
        bool is_flagged = hide_flagged(sifter, &programs, previous, word);
        previous = is_flagged ? STR_EMPTY : value;
        if (is_flagged || word_is_flag(value))
            continue;
        bool is_literal = kind == TEXT_CODE && !is_key(word) &&
                          (word->quote || (word->before && ascii_is_digit(str_at(value, 0))));
        Place place = {is_literal || !care ? care : CARE_ODD, .is_operand = true};
        if (is_literal && i && (is_key(&word[-1]) || word_is_flag(word[-1].value)))
            place.name = word[-1].value;
        else if (is_literal && i && str_is_one_of_any_case(word[-1].value, "user for"))
            place.name = STR("user");
        if (sifter->is_within_secret && !secret_has_name(place.name) &&
            (word_is_odd(value) || !str_starts_with(place.name, "user")))
            place.name = STR_EMPTY;
        place.may_name = word_is_constant(value);
        place.is_mention = i && (str_is(word[-1].value, "require") ||
                                 (word->before == '[' && secret_is_mentioned(value)));
        if (is_announced(word, i, kind))
            place = (Place){word->quote ? CARE_VALUE : CARE_ALL};
        if (secret_has_name(place.name) && word->quote)
            place = (Place){CARE_VALUE};
        sift_value(sifter, word, value, place);
    }
}

static bool *sift_text(Sifter sifter, Str text, TextKind kind, bool *hidden)
{
    LineWords words = loose_line_read(sifter.arena, text, kind);
    if (kind == TEXT_SHELL)
        sift_commands(&sifter, words);
    else
        sift_statement(&sifter, words, kind);
    if (!hidden)
        hidden = ARENA_ARRAY(sifter.arena, bool, text.length);
    loose_line_mark(text, words, hidden);
    return hidden;
}

bool *secret_words_in_text(Arena *arena, Str text, TextKind kind, DroppedList *dropped)
{
    return sift_text((Sifter){arena, dropped}, text, kind, NULL);
}

void secret_words_in_substitution(Arena *arena, Str text, DroppedList *dropped)
{
    str_take_prefix(&text, "$(");
    str_take_suffix(&text, ")");
    sift_text((Sifter){arena, dropped, .is_within_secret = true}, text, TEXT_SHELL, NULL);
}

bool *secret_words_in_argument(Arena *arena, Str key, Str text, bool handles_secret)
{
    LineWord word = {text, .quote = '"'};
    Place place = {handles_secret ? CARE_ALL : CARE_NONE, key, .may_name = word_takes_name(key)};
    /* Most tools take a phrase to search for or to show, and say so when they take a command. */
    place.kind = TEXT_PROSE;
    sift_value(&(Sifter){arena}, &word, text, place);
    return word.hidden;
}

bool **secret_words_in_command(Arena *arena, StrList words, DroppedList *dropped)
{
    LineWords line = {ARENA_ARRAY(arena, LineWord, words.count), words.count};
    for (size_t i = 0; i < words.count; i++)
        line.items[i] = (LineWord){words.items[i]};
    sift_commands(&(Sifter){arena, dropped}, line);
    bool **hidden = ARENA_ARRAY(arena, bool *, words.count);
    for (size_t i = 0; i < words.count; i++)
        hidden[i] = line.items[i].hidden;
    return hidden;
}
