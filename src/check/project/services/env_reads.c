#include "check/project/services/env_reads.h"

#include "base/ascii.h"
#include "check/project/services/packages.h"
#include "formats/dotenv.h"
#include "platform/path.h"

enum { MOST_UNLISTED = 64 };

/* The first words of variables that a system, a CI service, a host or a launcher sets. */
static const char provided_words[] =
    "ACTIONS APPDATA BUILD BUNDLE CARGO CI CONDA DISPLAY GITHUB GITLAB GOPATH HOME HOSTNAME INPUT "
    "KUBERNETES LAMBDA LANG LOCALAPPDATA LOGNAME NODE OUT PATH PWD PYTHONPATH READTHEDOCS RUNNER "
    "SHELL SYSTEMROOT TEMP TERM TMP TMPDIR USER USERNAME USERPROFILE VERCEL VIRTUAL WINDIR XDG";

/* A variable is written as `before` NAME `after`, perhaps in quotes. */
static const struct {
    const char *files;
    const char *before;
    const char *after;
    bool takes_blank;
} settings[] = {
    {"prisma/schema.prisma schema.prisma prisma/schema/schema.prisma prisma.config.ts", "env(",
     ")"},
    {SPRING_SETTINGS " src/main/resources/bootstrap.yml src/main/resources/bootstrap.properties",
     "${", "}", .takes_blank = true},
};

/* A total order, so that the result does not depend on which read was seen first. */
static bool env_read_outweighs(const VariableRead *left, const VariableRead *right)
{
    if (left->reliance != right->reliance)
        return left->reliance > right->reliance;
    if (left->takes_blank != right->takes_blank)
        return right->takes_blank;
    int order = str_compare(left->file, right->file);
    return order ? order < 0 : left->line < right->line;
}

static bool is_provided(Str name)
{
    Str first;
    str_cut(name, "_", &first, NULL);
    return str_is_one_of(first, provided_words);
}

static Str folder_of(const Project *project, Str file)
{
    Str folder = path_parent(file);
    while (folder.length && !str_list_contains(project->folders, folder))
        folder = path_parent(folder);
    return folder;
}

static void add_unlisted(Arena *arena, Project *project, const VariableRead *read)
{
    Need need = {.kind = NEED_ENV,
                 .subject = read->name,
                 .source = {read->file, read->line},
                 .folder = folder_of(project, read->file),
                 .variable = {.may_be_empty = read->takes_blank, .read = *read}};
    LIST_PUSH(arena, &project->needs, need);
}

void env_reads_apply(Arena *arena, Project *project, VariableReadList reads)
{
    Map weightiest = {0}, listed = {0};
    FOR_EACH (VariableRead, read, reads) {
        void **slot = map_slot(arena, &weightiest, read->name);
        if (!*slot || env_read_outweighs(read, *slot))
            *slot = read;
    }
    FOR_EACH (Need, need, project->needs) {
        const VariableRead *read = map_get(&weightiest, need->subject);
        if (need->kind != NEED_ENV || !read)
            continue;
        *map_slot(arena, &listed, need->subject) = project;
        if (env_read_outweighs(read, &need->variable.read))
            need->variable.read = *read;
    }

    /* In a container, its image or compose may set them. */
    size_t room = project->way == WAY_DOCKER ? 0 : MOST_UNLISTED;
    FOR_EACH (const VariableRead, read, reads) {
        if (!room || read->reliance != RELIANCE_AT_START || is_provided(read->name) ||
            map_get(&weightiest, read->name) != read || map_get(&listed, read->name))
            continue;
        add_unlisted(arena, project, read);
        room--;
    }
}

static void read_settings(const Reader *reader, size_t row, Str file, VariableReadList *reads)
{
    Str rest = STR_EMPTY, line;
    reader_text(reader, file, &rest);
    for (int number = 1; str_next_line(&rest, &line); number++) {
        /* Spring's later documents are for other profiles. */
        if (number > 1 && (str_starts_with(line, "---") || str_starts_with(line, "#---")))
            return;
        line = str_trim(line);
        if (str_starts_with(line, "#") || str_starts_with(line, "//"))
            continue;
        while (str_cut(line, settings[row].before, NULL, &line)) {
            str_take_while(&line, ascii_is_quote);
            Str name = str_take_while(&line, dotenv_is_conventional_byte);
            str_take_while(&line, ascii_is_quote);
            if (!ascii_is_upper(str_at(name, 0)) || !str_take_prefix(&line, settings[row].after))
                break; /* what follows may be its default */
            LIST_PUSH(
                reader->arena, reads,
                (VariableRead){name, RELIANCE_AT_START, settings[row].takes_blank, file, number});
        }
    }
}

void env_reads_in_settings(const Reader *reader, Str folder, VariableReadList *reads)
{
    for (size_t row = 0; row < COUNT_OF(settings); row++)
        for (Str rest = str_from(settings[row].files), name; str_next_word(&rest, &name);)
            if (reader_has(reader, folder, str_to_c(reader->arena, name)))
                read_settings(reader, row, path_join(reader->arena, folder, name), reads);
}
