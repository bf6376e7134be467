#include "shell/effects.h"

#include "base/ascii.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "shell/options.h"
#include "shell/walk.h"

enum { WORK_LIMIT = 16 * 1024 * 1024, LINE_WORK_PER_BYTE = 4 };

bool walk_give_up(Walk *walk, const char *cause)
{
    if (!walk->has_failed)
        fail(walk->arena, walk->error, "%s", cause);
    walk->has_failed = true;
    return false;
}

bool walk_spend(Walk *walk, size_t work)
{
    walk->work += work;
    return walk->work <= WORK_LIMIT ? !walk->has_failed
                                    : walk_give_up(walk, "it expands to too many words or files");
}

void walk_add(Walk *walk, Effect effect)
{
    if (walk_spend(walk, EFFECT_WORK + effect.subject.length + effect.folder.length))
        LIST_PUSH(walk->arena, &walk->effects, effect);
}

static bool is_stream(Str path)
{
    uint64_t descriptor;
    return str_is_one_of(path, "/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty") ||
           (str_take_prefix(&path, "/dev/fd/") && str_to_number(path, &descriptor));
}

void walk_add_file(Walk *walk, Effect effect)
{
    if (!effect.subject.length || (effect.access != ACCESS_DELETE && is_stream(effect.subject)))
        return;
    effect.kind = EFFECT_FILE;
    FOR_EACH (const Str, folder, walk->scope.folders) {
        effect.folder = *folder;
        walk_add(walk, effect);
        if (path_is_absolute(effect.subject))
            break;
    }
}

void walk_use_file(Walk *walk, Str path, Access access)
{
    if (!str_is(path, "-"))
        walk_add_file(walk, (Effect){.subject = path, .access = access});
}

bool walk_guesses(Walk *walk)
{
    walk->has_guesses = true;
    return walk->is_guessing;
}

static void walk_body(Walk *walk, const ShellNode *node, StrList items);

/* The body was walked where it was defined, but without these arguments. */
static void walk_function_call(Walk *walk, StrList words)
{
    for (const ShellFunction *each = walk->scope.functions; each && walk_spend(walk, 1);
         each = each->older) {
        if (!str_equal(each->node->function, words.items[0]))
            continue;
        if (walk_guesses(walk)) {
            Scope before = walk->scope;
            walk->scope.functions = each->older; /* so that recursion ends */
            walk->scope.parameters = words_after(words, 1);
            walk_body(walk, each->node, (StrList){0});
            walk->scope = before;
        }
        return;
    }
}

void walk_command(Walk *walk, StrList words)
{
    if (!words.count || !walk_spend(walk, words.count * sizeof(Str)))
        return;
    if (++walk->depth > SHELL_DEPTH_LIMIT) {
        walk_give_up(walk, "it wraps commands too deeply");
        return;
    }
    walk_add(walk, (Effect){EFFECT_COMMAND, words});
    Str program = file_name_of_program(walk->arena, walk->host->os, words.items[0]);
    StrList arguments = words_after(words, 1);
    walk_operands(walk, program, arguments);
    walk_wrapped_commands(walk, program, arguments);
    walk_package_script(walk, words);
    walk_connections(walk, program, arguments);
    walk_function_call(walk, words);
    walk_builtin(walk, program, arguments);
    walk->depth--;
}

static void walk_redirect(Walk *walk, const Redirect *redirect)
{
    StrList paths = {0};
    if (redirect->kind != REDIRECT_TEXT)
        expand_word(walk, redirect->word, &paths);
    FOR_EACH (const Str, path, paths) {
        Str after_digits = *path;
        str_take_while(&after_digits, ascii_is_digit);
        if (redirect->kind == REDIRECT_DUPLICATE &&
            (!after_digits.length || str_is(after_digits, "-")))
            continue;
        if (walk_socket_path(walk, *path))
            continue;
        if (redirect->kind == REDIRECT_READ || redirect->kind == REDIRECT_READ_WRITE)
            walk_add_file(walk, (Effect){.subject = *path, .access = ACCESS_READ});
        if (redirect->kind != REDIRECT_READ)
            walk_add_file(walk, (Effect){.subject = *path, .access = ACCESS_WRITE});
    }
}

static void walk_body(Walk *walk, const ShellNode *node, StrList items)
{
    Scope before = walk->scope;
    walk->scope.fallback_folders = (StrList){0};
    FOR_EACH (const Str, item, items) {
        walk_set_variable(walk, node->variable, *item, true);
        walk_script(walk, node->body);
    }
    if (!items.count)
        walk_script(walk, node->body);
    walk->scope.fallback_folders = before.fallback_folders;
    if (node->kind == NODE_SUBSHELL)
        walk->scope = before;
    else if (node->kind == NODE_BRANCH || before.may_be_skipped)
        walk->scope.fallback_folders =
            walk_merge_folders(walk, before.fallback_folders, before.folders);
}

