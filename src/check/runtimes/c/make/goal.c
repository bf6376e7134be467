/* What plain `make` would run: the recipes that its default goal leads to. */
#include "check/runtimes/c/make/make.h"

#include "base/ascii.h"
#include "catalog/tools.h"
#include "platform/path.h"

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

static bool is_systems(Make *make, Str link)
{
    return build_row(make->build, link, LIBRARY_BY_LINK) &&
           !map_get(&make->rules, str_format(make->arena, "lib%.*s.a", STR_ARG(link))) &&
           !map_get(&make->rules, str_format(make->arena, "lib%.*s.so", STR_ARG(link)));
}

static void require_libraries(Make *make, Str flags)
{
    Build *build = make->build;
    bool has_own_folder = false;
    for (Str rest = flags, word; str_next_word(&rest, &word);)
        has_own_folder |= str_starts_with(word, "-L") && !str_starts_with(word, "-L/") &&
                          !str_is_one_of(word, "-L. -L./");
    for (Str word; str_next_word(&flags, &word) && build_step(build);) {
        Str name = word;
        LibrarySpelling spelling = LIBRARY_BY_PKG_CONFIG;
        if (str_take_prefix(&name, "-std="))
            build_require_standard(build, name);
        if (str_take_prefix(&name, "-l") && !has_own_folder && is_systems(make, name))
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
        make_follow(make, build_path(make->build, make->folder, folder), name, goal);
}

/* `for name in folders; do $(MAKE) -C $$name; done`. False for any other line. */
static bool follow_loop(Make *make, Str written)
{
    Str name;
    Str folders;
    Str body;
    if (!str_cut(written, "for ", NULL, &body) || !str_cut(body, " in ", &name, &body) ||
        !str_cut(body, ";", &folders, &body) || !str_cut(body, "do ", NULL, &body) ||
        !str_contains(body, "MAKE)") || str_contains(body, "if "))
        return false;
    str_cut(body, "||", &body, NULL);
    str_cut(body, "done", &body, NULL);
    body = str_replace(make->arena, str_replace(make->arena, body, "(cd ", STR("cd ")), " )",
                       STR(" "));
    const char *plain = str_format(make->arena, "$$%.*s", STR_ARG(name)).data;
    for (Str rest = make_expand(make, folders), folder;
         str_next_word(&rest, &folder) && build_step(make->build);)
        follow_submake(make, make_expand(make, str_replace(make->arena, body, plain,
                                                           str_slice(folder, 0, 200))));
    return true;
}

static void run_line(Make *make, Str written)
{
    Build *build = make->build;
    Str command = str_trim(make_expand(make, written));
    Str program;
    str_take_prefix(&command, "@");
    build->gets_submodules |= str_contains(command, "submodule update");
    build->downloads |= str_contains(command, "://") || str_contains(command, "git clone");
    Str rest = command;
    if (follow_loop(make, written) || str_contains(command, "||") ||
        !str_next_word(&rest, &program) || str_starts_with(program, "-") ||
        str_is_one_of(program, "echo printf if test for ["))
        return;
    if (str_contains(written, "MAKE)") || str_is(program, "make")) {
        follow_submake(make, command);
        return;
    }
    if (str_is_one_of(program, "cc c++ gcc g++ clang clang++") && !str_contains(command, " -M"))
        for (Str word; str_next_word(&rest, &word) && build_step(build);)
            build_compile(build, make->folder, word);
    if (make->is_template)
        return;
    if (catalog_find(program) && !str_is(program, "git"))
        build_require(build, build_find_program(build, program));
    require_libraries(make, command);
}

static Str fill_automatic(Make *make, Str line, Str target, Str prerequisites)
{
    enum { TARGET_LIMIT = 200, LIST_LIMIT = 2000 };
    Str all = prerequisites.length > LIST_LIMIT ? STR(UNKNOWN) : prerequisites;
    Str first = STR_EMPTY;
    Str rest = all;
    str_next_word(&rest, &first);
    if (line.length <= LIST_LIMIT)
        line = str_replace(make->arena, str_replace(make->arena, line, "$<", first), "$^", all);
    make->build->logic.steps += line.length / 32;
    return str_replace(make->arena, line, "$@", str_slice(target, 0, TARGET_LIMIT));
}

/* The source lies beside the object, or where the only pattern rule for objects says. */
static void compile_object(Make *make, Str object)
{
    const RuleList *patterns = map_get(&make->rules, STR("%.o"));
    Str stem = path_name(object);
    Str source;
    build_compile(make->build, make->folder, object);
    if (!patterns || patterns->count > 1 || !str_take_suffix(&stem, ".o"))
        return;
    Str rest = patterns->items[0]->prerequisites;
    if (str_next_word(&rest, &source) && str_contains(source, "/%"))
        build_compile(make->build, make->folder, str_replace(make->arena, source, "%", stem));
}

static void reach_target(Make *make, Str target)
{
    Build *build = make->build;
    void **is_reached = map_slot(make->arena, &make->reached, target);
    if (*is_reached)
        return;
    *is_reached = make;
    const RuleList *rules = map_get(&make->rules, target);
    make->has_unknown_target |= !is_known(target);
    build->compiles_more |= !is_known(target) && !make->is_template;
    if (str_ends_with(target, ".o") || str_ends_with(target, ".lo"))
        compile_object(make, target);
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
            run_line(make, fill_automatic(make, *line, target, (*rule)->prerequisites));
        }
    }
    build_leave(build);
}

