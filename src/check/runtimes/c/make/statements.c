#include "check/runtimes/c/make/make.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "platform/path.h"

static void assign(Make *make, Str name, char sign, Str value)
{
    Logic *logic = &make->build->logic;
    void **slot = map_slot(make->arena, &make->variables, name);
    const Str *old = *slot;
    if (logic_is_skipping(logic) || (sign == '?' && old))
        return;
    /* What an included .env holds may be a secret, so it is never taken. */
    if (logic->reach != truth_if(true) || str_contains(path_name(make->build->at.file), ".env"))
        value = STR(UNKNOWN);
    else if (sign == '!')
        value = make_command_output(make, str_trim(make_expand(make, value)));
    else if (sign == ':')
        value = make_expand(make, value);
    Str *kept = ARENA_NEW(make->arena, Str);
    *kept = sign == '+' && old ? str_format(make->arena, "%.*s %.*s", STR_ARG(*old), STR_ARG(value))
                               : value;
    logic->steps += kept->length / 32;
    *slot = kept;
}

/* Where the output of a test equals `other`; NULL for anything but a test. */
static Truth *compare_test(Make *make, Str test, Str other)
{
    Str modules;
    Str found;
    Str absent;
    test = str_trim(test);
    other = str_trim(other);
    if (!str_take_prefix(&test, TEST) || !is_known(other) ||
        !str_cut(test, FIELD, &modules, &test) || !str_cut(test, FIELD, &found, &test) ||
        !str_cut(test, FIELD, &absent, &test) || test.length)
        return NULL;
    return truth_select(&make->build->logic, build_find_modules(make->build, modules, false),
                        truth_if(str_equal(found, other)), truth_if(str_equal(absent, other)));
}

static Truth *condition(Make *make, Str directive, Str rest)
{
    Str left = rest;
    Str right = STR_EMPTY;
    if (str_ends_with(directive, "def")) {
        left = make_variable(make, make_expand(make, rest));
    } else if (str_take_prefix(&left, "(") && str_take_suffix(&left, ")")) {
        size_t comma = make_find_outside(left, ",");
        right = make_expand(make, str_skip(left, comma + 1));
        left = make_expand(make, str_slice(left, 0, comma));
    } else {
        return truth_of(PERHAPS);
    }
    Truth *equal = str_starts_with(str_trim(right), TEST) ? compare_test(make, right, left)
                                                          : compare_test(make, left, right);
    if (equal)
        return str_is_one_of(directive, "ifeq ifndef") ? equal
                                                       : truth_not(&make->build->logic, equal);
    if (!is_known(left) || !is_known(right) || str_contains(left, MODULE) ||
        str_contains(right, MODULE))
        return truth_of(PERHAPS);
    return truth_if(str_equal(str_trim(left), str_trim(right)) ==
                    str_is_one_of(directive, "ifeq ifndef"));
}

static bool read_conditional(Make *make, Str line)
{
    Logic *logic = &make->build->logic;
    Str word = str_take_while(&line, ascii_is_identifier);
    Branches *open =
        make->conditions.count ? &make->conditions.items[make->conditions.count - 1] : NULL;
    if (str_is_one_of(word, "ifeq ifneq ifdef ifndef") ||
        (make->is_template && str_is(word, "if"))) {
        Branches branches = branches_start(logic);
        branches_enter(logic, &branches, condition(make, word, str_trim(line)));
        LIST_PUSH(make->arena, &make->conditions, branches);
    } else if (open && str_is(word, "else")) {
        line = str_trim(line);
        word = str_take_while(&line, ascii_is_identifier);
        branches_enter(logic, open,
                       word.length ? condition(make, word, str_trim(line)) : truth_if(true));
    } else if (open && str_is(word, "endif")) {
        branches_end(logic, open);
        make->conditions.count--;
    } else {
        return false;
    }
    return true;
}

