#include "check/runtimes/c/build.h"

#include "base/ascii.h"
#include "check/runtimes/c/compiler.h"
#include "platform/path.h"

enum { STEP_WORK = 64 };

/* Every Unix has these, or they come with the compiler or with the build tool that asks. */
static const char EVERYDAY_PROGRAMS[] =
    "sh bash env sed awk grep egrep cat cp mv rm ln ls mkdir touch chmod install find sort tr cut "
    "head tail echo printf true false test date uname diff cmp tar gzip ar as ld nm ranlib strip "
    "objcopy objdump readelf cpp meson cmake git";

Build build_start(const ProjectPart *part, Str file)
{
    return (Build){.logic = {part->reader.arena, truth_if(true)},
                   .part = part,
                   .reader = &part->reader,
                   .host = part->reader.project->host,
                   .at = {file, 0}};
}

static bool cut_short(Build *build, const char *cause)
{
    if (!build->is_cut_short)
        reader_skip(build->reader, build->at, str_from(cause));
    build->is_cut_short = true;
    return false;
}

bool build_step(Build *build)
{
    if (++build->logic.steps > BUILD_STEP_LIMIT)
        return cut_short(build, "takes more than 2,000,000 steps to follow");
    uint64_t work = STEP_WORK * (build->logic.steps - build->paid_steps);
    build->paid_steps = build->logic.steps;
    build->is_cut_short |= !reader_spend(build->reader, build->at.file, work);
    return !build->is_cut_short;
}

bool build_enter(Build *build)
{
    if (build->depth == BUILD_DEPTH_LIMIT)
        return cut_short(build, "nests more than 100 deep");
    if (!build_step(build))
        return false;
    build->depth++;
    return true;
}

void build_leave(Build *build)
{
    build->depth--;
}

static Truth *seek(Build *build, Need need, Submodule *submodule)
{
    Arena *arena = build->logic.arena;
    const LanguageStandard *standard = need.details;
    Str key = str_format(arena, "%d %d %d %.*s %.*s", (int)need.kind, (int)need.library.spelling,
                         standard ? standard->gcc_since : 0, STR_ARG(need.constraint.text),
                         STR_ARG(submodule ? submodule->folder : need.subject));
    void **slot = map_slot(arena, &build->sought, key);
    Sought *sought = *slot = *slot ? *slot : ARENA_NEW(arena, Sought);
    *sought = (Sought){need, submodule, PERHAPS, sought->is_required};
    build->logic.steps += 50;
    build->searches++;
    return truth_found(&build->logic, sought);
}

static bool is_library_name(Str name)
{
    for (Str part; str_next_field(&name, '/', &part);)
        if (!need_is_program_name(part))
            return false;
    return true;
}

const Library *build_row(Build *build, Str name, LibrarySpelling spelling)
{
    void **slot = map_slot(build->logic.arena, &build->rows[spelling], name);
    if (!*slot && build_step(build)) {
        build->logic.steps += 100;
        const Library *row = library_find(name, spelling);
        *slot = row ? (void *)row : build;
    }
    return *slot == build ? NULL : *slot;
}

static bool is_brought(Build *build, Str name)
{
    return name.length > 2 &&
           str_find(build->brought, str_lower(build->logic.arena, name)) != STR_NOT_FOUND;
}

static Truth *find_library(Build *build, Str name, LibraryUse use, Str versions)
{
    Arena *arena = build->logic.arena;
    LibrarySpelling spelling = use.spelling;
    if (!name.length || !is_library_name(name) || logic_is_skipping(&build->logic))
        return truth_of(PERHAPS);
    if (library_is_standard(name, spelling) || is_brought(build, name))
        return truth_if(true);
    const Library *row = build_row(build, name, spelling);
    if (row)
        str_list_add_once(arena, &build->mentioned, str_from(row->name));
    Need need = need_library(name, spelling, ORIGIN_BUILD_FILE, build->at);
    Constraint constraint = {DIALECT_PEP440, versions};
    if (versions.length && constraint_is_valid(arena, constraint))
        need.constraint = constraint;
    need.library = use;
    return seek(build, need, NULL);
}

