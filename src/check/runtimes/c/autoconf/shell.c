#include "check/runtimes/c/autoconf/autoconf.h"

#include "base/ascii.h"

static void skip(Code *code, size_t count)
{
    for (size_t i = 0; i < count; i++)
        code->source.line += str_at(code->text, i) == '\n';
    code->text = str_skip(code->text, count);
}

static Str peek_name(const Code *code)
{
    Str rest = code->text;
    return str_take_while(&rest, ascii_is_identifier);
}

/* Stops at the end of the line, unless `crosses_lines`. */
static void skip_blanks(Code *code, bool crosses_lines)
{
    for (;;) {
        char byte = str_at(code->text, 0);
        bool is_dnl = str_is(peek_name(code), "dnl");
        if (byte == '#' || is_dnl)
            skip(code, str_slice(code->text, 0, str_find_char(code->text, '\n')).length);
        else if (byte == '\\' && ascii_is_space(str_at(code->text, 1)))
            skip(code, str_at(code->text, 1) == '\r' ? 3 : 2);
        else if (ascii_is_space(byte) && (crosses_lines || byte != '\n'))
            skip(code, 1);
        else
            return;
    }
}

static Code unquote(Code code)
{
    for (skip_blanks(&code, true); ascii_is_space(str_at(code.text, code.text.length - 1));)
        code.text.length--;
    int depth = 0;
    for (size_t i = 0; i + 1 < code.text.length; i++)
        if ((depth += (code.text.data[i] == '[') - (code.text.data[i] == ']')) <= 0)
            return code;
    if (str_take_prefix(&code.text, "["))
        str_take_suffix(&code.text, "]");
    return code;
}

CodeList configure_take_arguments(Arena *arena, Code *rest)
{
    CodeList arguments = {0};
    skip(rest, 1);
    int brackets = 0;
    int parentheses = 0;
    for (size_t i = 0;; i++) {
        char byte = str_at(rest->text, i);
        bool ends = i >= rest->text.length || (byte == ')' && !brackets && !parentheses);
        if (ends || (byte == ',' && !brackets && !parentheses)) {
            LIST_PUSH(arena, &arguments,
                      unquote((Code){str_slice(rest->text, 0, i), rest->source}));
            skip(rest, i + 1);
            i = SIZE_MAX;
            if (ends)
                return arguments;
        } else if (byte == '[' || (byte == ']' && brackets)) {
            brackets += byte == '[' ? 1 : -1;
        } else if (!brackets && byte == '#') {
            i += str_slice(str_skip(rest->text, i), 1, str_find_char(str_skip(rest->text, i), '\n'))
                     .length;
        } else if (!brackets) {
            parentheses += (byte == '(') - (byte == ')');
        }
    }
}

/* The length of the quotation or substitution that starts `text`; 0 when none does. */
static size_t enclosure_length(Str text)
{
    char first = str_at(text, 0);
    char open = first == '$' ? str_at(text, 1) : first;
    if (first == '$' ? open != '(' && open != '{' : !ascii_is_quote(first) && first != '`')
        return 0;
    char close = open;
    if (first == '$')
        close = open == '(' ? ')' : '}';
    int depth = 1;
    size_t i = first == '$' ? 2 : 1;
    for (; i < text.length && depth; i++) {
        if (text.data[i] == '\\' && open != '\'')
            i++;
        else if (text.data[i] == close || text.data[i] == open)
            depth += text.data[i] == close ? -1 : 1;
        else if (text.data[i] == '\n' && open == '\'')
            return 1; /* an apostrophe in prose */
    }
    return i;
}

static Str take_word(Code *code)
{
    size_t length = 0;
    for (char byte;
         (byte = str_at(code->text, length)) && !ascii_is_space(byte) && !strchr(";&|()", byte);) {
        size_t enclosed = enclosure_length(str_skip(code->text, length));
        bool takes_next = byte == '\\' || (byte == '>' && str_at(code->text, length + 1) == '&');
        length += enclosed ? enclosed : 1U + takes_next;
    }
    Str word = str_slice(code->text, 0, length);
    skip(code, word.length);
    return word;
}

