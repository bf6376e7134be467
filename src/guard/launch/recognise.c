#include "guard/launch/recognise.h"

#include "platform/file.h"
#include "platform/path.h"
#include "shell/syntax.h"
#include "shell/wrapped.h"

#define NODE_VALUE_OPTIONS "-r --require --import --loader -C --conditions"

typedef struct Recognition {
    const Agent *agent;    /* NULL for any other program */
    size_t first_argument; /* among the command's words */
    bool needs_separator;  /* a "--" there, or the runner would take the options for its own */
    bool is_assumed;       /* on the user's word alone */
} Recognition;

/* The first word from `start` on that is neither an option nor an option's value. */
static size_t next_operand(StrList words, size_t start, const char *value_options)
{
    size_t index = start;
    while (index < words.count && str_starts_with(words.items[index], "-"))
        index += option_is(words.items[index], value_options) ? 2 : 1;
    return index < words.count ? index : words.count;
}

static Str word_at(StrList words, size_t index)
{
    return index < words.count ? words.items[index] : STR_EMPTY;
}

/* A package may bring other programs than the agent, but not at its top or in these folders. */
static bool is_in_package(Arena *arena, Str path, const char *package)
{
    Str inside;
    if (!str_cut(path, str_format(arena, "/node_modules/%s/", package).data, NULL, &inside))
        return false;
    Str folder = path_parent(inside);
    return !folder.length || str_is_one_of(folder, "bin bundle dist");
}

/* How a downloaded release ends: "-x86_64-unknown-linux-musl". */
static bool is_release_target(Str ending)
{
    return str_starts_with(ending, "-x86_64-") || str_starts_with(ending, "-aarch64-");
}

/* "gemini", "gemini-cli" or "gemini.js"; also "claude-code", after its package. */
static const Agent *by_name(Arena *arena, Str command)
{
    Str name = program_name(arena, command);
    str_take_suffix(&name, ".js");
    FOR_EACH_GUARDED_AGENT (agent) {
        Str rest = name;
        if (str_equal(name, path_name(str_from(agent->package))) ||
            (str_take_prefix(&rest, agent->name) &&
             (!rest.length || str_is(rest, "-cli") || is_release_target(rest))))
            return agent;
    }
    return NULL;
}

/* People call their own Node scripts gemini.js too. Taken for the agent, one would lose its hook.
 */
static bool is_namesake(Arena *arena, const Agent *agent, Str script)
{
    return str_ends_with(script, ".js") &&
           !file_contains(arena, script, str_from(agent->home_variable));
}

static const Agent *by_path(Arena *arena, Str path, bool is_script)
{
    Str real = file_real_path(arena, path);
    const Agent *named = by_name(arena, path);
    if (!named)
        named = by_name(arena, real);
    if (named && !(is_script && is_namesake(arena, named, path)))
        return named;
    FOR_EACH_GUARDED_AGENT (agent) {
        if ((agent->package && is_in_package(arena, real, agent->package)) ||
            (agent->install_folder && str_ends_with(path_parent(real), agent->install_folder)))
            return agent;
    }
    return NULL;
}

/* "codex", "@openai/codex" or "@openai/codex@latest". */
static const Agent *by_package(Str word)
{
    FOR_EACH_GUARDED_AGENT (agent) {
        Str version = word;
        if (agent->package && str_take_prefix(&version, agent->package) &&
            (!version.length || version.data[0] == '@'))
            return agent;
    }
    return agent_find_guarded(word);
}

static Recognition through_runner(StrList words, const Wrapper *runner)
{
    size_t index = next_operand(words, 1, runner->valued);
    if (runner->subcommands) {
        if (!str_is_one_of(word_at(words, index), runner->subcommands))
            return (Recognition){0};
        index = next_operand(words, index + 1, runner->valued);
    }
    Recognition found = {by_package(word_at(words, index)), index + 1};
    if (!runner->takes_later_options || str_list_contains((StrList){words.items, index}, STR("--")))
        return found;
    if (str_is(word_at(words, index + 1), "--"))
        found.first_argument++;
    else
        found.needs_separator = true;
    return found;
}

