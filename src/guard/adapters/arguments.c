#include "guard/adapters/arguments.h"

StrList arguments_own(const AgentCommand *command)
{
    StrList words = command->words;
    StrList arguments = {words.items + command->first_argument};
    while (command->first_argument + arguments.count < words.count &&
           !str_is(arguments.items[arguments.count], "--"))
        arguments.count++;
    return arguments;
}

bool arguments_next_option(OptionCursor *cursor, const char *names)
{
    StrList arguments = cursor->arguments;
    while (cursor->next < arguments.count) {
        cursor->index = cursor->next++;
        Str name;
        cursor->has_attached_value =
            str_cut(arguments.items[cursor->index], "=", &name, &cursor->value);
        if (!str_is_one_of(name, names))
            continue;
        if (!cursor->has_attached_value && cursor->next < arguments.count)
            cursor->value = arguments.items[cursor->next];
        return true;
    }
    return false;
}

StrList arguments_operands(Arena *arena, const AgentCommand *command, const OptionKinds *options)
{
    StrList arguments = arguments_own(command);
    StrList operands = {0};
    Str option = STR_EMPTY;
    bool may_be_value = false;
    FOR_EACH (const Str, word, arguments) {
        if (options->prompting && !may_be_value && str_is_one_of(*word, options->prompting))
            break;
        may_be_value =
            str_is_one_of(*word, options->valued) || str_is_one_of(*word, options->listed);
        if (str_starts_with(*word, "-"))
            option = *word;
        else if (str_is_one_of(option, options->valued))
            option = STR_EMPTY;
        else if (!str_is_one_of(option, options->listed))
            LIST_PUSH(arena, &operands, *word);
    }
    return operands;
}

StrList arguments_values(Arena *arena, const AgentCommand *command, const char *short_name,
                         const char *long_name)
{
    StrList values = {0};
    OptionCursor cursor = {arguments_own(command)};
    FOR_EACH (const Str, argument, cursor.arguments) {
        Str attached = *argument;
        if (str_take_prefix(&attached, short_name) && attached.length && attached.data[0] != '=')
            LIST_PUSH(arena, &values, attached);
    }
    Str names = str_format(arena, "%s %s", short_name, long_name);
    while (arguments_next_option(&cursor, names.data))
        LIST_PUSH(arena, &values, cursor.value);
    return values;
}

Str arguments_given_option(const AgentCommand *command, const char *names)
{
    OptionCursor cursor = {arguments_own(command)};
    Str name = {0};
    if (arguments_next_option(&cursor, names))
        str_cut(cursor.arguments.items[cursor.index], "=", &name, NULL);
    return name;
}

void arguments_add(Arena *arena, AgentCommand *command, Str word)
{
    StrList *words = &command->words;
    size_t place = command->first_argument++;
    LIST_PUSH(arena, words, word);
    memmove(words->items + place + 1, words->items + place,
            (words->count - place - 1) * sizeof(Str));
    words->items[place] = word;
}

void arguments_remove(AgentCommand *command, size_t index, size_t count)
{
    StrList *words = &command->words;
    size_t place = command->first_argument + index;
    words->count -= count;
    memmove(words->items + place, words->items + place + count,
            (words->count - place) * sizeof(Str));
}

void arguments_end_runner_options(Arena *arena, AgentCommand *command)
{
    size_t before_separator = arguments_own(command).count;
    if (command->first_argument + before_separator < command->words.count)
        arguments_remove(command, before_separator, 1);
    arguments_add(arena, command, STR("--"));
}
