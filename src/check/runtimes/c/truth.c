#include "check/runtimes/c/truth.h"

/* What grows past these is unknown. */
enum { DEPTH_LIMIT = 200, VARIANT_LIMIT = 24, TEXT_LIMIT = 16 * 1024 };

typedef enum Operator { OPERATOR_NONE, OPERATOR_FOUND, OPERATOR_NOT, OPERATOR_AND } Operator;

struct Truth {
    Operator op;
    Certainty value; /* of a constant, or as of the latest visit */
    Truth *left;
    Truth *right;
    Sought *sought;
    int depth;
    unsigned visit;
};

Truth *truth_of(Certainty certainty)
{
    /* Never written to. */
    static Truth constants[] = {{.value = SURELY_NOT}, {.value = PERHAPS}, {.value = SURELY}};
    return &constants[certainty];
}

Truth *truth_if(bool holds)
{
    return truth_of(certainty_if(holds));
}

static Truth *make(Logic *logic, Truth truth)
{
    logic->steps++;
    if (truth.depth > DEPTH_LIMIT)
        return truth_of(PERHAPS);
    Truth *made = ARENA_NEW(logic->arena, Truth);
    *made = truth;
    return made;
}

Truth *truth_found(Logic *logic, Sought *sought)
{
    return make(logic, (Truth){OPERATOR_FOUND, .sought = sought});
}

Truth *truth_not(Logic *logic, Truth *truth)
{
    if (truth->op == OPERATOR_NONE)
        return truth_of(certainty_not(truth->value));
    if (truth->op == OPERATOR_NOT)
        return truth->left;
    return make(logic, (Truth){OPERATOR_NOT, .left = truth, .depth = truth->depth + 1});
}

Truth *truth_and(Logic *logic, Truth *left, Truth *right)
{
    if (left == truth_if(false) || right == truth_if(true) || left == right)
        return left;
    if (right == truth_if(false) || left == truth_if(true))
        return right;
    int depth = left->depth > right->depth ? left->depth : right->depth;
    return make(logic, (Truth){OPERATOR_AND, .left = left, .right = right, .depth = depth + 1});
}

Truth *truth_or(Logic *logic, Truth *left, Truth *right)
{
    return truth_not(logic, truth_and(logic, truth_not(logic, left), truth_not(logic, right)));
}

Truth *truth_select(Logic *logic, Truth *when, Truth *then, Truth *otherwise)
{
    if (then == otherwise)
        return then;
    if (then == truth_if(true))
        return truth_or(logic, when, otherwise);
    Truth *elsewhere = truth_not(logic, when);
    if (otherwise == truth_if(true))
        return truth_or(logic, elsewhere, then);
    return truth_or(logic, truth_and(logic, when, then), truth_and(logic, elsewhere, otherwise));
}

static Certainty visit(Logic *logic, Truth *truth, SoughtList *met)
{
    if (truth->op == OPERATOR_NONE || truth->visit == logic->visit)
        return truth->value;
    logic->steps++;
    truth->visit = logic->visit;
    if (truth->op == OPERATOR_FOUND) {
        truth->value = truth->sought->is_required ? SURELY : truth->sought->is_found;
        if (met && !truth->sought->is_required)
            LIST_PUSH(logic->arena, met, truth->sought);
    } else if (truth->op == OPERATOR_NOT) {
        truth->value = certainty_not(visit(logic, truth->left, met));
    } else {
        Certainty left = visit(logic, truth->left, met);
        Certainty right = visit(logic, truth->right, met);
        truth->value = certainty_and(left, right);
    }
    return truth->value;
}

Certainty truth_value(Logic *logic, Truth *truth)
{
    logic->visit++;
    return visit(logic, truth, NULL);
}

SoughtList truth_sought(Logic *logic, Truth *truth)
{
    SoughtList met = {0};
    logic->visit++;
    visit(logic, truth, &met);
    return met;
}

/* Whether it holds wherever the statement being read is run. */
static Certainty truth_here(Logic *logic, Truth *truth)
{
    for (const Truth *around = logic->reach; truth->op != OPERATOR_NONE; around = around->left) {
        if (around == truth)
            return SURELY;
        if (around->op != OPERATOR_AND)
            break;
    }
    return truth_value(logic, truth);
}

Branches branches_start(const Logic *logic)
{
    return (Branches){logic->reach, logic->reach};
}

/* Each doubt gets a formula of its own, so that truth_here knows it again. */
static Truth *narrow(Logic *logic, Truth *reach, Truth *condition)
{
    Truth *narrower = truth_and(logic, reach, condition);
    if (narrower != truth_of(PERHAPS))
        return narrower;
    return make(logic, (Truth){OPERATOR_AND, .left = narrower, .right = narrower, .depth = 1});
}

