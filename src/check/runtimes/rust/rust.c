#include "check/runtimes/rust/rust.h"

#include "check/runtimes/rust/settings.h"

static const Value *workspace_in(const ProjectPart *part, Str folder)
{
    return value_get(
        reader_parse(&part->reader, reader_path(&part->reader, folder, "Cargo.toml"), SYNTAX_TOML),
        "workspace");
}

static void declare_version(const ProjectPart *part, Str file, const Value *version,
                            bool is_optional)
{
    Need need = need_range(STR("rustc"), ORIGIN_MANIFEST, source_of(file, version), DIALECT_CARGO,
                           value_text(version));
    need.is_optional = is_optional;
    /* A member is built by the toolchain of the workspace's top, where `cargo build` is run. */
    ProjectPart top = *part;
    if (part->is_member)
        top.folder = part->workspace;
    if (need.role == ROLE_RANGE)
        part_declare(&top, need);
}

/* Where the top of a workspace is a package or names default members, `cargo build` leaves the
 * other members alone. */
static bool may_go_unbuilt(const ProjectPart *part)
{
    Str file = reader_path(&part->reader, part->workspace, "Cargo.toml");
    const Value *top = part->is_member ? reader_parse(&part->reader, file, SYNTAX_TOML) : NULL;
    return value_get(top, "package") || value_at(top, "workspace.default-members");
}

/* What `cargo build` in this folder takes, for all the members that it builds. */
static void read_build(const ProjectPart *part)
{
    CargoSettings settings = cargo_settings_read(part);
    CargoWorkspace workspace = cargo_workspace_read(part, settings.triple);
    workspace.variables = settings.variables;
    workspace.heeds_floors = settings.heeds_floors;
    CargoLock lock =
        cargo_lock_read(&part->reader, reader_path(&part->reader, workspace.folder, "Cargo.lock"));
    rust_declare_floor(&workspace, &lock, crates_read(&workspace, &lock));
}

static void read_rust(const ProjectPart *part)
{
    Str file = part_path(part, "Cargo.toml");
    const Value *manifest = part_manifest(part, file, SYNTAX_TOML);
    part_declare(part, need_presence(STR("rustc"), ORIGIN_MANIFEST, (Source){file, 0}));

    const Value *own = value_at(manifest, "package.rust-version");
    declare_version(part, file, own, may_go_unbuilt(part));
    if (value_is_true(value_get(own, "workspace")) || value_get(manifest, "workspace")) {
        Str top = cargo_workspace_folder(part);
        bool is_unused_here = value_get(manifest, "package") && !value_get(own, "workspace");
        declare_version(part, reader_path(&part->reader, top, "Cargo.toml"),
                        value_at(workspace_in(part, top), "package.rust-version"),
                        is_unused_here || may_go_unbuilt(part));
    }
    part_declare(part, need_presence(STR("cargo"), ORIGIN_COMPANION, (Source){file, 0}));
    if (!part->is_member)
        read_build(part);
}

static StrList rust_workspace(const ProjectPart *part)
{
    const Value *workspace = workspace_in(part, part->folder);
    return ecosystem_patterns(part->reader.arena, value_get(workspace, "members"),
                              value_get(workspace, "exclude"));
}

const Ecosystem rust_ecosystem = {
    .manifests = "Cargo.toml",
    .read = read_rust,
    .workspace = rust_workspace,
    .quirks = rust_quirks,
};
