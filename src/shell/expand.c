/* From words to arguments. In between, a word is a pattern: text in which a backslash marks each
 * special byte that was quoted. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "catalog/agents.h"
#include "platform/path.h"
#include "shell/walk.h"

enum { ARGUMENT_WORK = 64 };

/* Only variables that name places are read from the environment. Any other may hold a secret, and
 * commands end up in the log. */
static const char place_variables[] = "USER TMPDIR XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME "
                                      "XDG_DATA_HOME";

static bool names_place(Str variable)
{
    FOR_EACH_GUARDED_AGENT (agent)
        if (str_is_one_of(variable, agent->home_variable))
            return true;
    return str_is_one_of(variable, place_variables);
}

static StrList only(Arena *arena, Str value)
{
    StrList values = {0};
    if (value.length)
        LIST_PUSH(arena, &values, value);
    return values;
}

/* It has no values when it is unknown. */
static ShellVariable find_variable(Walk *walk, Str name)
{
    const Scope *scope = &walk->scope;
    for (const ShellVariable *each = scope->variables; each && walk_spend(walk, 1);
         each = each->older) {
        if (str_equal(each->name, name))
            return *each;
    }
    if (str_is_one_of(name, "@ *"))
        return (ShellVariable){.values = scope->parameters, .is_one_word = true};
    uint64_t number;
    Str value = STR_EMPTY;
    if (str_to_number(name, &number) && number && number <= scope->parameters.count)
        value = scope->parameters.items[number - 1];
    else if (str_is(name, "HOME"))
        value = walk->host->home;
    else if (str_is(name, "PWD"))
        value = scope->folders.items[0];
    else if (names_place(name))
        environment_find(&walk->host->environment, name, &value);
    return (ShellVariable){.values = only(walk->arena, value), .is_one_word = true};
}

/* What a substitution of one pipeline likely prints. Here-documents are left unread, since their
 * text must stay out of the log. */
static ShellVariable guess_substitution(Walk *walk, const ShellNode *subshell)
{
    Str input = walk->scope.input;
    Str output = STR_EMPTY;
    FOR_EACH (ShellNode *const, node, subshell->body) {
        walk->scope.input = output;
        output = known_output(walk, expand_words(walk, (*node)->words));
        if ((*node)->joint != JOINT_PIPE)
            break;
    }
    walk->scope.input = input;
    bool is_taken = output.length && walk_guesses(walk);
    return (ShellVariable){.values = only(walk->arena, is_taken ? output : STR_EMPTY)};
}

static void add_part(Walk *walk, ShellWord *word, WordPart part)
{
    if (walk_spend(walk, part.text.length + sizeof part))
        LIST_PUSH(walk->arena, word, part);
}

/* The word with PART_TEXT for each value that is known. What is not known counts as quoted. */
static ShellWord evaluate_word(Walk *walk, ShellWord written)
{
    if (written.count == 1 && written.items[0].kind == PART_TEXT)
        return walk_spend(walk, written.items[0].text.length + 1) ? written : (ShellWord){0};
    ShellWord word = {0};
    for (size_t i = 0; i < written.count; i++) {
        WordPart part = written.items[i];
        ShellVariable found = {0};
        if (part.kind == PART_VARIABLE)
            found = find_variable(walk, part.name);
        else if (part.source)
            found = guess_substitution(walk, part.source);
        bool is_unset = !found.values.count || !found.values.items[0].length;
        if (is_unset && part.default_length && walk_guesses(walk))
            continue;
        i += part.default_length;
        FOR_EACH (const Str, value, found.values) {
            if (value > found.values.items)
                add_part(walk, &word, (WordPart){PART_TEXT, false, STR(" ")});
            add_part(walk, &word,
                     (WordPart){PART_TEXT, found.is_one_word || part.is_quoted, *value});
        }
        part.is_quoted |= part.kind != PART_TEXT;
        if (!found.values.count)
            add_part(walk, &word, part);
    }
    return word;
}

/* Replaces a leading "~", or "~NAME" where that is our own user. */
static Str expand_tilde(Walk *walk, Str text, Str home)
{
    Str user = str_slice(text, 1, str_find_char(text, '/'));
    bool is_ours = !user.length || str_equal(user, path_name(walk->host->home)) ||
                   str_equal(user, environment_get(&walk->host->environment, "USER"));
    if (str_at(text, 0) != '~' || !is_ours || !home.length)
        return text;
    return str_concat(walk->arena, home, str_skip(text, 1 + user.length));
}

Str expand_text(Walk *walk, ShellWord word, bool *is_known)
{
    Buffer text = {.arena = walk->arena};
    bool all_known = true;
    ShellWord parts = evaluate_word(walk, word);
    FOR_EACH (const WordPart, part, parts) {
        bool may_have_tilde = !text.length && !part->is_quoted;
        buffer_add(&text,
                   may_have_tilde ? expand_tilde(walk, part->text, walk->host->home) : part->text);
        all_known &= part->kind == PART_TEXT;
    }
    if (is_known)
        *is_known = all_known;
    return buffer_text(&text);
}

