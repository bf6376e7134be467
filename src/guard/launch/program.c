#include "guard/launch/program.h"

#include "base/ascii.h"
#include "catalog/wrappers.h"
#include "platform/file.h"
#include "platform/path.h"
#include "programs/locate.h"

#define BUN_MARK "Bun.env"
#define MARK(literal) literal, sizeof(literal) - 1

enum {
    HEAD_BYTES = 4096,
    TAIL_BYTES = 16384,
    MOST_INDIRECTIONS = 4, /* of "#!" lines and `env` */
};

static const char *const runtime_names[] = {"", "Python", "Node", "Bun"};
static const char *const hook_variables[] = {"", "PYTHONPATH", "NODE_OPTIONS", "BUN_OPTIONS"};

const char *runtime_name(HookRuntime runtime)
{
    return runtime_names[runtime];
}

static bool is_path(Arena *arena, Str word)
{
    return str_contains(path_from_native(arena, word), "/");
}

/* The first file of that name on PATH that passes `test`. */
static Str search_path(Arena *arena, const Host *host, Str name, bool (*test)(Arena *, Str))
{
    Str rest = environment_get(&host->environment, "PATH");
    for (Str folder; str_next_field(&rest, host_path_separator(host), &folder);) {
        Str path = path_join(arena, path_from_native(arena, folder), name);
        path = path_join(arena, host->working_directory, path);
        if (test(arena, path))
            return path;
    }
    return STR_EMPTY;
}

static Str find(Arena *arena, const Host *host, Str word, bool *is_off_path)
{
    if (!word.length)
        return STR_EMPTY;
    if (is_path(arena, word)) {
        Str typed = path_from_native(arena, word);
        str_take_prefix(&typed, "./");
        Str path = path_join(arena, host->working_directory, typed);
        return file_status(arena, path).kind == FILE_MISSING ? STR_EMPTY : path;
    }
    Str path = search_path(arena, host, word, file_is_executable);
    if (path.length)
        return path;
    path = locate_program(locator_create(arena, host, NULL, STR_EMPTY), word);
    *is_off_path = path.length > 0;
    return path.length ? path : search_path(arena, host, word, file_is_regular);
}

Str program_find(Arena *arena, const Host *host, Str word)
{
    bool is_off_path = false;
    return find(arena, host, word, &is_off_path);
}

static bool is_version_character(char byte)
{
    return ascii_is_digit(byte) || byte == '.';
}

static bool is_python(Arena *arena, Str command)
{
    Str name = program_name(arena, command);
    if (!str_take_prefix(&name, "python") && !str_take_prefix(&name, "pypy"))
        return false;
    str_take_while(&name, is_version_character);
    return !name.length || str_is_one_of(name, "d m t w -dbg");
}

/* Searching all of a program for "Bun.env" would take longer than the rest of a launch. Bun also
 * leaves its name in a trailer and in section names, which are at one end or the other. */
