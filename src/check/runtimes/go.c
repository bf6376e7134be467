#include "check/project/script_text.h"
#include "check/runtimes/quirks.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/judges.h"
#include "platform/path.h"
#include "programs/places.h"

enum { SETTINGS_LIMIT = 64 * 1024, FIRST_SWITCHING_GO_MINOR = 21 };

typedef struct GoDetails {
    bool switches; /* toolchains by itself */
} GoDetails;

/* One line of go.mod or go.work. Each line of a `verb ( ... )` block counts as that verb. */
typedef struct Directive {
    Str verb;
    Str argument;
    int line;
} Directive;

typedef LIST(Directive) DirectiveList;

static DirectiveList read_directives(const Reader *reader, Str file)
{
    DirectiveList directives = {0};
    Str block = STR_EMPTY;
    Str rest;
    Str line;
    reader_text(reader, file, &rest);
    for (int number = 1; str_next_line(&rest, &line); number++) {
        str_cut(line, "//", &line, NULL);
        line = str_trim(line);
        Directive directive = {.verb = block, .line = number};
        if (str_is(line, ")")) {
            block = STR_EMPTY;
        } else if (str_take_suffix(&line, "(")) {
            block = str_trim(line);
        } else if (line.length && (block.length || str_next_word(&line, &directive.verb))) {
            line = str_trim(line);
            if (script_take_string(&line, &directive.argument) ||
                str_next_word(&line, &directive.argument))
                LIST_PUSH(reader->arena, &directives, directive);
        }
    }
    return directives;
}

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
    DirectiveList directives = read_directives(&part->reader, file);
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
}

static StrList go_workspace(const ProjectPart *part)
{
    StrList folders = {0};
    DirectiveList directives = read_directives(&part->reader, part_path(part, "go.work"));
    FOR_EACH (const Directive, directive, directives)
        if (str_is(directive->verb, "use"))
            LIST_PUSH(part->reader.arena, &folders, directive->argument);
    return folders;
}

static void read_metadata(const ProgramFile *program, Metadata *metadata)
{
    Str line = STR_EMPTY;
    Str text = metadata_read_start(program->arena, program->home, "VERSION");
    if (metadata_is_native(program) && str_next_line(&text, &line) && str_starts_with(line, "go"))
        metadata->version = probe_find_version(line, NULL);
}

static Str setting_in_file(Arena *arena, Str path, const char *name)
{
    Str text = STR_EMPTY;
    file_read(arena, path, SETTINGS_LIMIT, &text, NULL);
    return metadata_field(text, name);
}

/* What `go env` would say, without the telemetry files that running it writes. */
static Str user_setting(Arena *arena, const Host *host, const char *name)
{
    static const char *const files[] = {
        [OS_LINUX] = "$GOENV|$XDG_CONFIG_HOME/go/env|~/.config/go/env",
        [OS_MACOS] = "$GOENV|~/Library/Application Support/go/env",
        [OS_WINDOWS] = "$GOENV|$APPDATA/go/env",
    };
    Str value = environment_get(&host->environment, name);
    return value.length ? value
                        : setting_in_file(arena, place_expand(arena, host, files[host->os]), name);
}

/* Whether GOTOOLCHAIN lets the `go` at this path download the version that a module asks for. */
static bool switches_toolchains(Arena *arena, const Host *host, Str go)
{
    Str setting = user_setting(arena, host, "GOTOOLCHAIN");
    Str root = path_parent(path_parent(file_real_path(arena, go)));
    if (!setting.length)
        setting = setting_in_file(arena, path_join(arena, root, STR("go.env")), "GOTOOLCHAIN");
    if (setting.length)
        return str_ends_with(setting, "auto");
    /* Behind a wrapper we cannot see the installation, and Go's releases do switch. */
    return !file_is_regular(arena, path_join(arena, root, STR("VERSION")));
}

