#include "guard/review/commands.h"

#include "base/ascii.h"
#include "catalog/wrappers.h"
#include "formats/abridge.h"
#include "guard/audit/proposal.h"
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

typedef enum Weight { WEIGHT_LOOKS, WEIGHT_USUAL, WEIGHT_HEAVY, WEIGHT_COUNT } Weight;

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
    if (!str_is(record->action_type, ACTION_COMMAND_EXEC) || str_is(record->answer, "prompt"))
        return;
    bool is_direct = witness != WITNESS_KERNEL ||
                     is_own_program(commands, arena, value_text(value_get(arguments, "program")));
    Str line = witness == WITNESS_AGENT ? value_text(value_get(arguments, "command"))
                                        : line_for_shell(scratch, record);
    is_direct = is_direct || line.length;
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
    Witness witness = WITNESS_AGENT;
    while (witness < WITNESS_KERNEL && !command->sightings[witness])
        witness++;
    return command->sightings[witness];
}

static bool is_no_operator(char byte)
{
    return !byte || !strchr(";&|\n()`", byte);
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

static Row row_of(Arena *arena, const RunCommand *command, bool is_whole)
{
    size_t times = command_times(command);
    Str note = times > 1 ? counted(arena, times, "time") : STR_EMPTY;
    note = command->has_run ? note : STR("denied");
    return (Row){.subject = is_whole ? command->line
                                     : abridge_text(arena, command->line,
                                                    ROW_WIDTH + ROW_LABEL_WIDTH - note.length),
                 .note = note};
}

Section commands_section(Arena *arena, const RunCommands *commands, size_t most_rows)
{
    bool is_whole = most_rows == ALL_LINES;
    LIST(const RunCommand *) chosen = {0};
    size_t dropped[WEIGHT_COUNT] = {0};
    FOR_EACH (RunCommand *const, command, commands->all) {
        if (is_whole || command_is_main(commands, *command)) {
            LIST_PUSH(arena, &chosen, *command);
            dropped[weight_of((*command)->line)]++;
        }
    }
    for (size_t weight = WEIGHT_COUNT, room = most_rows; weight--;) {
        size_t shown = dropped[weight] < room ? dropped[weight] : room;
        dropped[weight] -= shown;
        room -= shown;
    }
    Section section = {0};
    FOR_EACH (const RunCommand *const, command, chosen) {
        size_t *earlier = &dropped[weight_of((*command)->line)];
        if (*earlier)
            --*earlier;
        else
            LIST_PUSH(arena, &section.rows, row_of(arena, *command, is_whole));
    }
    Buffer title = {.arena = arena};
    buffer_add_c(&title, "Commands: ");
    if (section.rows.count < chosen.count)
        buffer_format(&title, "%zu of ", section.rows.count);
    buffer_format(&title, "%zu", chosen.count);
    if (chosen.count < commands->all.count)
        buffer_format(&title, ", besides %zu that programs started in turn",
                      commands->all.count - chosen.count);
    section.title = buffer_text(&title);
    return section;
}
