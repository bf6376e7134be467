#include "check/remedies/fix.h"
#include "check/runtimes/rust/rust.h"
#include "check/runtimes/rust/target.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

#define NIGHTLY "rust-nightly"

enum { CHANNEL_MANIFEST_LIMIT = 8 * 1024 * 1024, FIRST_MINOR_WITH_LLD = 90 };

/* Marks the need for a target, whose subject is its triple. */
static const char TARGET_LIBRARY;

typedef struct RustDetails {
    bool knows_targets;
    StrList targets; /* whose standard library is installed */
} RustDetails;

/* Whether the toolchain still has every library that its installer gave the compiler. */
static bool has_compiler_libraries(Arena *arena, Str toolchain, Str records)
{
    FolderEntryList entries;
    folder_list(arena, records, &entries, NULL);
    size_t count = 0;
    FOR_EACH (const FolderEntry, entry, entries) {
        Str lines = STR_EMPTY;
        if (str_starts_with(entry->name, "manifest-rustc-"))
            file_read(arena, path_join(arena, records, entry->name), METADATA_FILE_LIMIT, &lines,
                      NULL);
        for (Str file; str_next_line(&lines, &file);) {
            if (!str_take_prefix(&file, "file:") || !str_is_one_of(path_parent(file), "bin lib"))
                continue;
            if (!file_status(arena, path_join(arena, toolchain, file)).size)
                return false;
            count += str_contains(file, "rustc_driver");
        }
    }
    return count > 0;
}

/* rustc spends most of a check's time loading LLVM, just to say what rustup has written down. */
static void read_metadata(const ProgramFile *program, Metadata *metadata)
{
    Arena *arena = program->arena;
    Str records = path_join(arena, program->home, STR("lib/rustlib"));
    Str channel;
    if (metadata_is_native(program) && has_compiler_libraries(arena, program->home, records) &&
        file_read(arena, path_join(arena, records, STR("multirust-channel-manifest.toml")),
                  CHANNEL_MANIFEST_LIMIT, &channel, NULL) &&
        str_cut(channel, "[pkg.rustc]\n", NULL, &channel))
        metadata->version = probe_find_version(metadata_field(channel, "version"), NULL);
}

Need rust_target_need(Str triple, Source source)
{
    return (Need){NEED_COMPONENT, triple, source, .details = &TARGET_LIBRARY};
}

Need rust_nightly_need(Source source, Str reason)
{
    return (Need){NEED_COMPONENT, STR(NIGHTLY), source, .reason = reason};
}

static bool is_nightly_need(const Need *need)
{
    return need->kind == NEED_COMPONENT && str_is(need->subject, NIGHTLY);
}

