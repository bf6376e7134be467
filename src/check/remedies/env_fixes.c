#include "check/remedies/env_fixes.h"

#include "base/buffer.h"
#include "platform/path.h"

#include <stdlib.h>

/* Each missing key's finding repeats the command. */
enum { LINE_SCRIPT_LIMIT = 400 };

static const EnvFile *find_file(const EnvFolder *folder, Str path)
{
    FOR_EACH (const EnvFile, file, folder->files)
        if (str_equal(file->path, path))
            return file;
    return NULL;
}

/* Wrangler alone reads this file, and while it exists no other. */
static bool is_wranglers(Str path)
{
    return str_is(path_name(path), ".dev.vars");
}

Str env_fix_destination(Arena *arena, const EnvFolder *folder, const EnvFile *example)
{
    Str target = example ? example->target : path_join(arena, folder->path, STR(".env"));
    const EnvFile *existing = find_file(folder, target);
    if (existing && !existing->is_private)
        return str_concat(arena, target, STR(".local"));
    if (existing)
        return existing->shared_reason ? path_join(arena, folder->path, STR(".env.local")) : target;
    FOR_EACH (const EnvFile, file, folder->files)
        if (file->is_private && !file->shared_reason &&
            is_wranglers(file->path) == is_wranglers(target))
            return file->path;
    return target;
}

/* A sed script that prints the lines of the missing entries: "2,4p;9p". */
static Str line_script(Arena *arena, const EnvFile *example, NeedSelection missing)
{
    Buffer script = {.arena = arena};
    for (size_t index = 0; index < missing.count;) {
        const DotenvEntry *entry = dotenv_find(&example->dotenv, missing.items[index++]->subject);
        int first = entry->line, last = entry->last_line;
        for (; index < missing.count; index++) {
            entry = dotenv_find(&example->dotenv, missing.items[index]->subject);
            if (entry->line != last + 1)
                break;
            last = entry->last_line;
        }
        buffer_format(&script, "%s%d", script.length ? ";" : "", first);
        if (last != first)
            buffer_format(&script, ",%d", last);
        buffer_add_char(&script, 'p');
    }
    return buffer_text(&script);
}

/* An awk condition for the lines of that script's output at which an entry starts. */
static Str start_condition(Arena *arena, const EnvFile *example, NeedSelection missing)
{
    Buffer condition = {.arena = arena};
    int printed = 0;
    for (size_t index = 0; index < missing.count; index++) {
        const DotenvEntry *entry = dotenv_find(&example->dotenv, missing.items[index]->subject);
        int length = entry->last_line - entry->line + 1;
        if (length > 1)
            buffer_format(&condition, "%s(FNR<=%d||FNR>%d)", condition.length ? "&&" : "",
                          printed + 1, printed + length);
        printed += length;
    }
    return buffer_text(&condition);
}

static int compare_lines(const void *left_item, const void *right_item)
{
    const Need *left = *(const Need *const *)left_item, *right = *(const Need *const *)right_item;
    const Dotenv *dotenv = &left->variable.example->dotenv;
    return dotenv_find(dotenv, left->subject)->line - dotenv_find(dotenv, right->subject)->line;
}

/* Lines are copied as bytes, and a link could lead to any file of the user's. */
static bool can_append(const EnvFile *example, const EnvFile *destination)
{
    return example->encoding == ENCODING_UTF8 && example->dotenv.is_plain &&
           (!destination || (destination->encoding != ENCODING_UTF16 && !destination->is_link &&
                             !destination->dotenv.fault));
}

