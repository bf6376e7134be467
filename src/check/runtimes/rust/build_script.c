#include "check/runtimes/rust/build_script.h"

#include "check/runtimes/rust/target.h"
#include "check/runtimes/rust/tokens.h"
#include "platform/path.h"

#define PROBES "probe probe_library find_library"

enum { DEPTH_LIMIT = 64, STATEMENT_LIMIT = 2000, SIZE_LIMIT = 256 * 1024, TOKEN_WORK = 16 };

typedef struct Function {
    size_t body;
    Certainty followed;
} Function;

struct BuildScript {
    const CargoWorkspace *workspace;
    const CargoPackage *package;
    Arena *arena;
    Str file;
    Str text;
    RustTokenList tokens;
    Map functions;
    Map sure_paths; /* each `name` of a `name::` that is certain to run */
    int depth;
};

static RustToken token_at(const BuildScript *script, size_t index)
{
    return index < script->tokens.count ? script->tokens.items[index] : (RustToken){.end = index};
}

static bool is_one_of(const BuildScript *script, size_t index, const char *words)
{
    RustToken token = token_at(script, index);
    return !token.is_string && str_is_one_of(token.text, words);
}

/* Whether the tokens from `index` on are these words. */
static bool reads(const BuildScript *script, size_t index, const char *words)
{
    for (Str rest = str_from(words), word; str_next_word(&rest, &word); index++)
        if (!str_equal(token_at(script, index).text, word))
            return false;
    return true;
}

/* The first of the `symbols` that no bracket encloses. */
static size_t find(const BuildScript *script, size_t index, const char *symbols)
{
    for (int i = 0; i < STATEMENT_LIMIT && index < script->tokens.count; i++) {
        if (is_one_of(script, index, symbols) ||
            !reader_spend(&script->workspace->part->reader, script->file, TOKEN_WORK))
            break;
        index = token_at(script, index).end + 1;
    }
    return index;
}

/* `open` is the bracket after `cfg` or `cfg!`. */
static bool cfg_holds(const BuildScript *script, size_t open)
{
    Str first = token_at(script, open).text;
    Str last = token_at(script, token_at(script, open).end).text;
    Str condition = {first.data, (size_t)(last.data - first.data) + last.length};
    return rust_target_matches(script->workspace->triple, &script->package->features,
                               str_concat(script->arena, STR("cfg"), condition));
}

/* The last token of an item that an attribute at `index` turns off; otherwise `index`. */
static size_t skip_disabled(const BuildScript *script, size_t index)
{
    if (!reads(script, index, "# [ cfg (") || cfg_holds(script, index + 3))
        return index;
    return token_at(script, find(script, token_at(script, index + 1).end + 1, "; { }")).end;
}

/* Understands one `cfg!`, or one comparison with a system's name. */
static Certainty judge_condition(const BuildScript *script, size_t index, size_t end)
{
    Certainty result = PERHAPS;
    bool is_negated = false;
    for (; index < end; index++) {
        RustToken token = token_at(script, index);
        if (is_one_of(script, index, "& | let"))
            return PERHAPS;
        is_negated ^= is_one_of(script, index, "! is_err is_none");
        if (reads(script, index, "cfg ! (")) {
            result = cfg_holds(script, index + 2) ? SURELY : SURELY_NOT;
            index = token_at(script, index + 2).end;
        } else if (token.is_string && str_is(token.text, "DOCS_RS")) {
            result = SURELY_NOT;
        } else if (token.is_string &&
                   str_is_one_of(token.text, "linux macos darwin apple windows msvc android ios")) {
            Str triple = script->workspace->triple;
            bool is_here = str_find(triple, token.text) != STR_NOT_FOUND ||
                           str_equal(token.text, rust_system(triple));
            result = is_here ? SURELY : SURELY_NOT;
        }
    }
    return is_negated ? certainty_not(result) : result;
}

static void declare(const BuildScript *script, Need need, Certainty certainty)
{
    need.is_optional = certainty != SURELY;
    need.reason = str_concat(script->arena, STR("the build script of "), script->package->name);
    part_declare(script->workspace->part, need);
}

static void declare_module(const BuildScript *script, Str name, Source source, Certainty certainty)
{
    if (!need_is_program_name(name))
        return;
    declare(script, need_library(name, LIBRARY_BY_PKG_CONFIG, ORIGIN_BUILD_FILE, source),
            certainty);
}

