#include "guard/policy/rule_index.h"

#include <stdlib.h>

/* A shorter text is in too many paths to tell much. */
enum { TELLING_LENGTH = 3 };

/* Any one will do: take the one that fewer actions and rules are likely to share. */
static Str best_clue(const RuleTrie *trie, StrList clues)
{
    Str best = STR_EMPTY;
    FOR_EACH (const Str, clue, clues) {
        size_t sharing = rule_trie_count(trie, *clue);
        size_t fewest = rule_trie_count(trie, best);
        bool both_tell = clue->length >= TELLING_LENGTH && best.length >= TELLING_LENGTH;
        if (both_tell && sharing != fewest ? sharing < fewest : clue->length > best.length)
            best = *clue;
    }
    return best;
}

RuleTrie *rule_index_create(Arena *arena, const RuleSet *set)
{
    RuleTrie *index = ARENA_NEW(arena, RuleTrie);
    FOR_EACH (const Rule, rule, set->rules)
        rule_trie_add(arena, index, best_clue(index, rule->clues), rule);
    return index;
}

static int compare_places(const void *left, const void *right)
{
    const Rule *first = *(const Rule *const *)left;
    const Rule *second = *(const Rule *const *)right;
    return (first > second) - (first < second);
}

RuleGroup rule_index_find(Arena *arena, const RuleTrie *index, const Action *action, Str path)
{
    RuleGroupList groups = {0};
    Str subjects[] = {path, action->domain, action->ip, action->command};
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        rule_trie_find(arena, index, subjects[i], &groups);
    if (!groups.count)
        return index->rules;

    LIST_PUSH(arena, &groups, &index->rules);
    RuleGroup rules = {0};
    FOR_EACH (const RuleGroup *const, group, groups) {
        FOR_EACH (const Rule *const, rule, **group)
            LIST_PUSH(arena, &rules, *rule);
    }
    qsort((void *)rules.items, rules.count, sizeof(const Rule *), compare_places);
    return rules;
}
