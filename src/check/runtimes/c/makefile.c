/* What plain `make` would run: the recipes that its default goal leads to. What a condition that
 * cannot be worked out adds is most often an optional feature, so it counts for nothing. */
#include "check/runtimes/c/build.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "catalog/tools.h"
#include "platform/path.h"

/* Starts a word that stands for the flags of a pkg-config module, or of a *-config program. */
#define MODULE "\x03"
#define CONFIG "\x04"

/* Starts the output of a test for modules: their list, then the output where they are found and
 * where not, each ended by FIELD. */
#define TEST UNKNOWN "\x05"
#define FIELD "\x06"

enum { EXPANSION_LIMIT = 64 * 1024 };

typedef struct Rule {
    Str prerequisites;
    StrList recipe;
    Source source;
} Rule;

typedef LIST(Rule *) RuleList;

typedef struct Make {
    Build *build;
    Arena *arena;
    Str folder;
    Map variables; /* to their Str as written */
    Map rules;     /* to the RuleList of each target */
    Str goal;
    Rule *rule; /* that recipe lines now belong to */
    LIST(Branches) conditions;
    StrList files;
    Map *visited;
    bool has_unknown_target; /* among those that the goal leads to */
} Make;

static Str expand(Make *make, Str text);

static Str variable(Make *make, Str name)
{
    void **slot = map_slot(make->arena, &make->variables, name);
    Str *written = *slot;
    if (!written)
        return is_known(name) ? STR_EMPTY : STR(UNKNOWN);
    *slot = NULL; /* so that it does not recur */
    Str value = expand(make, *written);
    *slot = written;
    return value;
}

/* What the command after `connector` prints, if it is an echo. */
static Str echoed(Str command, const char *connector)
{
    Str word;
    if (!str_cut(command, connector, NULL, &command) || !str_next_word(&command, &word) ||
        !str_is(word, "echo"))
        return STR_EMPTY;
    str_cut(command, "||", &command, NULL);
    command = str_trim(command);
    return ascii_is_quote(str_at(command, 0)) ? str_slice(command, 1, command.length - 1) : command;
}

static Str test_output(Make *make, Str arguments)
{
    Str rest = arguments;
    Buffer modules = {.arena = make->arena};
    for (Str word; str_next_word(&rest, &word) && !strchr("&|;>2", word.data[0]);) {
        bool is_last = str_take_suffix(&word, ";");
        if (word.length && word.data[0] != '-')
            buffer_format(&modules, "%.*s,", STR_ARG(word));
        if (is_last)
            break;
    }
    bool prints_status = str_ends_with(arguments, "echo " UNKNOWN "?");
    Str found = str_contains(arguments, "--modversion") ? STR("1.0") : echoed(arguments, "&&");
    Str absent = echoed(arguments, "||");
    return str_format(make->arena, TEST "%.*s" FIELD "%.*s" FIELD "%.*s" FIELD,
                      STR_ARG(buffer_text(&modules)), STR_ARG(prints_status ? STR("0") : found),
                      STR_ARG(prints_status ? STR("1") : absent));
}

static Str command_output(Make *make, Str command)
{
    static const char *const systems[] = {
        [OS_LINUX] = "Linux", [OS_MACOS] = "Darwin", [OS_WINDOWS] = UNKNOWN};
    Str program;
    Str rest = command;
    if (str_is_one_of(command, "uname") || str_contains(command, "uname -s"))
        return str_from(str_contains(command, "| ") && !str_contains(command, "||")
                            ? UNKNOWN
                            : systems[make->build->host->os]);
    if (!str_next_word(&rest, &program) || !str_ends_with(program, "-config"))
        return STR(UNKNOWN);
    if (str_is(program, "pkg-config") &&
        (str_contains(rest, "--exists") || str_contains(rest, "--modversion")))
        return test_output(make, rest);
    if (str_starts_with(echoed(rest, "||"), "-l"))
        return echoed(rest, "||");
    if (str_contains(rest, "2>") || str_contains(rest, "--silence-errors") ||
        str_contains(rest, "|") ||
        !(str_contains(rest, "--libs") || str_contains(rest, "--cflags")))
        return STR(UNKNOWN);
    if (!str_is(program, "pkg-config"))
        return str_concat(make->arena, STR(CONFIG), program);
    Buffer words = {.arena = make->arena};
    for (Str word; str_next_word(&rest, &word);)
        if (ascii_is_letter(word.data[0]))
            buffer_format(&words, " " MODULE "%.*s ", STR_ARG(word));
    return buffer_text(&words);
}