static void add_rule(Make *make, Str targets, Str rest)
{
    str_take_prefix(&rest, ":");
    make->rule = NULL;
    if (make_find_outside(rest, "=") < make_find_outside(rest, ";"))
        return; /* a target's own variable */
    Rule *rule = ARENA_NEW(make->arena, Rule);
    Str command;
    if (str_cut(rest, ";", &rest, &command))
        LIST_PUSH(make->arena, &rule->recipe, command);
    rule->prerequisites = make_expand(make, rest);
    rule->source = make->build->at;
    targets = make_expand(make, targets);
    for (Str target; str_next_word(&targets, &target);) {
        if (!make->goal.length && !str_starts_with(target, ".") && !str_contains(target, "%"))
            make->goal = target;
        if (str_ends_with(target, "%.o") || str_is_one_of(target, ".c.o .cpp.o .cc.o"))
            target = STR("%.o");
        void **slot = map_slot(make->arena, &make->rules, target);
        *slot = *slot ? *slot : ARENA_NEW(make->arena, RuleList);
        LIST_PUSH(make->arena, (RuleList *)*slot, rule);
    }
    make->rule = rule;
}

void make_read_statement(Make *make, Str line)
{
    bool is_sure = make->build->logic.reach == truth_if(true);
    bool may_be_absent = str_take_prefix(&line, "-");
    while (str_take_prefix(&line, "override ") || str_take_prefix(&line, "export "))
        continue;
    size_t at = make_find_outside(line, ":=");
    Str left = str_trim(str_slice(line, 0, at));
    Str right = str_skip(line, at);
    if (str_starts_with(line, "$(error ")) {
        if (!make->is_template)
            build_fail(make->build);
    } else if (str_take_prefix(&line, "include ")) {
        for (Str rest = is_sure ? make_expand(make, line) : STR_EMPTY, name;
             str_next_word(&rest, &name);) {
            if (!may_be_absent)
                build_use_path(make->build, make->folder, name);
            make_read_file(make, build_path(make->build, make->folder, name));
        }
    } else if (str_take_prefix(&right, ":=") || str_take_prefix(&right, "::=")) {
        assign(make, left, ':', str_trim(right));
    } else if (str_take_prefix(&right, "=")) {
        char sign = str_at(left, left.length - 1);
        if (sign == '+' || sign == '?' || sign == '!')
            left = str_trim(str_slice(left, 0, left.length - 1));
        assign(make, left, sign, str_trim(right));
    } else if (str_take_prefix(&right, ":") && is_sure) {
        add_rule(make, left, right);
        return;
    }
    make->rule = NULL;
}

/* With each @NAME@, which configure fills in, made unknown. */
static Str fill_in(Make *make, Str line)
{
    Buffer out = {.arena = make->arena};
    for (Str before, after; str_cut(line, "@", &before, &after);) {
        line = after;
        Str rest = line;
        Str name = str_take_while(&rest, ascii_is_identifier);
        buffer_add(&out, before);
        if (name.length && str_take_prefix(&rest, "@")) {
            buffer_add_c(&out, str_is(name, "srcdir") ? "." : UNKNOWN);
            line = rest;
        } else {
            buffer_add_char(&out, '@');
        }
    }
    buffer_add(&out, line);
    return buffer_text(&out);
}

void make_read_file(Make *make, Str file)
{
    Build *build = make->build;
    Str rest;
    if (reader_kind(build->reader, file) != FILE_REGULAR || str_list_contains(make->files, file) ||
        !reader_text(build->reader, file, &rest) ||
        !reader_spend(build->reader, file, rest.length) || !build_enter(build))
        return;
    LIST_PUSH(make->arena, &make->files, file);
    bool is_defining = false;
    int number = 0;
    for (Str part; rest.length && build_step(build);) {
        Buffer whole = {.arena = make->arena};
        build->at = (Source){file, number + 1};
        for (bool continues = true; continues && str_next_line(&rest, &part); number++) {
            continues = str_take_suffix(&part, "\\");
            buffer_format(&whole, "%.*s ", STR_ARG(part));
        }
        Str line = make->is_template ? fill_in(make, buffer_text(&whole)) : buffer_text(&whole);
        bool is_recipe = make->rule && str_starts_with(line, "\t");
        str_cut(line, "#", &line, NULL);
        line = str_replace(make->arena, str_trim(line), "\t", STR(" "));
        if (is_defining || str_starts_with(line, "define "))
            is_defining = !str_is(line, "endef");
        else if (is_recipe && build->logic.reach == truth_if(true))
            LIST_PUSH(make->arena, &make->rule->recipe, line);
        else if (!is_recipe && line.length && !read_conditional(make, line))
            make_read_statement(make, line);
    }
    build_leave(build);
}
