#include "check/runtimes/conda/conda.h"

#include "base/ascii.h"
#include "check/runtimes/python/python.h"
#include "platform/path.h"

enum { LOCK_START = 256 };

static const Value *pixi_table(const ProjectPart *part)
{
    return value_at(python_pyproject(part), "tool.pixi");
}

/* Other programs have an environment.yml too. */
static Str find_manifest(const Reader *reader, Str folder)
{
    ProjectPart part = {*reader, folder};
    const Value *table = pixi_table(&part);
    if (value_get(table, "workspace") || value_get(table, "project"))
        return part_path(&part, "pyproject.toml");
    Str file = reader_find(reader, folder, "environment.yml environment.yaml");
    Str text;
    return file.length && reader_text(reader, file, &text) &&
                   (str_starts_with(text, "dependencies:") || str_contains(text, "\ndependencies:"))
               ? file
               : STR_EMPTY;
}

static bool is_pixi(Str manifest)
{
    return str_ends_with(manifest, ".toml");
}

static bool has_pip_way(const ProjectPart *part)
{
    const Value *pyproject = python_pyproject(part);
    return reader_find(&part->reader, part->folder, "requirements.txt setup.py Pipfile uv.lock")
               .length ||
           value_at(pyproject, "project.dependencies") || value_at(pyproject, "tool.poetry") ||
           value_get(pyproject, "build-system");
}

static bool is_alternative(const ProjectPart *part)
{
    if (is_pixi(ecosystem_manifest(&conda_ecosystem, &part->reader, part->folder)) &&
        reader_has_folder(&part->reader, part->folder, ".pixi/envs"))
        return false;
    for (const Ecosystem *const *other = ecosystems; *other; other++)
        if (*other != &conda_ecosystem && *other != &python_ecosystem &&
            ecosystem_manifest(*other, &part->reader, part->folder).length &&
            !((*other)->is_tooling && (*other)->is_tooling(part)))
            return true;
    return has_pip_way(part);
}

bool conda_supplies(const ProjectPart *part)
{
    return ecosystem_manifest(&conda_ecosystem, &part->reader, part->folder).length &&
           !is_alternative(part);
}

/* Lists hold "channel::name=1.2", and tables have the name as a key. */
static void add_dependencies(const ProjectPart *part, PackageSet *set, Str file, const Value *all)
{
    Arena *arena = part->reader.arena;
    MemberList items = limited_members(all);
    FOR_EACH (const Member, item, items) {
        Str text = item->key.length ? item->key : value_text(item->value);
        text = str_skip(text, str_find_last_char(text, ':') + 1);
        Str name = str_lower(arena, str_take_while(&text, ascii_is_name));
        bool is_address = str_contains(text, "/");
        if (name.length && !is_address && !str_starts_with(name, "__"))
            LIST_PUSH(arena, &set->dependencies,
                      (Dependency){name, .source = source_of(file, item->value), part->folder});
    }
}

static void read_pixi_lock(const ProjectPart *part)
{
    Str file = part_path(part, "pixi.lock");
    Str start = reader_start(&part->reader, file, LOCK_START);
    Str format = metadata_field(start, "version");
    if (!str_is_one_of(format, "6 7"))
        return;
    Need need = need_range(STR("pixi"), ORIGIN_IMPLIED, (Source){file, 1}, DIALECT_PEP440,
                           str_is(format, "6") ? STR(">=0.39") : STR(">=0.68"));
    need.reason = str_concat(part->reader.arena, STR("lockfile format "), format);
    need.is_optional = true; /* an older one locks the project anew, or refuses: it varies */
    part_declare(part, need);
}

static const Value *read_pixi(const ProjectPart *part, Str file)
{
    const Value *manifest = str_is(path_name(file), "pixi.toml")
                                ? part_manifest(part, file, SYNTAX_TOML)
                                : pixi_table(part);
    const Value *range = value_at(manifest, "workspace.requires-pixi");
    if (!range)
        range = value_at(manifest, "project.requires-pixi");
    part_declare(part, need_range(STR("pixi"), ORIGIN_MANIFEST, source_of(file, range),
                                  DIALECT_PEP440, value_text(range)));
    read_pixi_lock(part);
    return manifest;
}

static void read_conda(const ProjectPart *part)
{
    Arena *arena = part->reader.arena;
    Str file = ecosystem_manifest(&conda_ecosystem, &part->reader, part->folder);
    Need tool = need_presence(is_pixi(file) ? STR("pixi") : STR("conda"), ORIGIN_MANIFEST,
                              (Source){file, 0});
    if (is_alternative(part)) {
        part_declare_unchecked(part, tool, "the project can be installed without it");
        return;
    }
    const Value *manifest =
        is_pixi(file) ? read_pixi(part, file) : part_manifest(part, file, SYNTAX_YAML);
    if (!is_pixi(file)) {
        tool.alternatives = str_words(arena, STR("mamba micromamba"));
        part_declare(part, tool);
    }
    PackageSet *set = manifest ? part_packages(part, &conda_ecosystem) : NULL;
    if (!set)
        return;
    set->manager = tool.subject;
    set->name = is_pixi(file) ? STR_EMPTY : value_text(value_get(manifest, "name"));
    CondaSet *details = set->details = ARENA_NEW(arena, CondaSet);
    *details = (CondaSet){file, value_at(manifest, "workspace.platforms")};
    if (!details->platforms)
        details->platforms = value_at(manifest, "project.platforms");
    add_dependencies(part, set, file, value_get(manifest, "dependencies"));
}

const Ecosystem conda_ecosystem = {
    .type = "conda",
    .manifests = "pixi.toml",
    .find_manifest = find_manifest,
    .read = read_conda,
    .is_tooling = is_alternative,
    .package_folders = ".pixi/envs/default",
    .program_folders = "bin",
    .gather_installation = conda_gather_installation,
    .quirks = conda_quirks,
    .judge = conda_judge,
};
