/* Terraform, and OpenTofu, which reads the same files. */
#include "check/project/script_text.h"
#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/gather.h"
#include "platform/path.h"

static Str find_manifest(const Reader *reader, Str folder)
{
    return reader_find_suffix(reader, folder, ".tofu .tf");
}

/* Each program writes its own name at the top of the lockfile. */
static bool is_for_tofu(const ProjectPart *part)
{
    enum { HEADING_LENGTH = 128 };
    Str heading =
        reader_start(&part->reader, part_path(part, ".terraform.lock.hcl"), HEADING_LENGTH);
    return str_contains(heading, "tofu init") || part_has(part, ".opentofu-version") ||
           reader_find_suffix(&part->reader, part->folder, ".tofu").length;
}

/* Its constraints are written as RubyGems' are. */
static void read_required_version(const ProjectPart *part, Str file, Need program)
{
    ScriptText script = {0};
    reader_text(&part->reader, file, &script.rest);
    while (script_find(&script, "#", STR("required_version"))) {
        Str rest = str_trim_start(script.after);
        Str range;
        if (str_contains(script.before, "/") || !str_take_prefix(&rest, "="))
            continue;
        rest = str_trim_start(rest);
        if (!script_take_string(&rest, &range))
            continue;
        Need need = need_range(program.subject, ORIGIN_MANIFEST, (Source){file, script.line},
                               DIALECT_GEM, range);
        need.alternatives = program.alternatives;
        part_declare(part, need);
    }
}

static void read_terraform(const ProjectPart *part)
{
    Arena *arena = part->reader.arena;
    Source source = {find_manifest(&part->reader, part->folder), 0};
    Need program = need_presence(STR("tofu"), ORIGIN_MANIFEST, source);
    if (!is_for_tofu(part)) {
        LIST_PUSH(arena, &program.alternatives, program.subject);
        program.subject = STR("terraform");
    }
    part_declare(part, program);
    FolderEntryList entries = reader_list(&part->reader, part->folder);
    FOR_EACH (const FolderEntry, entry, entries)
        if (entry->kind != FILE_FOLDER && str_is_one_of(path_extension(entry->name), "tf tofu"))
            read_required_version(part, path_join(arena, part->folder, entry->name), program);
}

/* Beside a language, it deploys the project. */
static bool is_terraform_tooling(const ProjectPart *part)
{
    return !part_has(part, "variables.tf") || !part_has(part, "outputs.tf");
}

/* Where OpenTofu stands in for Terraform, the ranges are its to meet. */
static void pass_ranges_on(ToolchainFacts *facts, NeedList *needs)
{
    const Subject *terraform = facts_subject(facts, "terraform");
    if (!terraform || !str_is(terraform->substitute, "tofu"))
        return;
    FOR_EACH (const Demand, demand, terraform->demands) {
        Need need = *demand->need;
        need.subject = terraform->substitute;
        if (need.role == ROLE_RANGE)
            LIST_PUSH(facts->check->arena, needs, need);
    }
}

const Ecosystem terraform_ecosystem = {
    .type = "terraform",
    .find_manifest = find_manifest,
    .read = read_terraform,
    .is_tooling = is_terraform_tooling,
    .imply = pass_ranges_on,
};
