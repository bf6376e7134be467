/* Finding the few rules, among thousands, that could match an access to some file.
 *
 * Most conditions hold only for a path with a certain text in it, or for no file at all. A rule is
 * kept under such texts, and one that shows none is offered for every path.
 */
#pragma once

#include "guard/policy/rule_trie.h"
#include "guard/policy/variables.h"

typedef struct PathIndex PathIndex;

/* The facts of a model's access to a file, which is all that the index speaks of. */
CelRun path_index_bind(Arena *arena, const RunContext *run_context, Str path, Access access);

PathIndex *path_index_create(Arena *arena, const RunContext *run_context);
void path_index_add(PathIndex *index, const Rule *rule);

/* Every added rule whose condition holds for some access to `path` is in one of these. */
RuleGroupList path_index_find(Arena *arena, const PathIndex *index, Str path);
