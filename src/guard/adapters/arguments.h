/* The command that starts an agent, and reading and changing the agent's own arguments in it. */
#pragma once

#include "catalog/agents.h"
#include "formats/value.h"

typedef struct AgentCommand {
    const Agent *agent;    /* NULL when the command is not taken for a guarded one */
    StrList words;         /* all of it, the program's name first */
    size_t first_argument; /* where the agent's own arguments begin among them */
    bool is_assumed;       /* the program is a wrapper, which the user says starts the agent */
    const Value *settings; /* that the user gave in it, and an adapter took out; may be NULL */
} AgentCommand;

/* A place in the agent's arguments. Start with `{arguments_own(command)}`. */
typedef struct OptionCursor {
    StrList arguments;
    size_t next;
    size_t index; /* of the option found */
    Str value;    /* attached with "=", or else the next argument */
    bool has_attached_value;
} OptionCursor;

/* The options that take the words after them, separated by spaces. */
typedef struct OptionKinds {
    const char *valued;    /* one word */
    const char *listed;    /* all up to the next option */
    const char *prompting; /* none, but make a prompt of the operands; may be NULL */
} OptionKinds;

/* The agent's own arguments, up to any "--". They last until the next change. */
StrList arguments_own(const AgentCommand *command);

/* Moves to the next option with one of the space-separated `names`, such as "--config -c". */
bool arguments_next_option(OptionCursor *cursor, const char *names);

/* Those that are neither an option nor its value, so any subcommand first. There are none after an
 * option that makes a prompt of them. */
StrList arguments_operands(Arena *arena, const AgentCommand *command, const OptionKinds *options);

/* The values of an option whose short form may also have one attached, as in "-pNAME". */
StrList arguments_values(Arena *arena, const AgentCommand *command, const char *short_name,
                         const char *long_name);

/* The first of the options that is given, as spelt; or the empty string. */
Str arguments_given_option(const AgentCommand *command, const char *names);

/* Puts an argument before the user's, and after those that were put there earlier. */
void arguments_add(Arena *arena, AgentCommand *command, Str word);
void arguments_remove(AgentCommand *command, size_t index, size_t count);

/* Has `npm exec` leave all the arguments to the agent. */
void arguments_end_runner_options(Arena *arena, AgentCommand *command);