/* The metadata that version 7 of system-deps reads. */
static void declare_system_deps(const BuildScript *script, const Value *table, Certainty certainty)
{
    MemberList entries = limited_members(table);
    FOR_EACH (const Member, entry, entries) {
        const Value *name = value_get(entry->value, "name");
        Str feature = value_text(value_get(entry->value, "feature"));
        if (str_starts_with(entry->key, "cfg(")) {
            if (rust_target_matches(script->workspace->triple, NULL, entry->key))
                declare_system_deps(script, entry->value, certainty);
        } else if (!value_is_true(value_get(entry->value, "optional")) &&
                   map_get(&script->package->features, feature)) {
            bool has_fallback = value_get(entry->value, "fallback-names") ||
                                str_contains(script->text, "add_build_internal");
            declare_module(script, name ? value_text(name) : entry->key,
                           (Source){script->package->file, entry->line},
                           has_fallback ? PERHAPS : certainty);
        }
    }
}

/* A script that compiles, or adds a folder to search, may make the library itself. It would
 * link that statically, so a shared one that the catalog knows is still the system's. */
static void read_instruction(const BuildScript *script, Str text, Source source,
                             Certainty certainty)
{
    if (!str_take_prefix(&text, "cargo::rustc-link-lib=") &&
        !str_take_prefix(&text, "cargo:rustc-link-lib="))
        return;
    bool is_shared = str_take_prefix(&text, "dylib=");
    bool is_the_systems = is_shared && library_find(text, LIBRARY_BY_LINK);
    bool may_make_it = str_contains_any(script->text, "rustc-link-search .compile( cmake");
    if (need_is_program_name(text) && (is_the_systems || (certainty == SURELY && !may_make_it)))
        declare(script, need_library(text, LIBRARY_BY_LINK, ORIGIN_BUILD_FILE, source), certainty);
}

/* `index` is the name of a function among PROBES. */
static void declare_probed(const BuildScript *script, size_t index, Certainty certainty)
{
    RustToken name = token_at(script, index + 2);
    if (name.is_string)
        declare_module(script, name.text, (Source){script->file, name.line}, certainty);
}

/* `if let Err(e) = probe("name") { panic!() }`, whose block opens at `open`. */
static void read_fatal_probe(const BuildScript *script, size_t index, size_t open,
                             Certainty certainty)
{
    if (!is_one_of(script, find(script, open + 1, "panic exit }"), "panic exit") ||
        !is_one_of(script, find(script, index, "Err is_err {"), "Err is_err"))
        return;
    index = find(script, index, PROBES " {");
    if (index < open)
        declare_probed(script, index, certainty);
}

static void read_token(BuildScript *script, size_t index, Certainty certainty)
{
    RustToken token = token_at(script, index);
    Source source = {script->file, token.line};
    bool is_insisted_on =
        is_one_of(script, index + 4, "?") || is_one_of(script, index + 5, "unwrap expect");
    if (token.is_string) {
        read_instruction(script, token.text, source, certainty);
    } else if (is_one_of(script, index, PROBES)) {
        if (token_at(script, index + 2).is_string && is_insisted_on)
            declare_module(script, token_at(script, index + 2).text, source, certainty);
    } else if (reads(script, index, "cpp ( true )")) {
        declare(script, need_presence(STR("c++"), ORIGIN_DEPENDENCY, source), certainty);
    } else if (reads(script, index + 1, ": :") && certainty == SURELY) {
        *map_slot(script->arena, &script->sure_paths, token.text) = script;
    }
}

static Certainty follow_block(BuildScript *script, size_t open, Certainty certainty);

static void follow_function(BuildScript *script, Str name, Certainty certainty)
{
    Function *function = map_get(&script->functions, name);
    if (function && function->followed < certainty) {
        function->followed = certainty;
        follow_block(script, function->body, certainty);
    }
}

/* Follows an `if` and its `else`s, moves `*index` to their end, and says whether they go on. */
static Certainty follow_branches(BuildScript *script, size_t *index, Certainty certainty)
{
    Certainty goes_on = SURELY;
    Certainty is_reached = SURELY;
    for (;; *index += 2) {
        size_t open = find(script, *index, "{");
        Certainty holds = open == *index ? SURELY : judge_condition(script, *index, open);
        if (is_reached != SURELY_NOT)
            read_fatal_probe(script, *index, open, certainty_and(certainty, is_reached));
        Certainty is_taken = certainty_and(is_reached, holds);
        Certainty ends = follow_block(script, open, certainty_and(certainty, is_taken));
        goes_on = certainty_and(goes_on, certainty_or(certainty_not(is_taken), ends));
        is_reached = certainty_and(is_reached, certainty_not(holds));
        *index = token_at(script, open).end;
        if (!is_one_of(script, *index + 1, "else"))
            return goes_on;
    }
}

