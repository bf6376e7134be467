#include "check/runtimes/python/python.h"

#include "check/runtimes/python/setup_script.h"
#include "formats/requirement.h"
#include "platform/path.h"

enum { INCLUDED_FILE_LIMIT = 32 };

typedef struct Collector {
    const ProjectPart *part;
    Str file;
    bool is_for_development;
    bool is_doubtful;
    StrList files_read;
    bool includes_project; /* as `-e .` does */
    WantedList found;
} Collector;

static void add(Collector *collector, Wanted wanted, int line)
{
    Arena *arena = collector->part->reader.arena;
    Dependency *dependency = &wanted.dependency;
    if (collector->found.count == LIST_LENGTH_LIMIT)
        return;
    dependency->name = requirement_normalize_name(arena, dependency->name);
    dependency->source = (Source){collector->file, line};
    dependency->folder = collector->part->folder;
    dependency->is_for_development = collector->is_for_development;
    wanted.is_doubtful = collector->is_doubtful;
    LIST_PUSH(arena, &collector->found, wanted);
}

static void add_requirement(Collector *collector, Str text, int line)
{
    Requirement requirement;
    if (!requirement_parse(text, &requirement))
        return;
    Wanted wanted = {{requirement.name, {DIALECT_PEP440, requirement.specifier}},
                     .marker = requirement.marker};
    for (Str extra; str_next_field(&requirement.extras, ',', &extra);)
        LIST_PUSH(collector->part->reader.arena, &wanted.extras, str_trim(extra));
    add(collector, wanted, line);
}

static void add_requirements(Collector *collector, const Value *list)
{
    MemberList items = limited_members(list);
    FOR_EACH (const Member, item, items)
        add_requirement(collector, value_text(item->value), item->value->line);
}

/* Poetry's and Pipenv's `name = "range"` or `name = { version = "range", ... }`. */
static void add_table(Collector *collector, const Value *table, Dialect dialect)
{
    MemberList entries = limited_members(table);
    FOR_EACH (const Member, entry, entries) {
        const Value *value = entry->value;
        bool is_conditional =
            value_is(value, VALUE_ARRAY) || value_is_true(value_get(value, "optional"));
        MemberList fields = limited_members(value);
        FOR_EACH (const Member, field, fields)
            is_conditional |= str_is_one_of(field->key, "python platform sys_platform os_name "
                                                        "platform_system python_version path file");
        Str range = value_text(value_is(value, VALUE_OBJECT) ? value_get(value, "version") : value);
        if (is_conditional || str_is(entry->key, "python"))
            continue;
        Wanted wanted = {{entry->key, {dialect, str_is(range, "*") ? STR_EMPTY : range}},
                         .marker = value_text(value_get(value, "markers"))};
        MemberList extras = limited_members(value_get(value, "extras"));
        FOR_EACH (const Member, extra, extras)
            LIST_PUSH(collector->part->reader.arena, &wanted.extras, value_text(extra->value));
        add(collector, wanted, entry->line);
    }
}

static bool is_in_project(Str path)
{
    return path.length && !path_is_absolute(path) && !str_starts_with(path, "..");
}

/* The file that a `-r FILE` line includes, if it lies in the project. */
static Str included_file(Arena *arena, Str including, Str line)
{
    Str name;
    if (!str_take_prefix(&line, "--requirement") && !str_take_prefix(&line, "-r"))
        return STR_EMPTY;
    str_take_prefix(&line, "=");
    if (!str_next_word(&line, &name))
        return STR_EMPTY;
    Str path = path_absolute(arena, path_parent(including), name);
    return is_in_project(path) ? path : STR_EMPTY;
}

/* `.`, `-e ./` or `--editable=.[test]`. */
static bool names_project(Str line)
{
    if (str_take_prefix(&line, "--editable") || str_take_prefix(&line, "-e"))
        str_take_prefix(&line, "=");
    Str path = STR_EMPTY;
    str_next_word(&line, &path);
    str_cut(path, "[", &path, NULL);
    return str_is_one_of(path, ". ./ file:.");
}

static void add_requirements_file(Collector *collector, Str file)
{
    const Reader *reader = &collector->part->reader;
    if (collector->files_read.count == INCLUDED_FILE_LIMIT ||
        str_list_contains(collector->files_read, file))
        return;
    LIST_PUSH(reader->arena, &collector->files_read, file);
    Str rest;
    Str line;
    reader_text(reader, file, &rest);
    for (int number = 1; str_next_line(&rest, &line); number++) {
        line = str_trim(line);
        Str included = included_file(reader->arena, file, line);
        if (included.length)
            add_requirements_file(collector, included);
        collector->includes_project |= names_project(line);
        collector->file = file;
        add_requirement(collector, line, number);
    }
}

static const Value *open_manifest(Collector *collector, const char *name, Syntax syntax)
{
    collector->file = part_path(collector->part, name);
    return reader_parse(&collector->part->reader, collector->file, syntax);
}

