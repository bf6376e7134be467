#include "base/ascii.h"
#include "base/buffer.h"
#include "catalog/dependencies/hex.h"
#include "check/project/dependency_needs.h"
#include "check/project/package_floor.h"
#include "check/project/script_text.h"
#include "check/remedies/fix.h"
#include "check/runtimes/quirks.h"
#include "check/topics/installation.h"
#include "platform/path.h"

/* The string of the first `key: "string"` in mix.exs, which may stand in a module attribute. */
static bool find_setting(const ProjectPart *part, Str key, Str *value, Source *source)
{
    *source = (Source){part_path(part, "mix.exs")};
    Str text;
    reader_text(&part->reader, source->file, &text);
    for (ScriptText script = {.rest = text}; script_find(&script, "#", key);) {
        Str rest = script.after;
        if (!str_take_prefix(&rest, ":") || !ascii_is_space(str_at(rest, 0)))
            continue;
        rest = str_trim_start(rest);
        ScriptText attribute = {.rest = text};
        if (str_take_prefix(&rest, "@") && reader_spend(&part->reader, source->file, text.length) &&
            script_find(&attribute, "#", str_take_while(&rest, ascii_is_identifier)))
            rest = str_trim_start(attribute.after);
        source->line = script.line;
        if (script_take_string(&rest, value))
            return true;
    }
    return false;
}

/* Elixir's requirements mean what RubyGems' do, but only npm's can say "or". */
static Constraint read_requirement(Arena *arena, Str text)
{
    text = str_replace(arena, text, "==", STR("="));
    if (!str_contains(text, " or "))
        return (Constraint){DIALECT_GEM, str_replace(arena, text, " and ", STR(", "))};
    Buffer range = {.arena = arena};
    for (Str word; str_next_word(&text, &word);) {
        Release release;
        if (str_take_prefix(&word, "~>") && (word.length || str_next_word(&text, &word)))
            buffer_add_char(&range, release_parse(word, &release) && release.count > 2 ? '~' : '^');
        if (!str_is(word, "and"))
            buffer_format(&range, "%.*s ", STR_ARG(str_is(word, "or") ? STR("||") : word));
    }
    return (Constraint){DIALECT_NPM, str_trim(buffer_text(&range))};
}

/* Each is written as {:name, "~> 1.0", [hex: :name, repo: "hexpm", optional: false]}. */
static StrList required_packages(Arena *arena, Str entry)
{
    StrList names = {0};
    for (Str name, options; str_cut(entry, "[hex: :", NULL, &entry) &&
                            str_cut(entry, ",", &name, &entry) &&
                            str_cut(entry, "]", &options, &entry);)
        if (!str_contains(options, "optional: true"))
            LIST_PUSH(arena, &names, name);
    return names;
}

static void read_lockfile(const ProjectPart *part)
{
    Arena *arena = part->reader.arena;
    Str file = part_path(part, "mix.lock");
    Stream *stream = reader_open(&part->reader, file);
    if (!stream)
        return;
    Map known = dependencies_index(arena, hex_dependencies);
    for (Str line; stream_next_line(stream, &line);) {
        DependencyUse use = {.source = {file, stream->line}};
        line = str_trim_start(line);
        if (!script_take_string(&line, &use.name) || !map_get(&known, use.name))
            continue;
        use.features = required_packages(arena, line);
        Str built = path_join(arena, part_path(part, "_build/dev/lib"), use.name);
        use.is_built = reader_has_folder(&part->reader, built, "ebin");
        NeedList needs = dependency_needs(arena, &known, &use);
        FOR_EACH (const Need, need, needs)
            part_declare(part, *need);
        *map_slot(arena, &known, use.name) = NULL;
    }
    reader_close(&part->reader, stream);
}

/* Each is a tuple that starts with its name: {:jason, "~> 1.4"}. Other tuples look alike, so only
 * those that mix.lock has too are looked for. */
static void read_dependencies(const ProjectPart *part)
{
    PackageSet *set = part_packages(part, &elixir_ecosystem);
    Source source = {part_path(part, "mix.exs")};
    Str text;
    if (!set || !reader_text(&part->reader, source.file, &text))
        return;
    set->manager = STR("elixir");
    for (Str line; str_next_line(&text, &line) && set->dependencies.count < LIST_LENGTH_LIMIT;) {
        source.line++;
        str_cut(line, "#", &line, NULL);
        for (Str tuple; str_cut(line, "{:", NULL, &line);) {
            Str name = str_take_while(&line, ascii_is_identifier);
            if (!str_cut(line, "}", &tuple, &line))
                line = STR_EMPTY;
            if (str_take_prefix(&tuple, ",") && str_contains(tuple, "\"") &&
                !str_contains(tuple, "path:") && !str_is_one_of(name, "ok error"))
                LIST_PUSH(part->reader.arena, &set->dependencies,
                          (Dependency){name, .source = source, .folder = part->folder});
        }
    }
}

