#include "check/runtimes/c/autoconf/autoconf.h"

#include "base/ascii.h"
#include "base/buffer.h"

static Code code_at(CodeList arguments, size_t index)
{
    return index < arguments.count ? arguments.items[index] : (Code){0};
}

static Str text_at(Configure *configure, CodeList arguments, size_t index)
{
    return configure_expand(configure, code_at(arguments, index).text);
}

/* As autoconf makes a variable's name of a header's or an option's. */
static Str variable_name(Configure *configure, const char *prefix, Str text)
{
    Buffer name = {.arena = configure->arena};
    buffer_add_c(&name, prefix);
    for (size_t i = 0; i < text.length; i++)
        buffer_add_char(&name, (char)(ascii_is_alphanumeric(text.data[i]) ? text.data[i] : '_'));
    return buffer_text(&name);
}

static void set_by(Configure *configure, Str name, Truth *found, Str then, Str otherwise)
{
    Logic *logic = configure->logic;
    configure_set(configure, name,
                  text_select(logic, found, text_of(logic, then), text_of(logic, otherwise)));
}

/* Runs the argument at `index` where `found` holds, and the next elsewhere. */
static void run_either(Configure *configure, Truth *found, CodeList arguments, size_t index)
{
    Branches branches = branches_start(configure->logic);
    branches_enter(configure->logic, &branches, found);
    configure_run(configure, code_at(arguments, index));
    branches_otherwise(configure->logic, &branches);
    configure_run(configure, code_at(arguments, index + 1));
    branches_end(configure->logic, &branches);
}

static void check_modules(Configure *configure, CodeList arguments)
{
    Truth *found = build_find_modules(configure->build, text_at(configure, arguments, 1), false);
    if (!code_at(arguments, 3).text.length)
        build_require(configure->build, found);
    Str prefix = text_at(configure, arguments, 0);
    set_by(configure, str_concat(configure->arena, prefix, STR("_LIBS")), found, STR("-" UNKNOWN),
           STR_EMPTY);
    run_either(configure, found, arguments, 2);
}

static void check_exists(Configure *configure, CodeList arguments)
{
    run_either(configure,
               build_find_modules(configure->build, text_at(configure, arguments, 0), false),
               arguments, 1);
}

static void check_library(Configure *configure, CodeList arguments)
{
    Str name = text_at(configure, arguments, 0);
    Truth *found = build_find_exactly(configure->build, name, LIBRARY_BY_LINK, STR_EMPTY);
    Str both = str_format(configure->arena, "%.*s_%s", STR_ARG(name),
                          str_to_c(configure->arena, text_at(configure, arguments, 1)));
    set_by(configure, variable_name(configure, "ac_cv_lib_", both), found, STR("yes"), STR("no"));
    run_either(configure, found, arguments, 2);
}

/* The function is first sought without them, and those outside the catalog most often stand in for
 * a part of the C library. */
static void search_libraries(Configure *configure, CodeList arguments)
{
    Build *build = configure->build;
    Truth *found = truth_if(false);
    for (Str rest = text_at(configure, arguments, 1), name; str_next_word(&rest, &name);)
        if (!str_is(name, "bsd") &&
            (build_row(build, name, LIBRARY_BY_LINK) || library_is_standard(name, LIBRARY_BY_LINK)))
            found = truth_or(configure->logic, found,
                             build_find_library(build, name, LIBRARY_BY_LINK, STR_EMPTY));
    if (found == truth_if(false))
        found = truth_of(PERHAPS);
    set_by(configure, variable_name(configure, "ac_cv_search_", text_at(configure, arguments, 0)),
           found, STR("-l"), STR("no"));
    run_either(configure, found, arguments, 2);
}

