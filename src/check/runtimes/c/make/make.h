/* Following a Makefile. Shared by the files of this folder. What a condition that cannot be worked
 * out adds is most often an optional feature, so it counts for nothing. */
#pragma once

#include "check/runtimes/c/build.h"

/* Starts a word that stands for the flags of a pkg-config module, or of a *-config program. */
#define MODULE "\x03"
#define CONFIG "\x04"

/* Starts the output of a test for modules: their list, then the output where they are found and
 * where not, each ended by FIELD. */
#define TEST UNKNOWN "\x05"
#define FIELD "\x06"

typedef struct Rule {
    Str prerequisites;
    StrList recipe;
    Source source;
} Rule;

typedef LIST(Rule *) RuleList;

typedef struct Make {
    Build *build;
    Arena *arena;
    Str folder;
    Map variables; /* to their Str as written */
    Map rules;     /* to the RuleList of each target */
    Map reached;
    Str goal;
    Rule *rule; /* that recipe lines now belong to */
    LIST(Branches) conditions;
    StrList files;
    Map *visited;
    bool is_template; /* that configure completes, so only the files that it names are sure */
    bool has_unknown_target; /* among those that the goal leads to */
} Make;

/* expand.c */

Str make_expand(Make *make, Str text);
Str make_variable(Make *make, Str name);

/* What a shell command would print, as far as that is known. */
Str make_command_output(Make *make, Str command);

/* The offset of the first of `bytes` that lies in no parentheses or braces, or the length. */
size_t make_find_outside(Str text, const char *bytes);

/* words.c */

/* What a function on lists of words gives for its expanded arguments; UNKNOWN for any other. */
Str make_map_words(Make *make, Str function, Str arguments);

/* automake.c */

/* Notes the sources of what a Makefile.am builds by default. */
void make_read_automake(Make *make);

/* goal.c */

void make_follow(Make *parent, Str folder, Str name, Str goal);

/* statements.c */

void make_read_statement(Make *make, Str line);
void make_read_file(Make *make, Str file);
