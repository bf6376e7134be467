#include "check/runtimes/python/python.h"

#include "check/runtimes/conda/conda.h"
#include "check/runtimes/python/installable.h"
#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/poetry.h"
#include "check/runtimes/python/setup_script.h"
#include "check/runtimes/python/virtualenv.h"
#include "formats/requirement.h"

const PythonManager python_managers[] = {
    {"uv", "uv.lock", "uv sync", "uv sync --frozen", "uv lock", .manifest = "uv.toml",
     .table = "tool.uv", .settings = "uv.toml", .version_field = "required-version"},
    {"poetry", "poetry.lock", "poetry install", "poetry install", "poetry lock",
     .table = "tool.poetry", .settings = "poetry.toml", .version_field = "requires-poetry"},
    {"pdm", "pdm.lock", "pdm install", "pdm install --frozen-lockfile"},
    {"pipenv", "Pipfile.lock", "pipenv install --dev", "pipenv sync --dev", "pipenv lock",
     .manifest = "Pipfile"},
    {0},
};

static const char *manager_at(size_t index)
{
    if (index >= COUNT_OF(python_managers))
        return NULL;
    return python_managers[index].name ? python_managers[index].name : "pip";
}

const Value *python_pyproject(const ProjectPart *part)
{
    return reader_parse(&part->reader, part_path(part, "pyproject.toml"), SYNTAX_TOML);
}

Str python_project_name(const ProjectPart *part, Source *source)
{
    Str file = part_path(part, "pyproject.toml");
    const Value *name = value_at(python_pyproject(part), "project.name");
    if (!name)
        name = value_at(python_pyproject(part), "tool.poetry.name");
    if (!name) {
        file = part_path(part, "setup.cfg");
        name = value_at(reader_parse(&part->reader, file, SYNTAX_INI), "metadata.name");
    }
    *source = source_of(file, name);
    if (name)
        return value_text(name);

    Str text = STR_EMPTY;
    Str call = STR_EMPTY;
    SetupLiteral literal;
    file = part_path(part, "setup.py");
    if (!reader_text(&part->reader, file, &text) || !str_cut(text, "setup(", NULL, &call))
        return STR_EMPTY;
    if (!setup_script_string(call, "name", &literal)) {
        call = text; /* its arguments may be a dictionary further up */
        if (!str_contains(text, "setup(**") || !setup_script_string(call, "name", &literal))
            return STR_EMPTY;
    }
    *source = (Source){file, str_line_at(text, text.length - call.length) + literal.line - 1};
    return literal.text;
}

/* uv's settings may be for `uv pip` alone, and `uv sync` refuses a folder that is no project. */
static bool can_manage(const ProjectPart *part, const PythonManager *manager)
{
    const Value *pyproject = python_pyproject(part);
    return !str_is(str_from(manager->name), "uv") || value_get(pyproject, "project") ||
           value_at(pyproject, "tool.uv.workspace");
}

/* NULL stands for pip. */
static const PythonManager *manager_of(const ProjectPart *part)
{
    for (const PythonManager *manager = python_managers; manager->name; manager++)
        if (part_has(part, manager->lockfile))
            return manager;
    for (const PythonManager *manager = python_managers; manager->name; manager++)
        if (((manager->manifest && part_has(part, manager->manifest)) ||
             (manager->table && value_at(python_pyproject(part), manager->table))) &&
            can_manage(part, manager))
            return manager;
    return NULL;
}

static Str manager_name(const PythonManager *manager)
{
    return str_from(manager ? manager->name : "pip");
}

static void declare_field(const ProjectPart *part, const char *subject, Str file,
                          const Value *range, Dialect dialect)
{
    if (value_text(range).length)
        part_declare(part, need_range(str_from(subject), ORIGIN_MANIFEST, source_of(file, range),
                                      dialect, value_text(range)));
}

static const Value *settings_of(const ProjectPart *part, const PythonManager *manager)
{
    return manager && manager->settings
               ? reader_parse(&part->reader, part_path(part, manager->settings), SYNTAX_TOML)
               : NULL;
}

