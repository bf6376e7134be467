/* The rules under `policies`, each with its own condition. */
#include "guard/policy/file/reader.h"

#include "base/ascii.h"
#include "formats/glob.h"

#define RULE_KEYS \
    "name condition action description priority tool_match approval_timeout timeout_action"

/* Turns a place in a condition into one in the file. Quoting and folding only add bytes or change
 * white space, so the condition's other bytes can be followed through the file one by one. */
static bool fail_in_condition(const Reader *reader, const Value *written, Error inner)
{
    Str text = reader->text;
    size_t at = offset_of(text, written->line, written->column);
    if (str_at(text, at) == '|' || str_at(text, at) == '>')
        at += str_find_char(str_skip(text, at), '\n');
    else if (str_at(text, at) == '"' || str_at(text, at) == '\'')
        at++;
    size_t end = offset_of(written->text, inner.line, inner.column);
    size_t found = at;
    for (size_t i = 0; i <= end && i < written->text.length; i++) {
        if (ascii_is_space(written->text.data[i]))
            continue;
        size_t distance = str_find_char(str_skip(text, at), written->text.data[i]);
        if (distance == STR_NOT_FOUND)
            break;
        found = at + distance;
        at = found + 1;
    }
    size_t line_start = str_find_last_char(str_slice(text, 0, found), '\n') + 1;
    return fail_at(reader->arena, reader->error, str_line_at(text, found),
                   (int)(found - line_start) + 1, "in the condition: %.*s", STR_ARG(inner.cause));
}

static bool read_rule(Reader *reader, const Value *written, Str id)
{
    Rule rule = {.id = id,
                 .file = reader->file,
                 .line = written->line,
                 .column = written->column,
                 .written = written};
    const Value *priority = value_get(written, "priority");
    if (!expect_mapping(reader, written, "a rule", RULE_KEYS) ||
        !read_text(reader, written, "name", true, &rule.name) ||
        !read_text(reader, written, "description", false, &rule.description) ||
        !read_text(reader, written, "tool_match", false, &rule.tool_match) ||
        !read_text(reader, written, "condition", !rule.tool_match.length, &rule.condition) ||
        !read_ruling(reader, written, "action", "allow deny approval_required", &rule.ruling) ||
        (priority && !expect_type(reader, priority, VALUE_INTEGER, "'priority'")))
        return false;
    rule.priority = value_integer_or(priority, 0);
    if (!glob_is_valid(rule.tool_match))
        return reader_fail(reader, value_get(written, "tool_match"),
                           "'tool_match' is not a valid pattern");
    if (str_is(rule.tool_match, "*"))
        rule.tool_match = STR_EMPTY;
    if (!rule.condition.length)
        rule.condition = STR("true");

    Error inner;
    rule.program = cel_compile(reader->arena, &reader->environment, rule.condition, &inner);
    if (!rule.program)
        return fail_in_condition(reader, value_get(written, "condition"), inner);
    LIST_PUSH(reader->arena, &reader->drafts, (Draft){rule, STANDS_AS_WRITTEN, reader->layer});
    return true;
}

static bool read_policy(Reader *reader, const Value *written)
{
    Str name = STR_EMPTY;
    if (!expect_mapping(reader, written, "a policy", "name description rules") ||
        !read_text(reader, written, "name", true, &name))
        return false;
    const Value *rules = value_get(written, "rules");
    if (!rules || rules->type == VALUE_NULL)
        return reader_fail(reader, written, "the policy has no 'rules'");
    if (!expect_type(reader, rules, VALUE_ARRAY, "'rules'"))
        return false;
    for (size_t i = 0; i < rules->members.count; i++) {
        Str id = str_format(reader->arena, "%.*s-rule-%zu", STR_ARG(name), i);
        if (!read_rule(reader, rules->members.items[i].value, id))
            return false;
    }
    return true;
}

bool read_policies(Reader *reader, const Value *policies)
{
    if (policies->type != VALUE_NULL && !expect_type(reader, policies, VALUE_ARRAY, "'policies'"))
        return false;
    FOR_EACH (const Member, policy, policies->members) {
        if (!read_policy(reader, policy->value))
            return false;
    }
    return true;
}