void branches_enter(Logic *logic, Branches *branches, Truth *condition)
{
    Certainty value = truth_value(logic, condition);
    if (value != PERHAPS)
        condition = truth_of(value);
    logic->reach = narrow(logic, branches->remaining, condition);
    branches->remaining = narrow(logic, branches->remaining, truth_not(logic, condition));
}

void branches_otherwise(Logic *logic, const Branches *branches)
{
    logic->reach = branches->remaining;
}

void branches_end(Logic *logic, const Branches *branches)
{
    logic->reach = branches->outside;
}

bool logic_is_skipping(const Logic *logic)
{
    return logic->reach == truth_if(false);
}

bool is_known(Str text)
{
    return str_find_char(text, UNKNOWN[0]) == STR_NOT_FOUND;
}

static const Text *prepend(Logic *logic, Truth *when, Str value, const Text *otherwise)
{
    if (when == truth_if(false))
        return otherwise;
    if (when == truth_if(true))
        otherwise = NULL;
    if (otherwise && !otherwise->otherwise && str_equal(value, otherwise->value))
        return otherwise;
    if (otherwise && otherwise->count == VARIANT_LIMIT)
        return text_unknown(logic);
    logic->steps += 1 + value.length / 32;
    Text *text = ARENA_NEW(logic->arena, Text);
    *text = (Text){when, value.length > TEXT_LIMIT ? STR(UNKNOWN) : value, otherwise,
                   otherwise ? otherwise->count + 1 : 1};
    return text;
}

const Text *text_of(Logic *logic, Str value)
{
    return prepend(logic, truth_if(true), value, NULL);
}

const Text *text_unknown(Logic *logic)
{
    return text_of(logic, STR(UNKNOWN));
}

const Text *text_select(Logic *logic, Truth *when, const Text *then, const Text *otherwise)
{
    if (then->otherwise)
        otherwise = text_select(logic, when, then->otherwise, otherwise);
    return prepend(logic, truth_and(logic, when, then->when), then->value, otherwise);
}

static const Text *with_prefix(Logic *logic, Str prefix, const Text *text)
{
    const Text *rest = text->otherwise ? with_prefix(logic, prefix, text->otherwise) : NULL;
    return prepend(logic, text->when, str_concat(logic->arena, prefix, text->value), rest);
}

const Text *text_concat(Logic *logic, const Text *left, const Text *right)
{
    if (left->count * right->count > VARIANT_LIMIT)
        return text_unknown(logic);
    const Text *first = left->value.length ? with_prefix(logic, left->value, right) : right;
    return left->otherwise
               ? text_select(logic, left->when, first, text_concat(logic, left->otherwise, right))
               : first;
}

static Truth *is_variant(Logic *logic, const Text *text, Str value)
{
    Truth *first = truth_if(str_equal(text->value, value));
    return text->otherwise
               ? truth_select(logic, text->when, first, is_variant(logic, text->otherwise, value))
               : first;
}

const Text *text_merge(Logic *logic, const Text *text)
{
    const Text *merged = NULL;
    for (const Text *one = text->otherwise; one; one = one->otherwise) {
        const Text *first = text->otherwise;
        while (!str_equal(first->value, one->value))
            first = first->otherwise;
        if (first != one)
            continue;
        Truth *is_taken = merged ? is_variant(logic, text->otherwise, one->value) : truth_if(true);
        merged = prepend(logic, is_taken, one->value, merged);
    }
    return prepend(logic, text->when, text->value, merged);
}

Str text_here(Logic *logic, const Text *text)
{
    const Text *found = NULL;
    for (; text; text = text->otherwise) {
        Certainty holds = truth_here(logic, text->when);
        if (holds == SURELY_NOT)
            continue;
        if (found && !str_equal(found->value, text->value))
            return STR(UNKNOWN);
        found = text;
        if (holds == SURELY)
            break;
    }
    return found ? found->value : STR(UNKNOWN);
}

Truth *text_test(Logic *logic, const Text *text, Certainty (*test)(Str value, Str other), Str other)
{
    Truth *first = truth_of(test(text->value, other));
    if (!text->otherwise || truth_here(logic, text->when) == SURELY)
        return first;
    return truth_select(logic, text->when, first, text_test(logic, text->otherwise, test, other));
}

static bool is_surely_longer(Str text, Str other)
{
    size_t known = 0;
    for (size_t i = 0; i < text.length && known <= other.length; i++)
        known += text.data[i] != UNKNOWN[0];
    return known > other.length && is_known(other);
}

static Certainty are_equal(Str left, Str right)
{
    if (is_surely_longer(left, right) || is_surely_longer(right, left))
        return SURELY_NOT;
    if (!is_known(left) || !is_known(right))
        return PERHAPS;
    return certainty_if(str_equal(left, right));
}

Truth *text_equals(Logic *logic, const Text *left, const Text *right)
{
    Truth *first = text_test(logic, left, are_equal, right->value);
    if (!right->otherwise)
        return first;
    return truth_select(logic, right->when, first, text_equals(logic, left, right->otherwise));
}
