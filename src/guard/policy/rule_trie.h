/* Rules kept under texts, to find those whose text is anywhere in a longer one. Letter case is
 * ignored, since some systems compare paths so. A zeroed RuleTrie is empty. */
#pragma once

#include "guard/policy/rules.h"

/* In the order in which they were added. */
typedef LIST(const Rule *) RuleGroup;
typedef LIST(const RuleGroup *) RuleGroupList;

typedef struct RuleTrie {
    char byte;
    struct RuleTrie *child;
    struct RuleTrie *sibling;
    RuleGroup rules; /* at the root, those under the empty text */
} RuleTrie;

void rule_trie_add(Arena *arena, RuleTrie *trie, Str text, const Rule *rule);

/* How many rules are under exactly this text. */
size_t rule_trie_count(const RuleTrie *trie, Str text);

/* Adds a group for each place at which `subject` has a text, other than the empty one. */
void rule_trie_find(Arena *arena, const RuleTrie *trie, Str subject, RuleGroupList *groups);
