#include "formats/gitignore.h"

#include "base/buffer.h"

typedef struct Rule {
    Str pattern;
    size_t plain_start; /* so many bytes at each end stand for themselves, */
    size_t plain_end;   /* which rules most names out without running the pattern */
    bool is_negated;
    bool is_anchored; /* matches the whole path rather than its last name */
    bool needs_folder;
} Rule;

struct Gitignore {
    const Gitignore *outer;
    Str folder;
    LIST(Rule) rules;
};

/* Each class is pairs of bytes: the first and last of a range. */
static const struct {
    const char *name;
    const char *ranges;
} named_classes[] = {
    {"[:alnum:]", "09AZaz"},   {"[:alpha:]", "AZaz"},
    {"[:blank:]", "  \t\t"},   {"[:cntrl:]", "\x01\x1f\x7f\x7f"},
    {"[:digit:]", "09"},       {"[:graph:]", "!~"},
    {"[:lower:]", "az"},       {"[:print:]", " ~"},
    {"[:punct:]", "!/:@[`{~"}, {"[:space:]", "  \t\n\r\r"},
    {"[:upper:]", "AZ"},       {"[:xdigit:]", "09AFaf"},
};

static bool is_between(char byte, char first, char last)
{
    return (uint8_t)byte >= (uint8_t)first && (uint8_t)byte <= (uint8_t)last;
}

/* Takes one byte, which may be escaped. A final backslash is no byte. */
static bool take_byte(Str *pattern, char *byte)
{
    size_t size = str_at(*pattern, 0) == '\\' ? 2 : 1;
    if (pattern->length < size)
        return false;
    *byte = pattern->data[size - 1];
    *pattern = str_skip(*pattern, size);
    return true;
}

static bool take_named_class(Str *pattern, char byte, bool *is_member)
{
    for (size_t i = 0; i < COUNT_OF(named_classes); i++) {
        if (!str_take_prefix(pattern, named_classes[i].name))
            continue;
        for (const char *range = named_classes[i].ranges; *range; range += 2)
            *is_member |= is_between(byte, range[0], range[1]);
        return true;
    }
    return false;
}

/* Takes what follows a `[`. One that is never closed matches nothing. */
static bool take_class(Str *pattern, char byte)
{
    bool is_negated = str_take_prefix(pattern, "!") || str_take_prefix(pattern, "^");
    bool is_member = false;
    do {
        char first = 0;
        if (take_named_class(pattern, byte, &is_member))
            continue;
        if (!take_byte(pattern, &first))
            return false;
        char last = first;
        if (str_at(*pattern, 1) != ']' && str_take_prefix(pattern, "-") &&
            !take_byte(pattern, &last))
            return false;
        is_member |= byte == first || is_between(byte, first, last);
    } while (!str_take_prefix(pattern, "]"));
    return is_member != is_negated;
}

/* Takes one element other than a star and says whether it matches `byte`. */
static bool take_element(Str *pattern, char byte)
{
    char wanted = str_at(*pattern, 0);
    if (wanted != '?' && wanted != '[')
        return take_byte(pattern, &wanted) && wanted == byte;
    *pattern = str_skip(*pattern, 1);
    return (wanted == '?' || take_class(pattern, byte)) && byte != '/';
}

static bool is_star(char byte)
{
    return byte == '*';
}

typedef struct Position {
    Str pattern;
    Str text;
} Position;

/* Only the latest `*` and the latest `**` ever need to take more, so no pattern costs
 * exponential time. A position without text is one that cannot be retried. */
static bool glob_matches(Str pattern, Str text)
{
    Position now = {pattern, text};
    Position star = {0};
    Position any_folders = {0};
    while (now.pattern.length || now.text.length) {
        if (is_star(str_at(now.pattern, 0))) {
            bool starts_name = now.pattern.data == pattern.data || now.pattern.data[-1] == '/';
            bool is_double = str_take_while(&now.pattern, is_star).length > 1 && starts_name;
            if (is_double && !now.pattern.length)
                return true;
            if (is_double && str_take_prefix(&now.pattern, "/")) {
                any_folders = now;
                star = (Position){0};
            } else {
                star = now;
            }
        } else if (now.text.length && take_element(&now.pattern, now.text.data[0])) {
            now.text = str_skip(now.text, 1);
        } else if (star.text.length && star.text.data[0] != '/') {
            star.text = str_skip(star.text, 1);
            now = star;
        } else if (str_cut(any_folders.text, "/", NULL, &any_folders.text)) {
            now = any_folders;
            star = (Position){0};
        } else {
            return false;
        }
    }
    return true;
}

