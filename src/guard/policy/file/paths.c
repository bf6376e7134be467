/* The entries of `files`, and of `network.sockets`. */
#include "guard/policy/file/short_form.h"

#include "formats/dotenv.h"
#include "formats/gitignore.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

/* Each is repeated in the rule of every entry before it. */
enum { EXCEPTION_LIMIT = 32 };

typedef struct Pattern {
    const char *top; /* the folder that it starts from, in CEL */
    Str folder;      /* the same, as it is in this run */
    Str glob;        /* for path_matches; empty for the folder itself */
    bool is_exception;
    bool is_projects;
} Pattern;

typedef LIST(Pattern) PatternList;

static bool has_wildcard(Str glob)
{
    return str_contains_any(glob, "* ? [");
}

static Pattern absolute_pattern(Arena *arena, Str path)
{
    Str root = str_slice(path, 0, path_root_length(path));
    return (Pattern){quoted(arena, root), root, str_skip(path, root.length - 1)};
}

static bool read_start(const Reader *reader, Item item, Pattern *pattern)
{
    const PolicyUse *use = reader->use;
    Str text = item.text;
    bool is_exception = str_take_prefix(&text, "!");
    if (str_at(text, 0) == '$' || str_at(text, 0) == '%')
        return reader_fail(reader, item.value, "variables are not expanded; the home folder is ~");
    if (use->host->os == OS_WINDOWS ? str_contains(text, "\\") : str_starts_with(text, "~\\"))
        return reader_fail(reader, item.value, "folders are separated by '/' on every system");
    if (str_take_prefix(&text, "~")) {
        if (text.length && text.data[0] != '/')
            return reader_fail(reader, item.value,
                               "'~' is your own home, and takes a '/'; write ./~ for such a name");
        *pattern = (Pattern){"home", use->run_context->home.written, text};
    } else if (path_is_absolute(text)) {
        *pattern = absolute_pattern(reader->arena, text);
    } else if (!text.length) {
        return reader_fail(reader, item.value, "'!' needs a pattern after it");
    } else {
        if (str_is(text, ".") || str_starts_with(text, "./"))
            text = str_skip(text, 1);
        *pattern = (Pattern){"project_dir", use->project.written, text, .is_projects = true};
    }
    pattern->is_exception = is_exception;
    return true;
}

/* As .gitignore has it, a slash before the end ties a pattern to its folder. */
static bool read_pattern(const Reader *reader, Item item, Pattern *pattern)
{
    Arena *arena = reader->arena;
    if (!read_start(reader, item, pattern))
        return false;
    Str rest = pattern->glob;
    bool needs_folder = str_take_suffix(&rest, "/");
    Buffer glob = {.arena = arena};
    if (!str_contains(rest, "/") && !str_is(rest, "..")) {
        buffer_add(&glob, rest);
        rest = STR_EMPTY;
    }
    for (Str name; str_next_field(&rest, '/', &name);) {
        bool only_climbs = !glob.length || str_ends_with(buffer_text(&glob), "/..");
        if (str_is(name, "..") && !(pattern->is_projects && only_climbs))
            return reader_fail(reader, item.value, "'..' can stand only at the start of a pattern");
        if (name.length && !str_is(name, "."))
            buffer_format(&glob, "/%.*s", STR_ARG(name));
    }
    buffer_add_c(&glob, needs_folder && glob.length ? "/" : "");
    pattern->glob = buffer_text(&glob);
    if (str_contains(pattern->glob, "{") && str_contains(pattern->glob, ",") &&
        !str_contains(pattern->glob, "\\{"))
        return reader_fail(reader, item.value, "braces are not expanded; list each pattern");
    return gitignore_is_valid(pattern->glob) ||
           reader_fail(reader, item.value,
                       "the pattern has a '[' that is not closed, or ends in '\\'");
}

static Str test_of(Arena *arena, Pattern pattern)
{
    if (!pattern.glob.length)
        return str_format(arena, "path_within(dest_path, %s)", pattern.top);
    return str_format(arena, "path_matches(dest_path, %s, %s)", pattern.top,
                      quoted(arena, pattern.glob));
}

static Str example_of(Arena *arena, Pattern pattern, Str folder)
{
    Str name = glob_example(arena, pattern.glob);
    str_take_prefix(&name, "/");
    return path_absolute(arena, folder, name);
}

