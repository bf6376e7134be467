#include "check/runtimes/rust/rust.h"

#include "catalog/dependencies/crates.h"
#include "check/project/package_floor.h"
#include "platform/path.h"

enum { CRATE_ROOT_START = 16 * 1024, MANIFEST_START = 4096 };

typedef struct Floor {
    Str version;
    Source source;
    Str reason;
} Floor;

static bool is_newer(Str version, Str other)
{
    Release left, right;
    return release_parse(version, &left) &&
           (!release_parse(other, &right) || release_compare(&left, &right) > 0);
}

static void raise_to(Floor *floor, Str version, Source source, Str reason)
{
    if (is_newer(version, floor->version))
        *floor = (Floor){version, source, reason};
}

static Str edition_floor(Str edition)
{
    if (str_is(edition, "2024"))
        return STR("1.85");
    return str_is(edition, "2021") ? STR("1.56") : STR_EMPTY;
}

static void raise_by_syntax(Floor *floor, Str file, const Value *manifest)
{
    const Value *resolver = value_at(manifest, "workspace.resolver");
    if (!resolver)
        resolver = value_at(manifest, "package.resolver");
    if (str_is(value_text(resolver), "3"))
        raise_to(floor, STR("1.84"), source_of(file, resolver), STR("resolver 3"));
    const Value *shared = value_at(manifest, "workspace.package");
    if (shared || (shared = value_at(manifest, "workspace.dependencies")))
        raise_to(floor, STR("1.64"), source_of(file, shared), STR("workspace inheritance"));
    MemberList features = limited_members(value_get(manifest, "features"));
    FOR_EACH (const Member, feature, features) {
        MemberList items = limited_members(feature->value);
        FOR_EACH (const Member, item, items)
            if (str_starts_with(value_text(item->value), "dep:"))
                raise_to(floor, STR("1.60"), source_of(file, item->value), STR("`dep:` features"));
    }
}

/* Cargo parses every member's manifest, even those that it does not build. */
static void raise_by_manifest(Floor *floor, const CargoWorkspace *workspace,
                              const CargoPackage *package)
{
    Source source;
    Str edition = value_text(cargo_package_field(workspace, package, "edition", &source));
    if (!value_get(package->manifest, "cargo-features"))
        raise_to(floor, edition_floor(edition), source,
                 str_concat(workspace->part->reader.arena, STR("edition "), edition));
    raise_by_syntax(floor, package->file, package->manifest);
}

/* `cargo vendor` leaves each crate's manifest with [package] at its start. */
static Str vendored_floor(const CargoWorkspace *workspace, const Crate *crate)
{
    const Reader *reader = &workspace->part->reader;
    Str file = path_join(reader->arena, reader_path(reader, workspace->folder, "vendor"),
                         reader_path(reader, crate->name, "Cargo.toml"));
    Str text = reader_start(reader, file, MANIFEST_START);
    if (!str_equal(metadata_field(text, "version"), crate->version))
        return STR_EMPTY;
    Str version = metadata_field(text, "rust-version");
    return version.length ? version : edition_floor(metadata_field(text, "edition"));
}

static void raise_by_crates(Floor *floor, const CargoWorkspace *workspace, const CargoLock *lock,
                            CrateList crates)
{
    const Reader *reader = &workspace->part->reader;
    bool is_vendored = reader_has_folder(reader, workspace->folder, "vendor");
    FOR_EACH (const CratePointer, item, crates) {
        const Crate *crate = *item;
        if (!crate->locked || crate->certainty != SURELY)
            continue;
        Source source = {lock->file, crate->locked->line};
        for (const PackageFloor *row = crate_floors; row->names; row++)
            if (str_is_one_of(crate->name, row->names))
                raise_to(floor, package_floor(row, crate->version), source, crate->locked->label);
        if (is_vendored && need_is_program_name(crate->name))
            raise_to(floor, vendored_floor(workspace, crate), source, crate->locked->label);
    }
}