static const Text *get(Configure *configure, Str name)
{
    const Text *value = map_get(&configure->variables, name);
    bool is_option = str_starts_with(name, "enable_") || str_starts_with(name, "with_");
    return value ? value : text_of(configure->logic, is_option ? STR_EMPTY : STR(UNKNOWN));
}

static Certainty is_empty(Str value, Str unused)
{
    (void)unused;
    if (str_is(value, UNKNOWN))
        return PERHAPS;
    return value.length ? SURELY_NOT : SURELY;
}

/* A list that grows under conditions doubles its variants each time, and what a script most often
 * asks of it is whether it holds anything. */
static const Text *summarize(Logic *logic, const Text *text)
{
    enum { VARIANTS_KEPT = 8 };
    if (text->count > VARIANTS_KEPT)
        text = text_merge(logic, text);
    if (text->count <= VARIANTS_KEPT)
        return text;
    Truth *empty = truth_if(false);
    Truth *earlier = truth_if(false);
    for (; text; text = text->otherwise) {
        Truth *is_taken = truth_and(logic, truth_not(logic, earlier), text->when);
        empty = truth_or(logic, empty,
                         truth_and(logic, is_taken, truth_of(is_empty(text->value, STR_EMPTY))));
        earlier = truth_or(logic, earlier, text->when);
    }
    return text_select(logic, empty, text_of(logic, STR_EMPTY), text_of(logic, STR("-" UNKNOWN)));
}

/* A variable that the script sets anywhere is its own, and so empty until then. */
void configure_set(Configure *configure, Str name, const Text *value)
{
    Logic *logic = configure->logic;
    void **slot = map_slot(configure->arena, &configure->variables, name);
    const Text *old = *slot ? *slot : text_of(logic, STR_EMPTY);
    *slot = (void *)(truth_value(logic, logic->reach) == SURELY
                         ? value
                         : summarize(logic, text_select(logic, logic->reach, value, old)));
}

static bool is_literal(char byte)
{
    return byte != '$' && byte != '`' && byte != '[' && byte != ']' && byte != '\\' &&
           !ascii_is_quote(byte);
}

static const Text *take_substitution(Configure *configure, Str *rest)
{
    Logic *logic = configure->logic;
    size_t length = enclosure_length(*rest);
    if (!length) {
        *rest = str_skip(*rest, 1);
        return get(configure, str_take_while(rest, ascii_is_identifier));
    }
    Str whole = str_slice(*rest, 0, length);
    *rest = str_skip(*rest, length);
    if (!str_take_prefix(&whole, "${") || !str_take_suffix(&whole, "}"))
        return text_unknown(logic);
    const Text *value = get(configure, str_take_while(&whole, ascii_is_identifier));
    str_take_prefix(&whole, ":");
    Truth *is_empty = text_equals(logic, value, text_of(logic, STR_EMPTY));
    if (str_contains(whole, "$") || (whole.length && !strchr("-=+", whole.data[0])))
        return text_unknown(logic);
    if (str_take_prefix(&whole, "+"))
        return text_select(logic, is_empty, text_of(logic, STR_EMPTY), text_of(logic, whole));
    return whole.length ? text_select(logic, is_empty, text_of(logic, str_skip(whole, 1)), value)
                        : value;
}

static const Text *expand(Configure *configure, Str rest)
{
    Logic *logic = configure->logic;
    const Text *text = text_of(logic, STR_EMPTY);
    while (rest.length && build_step(configure->build)) {
        if (rest.data[0] == '$' || rest.data[0] == '`')
            text = text_concat(logic, text, take_substitution(configure, &rest));
        else if (is_literal(rest.data[0]))
            text = text_concat(logic, text, text_of(logic, str_take_while(&rest, is_literal)));
        else
            rest = str_skip(rest, 1);
    }
    return text;
}

