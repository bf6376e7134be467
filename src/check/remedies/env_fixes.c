#include "check/remedies/env_fixes.h"

#include "base/buffer.h"
#include "platform/path.h"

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
    if (existing)
        return existing->shared_reason ? path_join(arena, folder->path, STR(".env.local")) : target;
    FOR_EACH (const EnvFile, file, folder->files)
        if (file->is_private && !file->shared_reason &&
            is_wranglers(file->path) == is_wranglers(target))
            return file->path;
    return target;
}

static bool has_any_file(const EnvFolder *folder)
{
    return folder->files.count || (folder->outer && folder->outer->files.count);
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

/* Lines are copied as bytes, and a link could lead to any file of the user's. */
static bool can_append(const EnvFile *example, const EnvFile *destination)
{
    return example->encoding == ENCODING_UTF8 && example->dotenv.is_plain &&
           (!destination || (destination->encoding != ENCODING_UTF16 && !destination->is_link &&
                             !destination->dotenv.fault));
}

Str env_fix_copy_file(const CheckContext *check, Str example, Str destination)
{
    Str from = check_quote_file(check, example);
    Str to = check_quote_file(check, destination);
    if (host_shell(check->host) == SHELL_POSIX)
        return str_format(check->arena, "cp -n %.*s %.*s", STR_ARG(from), STR_ARG(to));
    return str_format(
        check->arena,
        "if (-not (Test-Path -LiteralPath %.*s)) { Copy-Item -LiteralPath %.*s %.*s }", STR_ARG(to),
        STR_ARG(from), STR_ARG(to));
}

Str env_fix_copy(const CheckContext *check, const EnvFolder *folder, NeedSelection missing)
{
    Arena *arena = check->arena;
    const EnvFile *example = missing.items[0]->variable.example;
    if (!example)
        return STR_EMPTY;
    Str destination = env_fix_destination(arena, folder, example);
    Str from = check_quote_file(check, example->path);
    Str to = check_quote_file(check, destination);
    bool is_posix = host_shell(check->host) == SHELL_POSIX;

    /* A whole copy beside or below another file could hide the values in that one. */
    if (!has_any_file(folder))
        return env_fix_copy_file(check, example->path, destination);
    if (!is_posix || !can_append(example, find_file(folder, destination)))
        return STR_EMPTY;
    Str script = line_script(arena, example, missing);
    return str_format(arena, "{ echo; sed -n '%.*s' %.*s; } >> %.*s", STR_ARG(script),
                      STR_ARG(from), STR_ARG(to));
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
