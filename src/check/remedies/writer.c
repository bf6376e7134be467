#include "check/remedies/writer.h"

#include "platform/path.h"

#define APT_LISTS "/var/lib/apt/lists"

/* Debian's mirrors drop a package within days of its replacement. */
enum { INDEX_AGE_LIMIT_SECONDS = 24 * 60 * 60 };

static bool has_stale_index(Arena *arena, const Host *host, bool is_script)
{
    FolderEntryList lists = {0};
    if (host->os != OS_LINUX || !folder_list(arena, STR(APT_LISTS), &lists, NULL))
        return false;
    /* The lists bear their server's dates, and the folder that of the last download. */
    FOR_EACH (const FolderEntry, list, lists)
        if (str_contains(list->name, "_Packages"))
            return is_script && host->now - file_status(arena, STR(APT_LISTS)).modified >
                                    INDEX_AGE_LIMIT_SECONDS;
    return true;
}

static const char *find_elevator(const Host *host, Locator *locator)
{
    static const char *const programs[] = {"sudo", "doas"};
    if (host->is_administrator || host->os == OS_WINDOWS)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const Copy *copy = locate(locator, str_from(programs[i]))->on_path;
        if (copy && !copy->hazard)
            return programs[i];
    }
    return "su";
}

Writer writer_create(Arena *arena, const Host *host, Locator *locator, Str root, bool is_script)
{
    return (Writer){
        .arena = arena,
        .host = host,
        .root = root,
        .is_script = is_script,
        .elevator = find_elevator(host, locator),
        .has_stale_index = has_stale_index(arena, host, is_script),
    };
}

static bool is_posix(const Writer *writer)
{
    return host_shell(writer->host) == SHELL_POSIX;
}

static const char *quote(const Writer *writer, Str word)
{
    return quote_word(writer->arena, host_shell(writer->host), word).data;
}

Str writer_quote_file(const Writer *writer, Str file)
{
    Arena *arena = writer->arena;
    Str path = path_absolute(arena, writer->root, file);
    if (!writer->is_script)
        path = path_below(writer->host->working_directory, path);
    /* Quoting does not stop a program from taking these for options. */
    if (!path.length || str_starts_with(path, "-") || str_starts_with(path, "+"))
        path = path_join(arena, STR("."), path);
    return str_from(quote(writer, path_to_native(arena, path)));
}

Str writer_elevate(const Writer *writer, Str command)
{
    if (!writer->elevator)
        return command;
    /* Without the dash, Debian's su leaves /usr/sbin off PATH, and dpkg fails. */
    if (strcmp(writer->elevator, "su") == 0)
        return str_format(writer->arena, "su - root -c %s", quote(writer, command));
    return str_format(writer->arena, "%s %.*s", writer->elevator, STR_ARG(command));
}

Str writer_test_exists(const Writer *writer, Str word)
{
    return str_format(writer->arena,
                      is_posix(writer) ? "[ -e %.*s ]" : "Test-Path -LiteralPath %.*s",
                      STR_ARG(word));
}

static Str set_command(const Writer *writer, const Remedy *remedy)
{
    Arena *arena = writer->arena;
    if (is_posix(writer) && remedy->text.length)
        return str_format(arena, "export %s=%s", quote(writer, remedy->variable),
                          quote(writer, remedy->text));
    if (is_posix(writer))
        return str_format(arena, "unset %s", quote(writer, remedy->variable));
    const char *item = quote(writer, str_concat(arena, STR("Env:"), remedy->variable));
    if (remedy->text.length)
        return str_format(arena, "Set-Item %s %s", item, quote(writer, remedy->text));
    return str_format(arena, "Set-Item %s $null", item);
}

static Str prepend_command(const Writer *writer, const Remedy *remedy)
{
    Arena *arena = writer->arena;
    if (str_is(remedy->variable, "PATH"))
        return locate_path_command(arena, writer->host, remedy->text);
    const char *name = str_to_c(arena, remedy->variable);
    const char *folder = quote(writer, path_to_native(arena, remedy->text));
    if (is_posix(writer))
        return str_format(arena, "export %s=%s\"${%s:+:$%s}\"", name, folder, name, name);
    return str_format(arena, "Set-Item Env:%s (@((Write-Output %s), $env:%s) -join ';')", name,
                      folder, name);
}