Str configure_expand(Configure *configure, Str text)
{
    return str_trim(text_here(configure->logic, expand(configure, text)));
}

static Truth *test_one(Configure *configure, const Str *words, size_t count)
{
    Logic *logic = configure->logic;
    if (count > 1 && count < 5 && str_is(words[0], "!"))
        return truth_not(logic, test_one(configure, words + 1, count - 1));
    if (count == 3 && str_is_one_of(words[1], "= == != -eq -ne")) {
        Truth *equal = text_equals(logic, expand(configure, words[0]), expand(configure, words[2]));
        return str_is_one_of(words[1], "!= -ne") ? truth_not(logic, equal) : equal;
    }
    if (count == 2 && str_is_one_of(words[0], "-f -e -r -d -s")) {
        Str path = configure_expand(configure, words[1]);
        return build_find_path(configure->build,
                               build_path(configure->build, configure->folder, path));
    }
    if (count != 1 && !(count == 2 && str_is_one_of(words[0], "-n -z")))
        return truth_of(PERHAPS);
    Truth *empty = text_test(logic, expand(configure, words[count - 1]), is_empty, STR_EMPTY);
    return str_is(words[0], "-z") ? empty : truth_not(logic, empty);
}

static Truth *test(Configure *configure, StrList words)
{
    Truth *any = truth_if(false);
    Truth *all = truth_if(true);
    for (size_t start = 1, end = 1; end <= words.count; end++) {
        if (end < words.count && !str_is_one_of(words.items[end], "-a -o"))
            continue;
        all =
            truth_and(configure->logic, all, test_one(configure, words.items + start, end - start));
        start = end + 1;
        if (end == words.count || str_is(words.items[end], "-o")) {
            any = truth_or(configure->logic, any, all);
            all = truth_if(true);
        }
    }
    return any;
}

static void skip_here_document(Code *code, Str delimiter)
{
    Str rest = code->text;
    for (Str line; str_next_line(&rest, &line) && !str_equal(str_trim(line), delimiter);)
        continue;
    skip(code, code->text.length - rest.length);
}

static Certainty succeeds(Str program, Str unused)
{
    (void)unused;
    if (str_is_one_of(program, "true :"))
        return SURELY;
    return str_is(program, "false") ? SURELY_NOT : PERHAPS;
}

static Truth *run_simple_command(Configure *configure, Code *code)
{
    StrList words = {0};
    Str delimiter = STR_EMPTY;
    for (Str word; (word = take_word(code)).length; skip_blanks(code, false)) {
        Str value = word;
        Str name = str_take_while(&value, ascii_is_identifier);
        if (!words.count && name.length && str_take_prefix(&value, "=")) {
            configure_set(configure, name, expand(configure, value));
            if (configure_is_macro(configure, peek_name(&(Code){str_trim_start(code->text)})))
                break;
        } else if (str_take_prefix(&word, "<<")) {
            str_take_prefix(&word, "-");
            delimiter = configure_expand(configure, word);
        } else {
            LIST_PUSH(configure->arena, &words, word);
        }
        if (str_starts_with(code->text, "("))
            configure_take_arguments(configure->arena, code);
    }
    if (delimiter.length)
        skip_here_document(code, delimiter);
    if (!words.count)
        return truth_if(true);
    Str program = words.items[0];
    if (str_is_one_of(program, "[ [[") && words.count > 1)
        words.count--;
    if (str_is_one_of(program, "test [ [["))
        return test(configure, words);
    if (str_is(program, "exit") && words.count > 1 && !str_is(words.items[1], "0"))
        build_fail(configure->build);
    if (words.count < 3 || !str_is(words.items[1], "--exists") ||
        !str_is(configure_expand(configure, program), "pkg-config"))
        return text_test(configure->logic, expand(configure, program), succeeds, STR_EMPTY);
    return build_find_modules(configure->build, configure_expand(configure, words.items[2]), false);
}

