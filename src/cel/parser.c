/* Recursive descent. Every function here returns NULL or false once the error is filled in. */
#include "cel/lexer.h"
#include "cel/library.h"

typedef struct Parser {
    const CelCompiler *compiler;
    const CelToken *next;
    int depth;
} Parser;

/* Loosest first. All associate to the left. */
static const struct {
    const char *symbols;
    CelNodeKind kind;
} binary_levels[] = {
    {"||", NODE_OR},    {"&&", NODE_AND},     {"== != < <= > >= in", NODE_CALL},
    {"+ -", NODE_CALL}, {"* / %", NODE_CALL},
};

static const char reserved_words[] = "as break const continue else for function if import let loop "
                                     "namespace package return var void while";

static CelNode *parse_expression(Parser *parser);

static bool is_symbol(const CelToken *token, const char *symbols)
{
    return token->kind == TOKEN_SYMBOL && str_is_one_of(token->text, symbols);
}

static bool take(Parser *parser, const char *symbol)
{
    bool found = is_symbol(parser->next, symbol);
    parser->next += found;
    return found;
}

static CelNode *fail_expecting(const Parser *parser, const char *expected)
{
    const CelToken *found = parser->next;
    if (found->kind == TOKEN_END) {
        cel_fail(parser->compiler, found->offset, "expected %s, but the expression ends", expected);
        return NULL;
    }
    Str shown = cel_excerpt(parser->compiler->arena, found->text);
    const char *advice = "";
    if (str_equal_ignoring_case(found->text, STR("and")))
        advice = "; did you mean '&&'?";
    else if (str_equal_ignoring_case(found->text, STR("or")))
        advice = "; did you mean '||'?";
    cel_fail(parser->compiler, found->offset, "expected %s, found '%.*s'%s", expected,
             STR_ARG(shown), advice);
    return NULL;
}

static bool expect(Parser *parser, const char *symbol)
{
    if (take(parser, symbol))
        return true;
    fail_expecting(parser, str_format(parser->compiler->arena, "'%s'", symbol).data);
    return false;
}

static bool check_height(const Parser *parser, int height)
{
    return height <= CEL_HEIGHT_LIMIT ||
           cel_fail(parser->compiler, parser->next->offset,
                    "the expression is nested more than %d deep", CEL_HEIGHT_LIMIT);
}

static CelNode *new_node(const Parser *parser, CelNodeKind kind, const CelToken *token)
{
    CelNode *node = ARENA_NEW(parser->compiler->arena, CelNode);
    node->kind = kind;
    node->name = token->text;
    node->offset = token->offset;
    return node;
}

/* Returns `node`. Either may be NULL, from an earlier failure. */
static CelNode *add_operand(const Parser *parser, CelNode *node, CelNode *operand)
{
    if (!node || !operand || !check_height(parser, operand->height + 1))
        return NULL;
    if (node->height <= operand->height)
        node->height = operand->height + 1;
    LIST_PUSH(parser->compiler->arena, &node->operands, operand);
    return node;
}

/* The arguments of a call, the items of a list or the entries of a map. */
static CelNode *parse_operands(Parser *parser, CelNode *node, const char *closer)
{
    if (take(parser, closer))
        return node;
    do {
        if (node->kind != NODE_CALL && node->operands.count > 0 && is_symbol(parser->next, closer))
            break;
        if (node->kind == NODE_MAP &&
            !(add_operand(parser, node, parse_expression(parser)) && expect(parser, ":")))
            return NULL;
        if (!add_operand(parser, node, parse_expression(parser)))
            return NULL;
    } while (take(parser, ","));
    return expect(parser, closer) ? node : NULL;
}

/* The sign belongs to the literal, or the lowest int could not be written. */
static bool at_negative_number(const Parser *parser)
{
    return is_symbol(parser->next, "-") &&
           (parser->next[1].value.kind == CEL_INT || parser->next[1].value.kind == CEL_DOUBLE);
}

static CelNode *parse_literal(Parser *parser)
{
    CelNode *node = new_node(parser, NODE_CONSTANT, parser->next);
    bool is_negative = take(parser, "-");
    node->value = (parser->next++)->value;
    if (node->value.kind == CEL_INT) {
        uint64_t magnitude = node->value.unsigned_integer;
        if (magnitude > (uint64_t)INT64_MAX + is_negative) {
            cel_fail(parser->compiler, node->offset, "the number is out of range");
            return NULL;
        }
        node->value.unsigned_integer = is_negative ? 0 - magnitude : magnitude;
    } else if (is_negative) {
        node->value.number = -node->value.number;
    }
    return node;
}