/* ".env*" is about secrets, and its writer would not miss them in a template. */
static bool spares_templates(Arena *arena, const ListKind *kind, Pattern pattern)
{
    Str name = path_name(pattern.glob);
    return kind->ruling == RULING_DENY && str_contains(str_from(kind->accesses), "read") &&
           has_wildcard(name) && str_contains(name, ".env") &&
           !dotenv_is_template(glob_example(arena, name));
}

static Str guard_of(Arena *arena, const ListKind *kind)
{
    if (!kind->accesses)
        return STR("dest_scheme == \"unix\"");
    Str accesses = str_replace(arena, str_from(kind->accesses), " ", STR("\", \""));
    return str_format(arena, "access in [\"%s\"]", accesses.data);
}

static Meaning meaning_of(Arena *arena, const ListKind *kind, Pattern pattern, PatternList later)
{
    Buffer condition = {.arena = arena};
    buffer_format(&condition, "%s && %s", guard_of(arena, kind).data, test_of(arena, pattern).data);
    if (spares_templates(arena, kind, pattern)) {
        const char *words = str_replace(arena, STR(DOTENV_TEMPLATE_WORDS), " ", STR("|")).data;
        buffer_format(
            &condition,
            " && !dest_path.matches(r\"\\.env[^/]*[._-](%s)(\\.[^/]*)?$|[/._-](%s)\\.env$\")",
            words, words);
    }
    FOR_EACH (const Pattern, exception, later)
        buffer_format(&condition, " && !%s", test_of(arena, *exception).data);

    Meaning meaning = {buffer_text(&condition)};
    Str below = pattern.glob;
    while (str_starts_with(below, "/../") || str_is(below, "/.."))
        below = str_skip(below, strlen("/.."));
    glob_add_clues(arena, below, &meaning.clues);
    Action *example = &meaning.examples.one;
    example->path = example_of(arena, pattern, pattern.folder);
    if (kind->accesses) {
        example->type = STR(ACTION_FILE_ACCESS);
        example->access =
            str_starts_with(str_from(kind->accesses), "read") ? ACCESS_READ : ACCESS_WRITE;
    } else {
        example->type = STR(ACTION_NETWORK_CONNECT);
        example->scheme = STR("unix");
        example->domain = STR("localhost");
    }
    if (pattern.glob.length && pattern.glob.data[0] != '/') {
        meaning.examples.other = *example;
        meaning.examples.other.path =
            example_of(arena, pattern, path_join(arena, pattern.folder, STR("deeper")));
    }
    return meaning;
}

/* The start of a tied pattern that names one place. Empty when there is none. */
static Str plain_start(Pattern pattern)
{
    Str glob = pattern.glob;
    str_take_suffix(&glob, "/");
    while (str_contains_any(glob, "* ? [ \\"))
        glob = str_slice(glob, 0, str_contains(glob, "/") ? str_find_last_char(glob, '/') : 0);
    return str_starts_with(glob, "/") ? glob : STR_EMPTY;
}

static Str place_of(Arena *arena, Str folder, Str start)
{
    return path_absolute(arena, folder, str_skip(start, 1));
}

/* To write in ~/a/b, a program must be able to make ~/a. */
static void allow_making_parents(Reader *reader, const ListKind *kind, Item item, Str place)
{
    Arena *arena = reader->arena;
    for (Str above = path_parent(place);
         path_is_absolute(above) && file_link_status(arena, above).kind == FILE_MISSING &&
         map_add(arena, &reader->once, above);
         above = path_parent(above)) {
        Meaning meaning = {
            str_format(arena, "access == \"write\" && action_name == \"mkdir\" && dest_path == %s",
                       quoted(arena, above)),
            .examples.one = {
                .type = STR(ACTION_FILE_ACCESS), .access = ACCESS_WRITE, .path = above}};
        LIST_PUSH(arena, &meaning.clues, above);
        add_entry(reader, kind, item, meaning)->text = STR_EMPTY;
    }
}

/* An action must be allowed under its real name too. The last link is not followed, nor any in the
 * project: a run or a clone could have put it there, to widen the next run. */