static Truth *run_list(Configure *configure, Code *code);

static bool take_keyword(Code *code, const char *keyword)
{
    skip_blanks(code, true);
    return (!ascii_is_letter(*keyword) || str_is(peek_name(code), keyword)) &&
           str_take_prefix(&code->text, keyword);
}

static void run_if(Configure *configure, Code *code)
{
    Branches branches = branches_start(configure->logic);
    do {
        branches_enter(configure->logic, &branches, run_list(configure, code));
        take_keyword(code, "then");
        run_list(configure, code);
        branches_otherwise(configure->logic, &branches);
    } while (take_keyword(code, "elif"));
    if (take_keyword(code, "else"))
        run_list(configure, code);
    take_keyword(code, "fi");
    branches_end(configure->logic, &branches);
}

static Certainty matches(Str value, Str pattern)
{
    if (str_is(pattern, "*"))
        return SURELY;
    if (!is_known(value) || !is_known(pattern) || str_contains(pattern, "?"))
        return PERHAPS;
    Str part;
    bool has_more = str_cut(pattern, "*", &part, &pattern);
    if (has_more ? !str_has_prefix(value, part) : !str_equal(value, part))
        return SURELY_NOT;
    for (value = str_skip(value, part.length); has_more; value = str_skip(value, part.length)) {
        has_more = str_cut(pattern, "*", &part, &pattern);
        size_t found = str_find(value, part);
        if (part.length && (has_more ? found == STR_NOT_FOUND : !str_has_suffix(value, part)))
            return SURELY_NOT;
        value = str_skip(value, part.length ? found : 0);
    }
    return SURELY;
}

static void run_case(Configure *configure, Code *code)
{
    Logic *logic = configure->logic;
    skip_blanks(code, true);
    const Text *subject = expand(configure, take_word(code));
    take_keyword(code, "in");
    Branches branches = branches_start(logic);
    while (!take_keyword(code, "esac") && code->text.length && build_step(configure->build)) {
        Truth *fits = truth_if(false);
        take_keyword(code, "(");
        do {
            skip_blanks(code, true);
            Str pattern = take_word(code);
            pattern =
                str_contains(pattern, "[") ? STR(UNKNOWN) : configure_expand(configure, pattern);
            fits = truth_or(logic, fits, text_test(logic, subject, matches, pattern));
        } while (take_keyword(code, "|"));
        if (!take_keyword(code, ")"))
            break;
        branches_enter(logic, &branches, fits);
        run_list(configure, code);
        take_keyword(code, ";;");
    }
    branches_end(logic, &branches);
}

static void run_perhaps(Configure *configure, Code *code, Certainty runs)
{
    Branches branches = branches_start(configure->logic);
    branches_enter(configure->logic, &branches, truth_of(runs));
    run_list(configure, code);
    branches_end(configure->logic, &branches);
}

/* Only the first round is sure, since any may break. */
static void run_for(Configure *configure, Code *code)
{
    skip_blanks(code, true);
    Str name = take_word(code);
    take_keyword(code, "in");
    StrList words = {0};
    for (Str word; skip_blanks(code, false), (word = take_word(code)).length;)
        LIST_PUSH(configure->arena, &words, configure_expand(configure, word));
    take_keyword(code, ";");
    take_keyword(code, "do");
    Code start = *code;
    run_perhaps(configure, code, SURELY_NOT);
    bool may_break =
        str_contains(str_slice(start.text, 0, start.text.length - code->text.length), "break");
    Str rest =
        logic_is_skipping(configure->logic) ? STR_EMPTY : str_join(configure->arena, words, " ");
    for (Str item; str_next_word(&rest, &item) && build_step(configure->build);) {
        Code round = start;
        configure->logic->steps += (start.text.length - code->text.length) / 16;
        configure_set(configure, name, text_of(configure->logic, item));
        run_perhaps(configure, &round, is_known(item) && !may_break ? SURELY : PERHAPS);
    }
    take_keyword(code, "done");
}

