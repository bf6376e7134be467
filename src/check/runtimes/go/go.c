#include "check/runtimes/go/go.h"

#include "check/runtimes/go/directives.h"

static void refuse_encoding(const ProjectPart *part, Str file)
{
    Encoding encoding = reader_encoding(&part->reader, file);
    Str cause = encoding == ENCODING_UTF16 ? STR("is saved as UTF-16")
                                           : STR("starts with a byte order mark, which go refuses");
    if (encoding != ENCODING_UTF8)
        reader_add_problem(&part->reader, (Problem){.kind = PROBLEM_ENCODING,
                                                    .is_fatal = !part->is_optional,
                                                    .error = {.file = file, .cause = cause}});
}

static void read_file(const ProjectPart *part, Str file)
{
    refuse_encoding(part, file);
    DirectiveList directives = go_directives(&part->reader, file);
    FOR_EACH (Directive, directive, directives) {
        Source source = {file, directive->line};
        Str version = directive->argument;
        if (str_is(directive->verb, "go")) {
            part_declare(part, need_range(STR("go"), ORIGIN_MANIFEST, source, DIALECT_GO, version));
        } else if (str_is(directive->verb, "toolchain") && str_take_prefix(&version, "go")) {
            Need need = need_range(STR("go"), ORIGIN_TOOLCHAIN, source, DIALECT_GO, version);
            need.role = ROLE_PREFERENCE;
            part_declare(part, need);
        }
    }
}

static void read_go(const ProjectPart *part)
{
    Str manifest = ecosystem_manifest(&go_ecosystem, &part->reader, part->folder);
    part_declare(part, need_presence(STR("go"), ORIGIN_MANIFEST, (Source){manifest, 0}));
    read_file(part, part_path(part, "go.work"));
    read_file(part, part_path(part, "go.mod"));
    if (part_has(part, "go.mod"))
        cgo_read(part);
}

static StrList go_workspace(const ProjectPart *part)
{
    StrList folders = {0};
    DirectiveList directives = go_directives(&part->reader, part_path(part, "go.work"));
    FOR_EACH (const Directive, directive, directives)
        if (str_is(directive->verb, "use"))
            LIST_PUSH(part->reader.arena, &folders, directive->argument);
    return folders;
}

/* A module that only lists tools to run has no package, so it requires nothing directly. */
static bool is_go_tooling(const ProjectPart *part)
{
    bool has_tool = false;
    DirectiveList directives = go_directives(&part->reader, part_path(part, "go.mod"));
    FOR_EACH (const Directive, directive, directives) {
        if (str_is(directive->verb, "require") && !directive->is_indirect)
            return false;
        has_tool |= str_is(directive->verb, "tool");
    }
    return has_tool && !reader_find_suffix(&part->reader, part->folder, ".go").length;
}

const Ecosystem go_ecosystem = {
    .manifests = "go.mod go.work",
    .read = read_go,
    .workspace = go_workspace,
    .is_tooling = is_go_tooling,
    .quirks = go_quirks,
    .ask_more = go_follow_toolchain_setting,
    .imply = cgo_imply,
    .judge = cgo_judge,
};