static Str expand_reference(Make *make, Str inside)
{
    Str function;
    Str argument;
    if (!str_cut(inside, " ", &function, &argument))
        return str_contains(inside, ":") ? STR(UNKNOWN) : variable(make, expand(make, inside));
    if (!str_is_one_of(function, "shell strip sort findstring filter"))
        return STR(UNKNOWN);
    argument = str_trim(expand(make, argument));
    if (str_is(function, "shell"))
        return command_output(make, argument);
    if (str_is_one_of(function, "strip sort"))
        return argument;
    Str wanted;
    if (!is_known(argument) || str_contains(argument, "%") ||
        !str_cut(argument, ",", &wanted, &argument))
        return STR(UNKNOWN);
    argument = str_trim(argument);
    if (str_is(function, "findstring"))
        return str_find(argument, wanted) != STR_NOT_FOUND ? wanted : STR_EMPTY;
    for (Str word; str_next_word(&argument, &word);)
        if (str_is_one_of(word, str_to_c(make->arena, wanted)))
            return word;
    return STR_EMPTY;
}

/* The offset of the first of `bytes` that lies in no parentheses or braces, or the length. */
static size_t find_outside(Str text, const char *bytes)
{
    int depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (!depth && byte && strchr(bytes, byte))
            return i;
        depth += (byte == '(' || byte == '{') - (byte == ')' || byte == '}');
    }
    return text.length;
}

static bool is_plain(char byte)
{
    return byte != '$' && byte != '`';
}

static Str expand(Make *make, Str text)
{
    if (!build_enter(make->build))
        return STR(UNKNOWN);
    Buffer out = {.arena = make->arena};
    make->build->logic.steps += text.length / 32;
    while (text.length && out.length < EXPANSION_LIMIT && build_step(make->build)) {
        Str command;
        buffer_add(&out, str_take_while(&text, is_plain));
        bool is_shells = str_take_prefix(&text, "$$(");
        if (is_shells || str_take_prefix(&text, "$(") || str_take_prefix(&text, "${")) {
            Str inside = str_slice(text, 0, find_outside(text, ")}"));
            text = str_skip(text, inside.length + 1);
            buffer_add(&out, is_shells ? command_output(make, expand(make, inside))
                                       : expand_reference(make, inside));
        } else if (str_take_prefix(&text, "`")) {
            str_cut(text, "`", &command, &text);
            buffer_add(&out, command_output(make, expand(make, command)));
        } else if (text.length) {
            buffer_add(&out, ascii_is_letter(str_at(text, 1)) ? variable(make, str_slice(text, 1, 2))
                                                              : STR(UNKNOWN));
            text = str_skip(text, 2);
        }
    }
    make->build->logic.steps += out.length / 32;
    build_leave(make->build);
    return buffer_text(&out);
}

