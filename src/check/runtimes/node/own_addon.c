/* What it takes to build a project's own addon. */
#include "base/ascii.h"
#include "check/project/certainty.h"
#include "check/runtimes/node/gyp.h"
#include "check/runtimes/node/known_packages.h"
#include "check/runtimes/node/node.h"

/* One walk through the file, as it reads on one system. */
typedef struct Walk {
    const ProjectPart *part;
    const char *gyp_os;
    const char *system;
    Need model;
    size_t library_count;
} Walk;

/* OS=="mac", OS!='win', OS in "linux freebsd". */
static Certainty compare(const Walk *walk, Str text)
{
    text = str_trim(text);
    if (!str_take_prefix(&text, "OS"))
        return PERHAPS;
    text = str_trim(text);
    bool is_negated = str_take_prefix(&text, "!=") || str_take_prefix(&text, "not in");
    if (!is_negated && !str_take_prefix(&text, "==") && !str_take_prefix(&text, "in"))
        return PERHAPS;
    return str_contains(text, walk->gyp_os) != is_negated ? SURELY : SURELY_NOT;
}

static Certainty evaluate(const Walk *walk, Str condition)
{
    if (str_contains(condition, "("))
        return PERHAPS;
    Certainty any = SURELY_NOT;
    for (Str rest = condition, choice; rest.length;) {
        if (!str_cut(rest, " or ", &choice, &rest))
            rest = STR_EMPTY;
        Certainty all = SURELY;
        for (Str term; choice.length;) {
            if (!str_cut(choice, " and ", &term, &choice))
                choice = STR_EMPTY;
            Certainty truth = compare(walk, term);
            all = certainty_and(all, truth);
        }
        any = certainty_or(any, all);
    }
    return any;
}

static void declare_library(Walk *walk, Str name, LibrarySpelling spelling, int line)
{
    if (!need_is_program_name(name) || walk->library_count++ >= LIST_LENGTH_LIMIT ||
        (spelling == LIBRARY_BY_LINK && !library_find(name, spelling)))
        return;
    Need need =
        need_library(name, spelling, ORIGIN_BUILD_FILE, (Source){walk->model.source.file, line});
    need.systems = walk->system;
    need.is_optional = walk->model.is_optional;
    part_declare(walk->part, need);
}

static bool is_of_command(char byte)
{
    return byte != ')' && byte != '|' && byte != ';' && byte != '>';
}

static void read_text(Walk *walk, const Value *value, bool is_library)
{
    Str text = value->text;
    Str word;
    if (!str_cut(text, "(pkg-config ", NULL, &text)) {
        for (text = value->text; is_library && str_next_word(&text, &word);)
            if (str_take_prefix(&word, "-l"))
                declare_library(walk, word, LIBRARY_BY_LINK, value->line);
    } else if (!str_contains(text, "||") && !str_contains(text, "--exists")) {
        for (Str command = str_take_while(&text, is_of_command); str_next_word(&command, &word);)
            if (ascii_is_letter(str_at(word, 0)))
                declare_library(walk, word, LIBRARY_BY_PKG_CONFIG, value->line);
    }
}

static void read_value(Walk *walk, const Value *value, Str key);

/* [condition, then, condition, then..., else]. What hangs on anything but the system is a choice
 * that the build makes for itself. */
static void read_branches(Walk *walk, MemberList items)
{
    for (size_t i = 0; i < items.count; i += 2) {
        const Value *item = items.items[i].value;
        Certainty truth = value_is(item, VALUE_STRING) ? evaluate(walk, item->text) : SURELY;
        if (truth == SURELY)
            read_value(walk, i + 1 < items.count ? items.items[i + 1].value : item, STR_EMPTY);
        if (truth != SURELY_NOT)
            return;
    }
}

static void read_value(Walk *walk, const Value *value, Str key)
{
    if (value_is(value, VALUE_STRING))
        read_text(walk, value, str_is_one_of(key, "libraries libraries+ ldflags"));
    FOR_EACH (const Member, member, value->members) {
        if (str_is_one_of(key, "conditions target_conditions"))
            read_branches(walk, member->value->members);
        else if (!str_is_one_of(member->key, "xcode_settings msvs_settings"))
            read_value(walk, member->value, member->key.length ? member->key : key);
    }
}

/* Without a script of its own, the install runs node-gyp. Most scripts first look for a binary. */
static bool is_built_by_install(const ProjectPart *part, const Value *manifest)
{
    Str script = value_text(value_at(manifest, "scripts.install"));
    if (!script.length)
        return !value_at(manifest, "scripts.preinstall") &&
               !str_is(value_text(value_get(manifest, "gypfile")), "false");
    if (str_contains(script, "||"))
        return false;
    return str_starts_with(script, "node-gyp ") || str_contains(script, "--build-from-source") ||
           (str_starts_with(script, "node-gyp-build") &&
            !reader_has_folder(&part->reader, part->folder, "prebuilds"));
}

static void read_cmake_js(const ProjectPart *part, const Value *manifest)
{
    const Value *script = value_at(manifest, "scripts.install");
    if (!str_contains(value_text(script), "cmake-js "))
        return;
    for (Str rest = STR("cmake c++"), name; str_next_word(&rest, &name);) {
        Need need = need_presence(name, ORIGIN_DEPENDENCY,
                                  source_of(part_path(part, "package.json"), script));
        need.reason = STR("the project's addon");
        need.is_optional = !str_starts_with(value_text(script), "cmake-js ");
        part_declare(part, need);
    }
}

void node_addon_read(const ProjectPart *part, const Value *manifest)
{
    const Reader *reader = &part->reader;
    Str file = part_path(part, "binding.gyp");
    Str text;
    read_cmake_js(part, manifest);
    if (!reader_text(reader, file, &text) ||
        reader_find_suffix(reader, part_path(part, "build/Release"), ".node").length)
        return;
    Need model = {.origin = ORIGIN_DEPENDENCY,
                  .source = {file, 0},
                  .reason = STR("the project's addon"),
                  .is_optional = !is_built_by_install(part, manifest)};
    NeedList programs = node_gyp_needs(reader->arena, model);
    FOR_EACH (const Need, program, programs)
        part_declare(part, *program);

    Problem problem = {PROBLEM_MALFORMED};
    const Value *gyp = gyp_parse(reader->arena, text, &problem.error);
    if (gyp) {
        read_value(&(Walk){part, "linux", "linux", model}, gyp, STR_EMPTY);
        read_value(&(Walk){part, "mac", "macos", model}, gyp, STR_EMPTY);
        return;
    }
    problem.error.file = file;
    if (problem.error.code == ERROR_CODE_PAST_LIMIT)
        problem.kind = PROBLEM_SKIPPED;
    reader_add_problem(reader, problem);
}
