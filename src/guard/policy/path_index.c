#include "guard/policy/path_index.h"

#include "base/ascii.h"
#include "cel/tree.h"

/* The variables whose value follows the path. */
#define PATH_VARIABLES "dest_path arguments tool_args home project_dir start_dir temp_dir"

struct PathIndex {
    Arena *arena;
    CelEnvironment environment;
    CelRun probes[3]; /* one for each access */
    RuleTrie trie;
};

CelRun path_index_bind(Arena *arena, const RunContext *run_context, Str path, Access access)
{
    static const ActionRequest request = {.is_tool_call = true};
    Action *action = ARENA_NEW(arena, Action);
    *action = (Action){&request, STR(ACTION_FILE_ACCESS), .access = access, .path = path};
    Facts *facts = ARENA_NEW(arena, Facts);
    *facts = (Facts){run_context, action, path};
    return variables_bind(arena, facts);
}

PathIndex *path_index_create(Arena *arena, const RunContext *run_context)
{
    PathIndex *index = ARENA_NEW(arena, PathIndex);
    *index = (PathIndex){arena,
                         variables_environment(arena, false),
                         {path_index_bind(arena, run_context, STR("/"), ACCESS_READ),
                          path_index_bind(arena, run_context, STR("/"), ACCESS_WRITE),
                          path_index_bind(arena, run_context, STR("/"), ACCESS_DELETE)}};
    return index;
}

/* Of a condition: it holds only for a path that has one of these. The empty text is in any. */
typedef struct Clues {
    StrList texts;
    size_t cost; /* how many rules are kept under them already */
} Clues;

static Clues one_clue(const PathIndex *index, Str text)
{
    Clues clues = {0};
    LIST_PUSH(index->arena, &clues.texts, text);
    clues.cost = rule_trie_count(&index->trie, text);
    return clues;
}

static size_t shortest_length(Clues clues)
{
    size_t length = SIZE_MAX;
    FOR_EACH (const Str, text, clues.texts)
        length = text->length < length ? text->length : length;
    return length;
}

/* Both hold, so either will do: take the one that fewer paths and rules are likely to share. */
static Clues better_of(Clues left, Clues right)
{
    size_t left_length = shortest_length(left);
    size_t right_length = shortest_length(right);
    if (left_length && right_length && left.cost != right.cost)
        return left.cost < right.cost ? left : right;
    return left_length >= right_length ? left : right;
}

static void add_alternative(const PathIndex *index, Clues *clues, Clues other)
{
    FOR_EACH (const Str, text, other.texts)
        LIST_PUSH(index->arena, &clues->texts, *text);
    clues->cost += other.cost;
}

/* A folder may be written with a last slash, and a glob's slash may match nothing beside "**". */
static Clues clue_from_piece(const PathIndex *index, Str piece)
{
    str_take_prefix(&piece, "/");
    str_take_suffix(&piece, "/");
    return one_clue(index, piece);
}

static bool is_text(const CelNode *node)
{
    return node->kind == NODE_CONSTANT && node->value.kind == CEL_STRING;
}

/* Each of the following reads the operand that the path is held against. */

static Clues read_text(const PathIndex *index, const CelNode *node)
{
    if (is_text(node))
        return clue_from_piece(index, node->value.text);
    if (node->kind == NODE_CALL && str_is(node->name, "+"))
        return better_of(read_text(index, node->operands.items[0]),
                         read_text(index, node->operands.items[1]));
    return one_clue(index, STR_EMPTY);
}

static Clues read_list(const PathIndex *index, const CelNode *node)
{
    if (node->kind != NODE_LIST)
        return one_clue(index, STR_EMPTY);
    Clues clues = {0};
    FOR_EACH (CelNode *const, item, node->operands)
        add_alternative(index, &clues, read_text(index, *item));
    return clues;
}

static bool is_plain(char byte)
{
    return ascii_is_identifier(byte) || byte == '-' || byte == '/';
}

static bool is_plain_in_glob(char byte)
{
    return is_plain(byte) || byte == '.';
}

/* It may follow a folder's variable. Nothing from its first class to its last is read. */
static Clues read_glob(const PathIndex *index, const CelNode *node)
{
    Clues clues = one_clue(index, STR_EMPTY);
    if (node->kind == NODE_CALL && str_is(node->name, "+") &&
        node->operands.items[0]->kind == NODE_NAME)
        node = node->operands.items[1];
    Str rest = is_text(node) ? node->value.text : STR_EMPTY;
    size_t class_end = str_find_last_char(rest, ']');
    Str parts[] = {rest, STR_EMPTY};
    if (class_end != STR_NOT_FOUND) {
        size_t class_start = str_find_char(rest, '[');
        parts[0] = class_start < class_end ? str_slice(rest, 0, class_start) : STR_EMPTY;
        parts[1] = str_skip(rest, class_end);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (Str piece; str_next_run(&parts[i], is_plain_in_glob, &piece);)
            clues = better_of(clues, clue_from_piece(index, piece));
    }
    return clues;
}

