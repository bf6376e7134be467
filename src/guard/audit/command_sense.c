#include "guard/audit/command_sense.h"

#include "base/ascii.h"
#include "guard/audit/plain_words.h"
#include "guard/audit/secret_flags.h"
#include "guard/audit/secrets.h"
#include "guard/audit/word.h"
#include "shell/syntax.h"
#include "shell/wrapped.h"

enum { MOST_SUBCOMMANDS = 2, LAST_VERB = 4 };

#define READING_VERBS                                                                             \
    "build check checkout delete describe diff down get inspect install issue lint list logout "  \
    "logs ls pr pull pytest remove restart rm rollout search show status stop test uninstall up " \
    "view"
#define WRITING_VERBS "add create insert login put set store write"

static bool is_assignment(Str word)
{
    return word_take_assigned_name(&word).length > 0;
}

static size_t index_of(const Command *command, Str word)
{
    size_t index = 0;
    while (index < command->count && command->words[index].value.data != word.data)
        index++;
    return index;
}

/* Looks through assignments, keywords and wrappers. */
static void find_program(Arena *arena, Command *command)
{
    StrList words = {0};
    for (size_t i = 0; i < command->count; i++) {
        const LineWord *word = &command->words[i];
        if (!word->is_file && !word->is_input &&
            (words.count ||
             !(is_assignment(word->value) ||
               str_is_one_of_any_case(word->value, "! if then else elif do while until export "
                                                   "local declare readonly"))))
            LIST_PUSH(arena, &words, word->value);
    }
    command->program = command->line = command->count;
    command->assigns = !words.count || str_is(words.items[0], "for") ||
                       (words.count > 1 && str_is(words.items[1], "="));
    if (!words.count)
        return;
    Wrapped wrapped;
    for (int depth = 0;
         depth < SHELL_DEPTH_LIMIT &&
         wrapped_read(arena, program_base_name(words.items[0]), words_after(words, 1), &wrapped);
         depth++) {
        if (wrapped.option_line.length || wrapped.line_words.count)
            command->line =
                index_of(command, wrapped.option_line.length ? wrapped.option_line
                                                             : wrapped.line_words.items[0]);
        if (command->line < command->count || !wrapped.command.count)
            break;
        words = wrapped.command;
    }
    command->program = index_of(command, words.items[0]);
    /* PowerShell pipes a bare string. */
    command->has_program = command->program < command->count &&
                           !(words.count == 1 && command->words[command->program].quote);
    command->only_mentions = program_only_mentions(words);
    command->is_printed = program_prints(words.items[0]);
}

static bool is_subcommand_byte(char byte)
{
    return ascii_is_lower(byte) || ascii_is_among(byte, "-_:");
}

static bool is_subcommand(const LineWord *word)
{
    Str rest = word->value;
    str_take_while(&rest, is_subcommand_byte);
    return !rest.length && !word->quote && !word->is_input &&
           ascii_is_lower(str_at(word->value, 0));
}

static bool only_reads(const Command *command)
{
    size_t seen = 0;
    for (size_t i = command->program; i < command->count && seen < LAST_VERB; i++) {
        Str word = command->words[i].value;
        Str previous = i ? command->words[i - 1].value : STR_EMPTY;
        Str verb;
        if (str_starts_with(word, "-") ||
            (str_starts_with(previous, "-") && !str_is_one_of(word, "pytest")))
            continue;
        seen++;
        if (!word_is_name(word) || str_contains(word, ".") || !word_next_part(&word, &verb))
            continue;
        /* `check-password` is given one. */
        if (str_is_one_of_any_case(verb, "check test") && i == command->first_mention &&
            word.length && word.data[0] != ':')
            return false;
        if (str_is_one_of_any_case(verb, READING_VERBS))
            return true;
        if (str_is_one_of_any_case(verb, WRITING_VERBS) ||
            (i == command->first_mention && (i == command->program || word.length)))
            return false;
    }
    return false;
}

static Sense sense_of_flag(const Command *command, size_t index)
{
    Str flag = command->words[index].value;
    if (index + 1 == command->count || command->words[index + 1].is_input)
        return SENSE_HANDLES;
    Str next = command->words[index + 1].value;
    Str rest = flag;
    Str verb;
    word_next_part(&rest, &verb);
    /* After `--set-password USER`, `--auth basic` or `--key NAME`, the secret is still to come. */
    bool takes_more = str_is_one_of_any_case(verb, WRITING_VERBS " change reset with") ||
                      str_is_one_of(flag, "--secret --key --auth") ||
                      (next.length && next.data[0] != '$' &&
                       (word_is_reference(next) || word_is_place(next) || word_is_constant(next) ||
                        word_is_compound(next)));
    return flag_find_secret(0, flag, next) == 0 && !takes_more && !str_is(next, "stdin")
               ? SENSE_SHOWS
               : SENSE_HANDLES;
}