static void read_managers(const ProjectPart *part, const PythonManager *in_use, Str manifest)
{
    for (const PythonManager *manager = python_managers; manager->name; manager++) {
        if (!part_has(part, manager->lockfile))
            continue;
        Need need = need_presence(manager_name(manager), ORIGIN_LOCKFILE,
                                  (Source){part_path(part, manager->lockfile), 0});
        need.is_optional = manager != in_use;
        part_declare(part, need);
    }

    /* A table in pyproject.toml shows a preference: pip can install such a project too. */
    Need need = need_presence(manager_name(in_use), in_use ? ORIGIN_MANIFEST : ORIGIN_COMPANION,
                              (Source){manifest, 0});
    need.is_optional = in_use && !str_ends_with(manifest, "Pipfile");
    part_declare(part, need);
    if (!in_use || !in_use->version_field)
        return;
    Str file = part_path(part, in_use->settings);
    const Value *range = value_get(settings_of(part, in_use), in_use->version_field);
    if (!range) {
        file = part_path(part, "pyproject.toml");
        range = value_get(value_at(python_pyproject(part), in_use->table), in_use->version_field);
    }
    declare_field(part, in_use->name, file, range, DIALECT_PEP440);
}

static void read_setup_files(const ProjectPart *part)
{
    Str file = part_path(part, "setup.cfg");
    const Value *settings = reader_parse(&part->reader, file, SYNTAX_INI);
    declare_field(part, "python", file, value_at(settings, "options.python_requires"),
                  DIALECT_PEP440);

    file = part_path(part, "setup.py");
    Str text;
    SetupLiteral range;
    if (reader_text(&part->reader, file, &text) &&
        setup_script_string(text, "python_requires", &range))
        part_declare(part, need_range(STR("python"), ORIGIN_MANIFEST, (Source){file, range.line},
                                      DIALECT_PEP440, range.text));
}

static void read_pipfile(const ProjectPart *part)
{
    Str file = part_path(part, "Pipfile");
    const Value *requires = value_get(part_manifest(part, file, SYNTAX_TOML), "requires");
    const Value *version = value_get(requires, "python_full_version");
    if (!version)
        version = value_get(requires, "python_version");
    if (value_text(version).length)
        part_declare(part, need_pin(STR("python"), ORIGIN_MANIFEST, source_of(file, version),
                                    value_text(version)));
}

/* uv installs the groups that it is told to, and the others all that they are not told to omit. */
static void read_groups(Arena *arena, Str manager, PythonSet *details)
{
    const Value *chosen = value_at(details->pyproject, "tool.uv.default-groups");
    details->are_groups_left_out = !str_is(manager, "uv") || str_is(value_text(chosen), "all");
    MemberList groups = limited_members(
        str_is(manager, "uv") ? chosen : value_at(details->pyproject, "tool.poetry.group"));
    FOR_EACH (const Member, group, groups)
        if (!group->key.length || value_is_true(value_get(group->value, "optional")))
            LIST_PUSH(arena, &details->groups,
                      group->key.length ? group->key : value_text(group->value));
    if (!details->are_groups_left_out && !chosen)
        LIST_PUSH(arena, &details->groups, STR("dev"));
}

static void read_packages(const ProjectPart *part, const PythonManager *manager)
{
    /* `uv sync` installs the root package and what it depends on, not every member. */
    PackageSet *set = part->is_member ? NULL : part_packages(part, &python_ecosystem);
    if (!set)
        return;
    set->name = python_project_name(part, &(Source){0});
    set->manager = manager_name(manager);
    set->dependencies = python_packages_read(part, set->manager);

    PythonSet *details = set->details = ARENA_NEW(part->reader.arena, PythonSet);
    details->manager = manager;
    details->manifest = ecosystem_manifest(&python_ecosystem, &part->reader, part->folder);
    details->wanted = python_wanted_read(part, set->manager, &details->lists_itself);
    details->is_installable = python_is_installable(part);
    details->has_lockfile = manager && part_has(part, manager->lockfile);
    details->pyproject = python_pyproject(part);
    details->settings = settings_of(part, manager);
    details->requirements = python_requirements_file(part);
    if (manager || !details->requirements.length)
        details->lock = python_lock_read(part, manager ? manager->lockfile : "pylock.toml");
    read_groups(part->reader.arena, set->manager, details);
    if (str_is(set->manager, "poetry"))
        poetry_read_floor(part, &details->lock);
}

