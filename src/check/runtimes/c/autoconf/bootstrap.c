/* What it takes to make `configure` of configure.ac, and then to make. */
#include "check/runtimes/c/autoconf/autoconf.h"

#include "base/ascii.h"
#include "platform/path.h"

static const char MACRO_FOLDERS[] = "m4 macros autoconf aclocal autotools";

/* Macros, and the program that supplies them. */
static const char *const generators[][2] = {
    {"AM_INIT_AUTOMAKE", "automake"},
    {"LT_INIT AC_PROG_LIBTOOL AM_PROG_LIBTOOL", "libtoolize"},
    {"AM_GNU_GETTEXT_VERSION AM_GNU_GETTEXT_REQUIRE_VERSION", "autopoint"},
    {"IT_PROG_INTLTOOL AC_PROG_INTLTOOL", "intltoolize"},
    {"GTK_DOC_CHECK", "gtkdocize"},
    {"PKG_CHECK_MODULES PKG_PROG_PKG_CONFIG", "pkg-config"},
};

static void require_anywhere(Configure *configure, const char *program, Str versions)
{
    Truth *reach = configure->logic->reach;
    configure->logic->reach = truth_if(true);
    build_require_program(configure->build, program, versions);
    configure->logic->reach = reach;
}

/* A grammar whose generated C is not committed, in the root or one folder down. */
static bool has_bare_source(Configure *configure, Str folder, const char *extensions, int levels)
{
    const Reader *reader = configure->build->reader;
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str extension = path_extension(entry->name);
        Str stem = str_slice(entry->name, 0, entry->name.length - extension.length);
        Str generated = str_format(configure->arena, "%.*sc %.*scc %.*scpp", STR_ARG(stem),
                                   STR_ARG(stem), STR_ARG(stem));
        if (str_is_one_of(extension, extensions) &&
            !reader_find(reader, folder, generated.data).length)
            return true;
        if (levels && entry->kind == FILE_FOLDER && str_is_one_of(entry->name, "src lib source") &&
            has_bare_source(configure, path_join(configure->arena, folder, entry->name), extensions,
                            levels - 1))
            return true;
    }
    return false;
}

void configure_note_macro(Configure *configure, Str name, Str first_argument)
{
    Build *build = configure->build;
    if (str_is(name, "AC_PROG_CXX"))
        build_require_program(build, "c++", STR_EMPTY);
    if (str_is(name, "AC_PROG_YACC") &&
        has_bare_source(configure, configure->folder, "y yy ypp", 2))
        build_require_program(build, "yacc", STR_EMPTY);
    if (str_is_one_of(name, "AC_PROG_LEX AM_PROG_LEX") &&
        has_bare_source(configure, configure->folder, "l ll lpp", 2))
        build_require_program(build, "flex", STR_EMPTY);
    if (!configure->needs_bootstrap || configure->is_guarded)
        return;
    if (str_is(name, "AC_PREREQ"))
        require_anywhere(configure, "autoconf",
                         str_concat(configure->arena, STR(">="), first_argument));
    for (size_t i = 0; i < COUNT_OF(generators); i++)
        if (str_is_one_of(name, generators[i][0]) && !map_get(&configure->macros, name))
            require_anywhere(configure, generators[i][1], STR_EMPTY);
}

/* The bodies of macros that came from elsewhere are long, and ask for nothing. */
static void read_definitions(Configure *configure, Str file)
{
    Str text;
    if (!reader_text(configure->build->reader, file, &text))
        return;
    Code rest = {text, {file, 1}};
    for (Str before;
         str_cut(rest.text, "AC_DEFUN(", &before, NULL) && build_step(configure->build);) {
        rest.source.line += str_line_at(before, before.length) - 1;
        rest.text = str_skip(rest.text, before.length + strlen("AC_DEFUN"));
        CodeList arguments = configure_take_arguments(configure->arena, &rest);
        Str name = arguments.items[0].text;
        Str family;
        str_cut(name, "_", &family, NULL);
        if (!family.length || str_is_one_of(family, "AX AM LT PKG gl gt"))
            arguments.count = 1;
        configure_call(configure, STR("AC_DEFUN"), arguments);
    }
}

