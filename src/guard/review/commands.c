#include "guard/review/commands.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "catalog/wrappers.h"
#include "formats/abridge.h"
#include "guard/audit/proposal.h"
#include "guard/gate/user_answer.h"
#include "platform/path.h"

/* Any word of a line. */
#define WEIGHTY_WORDS                                                                           \
    "rm rmdir shred truncate dd reset clean rebase restore push publish deploy upload release " \
    "apply destroy delete drop migrate install uninstall sudo kill pkill curl wget ssh scp rsync"

/* A command's program, or the word after it. */
#define LOOKING_PROGRAMS                                                                      \
    "basename cat cd cut date diff dirname du echo expr file find grep head id ls nl printf " \
    "pwd readlink realpath rg sort stat tail test tr tree true uname uniq wc which"
#define LOOKING_SUBCOMMANDS "status diff log show blame ls-files rev-parse --version --help"

enum {
    LONGEST_LEAD = 12,   /* of a command before its weighty word, as in `git push` */
    SHORTEST_PIECE = 14, /* of a line that is cut in several places */
};

/* In the order in which they give way. */
typedef enum Weight {
    WEIGHT_NONE, /* it is only counted */
    WEIGHT_LOOKS,
    WEIGHT_HEAVY_IN_TURN,
    WEIGHT_USUAL,
    WEIGHT_HEAVY,
    WEIGHT_COUNT,
} Weight;

static Witness witness_of(const AuditRecord *record)
{
    if (source_is_agent(record->source))
        return WITNESS_AGENT;
    return str_is(record->source, SOURCE_KERNEL) ? WITNESS_KERNEL : WITNESS_HOOK;
}

/* The log has no parents, so this goes by the executable that first started anything. */
static bool is_own_program(RunCommands *commands, Arena *arena, Str program)
{
    if (!commands->own_program.length ||
        wrapper_is(path_name(commands->own_program), WRAPPER_COMMAND))
        commands->own_program = str_copy(arena, program);
    return str_equal(commands->own_program, program);
}

/* LINE, of `sh -c LINE`; or nothing. */
static Str line_for_shell(Arena *scratch, const AuditRecord *record)
{
    Str program;
    Str rest;
    if (!str_cut(record->target, " -c ", &program, &rest) ||
        !wrapper_is(path_name(program), WRAPPER_POSIX_SHELL))
        return STR_EMPTY;
    StrList words = record_example(scratch, record).words;
    return words.count == 3 ? words.items[2] : STR_EMPTY;
}

/* A shell that looks a program up starts it by its whole path, which is not what was typed. */
static Str without_bin_folder(Str line)
{
    Str rest = line;
    Str folder = path_parent(str_take_until(&rest, ascii_is_space));
    bool is_usual = path_is_absolute(folder) && str_ends_with(folder, "/bin");
    return is_usual ? str_skip(line, folder.length + 1) : line;
}

void commands_add(RunCommands *commands, Arena *arena, Arena *scratch, const AuditRecord *record,
                  const Value *arguments)
{
    Witness witness = witness_of(record);
    commands->has_agent |= witness == WITNESS_AGENT;
    if (!str_is(record->action_type, ACTION_COMMAND_EXEC) ||
        str_equal(record->answer, user_answer_name(USER_PROMPT)))
        return;
    bool is_direct = witness != WITNESS_KERNEL ||
                     is_own_program(commands, arena, value_text(value_get(arguments, "program")));
    Str line = witness == WITNESS_AGENT ? value_text(value_get(arguments, "command"))
                                        : line_for_shell(scratch, record);
    is_direct = is_direct || line.length;
    witness = witness == WITNESS_KERNEL && line.length ? WITNESS_SHELL : witness;
    line = line.length ? line : without_bin_folder(record->target);

    RunCommand *command = map_get(&commands->by_line, line);
    if (!command) {
        command = ARENA_NEW(arena, RunCommand);
        command->line = str_copy(arena, line);
        *map_slot(arena, &commands->by_line, command->line) = command;
        LIST_PUSH(arena, &commands->all, command);
    }
    command->sightings[witness]++;
    command->is_direct |= is_direct;
    command->has_run |= record->is_observed || !str_is(record->decision, "deny");
}

bool command_is_main(const RunCommands *commands, const RunCommand *command)
{
    return commands->has_agent ? command->sightings[WITNESS_AGENT] > 0 : command->is_direct;
}

size_t command_times(const RunCommand *command)
{
    if (command->sightings[WITNESS_AGENT])
        return command->sightings[WITNESS_AGENT];
    size_t most = 0;
    for (Witness witness = WITNESS_HOOK; witness < WITNESS_COUNT; witness++)
        most = command->sightings[witness] > most ? command->sightings[witness] : most;
    return most;
}

static bool is_no_operator(char byte)
{
    return !ascii_is_among(byte, ";&|\n()`");
}

static Weight weight_of(Str line)
{
    for (Str rest = line, word; str_next_run(&rest, ascii_is_name, &word);) {
        if (str_is_one_of_any_case(word, WEIGHTY_WORDS))
            return WEIGHT_HEAVY;
    }
    for (Str rest = line, part; str_next_run(&rest, is_no_operator, &part);) {
        Str program = STR_EMPTY;
        Str next = STR_EMPTY;
        if (str_next_word(&part, &program) &&
            !str_is_one_of(path_name(program), LOOKING_PROGRAMS) &&
            !(str_next_word(&part, &next) && str_is_one_of(next, LOOKING_SUBCOMMANDS)))
            return WEIGHT_USUAL;
    }
    return str_contains(line, " >") ? WEIGHT_USUAL : WEIGHT_LOOKS;
}

