#include "check/runtimes/rust/settings.h"

#include "check/runtimes/rust/rust.h"
#include "check/runtimes/rust/target.h"
#include "platform/path.h"

typedef struct SettingsFile {
    const ProjectPart *part;
    const Environment *environment;
    Str file;
    bool has_own_linker; /* for this machine */
} SettingsFile;

static Str nearest_file(const ProjectPart *part)
{
    for (Str folder = part->folder;; folder = path_parent(folder)) {
        Str file = reader_find(&part->reader, folder, ".cargo/config .cargo/config.toml");
        if (file.length || !folder.length)
            return file;
    }
}

/* One that is given by its path is not looked for. */
static void declare_program(const SettingsFile *settings, Str name, const Value *where,
                            const char *reason)
{
    Need need = need_presence(name, ORIGIN_DEPENDENCY, source_of(settings->file, where));
    need.reason = str_from(reason);
    if (need_is_program_name(name) && !str_is(name, "rust-lld"))
        part_declare(settings->part, need);
}

static void read_flag(SettingsFile *settings, const Value *flags)
{
    for (Str rest = value_text(flags), flag, name; str_next_word(&rest, &flag);) {
        if (str_cut(flag, "linker=", NULL, &name)) {
            declare_program(settings, name, flags, "linking");
            settings->has_own_linker = true;
        } else if (str_cut(flag, "-fuse-ld=", NULL, &name) && !str_is(name, "bfd")) {
            if (str_is_one_of(name, "lld gold"))
                name = str_concat(settings->part->reader.arena, STR("ld."), name);
            declare_program(settings, name, flags, "linking");
        }
    }
}

/* A string of them, or a list. */
static void read_flags(SettingsFile *settings, const Value *flags)
{
    if (environment_find(settings->environment, STR("RUSTFLAGS"), NULL))
        return;
    read_flag(settings, flags);
    MemberList items = limited_members(flags);
    FOR_EACH (const Member, item, items)
        read_flag(settings, item->value);
}

static void read_linkers(SettingsFile *settings, const Value *root, Str triple)
{
    bool has_flags = false;
    MemberList targets = limited_members(value_get(root, "target"));
    FOR_EACH (const Member, target, targets) {
        if (!rust_target_matches(triple, NULL, target->key))
            continue;
        const Value *linker = value_get(target->value, "linker");
        const Value *flags = value_get(target->value, "rustflags");
        declare_program(settings, value_text(linker), linker, "linking");
        read_flags(settings, flags);
        settings->has_own_linker |= linker != NULL;
        has_flags |= flags != NULL;
    }
    if (!has_flags)
        read_flags(settings, value_at(root, "build.rustflags"));
}

/* rustup installs the targets of a toolchain file by itself. */
static bool is_in_toolchain_file(const ProjectPart *part, Str triple)
{
    const Reader *reader = &part->reader;
    Str file = reader_find(reader, part->folder, "rust-toolchain rust-toolchain.toml");
    Str text;
    return file.length && reader_text(reader, file, &text) &&
           str_find(text, triple) != STR_NOT_FOUND;
}

CargoSettings cargo_settings_read(const ProjectPart *part)
{
    const Host *host = part->reader.project->host;
    SettingsFile settings = {part, &host->environment, nearest_file(part)};
    const Value *root =
        settings.file.length ? part_manifest(part, settings.file, SYNTAX_TOML) : NULL;

    const Value *wrapper = value_at(root, "build.rustc-wrapper");
    if (!environment_find(&host->environment, STR("RUSTC_WRAPPER"), NULL))
        declare_program(&settings, value_text(wrapper), wrapper, "running the compiler");

    const Value *target = value_at(root, "build.target");
    Str own = rust_host_triple(part->reader.arena, host);
    Str triple = value_text(target).length ? value_text(target) : own;
    bool is_foreign = !str_equal(triple, own);
    if (is_foreign && need_is_program_name(triple) && !str_ends_with(triple, ".json") &&
        !value_at(root, "unstable.build-std") && !is_in_toolchain_file(part, triple))
        part_declare(part, rust_target_need(triple, source_of(settings.file, target)));

    read_linkers(&settings, root, triple);
    /* Build scripts and macros are linked for this machine, whatever the target. */
    if (is_foreign || !settings.has_own_linker) {
        settings.file = part_path(part, "Cargo.toml");
        declare_program(&settings, STR("cc"), NULL, "linking Rust programs");
    }
    return (CargoSettings){
        triple, value_get(root, "env"),
        str_is(value_text(value_at(root, "resolver.incompatible-rust-versions")), "fallback")};
}