static void require_implicit(Make *make)
{
    Build *build = make->build;
    /* What make's own rules compile and link with. */
    require_libraries(
        make, make_expand(make, STR("$(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(LDFLAGS) $(LDLIBS)")));
    const RuleList *patterns = map_get(&make->rules, STR("%.o"));
    if (patterns && patterns->count == 1)
        reach_target(make, STR("%.o"));
    Branches doubt = branches_start(&build->logic);
    branches_enter(&build->logic, &doubt, truth_of(PERHAPS));
    if (make->has_unknown_target)
        require_libraries(make, make_variable(make, STR("LIBS")));
    branches_end(&build->logic, &doubt);
}

void make_follow(Make *parent, Str folder, Str name, Str goal)
{
    Build *build = parent->build;
    Make make = {build, build->logic.arena, folder, .visited = parent->visited,
                 .is_template = parent->is_template};
    const char *names = make.is_template ? "Makefile.am GNUmakefile.in Makefile.in Makefile"
                                         : "GNUmakefile makefile Makefile";
    Str file =
        name.length ? build_path(build, folder, name) : reader_find(build->reader, folder, names);
    void **seen = map_slot(make.arena, make.visited, str_concat(make.arena, file, goal));
    if (*seen || !build_enter(build))
        return;
    *seen = build;
    for (Str rest = STR("CC=cc CXX=c++ MAKE=make YACC=yacc LEX=flex CURDIR=. .DEFAULT_GOAL="), word;
         str_next_word(&rest, &word);)
        make_read_statement(&make, word);
    if (build->host->os == OS_WINDOWS)
        make_read_statement(&make, STR("OS=Windows_NT"));
    make_read_file(&make, file);
    build->logic.reach = truth_if(true);
    if (!goal.length)
        goal = make_variable(&make, STR(".DEFAULT_GOAL"));
    if (make.files.count && str_ends_with(file, ".am"))
        make_read_automake(&make);
    else
        reach_target(&make, goal.length ? goal : make.goal);
    if (!make.is_template)
        require_implicit(&make);
    build_leave(build);
}

void makefile_read(Build *build)
{
    Map visited = {0};
    build_require_program(build, "make", STR_EMPTY);
    make_follow(&(Make){build, .visited = &visited}, path_parent(build->at.file), STR_EMPTY,
                STR_EMPTY);
}

void makefile_read_template(Build *build, Str folder)
{
    Map visited = {0};
    build->logic.reach = truth_if(true);
    make_follow(&(Make){build, .visited = &visited, .is_template = true}, folder, STR_EMPTY,
                STR_EMPTY);
}