static Sense sense_of_word(const Command *command, size_t index)
{
    const LineWord *word = &command->words[index];
    Str value = word->value;
    bool is_shown = str_contains(value, REDACTED);
    if (!secret_is_mentioned(value) || str_is_one_of(value, "pwd $PWD $(pwd)"))
        return is_shown ? SENSE_SHOWS : SENSE_NONE;
    Str rest = value;
    Str name = word_take_assigned_name(&rest);
    if (is_shown || (name.length && secret_has_name(name)))
        return SENSE_SHOWS;
    if (name.length && name.data[0] == '-' &&
        secret_is_mentioned(word_is_name(rest) ? value : name))
        return SENSE_HANDLES;
    bool is_argument = index > command->program;
    rest = value;
    str_take_until(&rest, ascii_is_space);
    if (name.length || rest.length || word->is_file ||
        (str_starts_with(value, "$") && !str_contains(value, "/")) || word_is_structure(value) ||
        (is_argument && (command->only_mentions || command->is_printed)))
        return SENSE_MENTIONS;
    if (value.data[0] == '-')
        return sense_of_flag(command, index);
    /* A file in such a folder is only a file, but "secret/app" may be where one is put. */
    Str base = program_base_name(value);
    return secret_is_mentioned(base) || (is_argument && !str_contains(base, ".")) ? SENSE_HANDLES
                                                                                  : SENSE_MENTIONS;
}

/* "mysecret" mentions one too, but gives way to a later word that is more surely no secret. */
static bool has_common_mention(Str word)
{
    for (Str part; word_next_part(&word, &part);) {
        if (word_is_common(part) && secret_is_mentioned(part))
            return true;
    }
    return false;
}

static void read_command(Arena *arena, Command *command)
{
    find_program(arena, command);
    command->first_mention = command->count;
    unsigned programs = 0;
    Str previous = STR_EMPTY;
    bool is_redirected = false;
    bool is_settled = false;
    for (size_t i = 0; i < command->count; i++) {
        const LineWord *word = &command->words[i];
        Str glued;
        Sense sense = SENSE_SHOWS;
        if (flag_read(programs, word->value, &glued) == OPERAND_INPUT && i < command->program)
            sense = SENSE_HANDLES;
        else if (flag_find_secret(programs, previous, word->value) == STR_NOT_FOUND)
            sense = sense_of_word(command, i);
        previous = word->value;
        programs |= flags_of_program(word->value);
        if (sense == SENSE_HANDLES && !is_settled) {
            is_settled = i <= command->program || has_common_mention(word->value);
            if (is_settled || command->first_mention == command->count)
                command->first_mention = i;
        }
        command->sense = sense > command->sense ? sense : command->sense;
        command->names_user |=
            i > command->program && str_is_one_of(word->value, "-u -U --user --username -username");
        is_redirected |= word->is_file && !ascii_is_digit(str_at(word->value, 0));
    }
    command->only_reads = only_reads(command);
    if (command->only_reads && command->sense == SENSE_HANDLES)
        command->sense = SENSE_MENTIONS;

    size_t last = command->program;
    while (last + 1 < command->count && last < command->first_mention && !command->is_printed &&
           last - command->program < MOST_SUBCOMMANDS && is_subcommand(&command->words[last + 1]))
        last++;
    command->last_subcommand = last;

    const LineWord *end = &command->words[command->count - 1];
    command->passes_on =
        command->assigns || ((command->is_printed || !command->has_program) &&
                             (is_redirected || end->end == '|' || end->is_in_group ||
                              str_is(command->words[0].value, "send")));
}

CommandList commands_read(Arena *arena, LineWords words)
{
    CommandList commands = {0};
    size_t pipeline = 0;
    bool mentions = false;
    for (size_t start = 0, end = 1; start < words.count; start = end++) {
        while (end < words.count && !words.items[end - 1].end)
            end++;
        Command command = {words.items + start, end - start};
        read_command(arena, &command);
        LIST_PUSH(arena, &commands, command);
        /* What is passed on is judged by where it goes. */
        for (size_t i = 0; command.sense && i < command.count; i++)
            mentions |= command.words[i].is_file
                            ? secret_is_mentioned(command.words[i].value)
                            : !command.passes_on && command.sense != SENSE_SHOWS;
        if (words.items[end - 1].end == '|' && end < words.count)
            continue;
        for (; pipeline < commands.count; pipeline++)
            commands.items[pipeline].pipeline_mentions = mentions;
        mentions = false;
    }
    return commands;
}