/* With `break` for its action, any one of them will do. */
static void check_headers(Configure *configure, CodeList arguments)
{
    bool takes_any = str_contains(code_at(arguments, 1).text, "break");
    Truth *any = truth_if(false);
    for (Str rest = text_at(configure, arguments, 0), name; str_next_word(&rest, &name);) {
        Truth *found = build_find_library(configure->build, name, LIBRARY_BY_HEADER, STR_EMPTY);
        set_by(configure, variable_name(configure, "ac_cv_header_", name), found, STR("yes"),
               STR("no"));
        any = truth_or(configure->logic, any, found);
        if (!takes_any)
            run_either(configure, found, arguments, 1);
    }
    if (takes_any)
        run_either(configure, any, arguments, 1);
}

static Truth *find_programs(Configure *configure, CodeList arguments)
{
    Truth *found = truth_if(false);
    for (Str rest = text_at(configure, arguments, 1), name; str_next_word(&rest, &name);)
        found = truth_or(configure->logic, found, build_find_program(configure->build, name));
    return found;
}

static void check_program(Configure *configure, CodeList arguments)
{
    set_by(configure, text_at(configure, arguments, 0), find_programs(configure, arguments),
           text_at(configure, arguments, 2), text_at(configure, arguments, 3));
}

static void locate_program_of(Configure *configure, CodeList arguments)
{
    set_by(configure, text_at(configure, arguments, 0), find_programs(configure, arguments),
           STR("/found"), text_at(configure, arguments, 2));
}

static void option_not_given(Configure *configure, CodeList arguments)
{
    run_either(configure, truth_if(false), arguments, 2);
}

static void as_if(Configure *configure, CodeList arguments)
{
    Branches branches = branches_start(configure->logic);
    size_t i = 0;
    for (; i + 1 < arguments.count; i += 2) {
        branches_enter(configure->logic, &branches, configure_run(configure, arguments.items[i]));
        configure_run(configure, arguments.items[i + 1]);
        branches_otherwise(configure->logic, &branches);
    }
    configure_run(configure, code_at(arguments, i));
    branches_end(configure->logic, &branches);
}

static void as_case(Configure *configure, CodeList arguments)
{
    Branches branches = branches_start(configure->logic);
    size_t i = 1;
    for (; i + 1 < arguments.count; i += 2) {
        Str line =
            str_format(configure->arena,
                       "case %.*s in %.*s) _fits=true;; *) _fits=false;; esac; test $_fits = true",
                       STR_ARG(arguments.items[0].text), STR_ARG(arguments.items[i].text));
        Truth *reach = configure->logic->reach;
        configure->logic->reach = truth_if(true);
        Truth *fits = configure_run(configure, (Code){line, arguments.items[i].source});
        configure->logic->reach = reach;
        branches_enter(configure->logic, &branches, fits);
        configure_run(configure, arguments.items[i + 1]);
        branches_otherwise(configure->logic, &branches);
    }
    configure_run(configure, code_at(arguments, i));
    branches_end(configure->logic, &branches);
}

static void stop(Configure *configure, CodeList arguments)
{
    (void)arguments;
    build_fail(configure->build);
}

static void try_to_build(Configure *configure, CodeList arguments)
{
    run_either(configure, truth_of(PERHAPS), arguments, 1);
}

static void if_defined(Configure *configure, CodeList arguments)
{
    bool was_guarded = configure->is_guarded;
    configure->is_guarded = true;
    try_to_build(configure, arguments);
    configure->is_guarded = was_guarded;
}

static void run_last(Configure *configure, CodeList arguments)
{
    configure_run(configure, code_at(arguments, arguments.count - 1));
}

static void define(Configure *configure, CodeList arguments)
{
    Code *body = ARENA_NEW(configure->arena, Code);
    *body = code_at(arguments, 1);
    *map_slot(configure->arena, &configure->macros, code_at(arguments, 0).text) = body;
}

static void substitute(Configure *configure, CodeList arguments)
{
    if (arguments.count > 1)
        configure_set(configure, text_at(configure, arguments, 0),
                      text_of(configure->logic, text_at(configure, arguments, 1)));
}