static Str plain_command(const Writer *writer, const Remedy *remedy)
{
    switch (remedy->kind) {
    case REMEDY_INSTALL:
        return str_format(writer->arena, "%s %.*s", installer_commands[remedy->installer].install,
                          STR_ARG(remedy->text));
    case REMEDY_SET:
        return set_command(writer, remedy);
    case REMEDY_PREPEND:
        return prepend_command(writer, remedy);
    case REMEDY_TELL:
        return str_concat(writer->arena, STR("# "), remedy->text);
    default:
        return remedy->text;
    }
}

static Str in_folder(const Writer *writer, Str folder, Str command)
{
    Str place = writer_quote_file(writer, folder);
    if (str_is(place, "."))
        return command;
    const char *form = "(cd %.*s && %.*s)";
    if (!is_posix(writer))
        form =
            writer->is_script
                ? "Push-Location -LiteralPath %.*s -ErrorAction Stop; try { %.*s } finally { Pop-Location }"
                : "Push-Location -LiteralPath %.*s; %.*s; Pop-Location";
    return str_format(writer->arena, form, STR_ARG(place), STR_ARG(command));
}

static Str test_if_done(const Writer *writer, const Remedy *remedy)
{
    const char *test = installer_commands[remedy->installer].test_installed;
    if (remedy->kind == REMEDY_INSTALL && writer->is_script && test)
        return str_replace(writer->arena, str_from(test), "{}", remedy->text);
    return remedy->unless;
}

static Str command_of(const Writer *writer, const Remedy *remedy)
{
    Arena *arena = writer->arena;
    Str command = plain_command(writer, remedy);
    if (remedy->needs_administrator)
        command = writer_elevate(writer, command);
    bool can_fail = remedy->kind == REMEDY_RUN || remedy->kind == REMEDY_INSTALL;
    if (writer->is_script && !is_posix(writer) && can_fail && !remedy->may_fail &&
        remedy->stage < STAGE_PERSON)
        command = str_concat(arena, command, STR("; if (-not $?) { return }"));
    if (remedy->is_in_project)
        command = in_folder(writer, remedy->folder, command);
    if (remedy->may_fail && writer->is_script && is_posix(writer))
        command = str_format(arena, "{ %.*s || true; }", STR_ARG(command));
    Str test = test_if_done(writer, remedy);
    if (test.length)
        command =
            str_format(arena, is_posix(writer) ? "{ %.*s || %.*s; }" : "if (-not (%.*s)) { %.*s }",
                       STR_ARG(test), STR_ARG(command));
    return command;
}

static bool goes_with(const Remedy *first, const Remedy *other)
{
    return remedy_is_system_package(first) && remedy_is_system_package(other) &&
           first->installer == other->installer && !installer_commands[first->installer].takes_one;
}

static Str join_packages(Arena *arena, Str earlier, Str more)
{
    StrList packages = str_words(arena, earlier);
    for (Str package; str_next_word(&more, &package);)
        str_list_add_once(arena, &packages, package);
    StrList kept = {0};
    FOR_EACH (const Str, package, packages)
        if (!package_gives_way(*package, packages))
            LIST_PUSH(arena, &kept, *package);
    return str_join(arena, kept, " ");
}

static RemedyList merge_packages(Arena *arena, RemedyList remedies)
{
    RemedyList merged = {0};
    FOR_EACH (const Remedy, remedy, remedies) {
        size_t index = 0;
        while (index < merged.count && !goes_with(&merged.items[index], remedy))
            index++;
        if (index == merged.count) {
            LIST_PUSH(arena, &merged, *remedy);
            continue;
        }
        merged.items[index].text = join_packages(arena, merged.items[index].text, remedy->text);
    }
    return merged;
}

StrList writer_commands(const Writer *writer, RemedyList remedies)
{
    Arena *arena = writer->arena;
    StrList commands = {0};
    RemedyList merged = merge_packages(arena, remedies);
    FOR_EACH (const Remedy, remedy, merged) {
        if (remedy->kind == REMEDY_INSTALL && remedy->installer == INSTALLER_APT &&
            writer->has_stale_index)
            str_list_add_once(arena, &commands, writer_elevate(writer, STR("apt-get update")));
        LIST_PUSH(arena, &commands, command_of(writer, remedy));
    }
    return commands;
}