static CelNode *parse_primary(Parser *parser)
{
    const CelToken *first = parser->next;
    if (first->kind == TOKEN_LITERAL || at_negative_number(parser))
        return parse_literal(parser);
    if (take(parser, "["))
        return parse_operands(parser, new_node(parser, NODE_LIST, first), "]");
    if (take(parser, "{"))
        return parse_operands(parser, new_node(parser, NODE_MAP, first), "}");
    if (take(parser, "(")) {
        CelNode *inner = parse_expression(parser);
        return inner && expect(parser, ")") ? inner : NULL;
    }

    take(parser, "."); /* names the root namespace, and there is no other */
    const CelToken *name = parser->next;
    if (name->kind != TOKEN_NAME || str_is_one_of(name->text, reserved_words))
        return fail_expecting(parser, "a value");
    parser->next++;
    if (take(parser, "("))
        return parse_operands(parser, new_node(parser, NODE_CALL, name), ")");
    return new_node(parser, NODE_NAME, name);
}

static CelNode *parse_after_dot(Parser *parser, CelNode *receiver)
{
    const CelToken *name = parser->next;
    if (name->kind != TOKEN_NAME && name->kind != TOKEN_QUOTED_NAME)
        return fail_expecting(parser, "a name after '.'");
    parser->next++;
    CelNode *node = add_operand(parser, new_node(parser, NODE_SELECT, name), receiver);
    if (node && name->kind == TOKEN_QUOTED_NAME) {
        node->name = str_slice(name->text, 1, name->text.length - 1);
    } else if (node && take(parser, "(")) {
        node->kind = NODE_CALL;
        node->name = str_concat(parser->compiler->arena, STR("."), name->text);
        return parse_operands(parser, node, ")");
    }
    return node;
}

static CelNode *parse_index(Parser *parser, CelNode *container)
{
    CelNode *node = new_node(parser, NODE_CALL, parser->next++);
    node->name = STR("[]");
    bool parsed = add_operand(parser, node, container) &&
                  add_operand(parser, node, parse_expression(parser)) && expect(parser, "]");
    return parsed ? node : NULL;
}

static CelNode *parse_member(Parser *parser)
{
    CelNode *node = parse_primary(parser);
    while (node && is_symbol(parser->next, ". ["))
        node = take(parser, ".") ? parse_after_dot(parser, node) : parse_index(parser, node);
    return node;
}

/* A run of one prefix operator cancels in pairs. */
static CelNode *parse_unary(Parser *parser)
{
    const CelToken *first = parser->next;
    const char *symbol = is_symbol(first, "!") ? "!" : "-";
    bool applies = false;
    while (!at_negative_number(parser) && take(parser, symbol))
        applies = !applies;
    CelNode *operand = parse_member(parser);
    return applies ? add_operand(parser, new_node(parser, NODE_CALL, first), operand) : operand;
}

static CelNode *parse_binary(Parser *parser, size_t level)
{
    if (level == COUNT_OF(binary_levels))
        return parse_unary(parser);
    CelNodeKind kind = binary_levels[level].kind;
    CelNode *node = parse_binary(parser, level + 1);
    while (node && is_symbol(parser->next, binary_levels[level].symbols)) {
        const CelToken *symbol = parser->next++;
        if (kind == NODE_CALL || node->kind != kind)
            node = add_operand(parser, new_node(parser, kind, symbol), node);
        if (node)
            node = add_operand(parser, node, parse_binary(parser, level + 1));
    }
    return node;
}

static CelNode *parse_conditional(Parser *parser)
{
    CelNode *condition = parse_binary(parser, 0);
    if (!condition || !is_symbol(parser->next, "?"))
        return condition;
    CelNode *node = new_node(parser, NODE_CONDITIONAL, parser->next++);
    bool parsed = add_operand(parser, node, condition) &&
                  add_operand(parser, node, parse_binary(parser, 0)) && expect(parser, ":");
    return parsed ? add_operand(parser, node, parse_expression(parser)) : NULL;
}

static CelNode *parse_expression(Parser *parser)
{
    if (!check_height(parser, ++parser->depth))
        return NULL;
    CelNode *node = parse_conditional(parser);
    parser->depth--;
    return node;
}

CelNode *cel_parse(const CelCompiler *compiler)
{
    Arena scratch = {.out_of_memory = compiler->arena->out_of_memory};
    Parser parser = {.compiler = compiler, .next = cel_tokenize(compiler, &scratch)};
    CelNode *root = parser.next ? parse_expression(&parser) : NULL;
    if (root && parser.next->kind != TOKEN_END)
        root = fail_expecting(&parser, "an operator");
    arena_free(&scratch);
    return root;
}