static void find_targets(ToolchainFacts *facts, Subject *subject)
{
    Arena *arena = facts->check->arena;
    RustDetails *details = ARENA_NEW(arena, RustDetails);
    subject->details = details;
    bool is_asked = false;
    FOR_EACH (const Need, need, facts->check->project->needs)
        is_asked |= need->details == &TARGET_LIBRARY || is_nightly_need(need);
    if (is_asked)
        facts_find_installers(facts);
    if (!is_asked || !subject->inspection || !subject->inspection->program.length)
        return;
    Str home = path_parent(path_parent(file_real_path(arena, subject->inspection->program)));
    FolderEntryList entries = {0};
    details->knows_targets =
        folder_list(arena, path_join(arena, home, STR("lib/rustlib")), &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        LIST_PUSH(arena, &details->targets, entry->name);
}

static Finding lacking(const Subject *subject, const Need *need, FindingKind kind, Str message)
{
    Finding finding = subject_finding(subject, need, STATUS_BLOCK, kind);
    finding.subject = need->subject;
    finding.message = message;
    return finding;
}

/* Only rustup has nightlies, and every target. */
static void with_rustup(const ToolchainFacts *facts, const Subject *subject, Str version,
                        Finding *finding)
{
    ManagerFix fix = {facts, subject, finding, .version = version, .exact = version};
    fix_with_manager(&fix, manager_named("rustup"));
}

/* A Rust that has to be installed anyway is the nightly that the sources need. */
static bool supply_nightly(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                           Finding *finding)
{
    (void)unmet;
    FOR_EACH (const Need, need, facts->check->project->needs) {
        if (is_nightly_need(need) && !need->is_optional && !subject_exclusive_pin(subject)) {
            with_rustup(facts, subject, STR("nightly"), finding);
            return true;
        }
    }
    return false;
}

static Finding without_nightly(const ToolchainFacts *facts, const Subject *subject,
                               const Need *need, Str version)
{
    Arena *arena = facts->check->arena;
    Finding finding =
        lacking(subject, need, FINDING_VERSION,
                str_format(arena, "Rust %.*s installed but a nightly required by %.*s",
                           STR_ARG(version), STR_ARG(need->reason)));
    if (need->is_optional)
        LIST_PUSH(
            arena, &finding.fix,
            remedy_tell(STAGE_ADVICE,
                        STR("Install a nightly with rustup if cargo refuses these as unstable")));
    else
        with_rustup(facts, subject, STR("nightly"), &finding);
    return finding;
}

/* `replacement` is the finding whose fix brings another Rust, or NULL. */
static Finding without_target(const ToolchainFacts *facts, const Subject *subject, const Need *need,
                              const Finding *replacement)
{
    Arena *arena = facts->check->arena;
    Finding finding =
        lacking(subject, need, FINDING_INCOMPLETE,
                str_concat(arena, STR("Rust has no standard library for "), need->subject));
    if (replacement) {
        finding.cause = subject->name;
        remedies_add(arena, &finding.fix, replacement->fix);
    }
    const Manager *rustup = manager_named("rustup");
    if (subject_manager(subject) != rustup && !remedies_use(finding.fix, rustup))
        with_rustup(facts, subject, str_from(subject->runtime->newest), &finding);
    /* The name goes to rustup, which takes only those on its own list. */
    Str command = str_concat(arena, STR("rustup target add "), facts_quote(facts, need->subject));
    LIST_PUSH(arena, &finding.fix, remedy_run_in(STAGE_TOOLS, need->folder, command));
    return finding;
}

static void judge_parts(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const RustDetails *details = subject->details;
    if (!subject->is_first)
        return;
    Finding replacement = {0};
    FOR_EACH (const Finding, finding, *findings)
        if (str_equal(finding->subject, subject->name) && finding->status == STATUS_BLOCK)
            replacement = *finding;
    Str version = subject_version(facts, subject);
    bool is_stable = version.length && !str_contains_any(version, "nightly dev");
    FOR_EACH (const Need, need, facts->check->project->needs) {
        bool lacks_target =
            need->details == &TARGET_LIBRARY &&
            (replacement.fix.count ||
             (details->knows_targets && !str_list_contains(details->targets, need->subject)));
        if (is_nightly_need(need) && is_stable)
            LIST_PUSH(arena, findings, without_nightly(facts, subject, need, version));
        else if (lacks_target)
            LIST_PUSH(
                arena, findings,
                without_target(facts, subject, need, replacement.fix.count ? &replacement : NULL));
    }
}

/* Crates raise their floors every few months, and only a vendored one shows its own. */
static bool outgrows_apt(const ToolchainFacts *facts, const Subject *subject)
{
    Arena *arena = facts->check->arena;
    bool is_declared = false;
    FOR_EACH (const Demand, demand, subject->demands)
        is_declared |= demand->need->origin == ORIGIN_MANIFEST && demand->need->role == ROLE_RANGE;
    Str folder = path_join(arena, facts->check->project->root, subject->folder);
    Str lock = path_join(arena, folder, STR("Cargo.lock"));
    return !is_declared || !file_is_regular(arena, lock) ||
           (file_contains(arena, lock, STR("\nsource = ")) &&
            !file_is_folder(arena, path_join(arena, folder, STR("vendor"))));
}

/* https://blog.rust-lang.org/2025/09/01/rust-lld-on-1.90.0-stable/ */
static void find_bundled_linker(ToolchainFacts *facts, Subject *subject)
{
    const Subject *rust = facts_subject(facts, "rustc");
    Str triple = rust_host_triple(facts->check->arena, facts->check->host);
    Release release;
    if (!subject->inspection && rust && str_is(triple, "x86_64-unknown-linux-gnu") &&
        release_parse(subject_version(facts, rust), &release) &&
        release.parts[1] >= FIRST_MINOR_WITH_LLD)
        subject->substitute = STR("Rust's own copy");
}

const Quirks rust_quirks[] = {
    {"rustc", .read_metadata = read_metadata, .inspect = find_targets, .supply = supply_nightly,
     .outgrows_apt = outgrows_apt, .judge_more = judge_parts},
    {"ld.lld", .investigate = find_bundled_linker},
    {0},
};
