#include "check/runtimes/c/c.h"

#include "check/runtimes/c/build.h"
#include "check/runtimes/c/compiler.h"
#include "check/runtimes/c/guides.h"
#include "check/topics/toolchain/gather.h"
#include "platform/path.h"

enum { CENSUS_DEPTH = 3, CENSUS_FOLDER_LIMIT = 300, README_LIMIT = 64 * 1024 };

typedef struct BuildSystem {
    const char *files;
    const char *sign;     /* that the top file of a project holds, in lower case; NULL for any */
    const char *commands; /* by which a README shows that it is meant, separated by commas */
    void (*read)(Build *build);
} BuildSystem;

typedef LIST(const BuildSystem *) BuildSystemList;

static void read_script(Build *build);

/* In order of preference, where the README does not say. */
static const BuildSystem SYSTEMS[] = {
    {"CMakeLists.txt", "project", "cmake -,cmake .", cmake_read},
    {"meson.build", "project", "meson setup,meson build,meson _build", meson_read},
    {"configure.ac configure.in", "ac_init", "./configure,autogen.sh,autoreconf,./bootstrap",
     autotools_read},
    {"configure", NULL, "./configure", read_script},
    {"GNUmakefile Makefile makefile src/Makefile", NULL, "make", makefile_read},
};

/* How many sources of each kind the project has, outside what it bundles. */
typedef struct Census {
    size_t c;
    size_t cpp;
    size_t others;
    size_t folders;
} Census;

static void count_sources(const Reader *reader, Str folder, int levels, Census *census)
{
    static const char asides[] = "node_modules vendor third_party third-party 3rdparty external "
                                 "deps target build test tests docs doc examples venv contrib";
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str extension = path_extension(entry->name);
        census->c += str_is(extension, "c");
        census->cpp += str_is_one_of(extension, "cc cpp cxx hpp");
        census->others += str_is_one_of(extension, "py rs go js mjs ts tsx jsx java kt rb php cs "
                                                   "swift zig dart ex erl hs ml scala R jl");
        if (levels && entry->kind == FILE_FOLDER && !str_starts_with(entry->name, ".") &&
            !str_is_one_of(entry->name, asides) && census->folders++ < CENSUS_FOLDER_LIMIT)
            count_sources(reader, path_join(reader->arena, folder, entry->name), levels - 1,
                          census);
    }
}

static Census take_census(const Reader *reader, int levels)
{
    Census census = {0};
    count_sources(reader, STR_EMPTY, levels, &census);
    return census;
}

static const char *main_compiler(const Reader *reader)
{
    Census census = take_census(reader, 1);
    return census.cpp > census.c ? "c++" : "cc";
}

static bool mentions(const Reader *reader, Str file, const char *words)
{
    return str_contains_any(str_lower(reader->arena, reader_start(reader, file, README_LIMIT)),
                            words);
}

/* A configure script written by hand cannot be followed. */
static void read_script(Build *build)
{
    build_require_program(build, "make", STR_EMPTY);
    build->downloads = mentions(build->reader, build->at.file, "wget clone download");
    build->compiles_more = true;
    makefile_read_template(build, STR_EMPTY);
}

/* Whether another language's installer compiles the C, which then is a part of that package. */
static bool is_extension(const Reader *reader)
{
    return reader_find(reader, STR_EMPTY, "binding.gyp config.m4").length ||
           (reader_has(reader, STR_EMPTY, "build.rs") && !take_census(reader, 0).c) ||
           reader_find_suffix(reader, STR_EMPTY, ".gemspec").length ||
           mentions(reader, STR("pyproject.toml"),
                    "scikit_build scikit-build mesonpy cmake cython") ||
           mentions(reader, STR("setup.py"), "extension cmake skbuild cffi") ||
           mentions(reader, STR("package.json"), "cmake-js node-gyp react-native");
}

static bool has_other_language(const Reader *reader)
{
    ProjectPart root = {.reader = *reader};
    for (const Ecosystem *const *other = ecosystems; *other; other++)
        if (ecosystem_manifest(*other, reader, STR_EMPTY).length &&
            !((*other)->is_tooling && (*other)->is_tooling(&root)))
            return true;
    return false;
}