static bool is_in_count(char byte)
{
    return ascii_is_digit(byte) || byte == ',';
}

/* Of a regular expression, only what stands outside any bracket is read. Flags, and classes or
 * escapes whose end is harder to find, leave it unread. */
static Clues read_regex(const PathIndex *index, const CelNode *node)
{
    Clues none = one_clue(index, STR_EMPTY);
    Clues clues = none;
    Str rest = is_text(node) ? node->value.text : STR_EMPTY;
    if (str_contains_any(rest, "(? [: [] [^] \\Q \\x \\p \\P"))
        return none;
    int depth = 0;
    for (char closer = 0; rest.length;) {
        Str piece = str_take_while(&rest, is_plain);
        char next = str_at(rest, 0);
        if (piece.length && ascii_is_among(next, "*?{"))
            piece.length--;
        if (!depth && !closer)
            clues = better_of(clues, one_clue(index, piece));
        if ((next == '|' && !depth && !closer) || (next == '\\' && ascii_is_digit(str_at(rest, 1))))
            return none;
        if (next == '[' && !closer)
            closer = ']';
        else if (next == closer)
            closer = 0;
        else if (!closer)
            depth += (next == '(') - (next == ')');
        rest = str_skip(rest, next == '\\' ? 2 : 1);
        if (next == '{')
            str_take_while(&rest, is_in_count);
    }
    return clues;
}

/* The arguments of a file's access are its path and the name of the access. */
static Clues read_argument(const PathIndex *index, const CelNode *node)
{
    if (!is_text(node) || str_find(STR("read write delete"), node->value.text) != STR_NOT_FOUND)
        return one_clue(index, STR_EMPTY);
    return read_text(index, node);
}

static const struct PathTest {
    const char *functions;
    const char *variables;
    size_t position; /* of the variable, among two operands */
    Clues (*read)(const PathIndex *index, const CelNode *other);
} path_tests[] = {
    {"== .startsWith .endsWith .contains path_within", "dest_path", 0, read_text},
    {"==", "dest_path", 1, read_text},
    {"in", "dest_path", 0, read_list},
    {"glob", "dest_path", 1, read_glob},
    {".matches matches", "dest_path", 0, read_regex},
    {"action_arg_contains", "arguments tool_args", 0, read_argument},
};

static bool follows_path(const CelNode *node)
{
    FOR_EACH (CelNode *const, operand, node->operands) {
        if (follows_path(*operand))
            return true;
    }
    return node->kind == NODE_NAME && str_is_one_of(node->name, PATH_VARIABLES);
}

static bool holds_for_no_file(PathIndex *index, const CelCompiler *compiler, CelNode *node)
{
    if (follows_path(node) || !cel_check(compiler, node))
        return false;
    for (size_t i = 0; i < COUNT_OF(index->probes); i++) {
        CelRun *run = &index->probes[i];
        run->budget = CEL_COST_LIMIT;
        run->halted = STR_EMPTY;
        CelValue result = cel_evaluate_tree(node, run);
        if (result.kind == CEL_BOOL && result.boolean)
            return false;
    }
    return true;
}

static Clues read_condition(PathIndex *index, const CelCompiler *compiler, CelNode *node)
{
    Clues clues = node->kind == NODE_OR ? (Clues){0} : one_clue(index, STR_EMPTY);
    if (node->kind == NODE_OR || node->kind == NODE_AND) {
        FOR_EACH (CelNode *const, operand, node->operands) {
            Clues part = read_condition(index, compiler, *operand);
            if (node->kind == NODE_OR)
                add_alternative(index, &clues, part);
            else
                clues = better_of(clues, part);
        }
        return clues;
    }
    bool is_test = node->kind == NODE_CALL && node->operands.count == 2;
    for (size_t i = 0; is_test && i < COUNT_OF(path_tests); i++) {
        const struct PathTest *test = &path_tests[i];
        const CelNode *subject = node->operands.items[test->position];
        if (str_is_one_of(node->name, test->functions) && subject->kind == NODE_NAME &&
            str_is_one_of(subject->name, test->variables))
            return test->read(index, node->operands.items[1 - test->position]);
    }
    return holds_for_no_file(index, compiler, node) ? (Clues){0} : clues;
}

void path_index_add(PathIndex *index, const Rule *rule)
{
    Arena *arena = index->arena;
    CelCompiler compiler = {arena, &index->environment, rule->condition,
                            ARENA_ARRAY(arena, bool, index->environment.variable_count)};
    Clues clues = read_condition(index, &compiler, cel_parse(&compiler));
    FOR_EACH (const Str, text, clues.texts)
        rule_trie_add(arena, &index->trie, *text, rule);
}

RuleGroupList path_index_find(Arena *arena, const PathIndex *index, Str path)
{
    RuleGroupList groups = {0};
    LIST_PUSH(arena, &groups, &index->trie.rules);
    rule_trie_find(arena, &index->trie, path, &groups);
    return groups;
}