/* The simple commands that the main lines spell out. */
static Map main_parts(Arena *arena, const RunCommands *commands)
{
    Map parts = {0};
    FOR_EACH (RunCommand *const, command, commands->all) {
        Str rest = command_is_main(commands, *command) ? (*command)->line : STR_EMPTY;
        for (Str part; str_next_run(&rest, is_no_operator, &part);)
            map_add(arena, &parts, str_trim(part));
    }
    return parts;
}

/* Only a whole word counts, as builds name many files. A shell's line has its programs to speak for
 * it. */
static Weight weight_in_turn(const RunCommand *command, const Map *told)
{
    if (command->sightings[WITNESS_SHELL] && !command->sightings[WITNESS_KERNEL])
        return WEIGHT_NONE;
    for (Str rest = command->line, word; str_next_word(&rest, &word);) {
        str_take_prefix(&word, "-");
        if (str_is_one_of_any_case(word, WEIGHTY_WORDS))
            return map_get(told, command->line) ? WEIGHT_NONE : WEIGHT_HEAVY_IN_TURN;
    }
    return WEIGHT_NONE;
}

/* Before each weighty word, or before its command where that starts close by. */
static StrList split_at_weighty_words(Arena *arena, Str line)
{
    StrList pieces = {0};
    size_t start = 0;
    for (Str rest = line, word; str_next_run(&rest, ascii_is_name, &word);) {
        size_t at = (size_t)(word.data - line.data);
        if (at < start + LONGEST_LEAD || !str_is_one_of_any_case(word, WEIGHTY_WORDS))
            continue;
        size_t lead = 0;
        while (lead < LONGEST_LEAD && is_no_operator(line.data[at - lead - 1]))
            lead++;
        at -= lead < LONGEST_LEAD ? lead : line.data[at - 1] == ' ';
        LIST_PUSH(arena, &pieces, str_slice(line, start, at));
        start = at;
    }
    LIST_PUSH(arena, &pieces, str_skip(line, start));
    return pieces;
}

static size_t width_within(StrList pieces, size_t most_each)
{
    size_t width = 0;
    FOR_EACH (const Str, piece, pieces) {
        size_t count = utf8_count(*piece);
        width += count < most_each ? count : most_each;
    }
    return width;
}

/* It is the longest pieces that lose their ends, so what deletes, sends or installs stays. */
static Str abridge_line(Arena *arena, Str line, size_t width)
{
    StrList pieces = split_at_weighty_words(arena, line);
    FOR_EACH (Str, piece, pieces)
        *piece = utf8_printable(arena, *piece);
    size_t most_each = width;
    while (most_each > SHORTEST_PIECE && width_within(pieces, most_each) > width)
        most_each--;
    FOR_EACH (Str, piece, pieces)
        *piece = abridge_text(arena, *piece, most_each);
    return abridge_text(arena, str_join(arena, pieces, ""), width);
}

static Row row_of(Arena *arena, const RunCommand *command, bool is_whole)
{
    size_t times = command_times(command);
    Str note = times > 1 ? counted(arena, times, "time") : STR_EMPTY;
    note = command->has_run ? note : STR("denied");
    return (Row){.subject = is_whole ? command->line
                                     : abridge_line(arena, command->line,
                                                    ROW_WIDTH + ROW_LABEL_WIDTH - note.length),
                 .note = note};
}

static Str title_of(Arena *arena, size_t shown, size_t chosen, size_t all)
{
    Buffer title = {.arena = arena};
    buffer_add_c(&title, "Commands: ");
    if (shown < chosen)
        buffer_format(&title, "%zu of ", shown);
    buffer_format(&title, "%zu", chosen);
    if (chosen < all)
        buffer_format(&title, ", besides %zu that programs started in turn", all - chosen);
    return buffer_text(&title);
}

Section commands_section(Arena *arena, const RunCommands *commands, size_t most_rows)
{
    bool is_whole = most_rows == ALL_LINES;
    size_t count = commands->all.count;
    Map told = main_parts(arena, commands);
    Weight *weights = ARENA_ARRAY(arena, Weight, count);
    size_t dropped[WEIGHT_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const RunCommand *command = commands->all.items[i];
        weights[i] = is_whole || command_is_main(commands, command)
                         ? weight_of(command->line)
                         : weight_in_turn(command, &told);
        dropped[weights[i]]++;
    }
    size_t chosen = count - dropped[WEIGHT_NONE];
    for (size_t weight = WEIGHT_HEAVY, room = most_rows; weight > WEIGHT_NONE; weight--) {
        size_t shown = dropped[weight] < room ? dropped[weight] : room;
        dropped[weight] -= shown;
        room -= shown;
    }
    Section section = {0};
    for (size_t i = 0; i < count; i++) {
        if (dropped[weights[i]])
            dropped[weights[i]]--;
        else
            LIST_PUSH(arena, &section.rows, row_of(arena, commands->all.items[i], is_whole));
    }
    section.title = title_of(arena, section.rows.count, chosen, count);
    return section;
}