static void allow_real_name(Reader *reader, const ListKind *kind, Item item, Pattern pattern,
                            PatternList later)
{
    Arena *arena = reader->arena;
    Str start = plain_start(pattern);
    Str place = place_of(arena, pattern.folder, start);
    if (!start.length || !pattern.folder.length)
        return;
    if (kind->accesses && str_starts_with(str_from(kind->accesses), "write"))
        allow_making_parents(reader, kind, item, place);
    if (file_link_status(arena, place).kind == FILE_LINK) {
        Action target = meaning_of(arena, kind, pattern, later).examples.one;
        target.path = str_concat(arena, file_name_resolve(arena, STR_EMPTY, place, false),
                                 str_skip(target.path, place.length));
        LIST_PUSH(arena, &reader->links, (ListedLink){item, reader->file, target});
    }
    if (pattern.is_projects)
        return;
    Str real = file_name_resolve(arena, STR_EMPTY, place, true);
    Str top = file_name_resolve(arena, STR_EMPTY, pattern.folder, false);
    if (str_equal(real, place_of(arena, top, start)))
        return;
    Pattern resolved = absolute_pattern(arena, gitignore_escape(arena, real));
    resolved.glob = str_concat(arena, resolved.glob, str_skip(pattern.glob, start.length));
    add_entry(reader, kind, item, meaning_of(arena, kind, resolved, later))->text = STR_EMPTY;
}

/* In a .gitignore, "/migrations" would be the project's. */
static void warn_of_gitignore_habit(const Reader *reader, Item item, Pattern pattern)
{
    Arena *arena = reader->arena;
    Str start = plain_start(pattern);
    if (item.text.data[0] == '/' && start.length &&
        file_link_status(arena, start).kind == FILE_MISSING &&
        file_link_status(arena, place_of(arena, reader->use->project.written, start)).kind !=
            FILE_MISSING)
        reader_warn(reader, item.value->line, item.value->column,
                    "'%.*s' starts at the root of the disk; for the project's, write '.%.*s'",
                    STR_ARG(item.text), STR_ARG(item.text));
}

bool read_paths(Reader *reader, const ListKind *kind, const Member *list, ItemList items)
{
    Arena *arena = reader->arena;
    Pattern *patterns = ARENA_ARRAY(arena, Pattern, items.count);
    PatternList exceptions = {0};
    for (size_t i = 0; i < items.count; i++) {
        if (!read_pattern(reader, items.items[i], &patterns[i]))
            return false;
        if (patterns[i].is_exception && i == 0)
            return reader_fail(
                reader, items.items[i].value,
                "'!' makes an exception to the entries before it, and there is none");
        if (patterns[i].is_exception)
            LIST_PUSH(arena, &exceptions, patterns[i]);
    }
    if (exceptions.count > EXCEPTION_LIMIT)
        return reader_fail(reader, list->value, "a list can have at most %d entries with '!'",
                           EXCEPTION_LIMIT);
    for (size_t i = 0; i < items.count; i++) {
        if (patterns[i].is_exception) {
            exceptions = (PatternList){exceptions.items + 1, exceptions.count - 1};
            continue;
        }
        add_entry(reader, kind, items.items[i], meaning_of(arena, kind, patterns[i], exceptions));
        warn_of_gitignore_habit(reader, items.items[i], patterns[i]);
        if (kind->ruling == RULING_ALLOW)
            allow_real_name(reader, kind, items.items[i], patterns[i], exceptions);
    }
    return true;
}

bool read_sockets(Reader *reader, const ListKind *kind, const Member *list, ItemList items)
{
    Arena *arena = reader->arena;
    ItemList paths = {0};
    FOR_EACH (const Item, item, items) {
        if (item->text.data[0] != '@') {
            LIST_PUSH(arena, &paths, *item);
            continue;
        }
        Meaning meaning = {str_format(arena, "dest_scheme == \"unix\" && dest_path == %s",
                                      quoted(arena, item->text)),
                           .examples.one = {.type = STR(ACTION_NETWORK_CONNECT),
                                            .path = item->text,
                                            .scheme = STR("unix"),
                                            .domain = STR("localhost")}};
        add_entry(reader, kind, *item, meaning);
    }
    return read_paths(reader, kind, list, paths);
}