Truth *build_find_library(Build *build, Str name, LibrarySpelling spelling, Str versions)
{
    return find_library(build, name, (LibraryUse){spelling}, versions);
}

Truth *build_find_exactly(Build *build, Str name, LibrarySpelling spelling, Str versions)
{
    return find_library(build, name, (LibraryUse){spelling, .is_exact = true}, versions);
}

static Need program_need(Build *build, Str name, Str versions)
{
    if (!constraint_is_valid(build->logic.arena, (Constraint){DIALECT_PEP440, versions}))
        versions = STR_EMPTY;
    Need need = need_range(name, ORIGIN_BUILD_FILE, build->at, DIALECT_PEP440, versions);
    need.kind = NEED_TOOL;
    return need;
}

const Library *build_library_of_program(Str program)
{
    const Library *row;
    for (size_t i = 0; (row = library_at(i)) && !str_is_one_of(program, row->config); i++)
        continue;
    return row;
}

Truth *build_find_program(Build *build, Str name)
{
    if (!need_is_program_name(name))
        return truth_of(PERHAPS);
    if (str_is_one_of(name, EVERYDAY_PROGRAMS) || is_brought(build, name))
        return truth_if(true);
    const Library *row = str_ends_with(name, "config") ? build_library_of_program(name) : NULL;
    if (row)
        return build_find_library(build, str_from(row->name), LIBRARY_BY_NAME, STR_EMPTY);
    return seek(build, program_need(build, name, STR_EMPTY), NULL);
}

static Need standard_need(Build *build, Str compiler, const LanguageStandard *standard)
{
    Need need = program_need(build, compiler, STR_EMPTY);
    need.role = ROLE_PREFERENCE; /* keeps it apart from the need for any compiler */
    need.details = standard;
    return need;
}

Truth *build_find_compiler(Build *build, bool is_cpp, int major)
{
    enum { OLDEST_IN_USE = 8 };
    if (major <= OLDEST_IN_USE)
        return truth_if(true);
    LanguageStandard *standard = ARENA_NEW(build->logic.arena, LanguageStandard);
    *standard = (LanguageStandard){STR("the project"), major};
    return seek(build, standard_need(build, is_cpp ? STR("c++") : STR("cc"), standard), NULL);
}

static bool is_comparison(char byte)
{
    return byte == '<' || byte == '>' || byte == '=' || byte == '!';
}

static bool is_between_modules(char byte)
{
    return ascii_is_space(byte) || byte == ',' || byte == '\\';
}

static bool is_in_module(char byte)
{
    return !is_comparison(byte) && !is_between_modules(byte);
}

Truth *build_find_modules(Build *build, Str list, bool any)
{
    Logic *logic = &build->logic;
    Truth *found = truth_if(!any);
    for (str_take_while(&list, is_between_modules); list.length && build_step(build);) {
        Str name = str_take_while(&list, is_in_module);
        str_take_while(&list, is_between_modules);
        Str versions = str_take_while(&list, is_comparison);
        str_take_while(&list, is_between_modules);
        if (versions.length)
            versions = str_concat(logic->arena, str_is(versions, "=") ? STR("==") : versions,
                                  str_take_while(&list, is_in_module));
        str_take_while(&list, is_between_modules);
        Truth *module = build_find_library(build, name, LIBRARY_BY_PKG_CONFIG, versions);
        found = any ? truth_or(logic, found, module) : truth_and(logic, found, module);
    }
    return found;
}

Str build_path(Build *build, Str folder, Str written)
{
    Arena *arena = build->logic.arena;
    Str path = str_take_prefix(&written, BUILD_ROOT) ? str_concat(arena, STR("."), written)
                                                     : path_join(arena, folder, written);
    path = path_normalize(arena, path);
    if (!is_known(written) || path_is_absolute(path) || str_starts_with(path, ".."))
        return STR(UNKNOWN);
    return str_is(path, ".") ? STR_EMPTY : path;
}