static bool is_bun(Arena *arena, Str path, Str head)
{
    static const Str marks[] = {
        {MARK(BUN_MARK)},
        {MARK("---- Bun! ----")},
        {MARK("__BUN\0")},
        {MARK(".bun\0")},
    };
    if (str_starts_with(head, "#!"))
        return false;
    Str tail = file_read_end(arena, path, TAIL_BYTES);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (str_find(head, marks[i]) != STR_NOT_FOUND || str_find(tail, marks[i]) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

bool program_is_bun(Arena *arena, const Program *program)
{
    return program->runtime == RUNTIME_BUN || file_contains(arena, program->path, STR(BUN_MARK));
}

Str program_user_switcher(Arena *arena, const Program *program)
{
    Str rest = str_join(arena, program->words, " ");
    for (Str word; str_next_word(&rest, &word);) {
        if (str_is_one_of(path_name(word), "chpst gosu runuser setpriv setuidgid su su-exec"))
            return word;
    }
    return STR_EMPTY;
}

static HookRuntime runtime_by_name(Arena *arena, Str command)
{
    Str name = program_name(arena, command);
    if (is_python(arena, name))
        return RUNTIME_PYTHON;
    if (str_is_one_of(name, "node nodejs"))
        return RUNTIME_NODE;
    return str_is_one_of(name, "bun bunx") ? RUNTIME_BUN : RUNTIME_OTHER;
}

/* The option among Python's own that keeps it from loading sitecustomize, or NUL. */
static char isolating_option(StrList words)
{
    for (size_t i = 1; i < words.count; i++) {
        Str word = words.items[i];
        if (!str_take_prefix(&word, "-") || !word.length || str_is(word, "-"))
            return '\0';
        if (word.data[0] == '-') {
            i += str_is(word, "-check-hash-based-pycs");
            continue;
        }
        for (size_t at = 0; at < word.length; at++) {
            char letter = word.data[at];
            if (strchr("IES", letter))
                return letter;
            if (strchr("cm", letter))
                return '\0';
            if (strchr("WX", letter)) {
                i += at + 1 == word.length;
                break;
            }
        }
    }
    return '\0';
}

/* Whether a word of `env`, or a line for a shell, sets a variable without using its old value. */
static bool replaces(Arena *arena, Str text, const char *name)
{
    size_t start = str_find(text, str_format(arena, "%s=", name));
    return start != STR_NOT_FOUND && (start == 0 || !ascii_is_identifier(text.data[start - 1])) &&
           str_find(text, str_format(arena, "$%s", name)) == STR_NOT_FOUND &&
           str_find(text, str_format(arena, "${%s", name)) == STR_NOT_FOUND;
}

static void note_lost_variable(Arena *arena, Str word, bool is_unset, Program *program)
{
    for (size_t runtime = RUNTIME_PYTHON; runtime < COUNT_OF(hook_variables); runtime++) {
        const char *name = hook_variables[runtime];
        if (is_unset ? str_is(word, name) : replaces(arena, word, name))
            program->lost_variables[runtime] = name;
    }
}

/* The command that `env` runs. */
static StrList skip_env(Arena *arena, StrList words, Program *program)
{
    size_t next = 1;
    for (; next < words.count; next++) {
        Str word = words.items[next];
        if (str_is_one_of(word, "- -i --ignore-environment"))
            program->hook_obstacle = STR("env -i");
        else if (str_is_one_of(word, "-C --chdir") && next + 1 < words.count)
            next++;
        else if (str_is_one_of(word, "-u --unset") && next + 1 < words.count)
            note_lost_variable(arena, words.items[++next], true, program);
        else if (str_take_prefix(&word, "--unset=") || str_take_prefix(&word, "-u"))
            note_lost_variable(arena, word, true, program);
        else if (str_contains(word, "="))
            note_lost_variable(arena, word, false, program);
        else if (!str_starts_with(word, "-"))
            break;
    }
    return (StrList){words.items + next, words.count - next};
}

static StrList interpreter_line(Arena *arena, Str head)
{
    Str line = {0};
    if (str_take_prefix(&head, "#!"))
        str_next_line(&head, &line);
    return str_words(arena, line);
}

static void find_runtime(Arena *arena, const Host *host, Program *program)
{
    StrList words = program->words;
    for (int step = 0; step <= MOST_INDIRECTIONS && words.count; step++) {
        Str command = words.items[0];
        program->interpreter = command;
        program->runtime = runtime_by_name(arena, command);
        char option = (char)(program->runtime == RUNTIME_PYTHON ? isolating_option(words) : '\0');
        if (option)
            program->hook_obstacle = str_format(arena, "python -%c", option);
        if (program->runtime != RUNTIME_OTHER)
            return;
        if (str_is(program_name(arena, command), "env")) {
            words = skip_env(arena, words, program);
            continue;
        }
        if (wrapper_is(program_name(arena, command), WRAPPER_POSIX_SHELL)) {
            FOR_EACH (const Str, word, words)
                note_lost_variable(arena, *word, false, program);
        }
        Str path = step == 0 ? program->path : program_find(arena, host, command);
        Str head = {0};
        file_read_start(arena, path, HEAD_BYTES, &head, NULL);
        if (is_bun(arena, path, head)) {
            program->runtime = RUNTIME_BUN;
            return;
        }
        words = interpreter_line(arena, head);
    }
    program->interpreter = STR_EMPTY;
}

bool program_identify(Arena *arena, const Host *host, StrList words, Program *program, Error *error)
{
    bool is_off_path = false;
    *program = (Program){.path = find(arena, host, words.items[0], &is_off_path)};
    FOR_EACH (const Str, word, words)
        LIST_PUSH(arena, &program->words, *word);
    /* A program may look for its own files by searching PATH for the name it was given. */
    if (is_off_path)
        program->words.items[0] = path_to_native(arena, program->path);
    find_runtime(arena, host, program);
    const char *lost = program->lost_variables[program->runtime];
    if (lost)
        program->hook_obstacle = str_format(arena, "env %s=", lost);
    if (program->path.length)
        return true;
    fail(arena, error, is_path(arena, words.items[0]) ? "no such file" : "command not found");
    return fail_in_file(error, words.items[0]);
}
