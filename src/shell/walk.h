/* What the parts of the shell-line analysis share. */
#pragma once

#include "shell/effects.h"
#include "shell/syntax.h"

enum { EFFECT_WORK = 512, NODE_WORK = 32 };

typedef struct ShellVariable {
    const struct ShellVariable *older;
    Str name;
    StrList values;   /* one, unless it is an array */
    bool is_one_word; /* even unquoted, because it holds text that we could not evaluate */
} ShellVariable;

typedef struct ShellFunction {
    const struct ShellFunction *older;
    const ShellNode *node;
} ShellFunction;

/* The state of one shell. A subshell works on a copy, so lists are replaced and never changed. */
typedef struct Scope {
    StrList folders;          /* where it may be, likeliest first */
    StrList previous_folders; /* before the latest `cd` */
    StrList fallback_folders; /* where it may also be once the current && list is over */
    const ShellVariable *variables;
    const ShellFunction *functions;
    StrList parameters;  /* $1 and on, as far as they are known */
    bool may_be_skipped; /* the current command */
    bool is_assembled;   /* the current command has words that are put together as it runs */
    Str input;           /* standard input, where the line spells it out */
} Scope;

typedef struct Walk {
    Arena *arena;
    const Host *host;
    Error *error;
    bool has_failed; /* from then on nothing more is done */
    bool has_guesses;
    bool is_guessing;
    int depth;
    size_t work;
    Scope scope;
    EffectList effects;
} Walk;

/* effects.c */

/* Fails the walk, unless it has failed already. Returns false. */
bool walk_give_up(Walk *walk, const char *cause);

/* Pays for work, in bytes of memory or their like in time. False once the walk has failed. */
bool walk_spend(Walk *walk, size_t work);

/* Whether to take a value that is only likely. A line that has any is walked a second time with
 * them, so that a wrong guess can add effects but never hide one. */
bool walk_guesses(Walk *walk);

void walk_line(Walk *walk, Str line);
void walk_script(Walk *walk, ShellScript script);
void walk_command(Walk *walk, StrList words);
void walk_add(Walk *walk, Effect effect);

/* Adds a file effect for each folder that the shell may be in. */
void walk_add_file(Walk *walk, Effect effect);

/* The same for a program's operand, where "-" is a stream. */
void walk_use_file(Walk *walk, Str path, Access access);

/* scope.c */

StrList walk_merge_folders(Walk *walk, StrList likelier, StrList others);
void walk_change_folder(Walk *walk, Str folder);
void walk_set_variable(Walk *walk, Str name, Str value, bool is_one_word);
void walk_set_array(Walk *walk, Str name, StrList values);

/* What `cd`, `export`, `set` and their like do to the scope. */
void walk_builtin(Walk *walk, Str program, StrList arguments);

/* output.c: what a command prints, where the line spells that out; else the empty string. */
Str known_output(Walk *walk, StrList words);

/* rough.c: walks the plain commands of a line that cannot be parsed. */
void walk_line_roughly(Walk *walk, Str line);

/* expand.c */

StrList expand_words(Walk *walk, ShellWordList words);

/* Adds the arguments that a word becomes: variables, splitting, braces, "~" and wildcards. */
void expand_word(Walk *walk, ShellWord word, StrList *arguments);

/* A word as one text, as in an assignment or a here-document. `is_known` may be NULL. */
Str expand_text(Walk *walk, ShellWord word, bool *is_known);

/* wildcard.c */

/* Adds the paths that match a pattern, in which `\` escapes. False when there are none. */
bool expand_wildcards(Walk *walk, Str pattern, StrList *paths);
Str pattern_unescape(Arena *arena, Str pattern);

/* wrappers.c: walks the commands that the program would start. */
void walk_wrapped_commands(Walk *walk, Str program, StrList arguments);

/* What `find` finds is unknown, so it stands as "{}" in each folder that is searched. Leaves the
 * expression in `arguments`. */
StrList find_results(Arena *arena, StrList *arguments);

/* package_script.c: walks the script that `node --run` would start. */
void walk_package_script(Walk *walk, StrList words);

/* operands.c: adds the files and URLs that the program's arguments name. */
void walk_operands(Walk *walk, Str program, StrList arguments);

/* connections.c */

/* Adds the host that a program such as `ssh` or `nc` is told to reach. */
void walk_connections(Walk *walk, Str program, StrList arguments);

/* Adds the connection that bash makes for "/dev/tcp/HOST/PORT". False for any other path. */
bool walk_socket_path(Walk *walk, Str path);