/* Whether the guides build it before they speak of another language's installer. */
static bool is_taught_first(const Reader *reader, const BuildSystem *system)
{
    Str text = guides_text(reader);
    return guides_rank(text, system->commands) <
           guides_rank(text, "pip ,pip3 ,setup.py,uv add,conda ,npm ,yarn ,gem ,cargo ,phpize");
}

/* Whether a script or Makefile is only a product of another build system, or a way to run it. */
static bool only_wraps(const Reader *reader, const BuildSystem *system, Str file)
{
    if (system->read == read_script)
        return reader_find(reader, STR_EMPTY, "configure.ac configure.in").length ||
               mentions(reader, file, "cmake meson");
    if (path_parent(file).length ||
        mentions(reader, file, "automake.in cmakefiles @configure_input@ config.status:"))
        return true;
    return !mentions(reader, file, "cflags cxxflags") &&
           (!mentions(reader, file, "$(make)") || mentions(reader, file, "cmake meson configure"));
}

static BuildSystemList present_systems(const Reader *reader)
{
    BuildSystemList present = {0};
    for (const BuildSystem *system = SYSTEMS; system < SYSTEMS + COUNT_OF(SYSTEMS); system++) {
        Str file = reader_find(reader, STR_EMPTY, system->files);
        if (file.length && (system->sign ? mentions(reader, file, system->sign)
                                         : !present.count || !only_wraps(reader, system, file)))
            LIST_PUSH(reader->arena, &present, system);
    }
    return present;
}

static const BuildSystem *choose_system(const Reader *reader)
{
    BuildSystemList present = present_systems(reader);
    if (present.count < 2)
        return present.count ? present.items[0] : NULL;
    Str text = guides_text(reader);
    const BuildSystem *best = present.items[0];
    FOR_EACH (const BuildSystem *const, system, present)
        if (guides_rank(text, (*system)->commands) < guides_rank(text, best->commands))
            best = *system;
    return best;
}

Str c_build_file(const Reader *reader)
{
    const BuildSystem *system = choose_system(reader);
    if (!system)
        return STR_EMPTY;
    Str file = reader_find(reader, STR_EMPTY, system->files);
    bool is_contested = has_other_language(reader);
    if (path_parent(file).length && (is_contested || reader_has(reader, STR_EMPTY, "DESCRIPTION")))
        return STR_EMPTY; /* the C of a package, such as R's */
    if (is_contested && is_extension(reader) && !is_taught_first(reader, system))
        return STR_EMPTY;
    if (is_contested || !system->sign) {
        Census census = take_census(reader, system->sign || !is_contested ? CENSUS_DEPTH : 1);
        /* A tie goes to a language with a manifest, and not to a lone script. */
        if (!(census.c + census.cpp) || census.c + census.cpp < census.others + is_contested)
            return STR_EMPTY;
    }
    return file;
}

static const BuildSystem *system_of(Str file)
{
    const BuildSystem *system = SYSTEMS;
    while (system + 1 < SYSTEMS + COUNT_OF(SYSTEMS) &&
           !str_is_one_of(path_name(file), system->files))
        system++;
    return system;
}

/* AC_PROG_CXX goes on without a compiler, and the C++ of a C project is often another system's. */
static void doubt_cxx(const Reader *reader, size_t first)
{
    Census census = take_census(reader, CENSUS_DEPTH);
    NeedList needs = reader->project->needs;
    for (size_t i = first; i < needs.count && census.c > census.cpp; i++)
        needs.items[i].is_optional |= str_is(needs.items[i].subject, "c++");
}

static void read_system(const ProjectPart *root, const BuildSystem *system)
{
    Build build = build_start(root, reader_find(&root->reader, STR_EMPTY, system->files));
    const char *compiler = main_compiler(&root->reader);
    size_t first = root->reader.project->needs.count;
    if (!system->sign)
        build_require_program(&build, compiler, STR_EMPTY);
    build.downloads =
        system->read == meson_read && reader_has_folder(&root->reader, STR_EMPTY, "subprojects");
    system->read(&build);
    build_finish(&build);
    if (system->read == autotools_read)
        doubt_cxx(&root->reader, first);
    includes_read(&build, !system->sign || system->read == autotools_read);
    guides_read_compiler(&build, str_from(compiler));
}