static Map locked_names(Arena *arena, Str text)
{
    Map names = {0};
    for (Str line, name; str_next_line(&text, &line);) {
        str_take_prefix(&line, "%{");
        line = str_trim_start(line);
        if (script_take_string(&line, &name))
            *map_slot(arena, &names, name) = arena;
    }
    return names;
}

static bool gather_installation(const CheckContext *check, const PackageSet *set,
                                Installation *installation)
{
    enum { LOCKFILE_LIMIT = 4 << 20 };
    Arena *arena = check->arena;
    Str folder = path_join(arena, check->project->root, set->folder);
    *installation = (Installation){set, path_join(arena, set->folder, STR("deps"))};
    Str place = path_join(arena, folder, STR("deps"));
    installation->exists = file_is_folder(arena, place);
    Str text = STR_EMPTY;
    bool is_locked =
        file_read(arena, path_join(arena, folder, STR("mix.lock")), LOCKFILE_LIMIT, &text, NULL);
    Map locked = locked_names(arena, text);
    FOR_EACH (const Dependency, dependency, set->dependencies)
        if (map_get(&locked, dependency->name))
            LIST_PUSH(arena, &installation->packages,
                      (Installed){dependency, file_is_folder(arena, path_join(arena, place,
                                                                              dependency->name))});

    /* Mix would stop to ask before it fetched Hex, or Rebar for a package in Erlang. */
    static const char *const helpers[] = {"mix local.hex --force --if-missing",
                                          "mix local.rebar --force --if-missing"};
    for (size_t i = 0; (!is_locked || str_contains(text, "{:hex,")) && i < COUNT_OF(helpers); i++) {
        Remedy helper = remedy_run_in(STAGE_DEPENDENCIES, set->folder, str_from(helpers[i]));
        helper.runs_download = true;
        LIST_PUSH(arena, &installation->install, helper);
    }
    LIST_PUSH(arena, &installation->install,
              remedy_run_in(STAGE_DEPENDENCIES, set->folder,
                            is_locked ? STR("mix deps.get --check-locked") : STR("mix deps.get")));
    return !environment_get(&check->host->environment, "MIX_DEPS_PATH").length;
}

static void read_elixir(const ProjectPart *part)
{
    Str text = STR_EMPTY;
    Source source;
    if (!find_setting(part, STR("elixir"), &text, &source))
        source.line = 0;
    Constraint range = read_requirement(part->reader.arena, text);
    part_declare(part,
                 need_range(STR("elixir"), ORIGIN_MANIFEST, source, range.dialect, range.text));
    part_declare(part, need_presence(STR("erl"), ORIGIN_COMPANION, (Source){source.file, 0}));
    if (!part->is_member)
        read_lockfile(part);
    read_dependencies(part);
}

static StrList umbrella_apps(const ProjectPart *part)
{
    StrList patterns = {0};
    Str folder;
    Source source;
    if (find_setting(part, STR("apps_path"), &folder, &source))
        LIST_PUSH(part->reader.arena, &patterns, path_join(part->reader.arena, folder, STR("*")));
    return patterns;
}

/* Elixir's script runs `erl` from PATH, and says nothing of itself without it. */
static bool blame_erlang(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                         Finding *finding)
{
    (void)subject, (void)unmet;
    const Subject *erlang = facts_subject(facts, "erl");
    if (finding->kind != FINDING_BROKEN || !erlang || erlang->inspection)
        return false;
    finding->message = STR("Elixir is installed but cannot start Erlang");
    install_advise(facts->check, facts->installers, erlang->name, finding);
    return true;
}

/* A version manager takes the build of Elixir for the newest Erlang that it supports, which does
 * not load on an older. https://hexdocs.pm/elixir/compatibility-and-deprecations.html */
static const PackageFloor newest_erlang = {"elixir",
                                           "1.18.4=28 1.17=27 1.14.5=26 1.13.4=25 1.11.4=24"};

static void imply_erlang(ToolchainFacts *facts, NeedList *needs)
{
    const Subject *elixir = facts_subject(facts, "elixir");
    const Subject *erlang = facts_subject(facts, "erl");
    if (!elixir || !erlang || erlang->inspection || subject_works(elixir) || !facts->installers)
        return;
    Target target = target_for(facts, elixir, NULL);
    if (fix_takes_system_package(facts, elixir, &target))
        return;
    Arena *arena = facts->check->arena;
    Str last = str_concat(arena, target.version, STR(".999"));
    Str range = package_floor(&newest_erlang,
                              target_accepts(arena, elixir, &target, last) ? last : target.version);
    if (!range.length)
        return;
    Need need = need_range(erlang->name, ORIGIN_HINT, subject_main_need(erlang)->source,
                           DIALECT_NPM, range);
    need.role = ROLE_PREFERENCE;
    LIST_PUSH(facts->check->arena, needs, need);
}

static const Quirks quirks[] = {
    {"elixir", .supply = blame_erlang},
    {0},
};

const Ecosystem elixir_ecosystem = {
    .manifests = "mix.exs",
    .read = read_elixir,
    .workspace = umbrella_apps,
    .gather_installation = gather_installation,
    .quirks = quirks,
    .imply = imply_erlang,
};