static void use_folders(Configure *configure, CodeList arguments)
{
    for (Str rest = text_at(configure, arguments, 0), folder; str_next_word(&rest, &folder);)
        build_use_path(configure->build, configure->folder,
                       str_concat(configure->arena, folder, STR("/configure")));
}

static void use_templates(Configure *configure, CodeList arguments)
{
    for (Str rest = text_at(configure, arguments, 0), file; str_next_word(&rest, &file);)
        build_use_path(configure->build, configure->folder, file);
}

static void set_conditional(Configure *configure, CodeList arguments)
{
    set_by(configure, variable_name(configure, "am_if_", text_at(configure, arguments, 0)),
           configure_run(configure, code_at(arguments, 1)), STR("yes"), STR("no"));
}

static void if_conditional(Configure *configure, CodeList arguments)
{
    Str name = variable_name(configure, "am_if_", text_at(configure, arguments, 0));
    Code test = {str_format(configure->arena, "test $%.*s = yes", STR_ARG(name)),
                 configure->build->at};
    run_either(configure, configure_run(configure, test), arguments, 1);
}

static const struct {
    const char *names;
    void (*run)(Configure *configure, CodeList arguments); /* NULL for those that only hold text */
} MACROS[] = {
    {"PKG_CHECK_MODULES PKG_CHECK_MODULES_STATIC", check_modules},
    {"PKG_CHECK_EXISTS", check_exists},
    {"AC_CHECK_LIB", check_library},
    {"AC_SEARCH_LIBS", search_libraries},
    {"AC_CHECK_HEADER AC_CHECK_HEADERS", check_headers},
    {"AC_CHECK_PROG", check_program},
    {"AC_CHECK_PROGS AC_PATH_PROG AC_PATH_PROGS AC_CHECK_TOOL AC_PATH_TOOL", locate_program_of},
    {"AC_ARG_ENABLE AC_ARG_WITH", option_not_given},
    {"AS_IF", as_if},
    {"AS_CASE", as_case},
    {"AC_MSG_ERROR AC_MSG_FAILURE AC_ERROR", stop},
    {"AC_COMPILE_IFELSE AC_LINK_IFELSE AC_RUN_IFELSE AC_PREPROC_IFELSE", try_to_build},
    {"m4_ifdef ifdef", if_defined},
    {"AC_CACHE_CHECK AC_CACHE_VAL AC_REQUIRE", run_last},
    {"AC_DEFUN AC_DEFUN_ONCE", define},
    {"AC_SUBST AS_VAR_SET", substitute},
    {"AC_CONFIG_SUBDIRS", use_folders},
    {"AC_CONFIG_FILES AC_OUTPUT", use_templates},
    {"AM_CONDITIONAL", set_conditional},
    {"AM_COND_IF", if_conditional},
    {"AC_INIT AC_DEFINE AC_DEFINE_UNQUOTED AC_MSG_CHECKING AC_MSG_RESULT AC_MSG_WARN AC_MSG_NOTICE "
     "AH_VERBATIM AH_TOP AH_BOTTOM AC_CONFIG_COMMANDS AC_ARG_VAR "
     "m4_define define",
     NULL},
};

/* A well-known macro that looks for one library. */
typedef struct LibraryMacro {
    const char *name;
    const char *library;
    size_t action;      /* the argument that is run where it is found; the next runs elsewhere */
    bool stops;         /* where that next one is not given */
    bool comes_with_it; /* so autoreconf fails without the library, unless the project has a copy */
} LibraryMacro;