static bool is_same_thing(const Need *need, const Need *other)
{
    if (need->kind != NEED_LIBRARY || other->kind != NEED_LIBRARY)
        return str_equal(need->subject, other->subject) ||
               (str_is(need->subject, "cc") && str_is(other->subject, "c++"));
    const Library *row = library_find(need->subject, need->library.spelling);
    return row ? row == library_find(other->subject, other->library.spelling)
               : str_equal_ignoring_case(need->subject, other->subject);
}

/* Makes doubtful those of the needs from `first` on that another way to build does without. */
static void compare_with(const ProjectPart *root, size_t first, const BuildSystem *other)
{
    Project *project = root->reader.project;
    size_t end = project->needs.count;
    size_t problems = project->problems.count;
    read_system(root, other);
    for (Need *need = project->needs.items + first; need < project->needs.items + end; need++) {
        bool is_shared = false;
        for (size_t i = end; i < project->needs.count && !is_shared; i++)
            is_shared = !project->needs.items[i].is_optional &&
                        is_same_thing(need, &project->needs.items[i]);
        need->is_optional |= !is_shared;
    }
    project->needs.count = end;
    project->problems.count = problems;
}

void c_read_project(const ProjectPart *root, Str file)
{
    const Reader *reader = &root->reader;
    const BuildSystem *system = system_of(file);
    size_t first = reader->project->needs.count;
    read_system(root, system);
    BuildSystemList present = present_systems(reader);
    if (present.count < 2 || guides_rank(guides_text(reader), system->commands) != STR_NOT_FOUND)
        return;
    FOR_EACH (const BuildSystem *const, other, present)
        if (*other != system)
            compare_with(root, first, *other);
}

void c_read_build(const ProjectPart *part, Str file, Str brought)
{
    Build build = build_start(part, file);
    build.is_embedded = true;
    build.brought = str_lower(part->reader.arena, brought);
    system_of(file)->read(&build);
    build_finish(&build);
}

/* Macros are no program, so they are looked for where aclocal would look. */
static bool has_macro_archive(const CheckContext *check)
{
    Arena *arena = check->arena;
    Str folders = environment_get(&check->host->environment, "ACLOCAL_PATH");
    Str prefix = path_parent(path_parent(locate_program(check->locator, STR("aclocal"))));
    Str rest =
        str_format(arena, "%.*s/share/aclocal:/usr/share/aclocal:/usr/local/share/aclocal:%.*s",
                   STR_ARG(prefix), STR_ARG(folders));
    for (Str folder; str_next_field(&rest, ':', &folder);)
        if (file_is_regular(arena, path_join(arena, folder, STR("ax_pthread.m4"))))
            return true;
    return false;
}

static const Need *missing_archive(const CheckContext *check)
{
    FOR_EACH (const Need, need, check->project->needs)
        if (need->kind == NEED_COMPONENT && str_is(need->subject, "autoconf-archive"))
            return has_macro_archive(check) ? NULL : need;
    return NULL;
}

static void prepare_fix(ToolchainFacts *facts, NeedList *needs)
{
    (void)needs;
    if (missing_archive(facts->check))
        facts_find_installers(facts);
}

static void judge_archive(const ToolchainFacts *facts, FindingList *findings)
{
    static const char *const packages[INSTALLER_COUNT] = {"autoconf-archive", "autoconf-archive",
                                                          "autoconf-archive", "autoconf-archive",
                                                          "autoconf-archive"};
    const CheckContext *check = facts->check;
    const Need *need = facts->installers ? missing_archive(check) : NULL;
    if (!need)
        return;
    Finding finding = {
        .kind = FINDING_INCOMPLETE,
        .status = need->is_optional ? STATUS_WARN : STATUS_BLOCK,
        .subject = need->subject,
        .message = str_format(
            check->arena, "The Autoconf Archive is not installed, and %.*s is not in the project",
            STR_ARG(need->reason)),
        .source = need->source,
    };
    if (!install_add_system_package(check, facts->installers, packages, &finding.fix))
        LIST_PUSH(check->arena, &finding.fix,
                  check_edit(check, STAGE_PERSON, need->source.file, need->source.line));
    LIST_PUSH(check->arena, findings, finding);
}

const Ecosystem c_ecosystem = {
    .type = "c",
    .quirks = compiler_quirks,
    .imply = prepare_fix,
    .judge = judge_archive,
};