/* Projects keep their macros in any folder, and tell aclocal of it in as many ways. */
static void read_macro_files(Configure *configure, Str folder, int levels)
{
    const Reader *reader = configure->build->reader;
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str path = path_join(configure->arena, folder, entry->name);
        bool is_searched = levels == 2 || (levels && str_is_one_of(entry->name, MACRO_FOLDERS));
        if (entry->kind == FILE_FOLDER && is_searched && !str_starts_with(entry->name, "."))
            read_macro_files(configure, path, levels - 1);
        else if (str_ends_with(entry->name, ".m4") &&
                 !str_contains(reader_start(reader, path, 256), "generated automatically"))
            read_definitions(configure, path);
    }
}

static void define_builtins(Configure *configure)
{
    static const char *const systems[] = {
        [OS_LINUX] = "pc-linux-gnu", [OS_MACOS] = "apple-darwin24", [OS_WINDOWS] = "w64-mingw32"};
    const Host *host = configure->build->host;
    const char *system = systems[host->os];
    Str script =
        str_format(configure->arena,
                   "host_cpu=%.*s; host_os=%s; host=$host_cpu-%s; build=$host; target=$host; "
                   "build_os=$host_os; target_os=$host_os; target_cpu=$host_cpu; "
                   "cross_compiling=no; srcdir=.; PKG_CONFIG=pkg-config; YACC=yacc",
                   STR_ARG(host->architecture), strchr(system, '-') + 1, system);
    configure_run(configure, (Code){script, configure->build->at});
}

static void require_archive(Configure *configure, Str text)
{
    Source source = {configure->build->at.file, 1};
    for (Str line; str_next_line(&text, &line); source.line++) {
        line = str_trim_start(line);
        Str name = str_take_while(&line, ascii_is_identifier);
        if (!str_starts_with(name, "AX_") || map_get(&configure->macros, name) ||
            str_starts_with(line, "="))
            continue;
        Need need = need_presence(STR("autoconf-archive"), ORIGIN_BUILD_FILE, source);
        need.kind = NEED_COMPONENT;
        need.reason = name;
        need.is_optional = configure->build->reader->project->submodules.count > 0;
        part_declare(configure->build->part, need);
        return;
    }
}

/* A script may run a generator that no macro needs, unless it first looks for the macro. */
static void read_bootstrap_script(const Build *build, Str file, Str text)
{
    for (size_t i = 0; i < COUNT_OF(generators); i++) {
        if (str_contains_any(text, generators[i][0]))
            continue;
        Source source = {file, 1};
        for (Str rest = text, line; str_next_line(&rest, &line); source.line++) {
            if (!str_contains(line, generators[i][1]) || str_starts_with(str_trim_start(line), "#"))
                continue;
            Need need = need_presence(str_from(generators[i][1]), ORIGIN_BUILD_FILE, source);
            need.is_optional = true;
            part_declare(build->part, need);
            break;
        }
    }
}

void autotools_read(Build *build)
{
    Str file = build->at.file;
    Configure configure = {build, &build->logic, build->logic.arena, path_parent(file)};
    Str script = reader_path(build->reader, configure.folder, "configure");
    configure.needs_bootstrap =
        !str_contains(reader_start(build->reader, script, 512), "Guess values for system");
    if (configure.needs_bootstrap)
        build_require_program(build, "autoconf", STR_EMPTY);
    build_require_program(build, "cc", STR_EMPTY);
    build_require_program(build, "make", STR_EMPTY);
    Str bootstrap =
        reader_find(build->reader, configure.folder, "autogen.sh bootstrap bootstrap.sh");
    Str text;
    reader_text(build->reader, bootstrap, &text);
    if (configure.needs_bootstrap)
        read_bootstrap_script(build, bootstrap, text);
    build->gets_submodules = str_contains(text, "submodule update");
    build->downloads = str_contains(text, "git clone") || str_contains(text, "wget ") ||
                       str_contains(text, "curl ");
    if (!reader_text(build->reader, file, &text))
        return;
    define_builtins(&configure);
    read_macro_files(&configure, configure.folder, 2);
    configure_run(&configure, (Code){text, {file, 1}});
    if (configure.needs_bootstrap)
        require_archive(&configure, text);
    makefile_read_template(build, configure.folder);
}
