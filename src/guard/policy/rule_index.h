/* Skipping, by their clues, the rules of a long list that cannot hold for an action. */
#pragma once

#include "guard/policy/rule_trie.h"

/* The set's rules must not move afterwards. */
RuleTrie *rule_index_create(Arena *arena, const RuleSet *set);

/* The rules to try, in their order. `path` is the spelling that is being judged. */
RuleGroup rule_index_find(Arena *arena, const RuleTrie *index, const Action *action, Str path);