static bool is_plain(char byte)
{
    return byte != '*' && byte != '?' && byte != '[' && byte != ']' && byte != '\\' && byte != '/';
}

static Str trim_unescaped_spaces(Str line)
{
    size_t end = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (line.data[i] == '\\')
            end = ++i + 1;
        else if (line.data[i] != ' ')
            end = i + 1;
    }
    return str_slice(line, 0, end);
}

static Rule parse_rule(Str line)
{
    Rule rule = {0};
    rule.needs_folder = str_take_suffix(&line, "/");
    rule.is_anchored = str_contains(line, "/");
    str_take_prefix(&line, "/");
    rule.pattern = line;
    while (rule.plain_end < line.length && is_plain(line.data[line.length - 1 - rule.plain_end]))
        rule.plain_end++;
    rule.plain_start = str_take_while(&line, is_plain).length;
    return rule;
}

const Gitignore *gitignore_parse(Arena *arena, const Gitignore *outer, Str folder, Str text)
{
    Gitignore *file = ARENA_NEW(arena, Gitignore);
    *file = (Gitignore){.outer = outer, .folder = folder};
    str_take_prefix(&text, "\xEF\xBB\xBF");
    for (Str line; str_next_line(&text, &line);) {
        Str pattern = trim_unescaped_spaces(line);
        bool is_negated = str_take_prefix(&pattern, "!");
        Rule rule = parse_rule(pattern);
        rule.is_negated = is_negated;
        if (rule.pattern.length && line.data[0] != '#')
            LIST_PUSH(arena, &file->rules, rule);
    }
    return file->rules.count ? file : outer;
}

static bool rule_matches(const Rule *rule, Str text)
{
    Str pattern = rule->pattern;
    if (text.length < rule->plain_start || text.length < rule->plain_end)
        return false;
    for (size_t i = 1; i <= rule->plain_end; i++)
        if (pattern.data[pattern.length - i] != text.data[text.length - i])
            return false;
    for (size_t i = 0; i < rule->plain_start; i++)
        if (pattern.data[i] != text.data[i])
            return false;
    return glob_matches(pattern, text);
}

bool gitignore_matches(const Gitignore *chain, Str path, bool is_folder)
{
    size_t slash = str_find_last_char(path, '/');
    Str name = slash == STR_NOT_FOUND ? path : str_skip(path, slash + 1);
    for (const Gitignore *file = chain; file; file = file->outer) {
        size_t depth = file->folder.length;
        if (depth && !(str_has_prefix(path, file->folder) && str_at(path, depth) == '/'))
            continue;
        Str below = str_skip(path, depth ? depth + 1 : 0);
        for (size_t i = file->rules.count; i-- > 0;) {
            const Rule *rule = &file->rules.items[i];
            if ((is_folder || !rule->needs_folder) &&
                rule_matches(rule, rule->is_anchored ? below : name))
                return !rule->is_negated;
        }
    }
    return false;
}

bool gitignore_ignores(const Gitignore *chain, Str path, bool is_folder)
{
    for (size_t i = 0; i < path.length; i++)
        if (path.data[i] == '/' && gitignore_matches(chain, str_slice(path, 0, i), true))
            return true;
    return gitignore_matches(chain, path, is_folder);
}

bool gitignore_pattern_covers(Str pattern, Str path, bool is_folder)
{
    Rule rule = parse_rule(pattern);
    Gitignore file = {.rules = {&rule, 1}};
    return path.length && gitignore_ignores(&file, path, is_folder);
}

bool gitignore_is_valid(Str pattern)
{
    for (char byte; pattern.length;) {
        if (str_take_prefix(&pattern, "[") && !str_cut(str_skip(pattern, 1), "]", NULL, &pattern))
            return false;
        if (pattern.length && pattern.data[0] != '[' && !take_byte(&pattern, &byte))
            return false;
    }
    return true;
}

Str gitignore_escape(Arena *arena, Str path)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < path.length; i++) {
        if (strchr("*?[\\{", path.data[i]))
            buffer_add_char(&out, '\\');
        buffer_add_char(&out, path.data[i]);
    }
    return buffer_text(&out);
}