/* With no lockfile cargo takes the newest releases, unless resolver 3 has it heed their floors. */
static void raise_by_newest(Floor *floor, const CargoWorkspace *workspace, CrateList crates)
{
    Arena *arena = workspace->part->reader.arena;
    if (workspace->heeds_floors || !is_newer(STR("1.84"), floor->version))
        return;
    FOR_EACH (const CratePointer, item, crates) {
        const Crate *crate = *item;
        for (const SeriesFloor *row = series_floors; row->names; row++) {
            Constraint series = {DIALECT_CARGO, str_from(row->series)};
            if (crate->certainty == SURELY && !crate->is_held_back &&
                str_is_one_of(crate->name, row->names) &&
                (!crate->version.length ||
                 constraint_match(arena, series, crate->version) == MATCH_YES))
                raise_to(floor, str_from(row->rust), crate->source,
                         str_concat(arena, STR("the newest "), crate->name));
        }
    }
}

static void declare_nightly(const CargoWorkspace *workspace, const CargoPackage *package)
{
    const Reader *reader = &workspace->part->reader;
    const Value *unstable = value_get(package->manifest, "cargo-features");
    if (value_members(unstable).count) {
        /* Cargo accepts those that have since become stable. */
        Need need = rust_nightly_need(source_of(package->file, unstable), STR("cargo-features"));
        need.is_optional = true;
        part_declare(workspace->part, need);
    }
    for (Str rest = STR("src/lib.rs src/main.rs"), name; str_next_word(&rest, &name);) {
        Str file = path_join(reader->arena, package->folder, name);
        Str text = reader_start(reader, file, CRATE_ROOT_START);
        /* One in a block comment may be an example. */
        str_cut(text, "\n/*!", &text, NULL);
        text = str_starts_with(text, "/*!") ? STR_EMPTY : text;
        Source source = {file, 1};
        for (Str line; str_next_line(&text, &line); source.line++)
            if (str_starts_with(line, "#![feature("))
                part_declare(workspace->part, rust_nightly_need(source, STR("#![feature]")));
    }
}

static bool allows_unstable(const CargoWorkspace *workspace)
{
    const Host *host = workspace->part->reader.project->host;
    return environment_get(&host->environment, "RUSTC_BOOTSTRAP").length ||
           value_get(workspace->variables, "RUSTC_BOOTSTRAP");
}

void rust_declare_floor(const CargoWorkspace *workspace, const CargoLock *lock, CrateList crates)
{
    const ProjectPart *part = workspace->part;
    const Value *top = reader_parse(&part->reader, workspace->file, SYNTAX_TOML);
    bool builds_all = !value_get(top, "package") && !value_at(top, "workspace.default-members");
    Floor floor = {0};
    Floor declared = {0};
    FOR_EACH (const CargoPackagePointer, item, workspace->packages) {
        const CargoPackage *package = *item;
        raise_by_manifest(&floor, workspace, package);
        if (!package->is_built)
            continue;
        Source source;
        Str version = value_text(cargo_package_field(workspace, package, "rust-version", &source));
        raise_to(builds_all || str_equal(package->folder, part->folder) ? &declared : &floor,
                 version, source, package->name);
        if (!allows_unstable(workspace))
            declare_nightly(workspace, package);
    }
    raise_by_syntax(&floor, workspace->file, top);
    if (lock->format == 4)
        raise_to(&floor, STR("1.78"), (Source){lock->file, lock->format_line},
                 STR("the lockfile's format"));
    if (reader_has(&part->reader, workspace->folder, "Cargo.lock"))
        raise_by_crates(&floor, workspace, lock, crates);
    else
        raise_by_newest(&floor, workspace, crates);

    if (is_newer(floor.version, declared.version)) {
        Need need =
            need_range(STR("rustc"), ORIGIN_IMPLIED, floor.source, DIALECT_CARGO, floor.version);
        need.reason = floor.reason;
        part_declare(part, need);
    }
}
