/* What each command of a line says about secrets, and the part that its words play. */
#pragma once

#include "guard/audit/loose_line.h"

typedef enum Sense {
    SENSE_NONE,
    SENSE_MENTIONS, /* in a folder's name, say, or while it only looks something up */
    SENSE_SHOWS,    /* it has a secret, in a place that it names: --token VALUE */
    SENSE_HANDLES,  /* any of its words may be one */
} Sense;

typedef struct Command {
    LineWord *words;
    size_t count;
    Sense sense;

    /* Indexes of words; `count` where there is none. */
    size_t program; /* after any assignments and wrappers */
    size_t last_subcommand;
    size_t line; /* the one that a shell runs */
    size_t first_mention;

    bool has_program;
    bool only_mentions; /* as `grep` does */
    bool only_reads;    /* its subcommand is `get`, `list` or the like */
    bool is_printed;    /* it prints its operands for a person */
    bool assigns;       /* it does nothing else */
    bool passes_on;     /* its operands go to a variable, a file or another command */
    bool names_user;    /* so that -p is likely a password */
    bool pipeline_mentions;
} Command;

typedef LIST(Command) CommandList;

/* The commands point into `words`. */
CommandList commands_read(Arena *arena, LineWords words);