/* pip 23 to 25 hand the file to tomllib, which takes the mark for a statement. uv 0.9 skips it. */
static void read_byte_order_mark(const ProjectPart *part, Str file, Str manager)
{
    if (reader_encoding(&part->reader, file) != ENCODING_UTF8_BOM || str_is(manager, "uv"))
        return;
    Str cause = str_format(part->reader.arena, "starts with a byte order mark, which %.*s refuses",
                           STR_ARG(manager));
    bool may_go_unread =
        str_is_one_of(manager, "pip pipenv") &&
        reader_find(&part->reader, part->folder, "requirements.txt Pipfile").length;
    reader_add_problem(&part->reader, (Problem){.kind = PROBLEM_ENCODING,
                                                .error = {.file = file, .cause = cause},
                                                .is_fatal = !part->is_optional && !may_go_unread});
}

static void read_python(const ProjectPart *part)
{
    if (conda_supplies(part))
        return;
    Str manifest = ecosystem_manifest(&python_ecosystem, &part->reader, part->folder);
    part_declare(part, need_presence(STR("python"), ORIGIN_MANIFEST, (Source){manifest, 0}));

    Str file = part_path(part, "pyproject.toml");
    const Value *pyproject = part_manifest(part, file, SYNTAX_TOML);
    const Value *standard = value_at(pyproject, "project.requires-python");
    const Value *poetry = value_at(pyproject, "tool.poetry.dependencies.python");
    declare_field(part, "python", file, standard, DIALECT_PEP440);
    declare_field(part, "python", file,
                  value_is(poetry, VALUE_OBJECT) ? value_get(poetry, "version") : poetry,
                  DIALECT_POETRY);
    if (!standard)
        read_setup_files(part);
    read_pipfile(part);

    const PythonManager *manager = manager_of(part);
    if (!part->is_member)
        read_managers(part, manager, manifest);
    read_byte_order_mark(part, file, manager_name(manager));
    read_packages(part, manager);
    python_extensions_read(part);
}

bool python_builds_with(const ProjectPart *part, const char *packages)
{
    MemberList items = limited_members(value_at(python_pyproject(part), "build-system.requires"));
    FOR_EACH (const Member, item, items) {
        Requirement requirement;
        if (requirement_parse(value_text(item->value), &requirement) &&
            str_is_one_of(requirement_normalize_name(part->reader.arena, requirement.name),
                          packages))
            return true;
    }
    return false;
}

bool python_mentions(const ProjectPart *part, const char *package)
{
    DependencyList dependencies = python_packages_read(part, manager_name(manager_of(part)));
    FOR_EACH (const Dependency, dependency, dependencies)
        if (str_is(dependency->name, package))
            return true;

    /* These two backends fetch CMake when it is missing. */
    return python_builds_with(part, package) ||
           (str_is(str_from(package), "cmake") &&
            python_builds_with(part, "scikit-build-core py-build-cmake"));
}

static StrList python_workspace(const ProjectPart *part)
{
    const Value *workspace = value_at(python_pyproject(part), "tool.uv.workspace");
    return ecosystem_patterns(part->reader.arena, value_get(workspace, "members"),
                              value_get(workspace, "exclude"));
}

/* No package and no program: settings for linters, or the requirements of the documentation. */
static bool is_python_tooling(const ProjectPart *part)
{
    static const char tools[] = "mkdocs mkdocs-material sphinx pre-commit codespell yamllint "
                                "ansible ansible-lint commitizen cpplint clang-format zensical";
    const Value *pyproject = python_pyproject(part);
    if (value_get(pyproject, "build-system") ||
        reader_find_suffix(&part->reader, part->folder, ".py").length)
        return false;
    DependencyList dependencies = python_packages_read(part, manager_name(manager_of(part)));
    FOR_EACH (const Dependency, dependency, dependencies)
        if (!dependency->is_for_development && str_is_one_of(dependency->name, tools))
            return !value_get(pyproject, "project");
    return pyproject && !dependencies.count && !value_get(pyproject, "project") &&
           !value_at(pyproject, "tool.poetry") && value_get(pyproject, "tool");
}

static Str find_requirements(const Reader *reader, Str folder)
{
    Str file = python_requirements_file(&(ProjectPart){*reader, folder});
    return file.length ? reader_path(reader, folder, file.data) : STR_EMPTY;
}

const Ecosystem python_ecosystem = {
    .manifests = "Pipfile pyproject.toml setup.py requirements.txt setup.cfg",
    .find_manifest = find_requirements,
    .read = read_python,
    .workspace = python_workspace,
    .is_tooling = is_python_tooling,
    .package_manager = manager_at,
    .package_folders = VIRTUALENV_NAMES,
    .program_folders = "bin Scripts",
    .gather_installation = python_gather_installation,
    .quirks = python_quirks,
    .imply = python_imply,
    .judge = python_judge,
};