/* Says whether what follows the block runs, rather than the function returning. */
static Certainty follow_block(BuildScript *script, size_t open, Certainty certainty)
{
    Certainty goes_on = SURELY;
    if (!certainty || script->depth == DEPTH_LIMIT)
        return goes_on;
    script->depth++;
    for (size_t i = open + 1; i < token_at(script, open).end && goes_on; i++) {
        Certainty here = certainty_and(certainty, goes_on);
        i = skip_disabled(script, i);
        if (is_one_of(script, i, "if else")) {
            /* An `else` of its own belongs to a `let`. */
            goes_on = certainty_and(goes_on, follow_branches(script, &i, here));
        } else if (is_one_of(script, i, "match")) {
            i = find(script, i, "{");
            if (follow_block(script, i, PERHAPS) != SURELY)
                goes_on = PERHAPS;
            i = token_at(script, i).end;
        } else if (reads(script, i, "| {")) {
            follow_block(script, i + 1, PERHAPS); /* a closure, which may never be called */
            i = token_at(script, i + 1).end;
        } else if (is_one_of(script, i, "fn use")) {
            i = token_at(script, find(script, i, "{ ;")).end;
        } else if (is_one_of(script, i, "return")) {
            goes_on = certainty == SURELY ? SURELY_NOT : PERHAPS;
        } else {
            read_token(script, i, here);
            if (is_one_of(script, i + 1, "(")) {
                /* The caller may put up with the function's failing. */
                bool is_checked = is_one_of(script, token_at(script, i + 1).end + 2,
                                            "ok or_else unwrap_or_else is_ok is_err");
                follow_function(script, token_at(script, i).text, is_checked ? PERHAPS : here);
            }
        }
    }
    script->depth--;
    return goes_on;
}

static void index_functions(BuildScript *script)
{
    for (size_t i = 0; i < script->tokens.count; i++) {
        i = skip_disabled(script, i);
        if (!is_one_of(script, i, "fn"))
            continue;
        Function *function = ARENA_NEW(script->arena, Function);
        function->body = find(script, i, "{ ;");
        *map_slot(script->arena, &script->functions, token_at(script, i + 1).text) = function;
    }
}

/* A crate that links a library, and has no copy to build, wants whatever it probes for. */
static void read_any_probes(const BuildScript *script)
{
    if (!value_at(script->package->manifest, "package.links") ||
        str_contains_any(script->text, ".compile( cmake _src::"))
        return;
    for (size_t i = 0; i < script->tokens.count; i++) {
        i = skip_disabled(script, i);
        if (is_one_of(script, i, PROBES))
            declare_probed(script, i, PERHAPS);
    }
}

BuildScript *build_script_read(const CargoWorkspace *workspace, const CargoPackage *package)
{
    const Reader *reader = &workspace->part->reader;
    const Value *setting = value_at(package->manifest, "package.build");
    Str name = value_is(setting, VALUE_STRING) ? value_text(setting) : STR("build.rs");
    Str file = path_absolute(reader->arena, package->folder, name);
    Str text = path_is_absolute(file) ? STR_EMPTY : reader_start(reader, file, SIZE_LIMIT);
    if (!text.length || (value_is(setting, VALUE_BOOLEAN) && !setting->boolean))
        return NULL;
    BuildScript *script = ARENA_NEW(reader->arena, BuildScript);
    *script = (BuildScript){workspace, package, reader->arena,
                            file,      text,    rust_tokens(reader->arena, text)};
    index_functions(script);
    follow_function(script, STR("main"), SURELY);
    read_any_probes(script);
    Certainty probes = build_script_uses(script, STR("system-deps"));
    if (str_contains(text, "system_deps"))
        declare_system_deps(script, value_at(package->manifest, "package.metadata.system-deps"),
                            probes);
    return script;
}

Certainty build_script_uses(const BuildScript *script, Str key)
{
    if (!script)
        return SURELY_NOT;
    Str name = str_replace(script->arena, key, "-", STR("_"));
    return map_get(&script->sure_paths, name) ? SURELY : PERHAPS;
}
