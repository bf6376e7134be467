/* Putting the drafts of all layers into the one order in which rules are tried.
 *
 * The short form's denials come first, and then the written rules, from the top layer down. An
 * entry that allows or asks passes none of them but a catch-all. It is made an exception to each
 * stricter rule that is about all that it names. So it lifts what it names, and no narrower rule:
 * `writable: [~/.config]` leaves the rule about shell start-up files whole, and `writable:
 * [~/.zshrc]` does not.
 */
#include "guard/policy/file/reader.h"

#include <stdlib.h>

typedef LIST(Draft *) Order;

static bool is_catch_all(const Rule *rule)
{
    return rule->ruling == RULING_DENY && str_is_one_of(rule->name, CATCH_ALL_RULES);
}

bool entry_would_lift(Arena *scratch, const PolicyUse *use, const RuleSet *set, const Rule *rule,
                      Action example)
{
    bool is_own =
        str_equal(rule->file, set->file) && set->file.length && !rules_is_preset(set->file);
    example.port = 0;
    if (example.access == ACCESS_DELETE)
        example.access = ACCESS_WRITE;
    return is_catch_all(rule) ||
           (!is_own && rule->priority <= 0 &&
            trial_reach(trial_create(scratch, use, &(Examples){example}), rule) != REACHES_NONE);
}

static bool covers(const Reader *reader, Arena *scratch, const Draft *entry, const Draft *other)
{
    Examples examples = other->examples;
    examples.one.access = examples.other.access = entry->examples.one.access;
    return trial_reach(trial_create(scratch, reader->use, &examples), &entry->rule) != REACHES_NONE;
}

/* Within a file only the narrower of two entries prevails, and no file loosens one that extends it.
 */
static void lift(Reader *reader, Arena *scratch, const Draft *entry, Draft *stricter, Reach reach)
{
    const Rule *rule = &stricter->rule;
    if (stricter->layer > entry->layer)
        return;
    bool is_own = stricter->layer == entry->layer;
    if (rule->written ? !is_own && rule->priority <= 0
                      : !is_own || !covers(reader, scratch, entry, stricter))
        LIST_PUSH(reader->arena, &stricter->exceptions, entry->rule.condition);
    else if (reach == REACHES_ALL && entry->text.length)
        reader_warn(reader, entry->rule.line, entry->rule.column,
                    "'%.*s' has no effect, since '%.*s' on line %d is stricter",
                    STR_ARG(entry->text), STR_ARG(rule->name), rule->line);
}

static bool goes_before(const Draft *draft, const Draft *other)
{
    if (draft->standing == STANDS_LAST)
        return other->rule.ruling == RULING_ALLOW && other->standing == STANDS_AS_WRITTEN;
    return other->rule.ruling < draft->rule.ruling ||
           (is_catch_all(&other->rule) &&
            (other->layer <= draft->layer || other->standing == STANDS_LAST));
}

/* Such an entry looks as if it opened something, or closed all else. */
static void warn_if_needless(Reader *reader, const Draft *entry)
{
    const Rule *rule = &entry->rule;
    if (rule->ruling != RULING_ALLOW || !entry->text.length || entry->layer != reader->layer ||
        reader->set->denies_by_default)
        return;
    if (reader->use->role == ROLE_PROJECT)
        reader_warn(reader, rule->line, rule->column,
                    "'%.*s' has no effect: a project's policy can lift only its own denials",
                    STR_ARG(entry->text));
    else if (entry->examples.one.access == ACCESS_READ)
        reader_warn(reader, rule->line, rule->column,
                    "'%.*s' lifts no rule; list the very file or folder that is denied",
                    STR_ARG(entry->text));
}

