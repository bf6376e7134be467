#include "check/runtimes/python/installable.h"

#include "base/ascii.h"
#include "check/runtimes/python/python.h"
#include "formats/requirement.h"

/* What setuptools 61 to 80 pass over when they look for packages and modules at the top. */
static const char NO_PACKAGES[] =
    "ci bin debian doc docs documentation manpages news newsfragments changelog test tests "
    "unit_test unit_tests example examples scripts tools util utils python build dist venv env "
    "requirements tasks fabfile site_scons benchmark benchmarks exercise exercises htmlcov";
static const char NO_MODULES[] =
    "setup conftest test tests example examples build toxfile noxfile pavement dodo tasks fabfile "
    "SConstruct Sconstruct sconstruct conanfile manage benchmark benchmarks exercise exercises";

static bool is_public_identifier(Str name)
{
    bool starts_well = ascii_is_alphanumeric(str_at(name, 0)) && !ascii_is_digit(name.data[0]);
    str_take_while(&name, ascii_is_identifier);
    return starts_well && !name.length;
}

/* Left to itself, it takes `src`, or else one folder or one module, and refuses several. */
static bool has_plain_layout(const ProjectPart *part)
{
    size_t packages = 0;
    size_t modules = 0;
    FolderEntryList entries = reader_list(&part->reader, part->folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (entry->kind == FILE_FOLDER)
            packages += is_public_identifier(name) && !str_is_one_of(name, NO_PACKAGES);
        else if (str_take_suffix(&name, ".py"))
            modules += is_public_identifier(name) && !str_is_one_of(name, NO_MODULES);
    }
    return reader_has_folder(&part->reader, part->folder, "src") || packages == 1 ||
           (!packages && modules <= 1);
}

static bool setuptools_builds(const ProjectPart *part)
{
    const Value *pyproject = python_pyproject(part);
    const Value *settings = reader_parse(&part->reader, part_path(part, "setup.cfg"), SYNTAX_INI);
    Str script = STR_EMPTY;
    reader_text(&part->reader, part_path(part, "setup.py"), &script);
    /* An application's own installer may have that name too, and pip would run it. */
    if (script.length && !str_contains_any(script, "setuptools distutils skbuild"))
        return false;
    if (!script.length && !value_at(pyproject, "project.name") &&
        !(pyproject && value_at(settings, "metadata.name")))
        return false;
    bool is_told = str_contains_any(script, "packages py_modules package_dir ext_modules pbr (**");
    MemberList options = limited_members(value_get(settings, "options"));
    FOR_EACH (const Member, option, options)
        is_told |= str_is_one_of(option->key, "packages py_modules package_dir");
    options = limited_members(value_at(pyproject, "tool.setuptools"));
    FOR_EACH (const Member, option, options)
        is_told |= str_is_one_of(option->key, "packages py-modules package-dir ext-modules");
    return is_told || has_plain_layout(part);
}

/* The project's name with `ending`, at the top or in `src`. */
static bool has_namesake(const ProjectPart *part, const char *ending)
{
    Arena *arena = part->reader.arena;
    Str name = requirement_normalize_name(arena, python_project_name(part, &(Source){0}));
    Str file = str_concat(arena, str_replace(arena, name, "-", STR("_")), str_from(ending));
    return need_is_program_name(name) &&
           (reader_kind(&part->reader, part_path(part, file.data)) != FILE_MISSING ||
            reader_kind(&part->reader, reader_path(&part->reader, part_path(part, "src"),
                                                   file.data)) != FILE_MISSING);
}

static bool lacks_readme(const ProjectPart *part, const char *key)
{
    Str name = value_text(value_at(python_pyproject(part), key));
    return need_is_program_name(name) && !part_has(part, str_to_c(part->reader.arena, name));
}

bool python_is_installable(const ProjectPart *part)
{
    const Value *pyproject = python_pyproject(part);
    const Value *poetry = value_at(pyproject, "tool.poetry");
    Str backend = value_text(value_at(pyproject, "build-system.build-backend"));
    if (str_starts_with(backend, "poetry") || (poetry && !backend.length))
        return !lacks_readme(part, "tool.poetry.readme") && !lacks_readme(part, "project.readme") &&
               (value_get(poetry, "packages") || has_namesake(part, "") ||
                has_namesake(part, ".py"));
    if (str_is(backend, "hatchling.build"))
        return value_at(pyproject, "tool.hatch.build") || has_namesake(part, "") ||
               has_namesake(part, ".py");
    return (backend.length && !str_starts_with(backend, "setuptools")) || setuptools_builds(part);
}