static InstallList downloaded_toolchains(Arena *arena, const Host *host)
{
    Str cache = path_from_native(arena, user_setting(arena, host, "GOMODCACHE"));
    if (!cache.length)
        cache = place_expand(arena, host, "$GOPATH/pkg/mod|~/go/pkg/mod");
    Str folder = path_join(arena, cache, STR("golang.org"));
    FolderEntryList entries = {0};
    if (path_is_absolute(folder))
        folder_list(arena, folder, &entries, NULL);

    InstallList installs = {0};
    Str program = host->os == OS_WINDOWS ? STR("bin/go.exe") : STR("bin/go");
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_starts_with(entry->name, "toolchain@"))
            LIST_PUSH(arena, &installs,
                      (Install){.program = path_join(arena, path_join(arena, folder, entry->name),
                                                     program)});
    return installs;
}

static void inspect(ToolchainFacts *facts, Subject *subject)
{
    const CheckContext *check = facts->check;
    GoDetails *details = ARENA_NEW(check->arena, GoDetails);
    details->switches = subject->inspection && switches_toolchains(check->arena, check->host,
                                                                   subject->inspection->program);
    subject->details = details;
}

static bool switches(const Subject *subject)
{
    const GoDetails *details = subject->details;
    return details->switches;
}

/* Go's own archives are unpacked here, and leave PATH to the user. */
static void add_unpacked_gos(ToolchainFacts *facts, Subject *subject)
{
    Arena *arena = facts->check->arena;
    StrList homes = {0};
    LIST_PUSH(arena, &homes, STR("/usr/local/go"));
    Str downloads = place_expand(arena, facts->check->host, "~/sdk");
    FolderEntryList entries = {0};
    folder_list(arena, downloads, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_starts_with(entry->name, "go1."))
            LIST_PUSH(arena, &homes, path_join(arena, downloads, entry->name));
    FOR_EACH (const Str, home, homes) {
        Str program = path_join(arena, *home, STR("bin/go"));
        if (file_is_executable(arena, program))
            subject_add_candidate(facts, subject, (Install){.program = program}, NULL);
    }
}

static void find_installs(ToolchainFacts *facts, Subject *subject)
{
    add_unpacked_gos(facts, subject);
    if (!switches(subject))
        return;
    InstallList installs = downloaded_toolchains(facts->check->arena, facts->check->host);
    FOR_EACH (const Install, install, installs)
        subject_add_candidate(facts, subject, *install, "the go command");
}

/* A go that does not switch ignores the toolchain line. */
static Status judge_demand(Arena *arena, const Subject *subject, const Demand *demand, Str version,
                           Status usual)
{
    (void)arena, (void)version;
    return demand->need->origin == ORIGIN_TOOLCHAIN && !switches(subject) ? STATUS_PASS : usual;
}

static bool supply_go(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                      Finding *finding)
{
    const CheckContext *check = facts->check;
    Release release;
    if (!unmet || unmet->need->constraint.dialect != DIALECT_GO ||
        !release_parse(finding->found, &release) || release.parts[1] < FIRST_SWITCHING_GO_MINOR)
        return false;

    Str download = check_command_in(check, unmet->need->folder, STR("go version"));
    if (switches(subject)) {
        supply_soften(facts, finding, "go will download it on first use", download);
        return true;
    }
    Target target = target_for(facts, subject, unmet);
    if (target_candidate(check->arena, subject, &target, false))
        return false;
    bool is_set_here = environment_get(&check->host->environment, "GOTOOLCHAIN").length;
    LIST_PUSH(check->arena, &finding->fix,
              is_set_here ? facts_set_variable(facts, STR("GOTOOLCHAIN"), STR("auto"))
                          : STR("go env -w GOTOOLCHAIN=auto"));
    LIST_PUSH(check->arena, &finding->fix, download);
    LIST_PUSH(check->arena, &finding->hints,
              STR("GOTOOLCHAIN keeps go from downloading the version that a module asks for."));
    return true;
}

static const Quirks quirks[] = {
    {"go", .read_metadata = read_metadata, .inspect = inspect, .investigate = find_installs,
     .judge_demand = judge_demand, .supply = supply_go,
     .editor = {"go.mod", "go", "mod edit", "-go="}},
    {0},
};

const Ecosystem go_ecosystem = {
    .manifests = "go.mod go.work",
    .read = read_go,
    .workspace = go_workspace,
    .quirks = quirks,
};
