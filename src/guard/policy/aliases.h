/* Where the places that rules name really are. With ~/.ssh a link to ~/dotfiles/ssh, the kernel
 * knows the key only by its second name, which `cd ~/.ssh` and `grep -r` then use. */
#pragma once

#include "guard/policy/rules.h"
#include "guard/policy/variables.h"

typedef struct Alias {
    Str link;
    Str real;
    Str stranger; /* a name beside the rule's own, which only a catch-all would object to */
} Alias;

typedef LIST(Alias) AliasList;

typedef struct Aliases {
    StrList spelt; /* paths with a folder, or their ends, in rules that could deny the kernel */
    AliasList links;
} Aliases;

/* The links below the home, the project and the root that lie on a path which a denying rule spells
 * out, or directly in a folder that one does. */
Aliases aliases_find(Arena *arena, const RunContext *run_context, RuleSetList sets);

/* The paths that rules spell out below a folder of this name, for which a link there would stand.
 */
StrList aliases_spelt_below(Arena *arena, const Aliases *aliases, Str path);
