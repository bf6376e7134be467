/* Following the script's commands. */
#include "check/runtimes/c/autoconf/autoconf.h"

#include "base/ascii.h"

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
    for (Str word; (word = code_take_word(code)).length; code_skip_blanks(code, false)) {
        Str value = word;
        Str name = str_take_while(&value, ascii_is_identifier);
        if (!words.count && name.length && str_take_prefix(&value, "=")) {
            configure_set(configure, name, configure_text(configure, value));
            if (configure_is_macro(configure, code_peek_name(&(Code){str_trim_start(code->text)})))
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
        code_skip_here_document(code, delimiter);
    if (!words.count)
        return truth_if(true);
    Str program = words.items[0];
    if (str_is_one_of(program, "[ [[") && words.count > 1)
        words.count--;
    if (str_is_one_of(program, "test [ [["))
        return configure_test(configure, words);
    if (str_is(program, "exit") && words.count > 1 && !str_is(words.items[1], "0"))
        build_fail(configure->build);
    if (words.count < 3 || !str_is(words.items[1], "--exists") ||
        !str_is(configure_expand(configure, program), "pkg-config"))
        return text_test(configure->logic, configure_text(configure, program), succeeds, STR_EMPTY);
    return build_find_modules(configure->build, configure_expand(configure, words.items[2]), false);
}

static Truth *run_list(Configure *configure, Code *code);

static void run_if(Configure *configure, Code *code)
{
    Branches branches = branches_start(configure->logic);
    do {
        branches_enter(configure->logic, &branches, run_list(configure, code));
        code_take_keyword(code, "then");
        run_list(configure, code);
        branches_otherwise(configure->logic, &branches);
    } while (code_take_keyword(code, "elif"));
    if (code_take_keyword(code, "else"))
        run_list(configure, code);
    code_take_keyword(code, "fi");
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
    code_skip_blanks(code, true);
    const Text *subject = configure_text(configure, code_take_word(code));
    code_take_keyword(code, "in");
    Branches branches = branches_start(logic);
    while (!code_take_keyword(code, "esac") && code->text.length && build_step(configure->build)) {
        Truth *fits = truth_if(false);
        code_take_keyword(code, "(");
        do {
            code_skip_blanks(code, true);
            Str pattern = code_take_word(code);
            pattern =
                str_contains(pattern, "[") ? STR(UNKNOWN) : configure_expand(configure, pattern);
            fits = truth_or(logic, fits, text_test(logic, subject, matches, pattern));
        } while (code_take_keyword(code, "|"));
        if (!code_take_keyword(code, ")"))
            break;
        branches_enter(logic, &branches, fits);
        run_list(configure, code);
        code_take_keyword(code, ";;");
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
    code_skip_blanks(code, true);
    Str name = code_take_word(code);
    code_take_keyword(code, "in");
    StrList words = {0};
    for (Str word; code_skip_blanks(code, false), (word = code_take_word(code)).length;)
        LIST_PUSH(configure->arena, &words, configure_expand(configure, word));
    code_take_keyword(code, ";");
    code_take_keyword(code, "do");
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
    code_take_keyword(code, "done");
}

static Truth *run_command(Configure *configure, Code *code)
{
    Str name = code_peek_name(code);
    Str after = str_skip(code->text, name.length);
    configure->build->at = code->source;
    if (!build_step(configure->build)) {
        code->text = STR_EMPTY;
    } else if (code_take_keyword(code, "if")) {
        run_if(configure, code);
    } else if (code_take_keyword(code, "case")) {
        run_case(configure, code);
    } else if (code_take_keyword(code, "for")) {
        run_for(configure, code);
    } else if (code_take_keyword(code, "while") || code_take_keyword(code, "until")) {
        run_list(configure, code);
        code_take_keyword(code, "do");
        run_perhaps(configure, code, PERHAPS);
        code_take_keyword(code, "done");
    } else if (code_take_keyword(code, "{") || code_take_keyword(code, "(")) {
        run_list(configure, code);
        if (!code_take_keyword(code, "}"))
            code_take_keyword(code, ")");
    } else if (name.length && str_starts_with(str_trim_start(after), "()") &&
               !configure_is_macro(configure, name)) {
        code_skip(code, str_find_char(code->text, ')') + 1);
        if (code_take_keyword(code, "{"))
            run_perhaps(configure, code, PERHAPS); /* a function, which may be called */
        code_take_keyword(code, "}");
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
    bool is_negated = code_take_keyword(code, "!");
    code_skip_blanks(code, true);
    Truth *status = run_command(configure, code);
    for (code_skip_blanks(code, false);
         !str_starts_with(code->text, "||") && str_take_prefix(&code->text, "|");) {
        code_skip_blanks(code, true);
        run_command(configure, code);
        status = truth_of(PERHAPS);
    }
    return is_negated ? truth_not(configure->logic, status) : status;
}

static Truth *run_chain(Configure *configure, Code *code)
{
    Logic *logic = configure->logic;
    Truth *status = run_pipeline(configure, code);
    for (bool needs_both;
         (needs_both = code_take_keyword(code, "&&")) || code_take_keyword(code, "||");) {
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
    for (code_skip_blanks(code, true); code->text.length && build_step(configure->build);
         code_skip_blanks(code, true)) {
        if (str_is_one_of(code_peek_name(code), "then elif else fi do done esac") ||
            str_starts_with(code->text, ";;") || code->text.data[0] == '}' ||
            code->text.data[0] == ')')
            break;
        size_t before = code->text.length;
        if (code->text.data[0] != ';')
            status = run_chain(configure, code);
        if (code->text.length == before)
            code_skip(code, 1);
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
        code_skip(&code, code_peek_name(&code).length + 1); /* an end that nothing started */
        run_list(configure, &code);
    }
    configure->build->at = at;
    return status;
}
