/* Putting the drafts of all layers into the one order in which rules are tried.
 *
 * The short form's denials come first, and then the written rules, from the top layer down. An
 * entry that allows or asks is tried on its own example, and goes just before the first rule that
 * would decide that otherwise. So it lifts what it names, and no narrower rule: `writable:
 * [~/.config]` comes after the rule about shell start-up files, and `writable: [~/.zshrc]` before
 * it.
 */
#include "guard/policy/file/reader.h"

#include <stdlib.h>

typedef LIST(Draft *) Order;

/* An example as each kind of source would report it. */
typedef struct Trial {
    const Action *example;
    LIST(CelRun) runs;
} Trial;

static void add_run(Arena *arena, const PolicyUse *use, Trial *trial, ActionRequest request,
                    Action action)
{
    struct Held {
        ActionRequest request;
        Action action;
        Facts facts;
    } *held = ARENA_NEW(arena, struct Held);
    *held = (struct Held){request, action};
    held->action.request = &held->request;
    held->facts = (Facts){use->run_context, &held->action, action.path,
                          use->run_context->started_us, &use->project};
    LIST_PUSH(arena, &trial->runs, variables_bind(arena, &held->facts));
}

static Trial trial_of(Arena *arena, const PolicyUse *use, const Action *example)
{
    Trial trial = {example};
    Action other = *example;
    if (example->access == ACCESS_WRITE)
        other.access = ACCESS_DELETE;
    if (str_is(example->scheme, "tcp")) {
        other.type = STR(ACTION_HTTP_REQUEST);
        other.scheme = STR("https");
    }
    ActionRequest tool = {STR("agent"), .is_tool_call = true};
    add_run(arena, use, &trial, tool, *example);
    add_run(arena, use, &trial, (ActionRequest){STR(SOURCE_KERNEL), .actor = STR("/any")},
            *example);
    add_run(arena, use, &trial, (ActionRequest){STR("sdk")}, other);
    return trial;
}

static bool has_clue(const Action *example, Str clue)
{
    Str subjects[] = {example->path, example->domain, example->ip, example->command};
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        if (subjects[i].length >= clue.length && str_find(subjects[i], clue) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

static bool holds(const Rule *rule, const Trial *trial)
{
    FOR_EACH (const Str, clue, rule->clues) {
        if (!has_clue(trial->example, *clue))
            return false;
    }
    FOR_EACH (CelRun, run, trial->runs) {
        CelValue result = rule_test(rule, run, STR_EMPTY);
        if (result.kind == CEL_BOOL && result.boolean)
            return true;
    }
    return false;
}

bool rule_holds_for_example(Arena *scratch, const PolicyUse *use, const Rule *rule,
                            const Action *example)
{
    Trial trial = trial_of(scratch, use, example);
    return holds(rule, &trial);
}

/* No layer loosens what a higher one has said. */
static bool may_go_before(const Draft *draft, const Draft *other)
{
    Ruling ruling = other->rule.ruling;
    if (draft->standing == STANDS_LAST)
        return ruling == RULING_ALLOW && other->standing == STANDS_AS_WRITTEN;
    return ruling < draft->rule.ruling ||
           (ruling > draft->rule.ruling &&
            (other->layer <= draft->layer || other->standing == STANDS_LAST));
}

static void insert(Reader *reader, Arena *scratch, Order *order, Draft *draft)
{
    Trial trial = trial_of(scratch, reader->use, &draft->example);
    size_t at = 0;
    while (at < order->count &&
           !(may_go_before(draft, order->items[at]) && holds(&order->items[at]->rule, &trial)))
        at++;
    if (order->count)
        draft->rule.priority = order->items[at < order->count ? at : at - 1]->rule.priority;
    LIST_PUSH(reader->arena, order, draft);
    memmove((void *)(order->items + at + 1), (void *)(order->items + at),
            (order->count - 1 - at) * sizeof(Draft *));
    order->items[at] = draft;
    arena_reset(scratch);
}

static int compare_drafts(const void *left, const void *right)
{
    const Draft *first = *(Draft *const *)left;
    const Draft *second = *(Draft *const *)right;
    if (first->rule.priority != second->rule.priority)
        return first->rule.priority > second->rule.priority ? -1 : 1;
    if (first->standing != second->standing)
        return first->standing < second->standing ? -1 : 1;
    if (first->layer != second->layer)
        return first->layer > second->layer ? -1 : 1;
    return first < second ? -1 : 1;
}

/* The first rule before `end` that holds for the example, or NULL. */
static const Rule *find_deciding(const Reader *reader, Arena *scratch, Order order,
                                 const Draft *end, const Action *example)
{
    arena_reset(scratch);
    Trial trial = trial_of(scratch, reader->use, example);
    for (size_t at = 0; at < order.count && order.items[at] != end; at++) {
        if (holds(&order.items[at]->rule, &trial))
            return &order.items[at]->rule;
    }
    return NULL;
}

static void warn_of_idle_entries(Reader *reader, Arena *scratch, Order order)
{
    bool has_priorities = order.count && order.items[0]->rule.priority > 0;
    FOR_EACH (const Draft, draft, reader->drafts) {
        const Rule *rule = &draft->rule;
        const Rule *first = has_priorities && draft->standing == STANDS_FIRST
                                ? find_deciding(reader, scratch, order, draft, &draft->example)
                                : NULL;
        reader->file = rule->file;
        if (first && first->written && first->ruling == RULING_ALLOW)
            reader_warn(reader, rule->line, rule->column,
                        "the rule '%.*s' has a priority, and allows this first",
                        STR_ARG(first->name));
    }
    FOR_EACH (const ListedLink, link, reader->links) {
        const Rule *first = find_deciding(reader, scratch, order, NULL, &link->target);
        reader->file = link->file;
        if (first && first->ruling != RULING_ALLOW)
            reader_warn(reader, link->item.value->line, link->item.value->column,
                        "'%.*s' is a link; list %.*s too", STR_ARG(link->item.text),
                        STR_ARG(link->target.path));
    }
}

void order_rules(Reader *reader)
{
    Arena scratch = {0};
    Order order = {0};
    FOR_EACH (Draft, draft, reader->drafts) {
        if (draft->standing <= STANDS_AS_WRITTEN)
            LIST_PUSH(reader->arena, &order, draft);
    }
    if (order.count)
        qsort((void *)order.items, order.count, sizeof(Draft *), compare_drafts);
    for (Standing standing = STANDS_LAST; standing <= STANDS_BY_EXAMPLE; standing++) {
        FOR_EACH (Draft, draft, reader->drafts) {
            if (draft->standing == standing)
                insert(reader, &scratch, &order, draft);
        }
    }
    warn_of_idle_entries(reader, &scratch, order);
    arena_free(&scratch);

    RuleSet *set = reader->set;
    set->rules.items = ARENA_ARRAY(reader->arena, Rule, order.count);
    FOR_EACH (Draft *const, draft, order) {
        (*draft)->rule.exact_kinds = ~0U;
        set->rules.items[set->rules.count++] = (*draft)->rule;
    }
}