static Submodule *empty_submodule_holding(Build *build, Str path)
{
    FOR_EACH (Submodule, submodule, build->reader->project->submodules) {
        build->logic.steps++;
        if (path_is_within(submodule->folder, path) &&
            !reader_list(build->reader, submodule->folder).count)
            return submodule;
    }
    return NULL;
}

Truth *build_find_path(Build *build, Str path)
{
    if (!is_known(path))
        return truth_of(PERHAPS);
    Submodule *submodule = empty_submodule_holding(build, path);
    if (submodule && !str_equal(path, submodule->folder))
        return seek(build, (Need){.source = build->at}, submodule);
    return truth_if(reader_kind(build->reader, path) != FILE_MISSING);
}

void build_use_path(Build *build, Str folder, Str written)
{
    if (!build->reader->project->submodules.count || !build_step(build))
        return;
    Str path = build_path(build, folder, written);
    if (empty_submodule_holding(build, path))
        build_require(build, build_find_path(build, path));
}

void build_compile(Build *build, Str folder, Str written)
{
    enum { COMPILED_LIMIT = 400 };
    Arena *arena = build->logic.arena;
    bool is_object = str_take_suffix(&written, ".o") || str_take_suffix(&written, ".lo");
    if ((!is_object && !str_is_one_of(path_extension(written), C_SOURCES)) ||
        build->compiled.count == COMPILED_LIMIT ||
        truth_value(&build->logic, build->logic.reach) != SURELY)
        return;
    Str path = build_path(build, folder, written);
    for (Str rest = STR(C_SOURCES), extension; str_next_word(&rest, &extension);) {
        Str file =
            is_object ? str_format(arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(extension)) : path;
        if (reader_kind(build->reader, file) == FILE_REGULAR) {
            str_list_add_once(arena, &build->compiled, file);
            return;
        }
    }
}

void build_fail(Build *build)
{
    build_require(build, truth_if(false));
}

void build_require_program(Build *build, const char *name, Str versions)
{
    if (build_step(build))
        build_require(build, seek(build, program_need(build, str_from(name), versions), NULL));
}

void build_require_language(Build *build, Str language)
{
    static const struct {
        const char *languages;
        const char *compiler;
    } compilers[] = {
        {"c objc asm", "cc"}, {"cxx cpp objcxx objcpp", "c++"}, {"fortran", "gfortran"},
        {"cuda", "nvcc"},     {"nasm asm_nasm", "nasm"},        {"vala", "valac"},
        {"rust", "rustc"},
    };
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        if (str_is_one_of_any_case(language, compilers[i].languages))
            build_require_program(build, compilers[i].compiler, STR_EMPTY);
}

void build_require_standard(Build *build, Str standard)
{
    /* https://gcc.gnu.org/projects/cxx-status.html and https://clang.llvm.org/cxx_status.html */
    static const struct {
        const char *spellings;
        const char *compiler;
        LanguageStandard standard;
    } standards[] = {
        {"c++20 gnu++20", "c++", {{"C++20", 5}, 8, 5}},
        {"c++23 gnu++23", "c++", {{"C++23", 5}, 11, 12}},
        {"c++26 gnu++26", "c++", {{"C++26", 5}, 14, 17}},
        {"c23 gnu23", "cc", {{"C23", 3}, 14, 18}},
    };
    for (size_t i = 0; i < COUNT_OF(standards); i++)
        if (str_is_one_of(standard, standards[i].spellings))
            build_declare(build, standard_need(build, str_from(standards[i].compiler),
                                               &standards[i].standard));
}

void build_declare(Build *build, Need need)
{
    if (truth_value(&build->logic, build->logic.reach) == SURELY)
        part_declare(build->part, need);
}