Remedy env_fix_copy(const CheckContext *check, Str example, Str destination, Stage stage)
{
    Arena *arena = check->arena;
    Str from = check_quote_file(check, example);
    Str to = check_quote_file(check, destination);
    bool is_posix = host_shell(check->host) == SHELL_POSIX;
    /* A script needs the test, since some systems' `cp -n` fails where it has nothing to do. */
    Str path = path_join(arena, check->project->root, destination);
    if (is_posix && !check->writer->is_script && file_link_status(arena, path).kind == FILE_MISSING)
        return remedy_run(stage, str_format(arena, "cp -n %.*s %.*s", STR_ARG(from), STR_ARG(to)));
    Remedy copy = remedy_run(
        stage, str_format(arena, is_posix ? "cp %.*s %.*s" : "Copy-Item -LiteralPath %.*s %.*s",
                          STR_ARG(from), STR_ARG(to)));
    copy.unless = writer_test_exists(check->writer, to);
    /* Some systems' cp follows a link that leads nowhere yet. */
    if (is_posix)
        copy.unless = str_format(arena, "%.*s || [ -L %.*s ]", STR_ARG(copy.unless), STR_ARG(to));
    return copy;
}

bool env_fix_append(const CheckContext *check, const EnvFolder *folder, NeedSelection missing,
                    Str destination, Remedy *remedy)
{
    Arena *arena = check->arena;
    const EnvFile *example = missing.items[0]->variable.example;
    if (host_shell(check->host) != SHELL_POSIX ||
        !can_append(example, find_file(folder, destination)))
        return false;
    /* A repeated key's last line is the one that counts, and sed prints in the file's order. */
    NeedSelection sorted = {0};
    for (size_t index = 0; index < missing.count; index++)
        LIST_PUSH(arena, &sorted, missing.items[index]);
    qsort(sorted.items, sorted.count, sizeof(const Need *), compare_lines);

    Str script = line_script(arena, example, sorted);
    Str starts = start_condition(arena, example, sorted);
    if (script.length + starts.length > LINE_SCRIPT_LIMIT)
        return false;
    Stage stage = example->is_link ? STAGE_PERSON : STAGE_VARIABLES;
    Str to = check_quote_file(check, destination);
    if (!check->writer->is_script) {
        *remedy = remedy_run(
            stage, str_format(arena, "{ echo; sed -n '%.*s' %s; } >> %.*s", STR_ARG(script),
                              check_quote_file(check, example->path).data, STR_ARG(to)));
        return true;
    }

    /* A script is run again, so awk passes on only the keys that the file still lacks. It would
     * take a path with `=` in it for an assignment, so it runs in the folder. */
    Str name = path_name(destination);
    Str from =
        quote_word(arena, SHELL_POSIX, str_concat(arena, STR("./"), path_name(example->path)));
    *remedy = remedy_run_in(
        stage, folder->path,
        str_format(arena,
                   "sed -n '%.*s' %.*s | awk -F'[=:]' '{k=$1; gsub(/^ *export |[ \\t]/,\"\",k)} "
                   "!new{has[k]+=(NF>1); next} %.*s{add=!has[k]} add&&!n++{print \"\"} add' "
                   "%.*s new=1 - >> %.*s",
                   STR_ARG(script), STR_ARG(from), STR_ARG(starts), STR_ARG(name), STR_ARG(name)));
    remedy->unless = str_format(arena, "[ -L %.*s ]", STR_ARG(to));
    return true;
}

Remedy env_fix_encoding(const CheckContext *check, const EnvFile *file)
{
    Arena *arena = check->arena;
    Str path = check_quote_file(check, file->path);
    if (file->is_link || host_shell(check->host) != SHELL_POSIX)
        return check_edit(check, STAGE_PERSON, file->path, 0);
    if (file->encoding == ENCODING_UTF8_BOM)
        return remedy_run(STAGE_PERSON, str_format(arena, "perl -i -pe 's/^\\xEF\\xBB\\xBF//' %.*s",
                                                   STR_ARG(path)));
    /* The first test keeps a second run from converting the converted file. */
    return remedy_run(
        STAGE_PERSON,
        str_format(arena,
                   "(! iconv -f UTF-8 -t UTF-8 %.*s >/dev/null 2>&1 && "
                   "text=$(iconv -f UTF-16 -t UTF-8 %.*s) && printf '%%s\\n' \"$text\" > %.*s)",
                   STR_ARG(path), STR_ARG(path), STR_ARG(path)));
}
