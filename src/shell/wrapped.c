#include "shell/wrapped.h"

#include "base/ascii.h"

static bool is_assignment(Str word)
{
    return str_take_while(&word, ascii_is_identifier).length && str_at(word, 0) == '=';
}

/* Leaves the words before the first separator, and returns those after it. */
static StrList cut_at_separator(const Wrapper *wrapper, StrList *words)
{
    for (size_t i = 0; wrapper->separator && i < words->count; i++) {
        if (!str_is_one_of_any_case(words->items[i], wrapper->separator))
            continue;
        StrList after = words_after(*words, i + 1);
        words->count = i;
        return after;
    }
    return (StrList){0};
}

/* Sets `arguments` and `folder`. False when the row is for another subcommand. */
static bool read_options(Arena *arena, StrList words, Wrapped *wrapped)
{
    const Wrapper *wrapper = wrapped->wrapper;
    ProgramArguments *arguments = &wrapped->arguments;
    OptionSyntax syntax = {
        .valued = options_union(arena, wrapper->valued, wrapper->folder, wrapper->line),
        .optionally_valued = wrapper->optionally_valued,
        .accepts_short_equals = wrapper->accepts_short_equals,
        .operand_ends_options = !wrapper->separator && wrapper->kind != WRAPPER_OPTION_LINE,
    };
    *arguments = options_split_as(arena, words, &syntax);
    if (wrapper->subcommands) {
        StrList operands = arguments->operands;
        if (!operands.count || !option_is(operands.items[0], wrapper->subcommands))
            return false;
        ProgramArguments later = options_split_as(arena, words_after(operands, 1), &syntax);
        FOR_EACH (const ProgramOption, option, later.options)
            LIST_PUSH(arena, &arguments->options, *option);
        arguments->operands = later.operands;
    }
    wrapped->folder = options_find(arguments, wrapper->folder);
    return true;
}

static void read_command(Wrapped *wrapped)
{
    const Wrapper *wrapper = wrapped->wrapper;
    StrList words = words_after(wrapped->arguments.operands, wrapper->own_operands);
    if (options_find(&wrapped->arguments, wrapper->shell_mode) ||
        (wrapper->lone_operand_is_line && words.count == 1)) {
        wrapped->line_words = words;
        return;
    }
    while (words.count && (is_assignment(words.items[0]) || str_is_one_of(words.items[0], "- --")))
        words = words_after(words, 1);
    if (words.count > 1 && option_is(words.items[0], wrapper->line))
        wrapped->line_words = (StrList){words.items + 1, 1};
    else
        wrapped->command = words;
}

static void read_operands(Wrapped *wrapped)
{
    StrList operands = wrapped->arguments.operands;
    switch (wrapped->wrapper->kind) {
    case WRAPPER_COMMAND:
        if (!wrapped->wrapper->separator)
            read_command(wrapped);
        break;
    case WRAPPER_POSIX_SHELL:
        if (operands.count && options_find(&wrapped->arguments, "-c"))
            wrapped->line_words = (StrList){operands.items, 1};
        break;
    case WRAPPER_HANDLER_LINE:
        if (operands.count > 1 && !str_is(operands.items[0], "-"))
            wrapped->line_words = (StrList){operands.items, 1};
        break;
    case WRAPPER_JOINED_LINE:
        while (wrapped->wrapper->takes_assignments && operands.count &&
               is_assignment(operands.items[0]))
            operands = words_after(operands, 1);
        wrapped->line_words = operands;
        break;
    case WRAPPER_PER_INPUT:
        wrapped->command = operands;
        break;
    case WRAPPER_OTHER_SHELL:
    case WRAPPER_WINDOWS_SHELL:
    case WRAPPER_OPTION_LINE:
    case WRAPPER_PER_FILE:
        break;
    }
}

static bool runs_nothing(const Wrapped *wrapped)
{
    const char *words = wrapped->wrapper->runs_nothing;
    StrList operands = wrapped->arguments.operands;
    return options_find(&wrapped->arguments, words) ||
           (operands.count && option_is(operands.items[0], words));
}

bool wrapped_read(Arena *arena, Str program, StrList arguments, Wrapped *wrapped)
{
    for (const Wrapper *row = NULL; (row = wrapper_next_named(program, row));) {
        StrList own_words = arguments;
        *wrapped = (Wrapped){row, .command = cut_at_separator(row, &own_words)};
        if (!read_options(arena, own_words, wrapped))
            continue;
        const ProgramOption *line = options_find(&wrapped->arguments, row->line);
        wrapped->option_line = line ? line->value : STR_EMPTY;
        read_operands(wrapped);
        return !runs_nothing(wrapped);
    }
    return false;
}
