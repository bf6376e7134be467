/* Prints the program's own tables as JSON, from which scripts/reference.py writes the reference. */
#include "cli/help.h"
#include "formats/json_writer.h"
#include "guard/policy/variables.h"
#include "platform/confine.h"

#include <stdio.h>

static void write_command(Arena *arena, JsonWriter *json, const CommandEntry *entry)
{
    const Command *command = entry->command;
    json_begin_object(json, NULL);
    json_string(json, "path", entry->path);
    json_string(json, "operands", str_from(command->operands));
    json_string(json, "summary", str_from(command->summary));
    json_begin_array(json, "options");
    for (const Option *option = command->options; option && option->name; option++)
        json_string(json, NULL, help_option_syntax(arena, option));
    json_end_array(json);
    json_end_object(json);
}

static void write_policy_names(JsonWriter *json, const CelEnvironment *environment)
{
    json_begin_object(json, "variables");
    for (size_t i = 0; i < environment->variable_count; i++) {
        const CelVariable *variable = &environment->variables[i];
        json_string(json, variable->name, str_from(cel_kind_name(variable->kind)));
    }
    json_end_object(json);

    json_begin_object(json, "functions");
    for (size_t i = 0; i < environment->function_count; i++) {
        const CelFunction *function = &environment->functions[i];
        json_integer(json, function->name, (int64_t)function->arity);
    }
    json_end_object(json);
}

int main(void)
{
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);

    json_begin_array(&json, "commands");
    CommandEntryList entries = all_commands(&arena);
    FOR_EACH (const CommandEntry, entry, entries) {
        if (entry->path.length && entry->command->run)
            write_command(&arena, &json, entry);
    }
    json_end_array(&json);

    CelEnvironment environment = variables_environment(&arena, true);
    write_policy_names(&json, &environment);
    json_string(&json, "kernel_calls", STR(CONFINE_FILE_CALLS));

    json_end_object(&json);
    printf("%.*s\n", STR_ARG(buffer_text(&out)));
    arena_free(&arena);
    return 0;
}
