#include "guard/policy/rule_trie.h"

#include "base/ascii.h"

static RuleTrie *find_child(const RuleTrie *node, char byte)
{
    char lower = ascii_lower(byte);
    RuleTrie *child = node->child;
    while (child && child->byte != lower)
        child = child->sibling;
    return child;
}

void rule_trie_add(Arena *arena, RuleTrie *trie, Str text, const Rule *rule)
{
    for (size_t i = 0; i < text.length; i++) {
        RuleTrie *child = find_child(trie, text.data[i]);
        if (!child) {
            child = ARENA_NEW(arena, RuleTrie);
            *child = (RuleTrie){ascii_lower(text.data[i]), .sibling = trie->child};
            trie->child = child;
        }
        trie = child;
    }
    LIST_PUSH(arena, &trie->rules, rule);
}

size_t rule_trie_count(const RuleTrie *trie, Str text)
{
    for (size_t i = 0; trie && i < text.length; i++)
        trie = find_child(trie, text.data[i]);
    return trie ? trie->rules.count : 0;
}

void rule_trie_find(Arena *arena, const RuleTrie *trie, Str subject, RuleGroupList *groups)
{
    for (size_t start = 0; trie->child && start < subject.length; start++) {
        const RuleTrie *node = trie;
        for (size_t i = start; i < subject.length && (node = find_child(node, subject.data[i]));
             i++) {
            if (node->rules.count)
                LIST_PUSH(arena, groups, &node->rules);
        }
    }
}
