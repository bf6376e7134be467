/* The commands of a run, and which of them a person would ask about: the lines that an agent's
 * model chose; or without an agent, what the run's own program started, and any line given to a
 * shell. */
#pragma once

#include "base/map.h"
#include "guard/audit/record.h"
#include "guard/review/sections.h"

typedef enum Witness {
    WITNESS_AGENT,
    WITNESS_HOOK,
    WITNESS_SHELL, /* the kernel, of a shell that was given the line */
    WITNESS_KERNEL,
    WITNESS_COUNT,
} Witness;

typedef struct RunCommand {
    Str line;
    size_t sightings[WITNESS_COUNT]; /* each may see the same start */
    bool is_direct;
    bool has_run; /* or may have, after a question */
} RunCommand;

/* A zeroed one is empty. */
typedef struct RunCommands {
    Map by_line;
    LIST(RunCommand *) all; /* in the order of their first start */
    bool has_agent;
    Str own_program;
} RunCommands;

/* Takes a record of any type, and its parsed arguments. */
void commands_add(RunCommands *commands, Arena *arena, Arena *scratch, const AuditRecord *record,
                  const Value *arguments);

bool command_is_main(const RunCommands *commands, const RunCommand *command);
size_t command_times(const RunCommand *command);

/* In order: the main ones, and those others that delete, send or install. Where they do not fit,
 * those that only look go first, and main ones that delete, send or install go last. With ALL_LINES
 * it has every one. */
Section commands_section(Arena *arena, const RunCommands *commands, size_t most_rows);