static bool is_assembled(ShellWordList words)
{
    FOR_EACH (const ShellWord, word, words) {
        FOR_EACH (const WordPart, part, *word) {
            if (part->kind != PART_TEXT)
                return true;
        }
    }
    return false;
}

static void remember_definitions(Walk *walk, const ShellNode *node)
{
    FOR_EACH (const ArrayAssignment, array, node->arrays) {
        if (walk_guesses(walk))
            walk_set_array(walk, array->name, expand_words(walk, array->elements));
    }
    if (node->function.length) {
        ShellFunction *function = ARENA_NEW(walk->arena, ShellFunction);
        *function = (ShellFunction){walk->scope.functions, node};
        walk->scope.functions = function;
    }
}

/* Returns the node's known_output. */
static Str walk_node(Walk *walk, const ShellNode *node)
{
    StrList words = expand_words(walk, node->words);
    walk->scope.is_assembled = is_assembled(node->words);
    FOR_EACH (const Redirect, redirect, node->redirects) {
        if (redirect->kind == REDIRECT_TEXT)
            walk->scope.input = expand_text(walk, redirect->word, NULL);
    }
    Scope before = walk->scope;
    FOR_EACH (const Assignment, assignment, node->assignments) {
        bool is_known;
        Str value = expand_text(walk, assignment->value, &is_known);
        walk_set_variable(walk, assignment->name, value, !is_known);
    }
    if (node->kind == NODE_COMMAND)
        walk_command(walk, words);
    else
        walk_body(walk, node, words);

    /* Redirections and substitutions happen before the command changes anything. */
    Scope after = walk->scope;
    if (node->assignments.count && words.count)
        after.variables = before.variables;
    walk->scope = before;
    FOR_EACH (const Redirect, redirect, node->redirects)
        walk_redirect(walk, redirect);
    walk_script(walk, node->substitutions);
    walk->scope = after;
    remember_definitions(walk, node);
    return node->joint == JOINT_PIPE ? known_output(walk, words) : STR_EMPTY;
}

void walk_script(Walk *walk, ShellScript script)
{
    Scope *scope = &walk->scope;
    Joint previous = JOINT_END;
    walk->depth++;
    for (size_t i = 0; i < script.count && walk_spend(walk, NODE_WORK); i++) {
        const ShellNode *node = script.items[i];
        scope->may_be_skipped = previous == JOINT_AND || previous == JOINT_OR;
        Scope before = *scope;
        Str output = walk_node(walk, node);
        if (previous == JOINT_PIPE || node->joint == JOINT_PIPE || node->joint == JOINT_BACKGROUND)
            *scope = before;
        scope->input = output;
        if (node->joint != JOINT_AND && node->joint != JOINT_PIPE) {
            scope->folders = walk_merge_folders(walk, scope->folders, scope->fallback_folders);
            scope->fallback_folders = (StrList){0};
        }
        previous = node->joint;
    }
    walk->depth--;
}

void walk_line(Walk *walk, Str line)
{
    ShellScript script;
    if (!walk_spend(walk, line.length * LINE_WORK_PER_BYTE))
        return;
    if (shell_parse(walk->arena, line, walk->depth, &script, walk->error))
        walk_script(walk, script);
    else if (walk->scope.is_assembled)
        walk_line_roughly(walk, line); /* what it lacks may be in a value that we do not know */
    else
        walk->has_failed = true;
}

static Walk begin_walk(Arena *arena, const Host *host, Str folder, Error *error)
{
    Walk walk = {arena, host, error};
    LIST_PUSH(arena, &walk.scope.folders, folder);
    walk.scope.previous_folders = walk.scope.folders;
    return walk;
}

/* Walks the line, or else the words. */
static bool collect_effects(Walk start, Str line, StrList words, EffectList *effects)
{
    Walk walk = start;
    walk_line(&walk, line);
    walk_command(&walk, words);
    *effects = walk.effects;
    if (walk.has_failed || !walk.has_guesses)
        return !walk.has_failed;

    /* The line has been read whole by now, so this walk may stop short. */
    walk = start;
    walk.is_guessing = true;
    walk.effects = *effects;
    walk_line(&walk, line);
    walk_command(&walk, words);
    *effects = walk.effects;
    return true;
}

bool shell_line_effects(Arena *arena, const Host *host, Str folder, Str line, EffectList *effects,
                        Error *error)
{
    return collect_effects(begin_walk(arena, host, folder, error), line, (StrList){0}, effects);
}

bool shell_argv_effects(Arena *arena, const Host *host, Str folder, StrList argv,
                        EffectList *effects, Error *error)
{
    return collect_effects(begin_walk(arena, host, folder, error), STR_EMPTY, argv, effects);
}

bool shell_rough_effects(Arena *arena, const Host *host, Str folder, Str line, EffectList *effects)
{
    Walk walk = begin_walk(arena, host, folder, NULL);
    walk_line_roughly(&walk, line);
    *effects = walk.effects;
    return !walk.has_failed && str_find_char(line, '\0') == STR_NOT_FOUND;
}