static Truth *run_command(Configure *configure, Code *code)
{
    Str name = peek_name(code);
    Str after = str_skip(code->text, name.length);
    configure->build->at = code->source;
    if (!build_step(configure->build)) {
        code->text = STR_EMPTY;
    } else if (take_keyword(code, "if")) {
        run_if(configure, code);
    } else if (take_keyword(code, "case")) {
        run_case(configure, code);
    } else if (take_keyword(code, "for")) {
        run_for(configure, code);
    } else if (take_keyword(code, "while") || take_keyword(code, "until")) {
        run_list(configure, code);
        take_keyword(code, "do");
        run_perhaps(configure, code, PERHAPS);
        take_keyword(code, "done");
    } else if (take_keyword(code, "{") || take_keyword(code, "(")) {
        run_list(configure, code);
        if (!take_keyword(code, "}"))
            take_keyword(code, ")");
    } else if (name.length && str_starts_with(str_trim_start(after), "()") &&
               !configure_is_macro(configure, name)) {
        skip(code, str_find_char(code->text, ')') + 1);
        if (take_keyword(code, "{"))
            run_perhaps(configure, code, PERHAPS); /* a function, which may be called */
        take_keyword(code, "}");
    } else if (name.length &&
               (str_starts_with(after, "(") ||
                (configure_is_macro(configure, name) && !str_starts_with(after, "=")))) {
        code->text = after;
        CodeList arguments = {0};
        if (str_starts_with(after, "("))
            arguments = configure_take_arguments(configure->arena, code);
        configure_call(configure, name, arguments);
    } else {
        return run_simple_command(configure, code);
    }
    return truth_of(PERHAPS);
}

static Truth *run_pipeline(Configure *configure, Code *code)
{
    bool is_negated = take_keyword(code, "!");
    skip_blanks(code, true);
    Truth *status = run_command(configure, code);
    for (skip_blanks(code, false);
         !str_starts_with(code->text, "||") && str_take_prefix(&code->text, "|");) {
        skip_blanks(code, true);
        run_command(configure, code);
        status = truth_of(PERHAPS);
    }
    return is_negated ? truth_not(configure->logic, status) : status;
}

static Truth *run_chain(Configure *configure, Code *code)
{
    Logic *logic = configure->logic;
    Truth *status = run_pipeline(configure, code);
    for (bool needs_both; (needs_both = take_keyword(code, "&&")) || take_keyword(code, "||");) {
        Branches branches = branches_start(logic);
        branches_enter(logic, &branches, needs_both ? status : truth_not(logic, status));
        Truth *next = run_pipeline(configure, code);
        branches_end(logic, &branches);
        status = needs_both ? truth_and(logic, status, next) : truth_or(logic, status, next);
    }
    return status;
}

/* Up to whatever ends a compound command. */
static Truth *run_list(Configure *configure, Code *code)
{
    Truth *status = truth_of(PERHAPS);
    if (!build_enter(configure->build))
        return status;
    for (skip_blanks(code, true); code->text.length && build_step(configure->build);
         skip_blanks(code, true)) {
        if (str_is_one_of(peek_name(code), "then elif else fi do done esac") ||
            str_starts_with(code->text, ";;") || code->text.data[0] == '}' ||
            code->text.data[0] == ')')
            break;
        size_t before = code->text.length;
        if (code->text.data[0] != ';')
            status = run_chain(configure, code);
        if (code->text.length == before)
            skip(code, 1);
    }
    build_leave(configure->build);
    return status;
}

Truth *configure_run(Configure *configure, Code code)
{
    Source at = configure->build->at;
    configure->logic->steps += code.text.length / 16;
    Truth *status = run_list(configure, &code);
    while (code.text.length && build_step(configure->build)) {
        skip(&code, peek_name(&code).length + 1); /* an end that nothing started */
        run_list(configure, &code);
    }
    configure->build->at = at;
    return status;
}