static Recognition recognise_agent(Arena *arena, const Host *host, const Program *program)
{
    StrList words = program->words;
    Str name = program_name(arena, program->path);
    for (const Wrapper *row = NULL; (row = wrapper_next_named(name, row));) {
        Recognition found = row->runs_npm_packages ? through_runner(words, row) : (Recognition){0};
        if (found.agent)
            return found;
    }
    bool is_own_script = program->runtime != RUNTIME_OTHER && str_contains(words.items[0], "/");
    if (!str_is_one_of(name, "node nodejs bun"))
        return (Recognition){by_path(arena, program->path, is_own_script), 1};
    size_t script = next_operand(words, 1, NODE_VALUE_OPTIONS);
    Str path =
        path_join(arena, host->working_directory, path_from_native(arena, word_at(words, script)));
    return (Recognition){file_is_regular(arena, path) ? by_path(arena, path, true) : NULL,
                         script + 1};
}

static const Agent *by_word(Arena *arena, Str word)
{
    const Agent *agent = by_package(word);
    return agent ? agent : by_name(arena, word);
}

/* For a wrapper that the user says starts this agent. Its arguments begin after the word that names
 * it, if there is one, and otherwise after the program or its script. */
static Recognition recognise_as(Arena *arena, const Agent *agent, const Program *program)
{
    StrList words = program->words;
    Recognition found = {agent, 1, .is_assumed = true};
    Str name = program_name(arena, program->path);
    const Wrapper *row = wrapper_next_named(name, NULL);
    bool is_shell = row && (row->kind == WRAPPER_POSIX_SHELL || row->kind == WRAPPER_OTHER_SHELL);
    if (is_shell || str_is_one_of(name, "node nodejs") || str_starts_with(name, "python")) {
        size_t script = next_operand(words, 1, is_shell ? row->valued : NODE_VALUE_OPTIONS);
        found.first_argument = script < words.count ? script + 1 : script;
        return found;
    }
    for (size_t i = 1; i < words.count; i++) {
        if (by_word(arena, words.items[i]) == agent) {
            found.first_argument = i + 1;
            break;
        }
    }
    return found;
}

/* Any of the words may be a program, or a line that starts with one. */
static const Agent *by_any_word(Arena *arena, StrList words)
{
    FOR_EACH (const Str, word, words) {
        Str rest = *word;
        Str first;
        const Agent *agent = str_next_word(&rest, &first) ? by_word(arena, first) : NULL;
        if (agent)
            return agent;
    }
    return NULL;
}

static StrList wrapped_words(Arena *arena, Str name, StrList arguments)
{
    Wrapped wrapped;
    if (!wrapped_read(arena, name, arguments, &wrapped))
        return (StrList){0};
    if (wrapped.option_line.length)
        return str_words(arena, wrapped.option_line);
    if (wrapped.line_words.count)
        return str_words(arena, str_join(arena, wrapped.line_words, " "));
    return wrapped.command;
}

const Agent *recognise_mention(Arena *arena, StrList words)
{
    for (int depth = 0; words.count && depth < SHELL_DEPTH_LIMIT; depth++) {
        Str name = program_name(arena, words.items[0]);
        const Wrapper *row = wrapper_next_named(name, NULL);
        if (!row)
            return depth ? by_word(arena, words.items[0]) : NULL;
        if (!row->takes_names)
            return by_any_word(arena, words);
        words = wrapped_words(arena, name, words_after(words, 1));
    }
    return NULL;
}

AgentCommand recognise_command(Arena *arena, const Host *host, const Program *program, Str chosen)
{
    Recognition seen = recognise_agent(arena, host, program);
    const Agent *named = agent_find_guarded(chosen);
    if (chosen.length && seen.agent != named)
        seen = named ? recognise_as(arena, named, program) : (Recognition){0};
    AgentCommand command = {seen.agent, .first_argument = seen.first_argument,
                            .is_assumed = seen.is_assumed};
    FOR_EACH (const Str, word, program->words)
        LIST_PUSH(arena, &command.words, *word);
    if (seen.agent && seen.needs_separator)
        arguments_end_runner_options(arena, &command);
    return command;
}