static const LibraryMacro LIBRARY_MACROS[] = {
    {"LIBCURL_CHECK_CONFIG", "libcurl", 2, .comes_with_it = true},
    {"AM_PATH_GLIB_2_0", "glib-2.0", 1, .comes_with_it = true},
    {"AM_PATH_GTK_2_0", "gtk+-2.0", 1, .comes_with_it = true},
    {"AM_PATH_GTK_3_0", "gtk+-3.0", 1, .comes_with_it = true},
    {"AM_PATH_LIBGCRYPT", "libgcrypt", 1, .comes_with_it = true},
    {"AM_PATH_GPG_ERROR", "gpg-error", 1, .comes_with_it = true},
    {"AM_PATH_GPGME", "gpgme", 1, .comes_with_it = true},
    {"AM_PATH_XML2", "libxml-2.0", 1, .comes_with_it = true},
    {"AM_PATH_SDL", "sdl", 1, .comes_with_it = true},
    {"AM_PATH_SDL2", "sdl2", 1, .comes_with_it = true},
    {"AM_PATH_ALSA", "alsa", 1, true, true},
    {"AX_BOOST_BASE", "libboost", 1},
    {"BOOST_REQUIRE", "libboost", 0, true},
    {"AX_CHECK_OPENSSL", "openssl", 0},
    {"AX_CHECK_ZLIB", "zlib", 0, true},
};

static const LibraryMacro *library_macro(Str name)
{
    for (size_t i = 0; i < COUNT_OF(LIBRARY_MACROS); i++)
        if (str_is(name, LIBRARY_MACROS[i].name))
            return &LIBRARY_MACROS[i];
    return NULL;
}

static void check_known_library(Configure *configure, const LibraryMacro *macro, CodeList arguments)
{
    Truth *found =
        build_find_library(configure->build, str_from(macro->library), LIBRARY_BY_NAME, STR_EMPTY);
    bool lacks_macro = macro->comes_with_it && configure->needs_bootstrap &&
                       !map_get(&configure->macros, str_from(macro->name));
    if (macro->stops && !code_at(arguments, macro->action + 1).text.length)
        build_require(configure->build, found);
    else if (lacks_macro && !configure->is_guarded) /* a copy may lie where we did not look */
        build_require(configure->build, truth_or(configure->logic, found, truth_of(PERHAPS)));
    run_either(configure, found, arguments, macro->action);
}

bool configure_is_macro(const Configure *configure, Str name)
{
    Str family;
    return map_get(&configure->macros, name) || library_macro(name) ||
           (str_cut(name, "_", &family, NULL) && str_is_one_of(family, "AC AM AS AX LT PKG IT"));
}

static void expand_macro(Configure *configure, Str name, Code *body, CodeList arguments)
{
    Code code = *body;
    for (size_t i = 0; i < 9 && code.text.length < 65536; i++)
        code.text = str_replace(configure->arena, code.text,
                                str_format(configure->arena, "$%zu", i + 1).data,
                                str_slice(code_at(arguments, i).text, 0, 4096));
    void **slot = map_slot(configure->arena, &configure->macros, name);
    *slot = NULL; /* so that it does not recur */
    configure_run(configure, code);
    *slot = body;
}

void configure_call(Configure *configure, Str name, CodeList arguments)
{
    configure_note_macro(configure, name, text_at(configure, arguments, 0));
    for (size_t i = 0; i < COUNT_OF(MACROS); i++) {
        if (!str_is_one_of(name, MACROS[i].names))
            continue;
        if (MACROS[i].run)
            MACROS[i].run(configure, arguments);
        return;
    }
    if (library_macro(name)) {
        check_known_library(configure, library_macro(name), arguments);
        return;
    }
    Code *body = map_get(&configure->macros, name);
    if (body && body->text.length) {
        if (!logic_is_skipping(configure->logic))
            expand_macro(configure, name, body, arguments);
        return;
    }
    /* Any argument of another macro may be an action. */
    FOR_EACH (Code, argument, arguments)
        if (!str_contains(argument->text, "#include"))
            run_either(configure, truth_of(PERHAPS), (CodeList){argument, 1}, 0);
}