static void assign(Make *make, Str name, char sign, Str value)
{
    Logic *logic = &make->build->logic;
    void **slot = map_slot(make->arena, &make->variables, name);
    const Str *old = *slot;
    if (logic_is_skipping(logic) || (sign == '?' && old))
        return;
    if (logic->reach != truth_if(true))
        value = STR(UNKNOWN);
    else if (sign == '!')
        value = command_output(make, str_trim(expand(make, value)));
    else if (sign == ':')
        value = expand(make, value);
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
        left = variable(make, expand(make, rest));
    } else if (str_take_prefix(&left, "(") && str_take_suffix(&left, ")")) {
        size_t comma = find_outside(left, ",");
        right = expand(make, str_skip(left, comma + 1));
        left = expand(make, str_slice(left, 0, comma));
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
    if (str_is_one_of(word, "ifeq ifneq ifdef ifndef")) {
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
    if (find_outside(rest, "=") < find_outside(rest, ";"))
        return; /* a target's own variable */
    Rule *rule = ARENA_NEW(make->arena, Rule);
    Str command;
    if (str_cut(rest, ";", &rest, &command))
        LIST_PUSH(make->arena, &rule->recipe, command);
    rule->prerequisites = expand(make, rest);
    rule->source = make->build->at;
    targets = expand(make, targets);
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

static void read_file(Make *make, Str file);

static void read_statement(Make *make, Str line)
{
    bool is_sure = make->build->logic.reach == truth_if(true);
    bool may_be_absent = str_take_prefix(&line, "-");
    while (str_take_prefix(&line, "override ") || str_take_prefix(&line, "export "))
        continue;
    size_t at = find_outside(line, ":=");
    Str left = str_trim(str_slice(line, 0, at));
    Str right = str_skip(line, at);
    if (str_starts_with(line, "$(error ")) {
        build_fail(make->build);
    } else if (str_take_prefix(&line, "include ")) {
        for (Str rest = is_sure ? expand(make, line) : STR_EMPTY, name;
             str_next_word(&rest, &name);) {
            if (!may_be_absent)
                build_use_path(make->build, make->folder, name);
            read_file(make, build_path(make->build, make->folder, name));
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

static void read_file(Make *make, Str file)
{
    Build *build = make->build;
    Str rest;
    if (reader_kind(build->reader, file) != FILE_REGULAR || str_list_contains(make->files, file) ||
        !reader_text(build->reader, file, &rest) || !build_enter(build))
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
        Str line = buffer_text(&whole);
        bool is_recipe = make->rule && str_starts_with(line, "\t");
        str_cut(line, "#", &line, NULL);
        line = str_trim(line);
        if (is_defining || str_starts_with(line, "define "))
            is_defining = !str_is(line, "endef");
        else if (is_recipe && build->logic.reach == truth_if(true))
            LIST_PUSH(make->arena, &make->rule->recipe, line);
        else if (!is_recipe && line.length && !read_conditional(make, line))
            read_statement(make, line);
    }
    build_leave(build);
}

/* A flag is written in one place and used in another; the first is the one to cite. */
static void cite(Make *make, Str word)
{
    Str text;
    FOR_EACH (const Str, file, make->files) {
        reader_text(make->build->reader, *file, &text);
        make->build->logic.steps += text.length / 256;
        size_t offset = str_find(text, word);
        if (offset != STR_NOT_FOUND) {
            make->build->at = (Source){*file, str_line_at(text, offset)};
            return;
        }
    }
}

static void require_libraries(Make *make, Str flags)
{
    Build *build = make->build;
    bool has_own_folder = false;
    for (Str rest = flags, word; str_next_word(&rest, &word);)
        has_own_folder |= str_starts_with(word, "-L") && !str_starts_with(word, "-L/");
    for (Str word; str_next_word(&flags, &word) && build_step(build);) {
        Str name = word;
        LibrarySpelling spelling = LIBRARY_BY_PKG_CONFIG;
        if (str_take_prefix(&name, "-std="))
            build_require_standard(build, name);
        if (str_take_prefix(&name, "-l") && !has_own_folder && build_row(build, name, LIBRARY_BY_LINK))
            spelling = LIBRARY_BY_LINK;
        else if (str_take_prefix(&name, CONFIG) && build_library_of_program(name))
            spelling = LIBRARY_BY_NAME;
        else if (!str_take_prefix(&name, MODULE))
            continue;
        cite(make, spelling == LIBRARY_BY_LINK ? word : name);
        if (spelling == LIBRARY_BY_NAME)
            name = str_from(build_library_of_program(name)->name);
        build_require(build, build_find_library(build, name, spelling, STR_EMPTY));
    }
}

static void read_makefile(Build *build, Str folder, Str name, Str goal, Map *visited);

/* `$(MAKE) -C folder goal` or `cd folder && $(MAKE) goal`. */
static void follow_submake(Make *make, Str command)
{
    Str folder = STR_EMPTY;
    Str name = STR_EMPTY;
    Str goal = STR_EMPTY;
    Str previous = STR_EMPTY;
    for (Str word; str_next_word(&command, &word); previous = word) {
        str_take_suffix(&word, ";");
        if (str_is_one_of(previous, "-C cd"))
            folder = word;
        else if (str_is(previous, "-f"))
            name = word;
        else if (str_contains(word, "="))
            return; /* it is not the default build there */
        else if (ascii_is_letter(str_at(word, 0)) && !str_is_one_of(word, "make cd"))
            goal = word;
    }
    build_use_path(make->build, make->folder, str_concat(make->arena, folder, STR("/Makefile")));
    if (folder.length || name.length)
        read_makefile(make->build, build_path(make->build, make->folder, folder), name, goal,
                      make->visited);
}

static void run_line(Make *make, Str written)
{
    Build *build = make->build;
    Str command = str_trim(expand(make, written));
    Str program;
    str_take_prefix(&command, "@");
    build->gets_submodules |= str_contains(command, "submodule update");
    Str rest = command;
    if (str_contains(command, "||") || !str_next_word(&rest, &program) ||
        str_starts_with(program, "-") || str_is_one_of(program, "echo printf if test for ["))
        return;
    if (str_contains(written, "MAKE)") || str_is(program, "make")) {
        follow_submake(make, command);
        return;
    }
    if (catalog_find(program) && !str_is(program, "git"))
        build_require(build, build_find_program(build, program));
    require_libraries(make, command);
}

static void reach_target(Make *make, Str target)
{
    Build *build = make->build;
    void **slot = map_slot(make->arena, &make->rules, target);
    const RuleList *rules = *slot;
    *slot = NULL;
    make->has_unknown_target |= !is_known(target);
    if (!rules && !build->gets_submodules)
        build_use_path(build, make->folder, target);
    /* A file that is committed need not be made again. */
    if (!rules || !is_known(target) ||
        reader_has(build->reader, make->folder, str_to_c(make->arena, target)) ||
        !build_enter(build))
        return;
    FOR_EACH (Rule *const, rule, *rules) {
        build->at = (*rule)->source;
        for (Str rest = (*rule)->prerequisites, other;
             str_next_word(&rest, &other) && build_step(build);)
            reach_target(make, other);
        FOR_EACH (const Str, line, (*rule)->recipe) {
            build->at = (*rule)->source;
            run_line(make, str_replace(make->arena, *line, "$@", str_slice(target, 0, 200)));
        }
    }
    build_leave(build);
}

static void read_makefile(Build *build, Str folder, Str name, Str goal, Map *visited)
{
    Make make = {build, build->logic.arena, folder, .visited = visited};
    Str file = name.length ? build_path(build, folder, name)
                           : reader_find(build->reader, folder, "GNUmakefile makefile Makefile");
    void **seen = map_slot(make.arena, visited, str_concat(make.arena, file, goal));
    if (*seen)
        return;
    *seen = build;
    for (Str rest = STR("CC=cc CXX=c++ MAKE=make CURDIR=."), word; str_next_word(&rest, &word);)
        read_statement(&make, word);
    if (build->host->os == OS_WINDOWS)
        read_statement(&make, STR("OS=Windows_NT"));
    read_file(&make, file);
    build->logic.reach = truth_if(true);
    if (!goal.length)
        goal = variable(&make, STR(".DEFAULT_GOAL"));
    reach_target(&make, goal.length ? goal : make.goal);
    /* What make's own rules compile and link with. */
    require_libraries(&make,
                      expand(&make, STR("$(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(LDFLAGS) $(LDLIBS)")));
    const RuleList *patterns = map_get(&make.rules, STR("%.o"));
    if (patterns && patterns->count == 1)
        reach_target(&make, STR("%.o"));
    Branches doubt = branches_start(&build->logic);
    branches_enter(&build->logic, &doubt, truth_of(PERHAPS));
    if (make.has_unknown_target)
        require_libraries(&make, variable(&make, STR("LIBS")));
    branches_end(&build->logic, &doubt);
}

void makefile_read(Build *build)
{
    Map visited = {0};
    build_require_program(build, "make", STR_EMPTY);
    read_makefile(build, path_parent(build->at.file), STR_EMPTY, STR_EMPTY, &visited);
}