static void insert(Reader *reader, Arena *scratch, Order *order, Draft *draft)
{
    Trial *trial = trial_create(scratch, reader->use, &draft->examples);
    bool is_entry = draft->standing == STANDS_BY_EXAMPLE;
    bool meets_stricter = false;
    size_t place = order->count;
    reader->file = draft->rule.file;
    for (size_t at = order->count; at-- > 0;) {
        Draft *other = order->items[at];
        bool is_stricter = is_entry && other->rule.ruling > draft->rule.ruling;
        bool may_pass = goes_before(draft, other);
        Reach reach = may_pass || is_stricter ? trial_reach(trial, &other->rule) : REACHES_NONE;
        if (reach == REACHES_NONE)
            continue;
        meets_stricter |= is_stricter;
        if (may_pass)
            place = at;
        else
            lift(reader, scratch, draft, other, reach);
    }
    if (is_entry && !meets_stricter)
        warn_if_needless(reader, draft);
    if (order->count)
        draft->rule.priority = order->items[place - (place == order->count)]->rule.priority;
    LIST_PUSH(reader->arena, order, draft);
    memmove((void *)(order->items + place + 1), (void *)(order->items + place),
            (order->count - 1 - place) * sizeof(Draft *));
    order->items[place] = draft;
    arena_reset(scratch);
}

static void add_exceptions(Reader *reader, Draft *draft)
{
    Arena *arena = reader->arena;
    Rule *rule = &draft->rule;
    Str condition =
        str_format(arena, "(%.*s%s) && !(%s)", STR_ARG(rule->condition),
                   str_contains(rule->condition, "//") ? "\n" : "", /* to end a comment */
                   str_join(arena, draft->exceptions, ") && !(").data);
    const CelProgram *program = compile_own_condition(reader, condition);
    if (program) {
        rule->condition = condition;
        rule->program = program;
    } else {
        reader->file = rule->file;
        reader_warn(reader, rule->line, rule->column,
                    "the condition nests too deeply for an entry to lift it");
    }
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

/* The first rule before `end` that holds for the examples, or NULL. */
static const Rule *find_deciding(const Reader *reader, Arena *scratch, Order order,
                                 const Draft *end, const Examples *examples)
{
    arena_reset(scratch);
    Trial *trial = trial_create(scratch, reader->use, examples);
    for (size_t at = 0; at < order.count && order.items[at] != end; at++) {
        if (trial_reach(trial, &order.items[at]->rule) != REACHES_NONE)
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
                                ? find_deciding(reader, scratch, order, draft, &draft->examples)
                                : NULL;
        reader->file = rule->file;
        if (first && first->written && first->ruling == RULING_ALLOW)
            reader_warn(reader, rule->line, rule->column,
                        "the rule '%.*s' has a priority, and allows this first",
                        STR_ARG(first->name));
    }
    FOR_EACH (const ListedLink, link, reader->links) {
        const Rule *first = find_deciding(reader, scratch, order, NULL, &(Examples){link->target});
        reader->file = link->file;
        if (first && first->ruling != RULING_ALLOW)
            reader_warn(reader, link->item.value->line, link->item.value->column,
                        "'%.*s' is a link; list %.*s too", STR_ARG(link->item.text),
                        STR_ARG(link->target.path));
    }
}

static void insert_all(Reader *reader, Arena *scratch, Order *order, Standing standing,
                       Ruling ruling)
{
    FOR_EACH (Draft, draft, reader->drafts) {
        if (draft->standing == standing && draft->rule.ruling == ruling)
            insert(reader, scratch, order, draft);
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
    insert_all(reader, &scratch, &order, STANDS_LAST, RULING_ALLOW);
    insert_all(reader, &scratch, &order, STANDS_LAST, RULING_DENY);
    insert_all(reader, &scratch, &order, STANDS_BY_EXAMPLE, RULING_APPROVAL_REQUIRED);
    insert_all(reader, &scratch, &order, STANDS_BY_EXAMPLE, RULING_ALLOW);
    FOR_EACH (Draft, draft, reader->drafts) {
        if (draft->exceptions.count)
            add_exceptions(reader, draft);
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