static void add_escaped(Buffer *pattern, Str text, const char *special)
{
    for (size_t i = 0; i < text.length; i++) {
        if (ascii_is_among(text.data[i], special))
            buffer_add_char(pattern, '\\');
        buffer_add_char(pattern, text.data[i]);
    }
}

static void add_quoted(Buffer *pattern, Str text)
{
    add_escaped(pattern, text, "\\*?[]{},~ \t\n\v\f\r");
}

static void add_argument(Walk *walk, Str pattern, StrList *arguments)
{
    if (str_at(pattern, 0) == '~') {
        Buffer home = {.arena = walk->arena};
        add_quoted(&home, walk->host->home);
        pattern = expand_tilde(walk, pattern, buffer_text(&home));
    }
    if (!expand_wildcards(walk, pattern, arguments))
        LIST_PUSH(walk->arena, arguments, pattern_unescape(walk->arena, pattern));
}

/* The first unescaped `stop` outside nested braces, or STR_NOT_FOUND. */
static size_t find_outside_braces(Str pattern, char stop)
{
    size_t open = 0;
    for (size_t i = 0; i < pattern.length; i++) {
        char byte = pattern.data[i];
        if (byte == stop && !open)
            return i;
        i += byte == '\\';
        open += byte == '{';
        open -= byte == '}' && open;
    }
    return STR_NOT_FOUND;
}

/* Finds the first "{a,b}": the offset of its brace, and what is between the braces. */
static bool find_alternatives(Walk *walk, Str pattern, size_t *start, Str *inside)
{
    for (size_t i = 0; i < pattern.length; i += pattern.data[i] == '\\' ? 2 : 1) {
        if (pattern.data[i] != '{' || !walk_spend(walk, pattern.length - i))
            continue;
        Str rest = str_skip(pattern, i + 1);
        size_t end = find_outside_braces(rest, '}');
        *start = i;
        *inside = str_slice(rest, 0, end);
        if (end != STR_NOT_FOUND && find_outside_braces(*inside, ',') != STR_NOT_FOUND)
            return true;
    }
    return false;
}

static void expand_braces(Walk *walk, Str word, StrList *arguments)
{
    StrList waiting = {0}; /* a stack, so alternatives go on in reverse */
    LIST_PUSH(walk->arena, &waiting, word);
    while (waiting.count && walk_spend(walk, ARGUMENT_WORK)) {
        Str pattern = waiting.items[--waiting.count];
        size_t start;
        Str inside;
        if (!find_alternatives(walk, pattern, &start, &inside)) {
            add_argument(walk, pattern, arguments);
            continue;
        }
        Str before = str_slice(pattern, 0, start);
        Str after = str_skip(pattern, start + inside.length + 2);
        StrList choices = {0};
        for (size_t comma = 0; comma != STR_NOT_FOUND; inside = str_skip(inside, comma + 1)) {
            comma = find_outside_braces(inside, ',');
            LIST_PUSH(walk->arena, &choices, str_slice(inside, 0, comma));
        }
        while (choices.count && walk_spend(walk, pattern.length)) {
            Str parts[] = {before, choices.items[--choices.count], after};
            Str choice = str_join(walk->arena, (StrList){parts, COUNT_OF(parts)}, "");
            if (choice.length)
                LIST_PUSH(walk->arena, &waiting, choice);
        }
    }
}

void expand_word(Walk *walk, ShellWord word, StrList *arguments)
{
    Buffer text = {.arena = walk->arena};
    bool has_quotes = false;
    ShellWord parts = evaluate_word(walk, word);
    FOR_EACH (const WordPart, part, parts) {
        has_quotes |= part->is_quoted;
        if (part->is_quoted)
            add_quoted(&text, part->text);
        else
            add_escaped(&text, part->text, "\\");
    }
    Str pattern = buffer_text(&text);
    if (!pattern.length && has_quotes)
        LIST_PUSH(walk->arena, arguments, STR_EMPTY);

    /* Unescaped white space can only have come from an unquoted value or an array. */
    for (size_t start = 0, i = 0; i <= pattern.length; i++) {
        if (str_at(pattern, i) == '\\') {
            i++;
        } else if (i == pattern.length || ascii_is_space(pattern.data[i])) {
            if (i > start)
                expand_braces(walk, str_slice(pattern, start, i), arguments);
            start = i + 1;
        }
    }
}

StrList expand_words(Walk *walk, ShellWordList words)
{
    StrList arguments = {0};
    FOR_EACH (const ShellWord, word, words)
        expand_word(walk, *word, &arguments);
    return arguments;
}
