/* The gems that a Gemfile names. It is a program, so blocks are told by their indentation. */
#include "base/ascii.h"
#include "check/project/script_text.h"
#include "check/runtimes/ruby/ruby.h"

enum { NESTING_LIMIT = 32, GROUPS_LENGTH_LIMIT = 256 };

typedef struct Block {
    size_t indent;
    Standing standing;
} Block;

Gem *bundle_gem(Bundle *bundle, Str name)
{
    Arena *arena = bundle->part->reader.arena;
    Gem *gem = map_get(&bundle->by_name, name);
    if (gem)
        return gem;
    gem = ARENA_NEW(arena, Gem);
    gem->name = str_copy(arena, name);
    *map_slot(arena, &bundle->by_name, gem->name) = gem;
    LIST_PUSH(arena, &bundle->gems, gem);
    return gem;
}

Str bundle_setting(const ProjectPart *part, const char *name)
{
    Str file = part_path(part, ".bundle/config");
    const Value *value = value_get(reader_parse(&part->reader, file, SYNTAX_YAML), name);
    return value ? value_text(value)
                 : environment_get(&part->reader.project->host->environment, name);
}

Str ruby_take_requirements(Arena *arena, Str *text)
{
    StrList parts = {0};
    for (Str part; script_take_string(text, &part);) {
        if (str_contains(part, "#{"))
            return STR_EMPTY;
        LIST_PUSH(arena, &parts, part);
        str_take_prefix(text, ".freeze");
        str_take_prefix(text, ",");
        *text = str_trim_start(*text);
    }
    return str_join(arena, parts, ", ");
}

/* Moves `*text` past the first of `words` in it. */
static bool find_option(Str *text, const char *words)
{
    for (Str word; str_next_run(text, ascii_is_identifier, &word);)
        if (str_is_one_of(word, words))
            return true;
    return false;
}

static bool has_word(Str text, const char *words)
{
    return find_option(&text, words);
}

static bool is_switched_on(Str code, const char *option)
{
    Str value;
    return find_option(&code, option) && str_next_run(&code, ascii_is_identifier, &value) &&
           str_is(value, "true");
}

/* Whether all the groups that the code names are ones that Bundler is told to do without. */
static bool is_without(Str code, const char *without)
{
    if (!find_option(&code, "group groups"))
        return false;
    size_t count = 0;
    for (Str name; str_next_run(&code, ascii_is_identifier, &name) &&
                   !str_is_one_of(name, "do require platforms");)
        if (str_is_one_of(name, without))
            count++;
        else if (!str_is_one_of(name, "i w"))
            return false;
    return count > 0;
}

/* What the options of a gem or of a block leave of it. Windows' own gems come prebuilt. */
static Standing standing_of(Str code, const char *without)
{
    Str platforms = code;
    if (is_switched_on(code, "optional") || is_without(code, without) ||
        (find_option(&platforms, "platform platforms") && !has_word(platforms, "mri ruby")))
        return STANDING_LEFT_OUT;
    return has_word(code, "if unless install_if") ? STANDING_DOUBTFUL : STANDING_SURE;
}

static Standing lesser(Standing left, Standing right)
{
    return left < right ? left : right;
}

static bool is_before_argument(char byte)
{
    return ascii_is_blank(byte) || byte == '(' || byte == ',' || byte == '[';
}

static void name_gem(Bundle *bundle, Str arguments, Source source, Standing standing,
                     const char *without)
{
    Str name;
    str_take_while(&arguments, is_before_argument);
    if (!script_take_string(&arguments, &name))
        return;
    str_take_prefix(&arguments, ".freeze");
    str_take_while(&arguments, is_before_argument);
    Str requirement = ruby_take_requirements(bundle->part->reader.arena, &arguments);
    standing = lesser(standing, standing_of(arguments, without));
    Gem *gem = bundle_gem(bundle, name);
    if (gem->is_named && gem->standing >= standing)
        return;
    *gem = (Gem){gem->name, source,      standing,
                 true,      requirement, is_switched_on(arguments, "force_ruby_platform")};
}

/* The method that a line calls, after any receiver; `*code` keeps what follows it. */
static Str take_method(Str *code)
{
    Str method = str_take_while(code, ascii_is_identifier);
    while (str_take_prefix(code, "."))
        method = str_take_while(code, ascii_is_identifier);
    return method;
}

/* A gem's options may go on after a comma. */
static Str with_next_line(const Bundle *bundle, Str arguments, Str rest)
{
    Str next;
    if (!str_ends_with(str_trim_end(arguments), ",") || !str_next_line(&rest, &next))
        return arguments;
    str_cut(next, " #", &next, NULL);
    return str_concat(bundle->part->reader.arena, arguments, next);
}

/* Reads a Gemfile or a gemspec. True when it calls `gemspec`. */
static bool read_gems(Bundle *bundle, Str file, const char *without)
{
    Block blocks[NESTING_LIMIT] = {{0, STANDING_SURE}};
    size_t depth = 0;
    bool calls_gemspec = false;
    Source source = {file, 0};
    Str rest;
    reader_text(&bundle->part->reader, file, &rest);
    for (Str line; str_next_line(&rest, &line) && bundle->gems.count < LIST_LENGTH_LIMIT;) {
        source.line++;
        str_cut(line, " #", &line, NULL);
        size_t indent = str_take_while(&line, ascii_is_blank).length;
        Str arguments = line;
        Str method = take_method(&arguments);
        if (str_is(method, "end") && depth && indent <= blocks[depth].indent)
            depth--;
        Standing outer = blocks[depth].standing;
        calls_gemspec |= str_is(method, "gemspec");
        if (str_is_one_of(method, "gem add_dependency add_runtime_dependency "
                                  "add_development_dependency")) {
            name_gem(bundle, with_next_line(bundle, arguments, rest), source, outer, without);
        } else if (method.length && depth + 1 < NESTING_LIMIT && !has_word(line, "end") &&
                   (str_is_one_of(method, "if unless case def begin") || has_word(line, "do"))) {
            bool is_plain = str_is_one_of(method, "group platform platforms source git path") ||
                            has_word(line, "Specification");
            Standing own = is_plain ? standing_of(line, without) : STANDING_DOUBTFUL;
            blocks[++depth] = (Block){indent, lesser(outer, own)};
        }
    }
    return calls_gemspec;
}

void gemfile_read_gems(Bundle *bundle, Str file, Str gemspec)
{
    Arena *arena = bundle->part->reader.arena;
    Str groups = str_slice(bundle_setting(bundle->part, "BUNDLE_WITHOUT"), 0, GROUPS_LENGTH_LIMIT);
    const char *without = str_to_c(arena, str_replace(arena, groups, ":", STR(" ")));
    if (read_gems(bundle, file, without) && gemspec.length)
        read_gems(bundle, gemspec, without);
}