static void add_pyproject(Collector *collector, Str manager)
{
    const Value *pyproject = open_manifest(collector, "pyproject.toml", SYNTAX_TOML);
    const Value *standard = value_at(pyproject, "project.dependencies");
    add_requirements(collector, standard);
    if (!standard)
        add_table(collector, value_at(pyproject, "tool.poetry.dependencies"), DIALECT_POETRY);

    collector->is_for_development = true;
    if (str_is(manager, "uv") && !value_at(pyproject, "tool.uv.default-groups")) {
        add_requirements(collector, value_at(pyproject, "dependency-groups.dev"));
        add_requirements(collector, value_at(pyproject, "tool.uv.dev-dependencies"));
    } else if (str_is(manager, "poetry")) {
        add_table(collector, value_at(pyproject, "tool.poetry.dev-dependencies"), DIALECT_POETRY);
        MemberList groups = limited_members(value_at(pyproject, "tool.poetry.group"));
        FOR_EACH (const Member, group, groups)
            if (!value_is_true(value_get(group->value, "optional")))
                add_table(collector, value_get(group->value, "dependencies"), DIALECT_POETRY);
    }
    collector->is_for_development = false;

    /* An override replaces the range that the project wrote. */
    MemberList overrides = limited_members(value_at(pyproject, "tool.uv.override-dependencies"));
    FOR_EACH (const Member, override, overrides) {
        Requirement requirement;
        if (!requirement_parse(value_text(override->value), &requirement))
            continue;
        Str name = requirement_normalize_name(collector->part->reader.arena, requirement.name);
        FOR_EACH (Wanted, wanted, collector->found)
            if (str_equal(wanted->dependency.name, name))
                wanted->dependency.constraint.text = STR_EMPTY;
    }
}

static void add_setup_cfg(Collector *collector)
{
    const Value *requirements =
        value_at(open_manifest(collector, "setup.cfg", SYNTAX_INI), "options.install_requires");
    Str line;
    for (Str rest = value_text(requirements); str_next_line(&rest, &line);)
        add_requirement(collector, line, requirements->line);
}

static void add_setup_py(Collector *collector)
{
    collector->file = part_path(collector->part, "setup.py");
    Str text = STR_EMPTY;
    reader_text(&collector->part->reader, collector->file, &text);
    SetupLiteralList items =
        setup_script_list(collector->part->reader.arena, text, "install_requires");
    FOR_EACH (const SetupLiteral, item, items)
        add_requirement(collector, item->text, item->line);
}

static void add_dynamic(Collector *collector)
{
    const ProjectPart *part = collector->part;
    const Value *files =
        value_at(python_pyproject(part), "tool.setuptools.dynamic.dependencies.file");
    MemberList items = limited_members(files);
    for (size_t i = 0; i < items.count || (files && !i); i++) {
        Str path = path_absolute(part->reader.arena, part->folder,
                                 value_text(items.count ? items.items[i].value : files));
        if (is_in_project(path))
            add_requirements_file(collector, path);
    }
}

/* Leaves out what the first `listed` name already. */
static void drop_listed(Collector *collector, size_t listed)
{
    Map names = {0};
    size_t kept = listed;
    for (size_t i = 0; i < collector->found.count; i++) {
        Wanted wanted = collector->found.items[i];
        if (i < listed)
            *map_slot(collector->part->reader.arena, &names, wanted.dependency.name) = collector;
        else if (!map_get(&names, wanted.dependency.name))
            collector->found.items[kept++] = wanted;
    }
    collector->found.count = kept;
}

Str python_requirements_file(const ProjectPart *part)
{
    if (part_has(part, "requirements.txt"))
        return STR("requirements.txt");
    if (!reader_has_folder(&part->reader, part->folder, "requirements") ||
        part_has(part, "setup.py") || value_at(python_pyproject(part), "project.dependencies") ||
        value_get(python_pyproject(part), "build-system"))
        return STR_EMPTY;
    Str rest = STR("local dev development base common main requirements prod production");
    for (Str name; str_next_word(&rest, &name);) {
        Str file = str_format(part->reader.arena, "requirements/%.*s.txt", STR_ARG(name));
        if (part_has(part, file.data))
            return file;
    }
    return STR_EMPTY;
}

WantedList python_wanted_read(const ProjectPart *part, Str manager, bool *lists_itself)
{
    Collector collector = {.part = part};
    if (str_is(manager, "pipenv")) {
        const Value *pipfile = open_manifest(&collector, "Pipfile", SYNTAX_TOML);
        add_table(&collector, value_get(pipfile, "packages"), DIALECT_PEP440);
        collector.is_for_development = collector.is_doubtful = true;
        add_table(&collector, value_get(pipfile, "dev-packages"), DIALECT_PEP440);
        return collector.found;
    }
    Str requirements = str_is(manager, "pip") ? python_requirements_file(part) : STR_EMPTY;
    if (requirements.length) {
        add_requirements_file(&collector,
                              path_absolute(part->reader.arena, part->folder, requirements));
        collector.is_doubtful = !collector.includes_project;
        *lists_itself = collector.includes_project;
    }
    size_t listed = collector.found.count;
    add_pyproject(&collector, manager);
    add_setup_cfg(&collector);
    if (!value_at(python_pyproject(part), "project.dependencies"))
        add_setup_py(&collector);
    add_dynamic(&collector);
    if (collector.is_doubtful)
        drop_listed(&collector, listed);
    return collector.found;
}

DependencyList python_packages_read(const ProjectPart *part, Str manager)
{
    DependencyList dependencies = {0};
    WantedList all = python_wanted_read(part, manager, &(bool){false});
    FOR_EACH (const Wanted, wanted, all)
        if (!wanted->marker.length && !wanted->is_doubtful)
            LIST_PUSH(part->reader.arena, &dependencies, wanted->dependency);
    return dependencies;
}
