#include "guard/policy/action.h"

#include "formats/address.h"
#include "formats/url.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "shell/effects.h"

/* Beyond any system's limit, and it bounds the work of resolving. */
enum { PATH_LENGTH_LIMIT = 32 * 1024 };

static const char *const access_names[] = {"", "read", "write", "delete"};

Str access_name(Access access)
{
    return str_from(access_names[access]);
}

Access access_from_name(Str name)
{
    for (size_t i = 0; i < COUNT_OF(access_names); i++) {
        if (str_is(name, access_names[i]))
            return (Access)i;
    }
    return ACCESS_NONE;
}

bool source_is_agent(Str source)
{
    return source.length && !str_is_one_of(source, "python node proxy sdk " SOURCE_KERNEL);
}

bool source_is_hook(Str source)
{
    return str_is_one_of(source, "python node");
}

typedef struct Normalizer {
    Arena *arena;
    const Host *host;
    const ActionRequest *original;
    const ActionRequest *request; /* completed */
    EffectList more_files;
    Str line;
    StrList argv;
    ActionList *actions;
    Error *error;
} Normalizer;

static Action *add_action(const Normalizer *normalizer, Str type)
{
    ActionList *actions = normalizer->actions;
    LIST_PUSH(normalizer->arena, actions,
              (Action){.request = normalizer->original,
                       .type = type,
                       .line = normalizer->line,
                       .argv = normalizer->argv});
    return &actions->items[actions->count - 1];
}

static bool add_file(const Normalizer *normalizer, Effect file)
{
    Arena *arena = normalizer->arena;
    Os os = normalizer->host->os;
    if (str_find_char(file.subject, '\0') != STR_NOT_FOUND)
        return fail(arena, normalizer->error, "the path holds a NUL byte");
    if (file.subject.length > PATH_LENGTH_LIMIT)
        return fail(arena, normalizer->error, "the path is longer than %d bytes",
                    PATH_LENGTH_LIMIT);

    Str path = file_name_respell(arena, os, file.subject);
    Action *action = add_action(normalizer, STR(ACTION_FILE_ACCESS));
    action->access = file.access;
    action->replaces_tree = file.replaces_tree;
    action->target = action->path = path_absolute(arena, file.folder, path);
    action->resolved_path = file_name_resolve(arena, file.folder, path,
                                              file.keeps_last_link || file.access == ACCESS_DELETE);
    if (file_names_ignore_case(os))
        action->resolved_path = file_name_on_disk(arena, action->resolved_path, false);
    if (file.origin.length) {
        Str origin =
            file_name_resolve(arena, file.folder, file_name_respell(arena, os, file.origin), true);
        action->contents = file_link_status(arena, origin).kind == FILE_FOLDER ? origin : STR_EMPTY;
    }
    return true;
}

/* Agents' file tools expand "~" themselves; the system does not. */
static Str expand_home(const Normalizer *normalizer, Str path)
{
    Str home = normalizer->host->home;
    bool names_home = str_is(path, "~") || str_starts_with(path, "~/");
    if (!names_home || !home.length || str_is_one_of(normalizer->request->source, "python node"))
        return path;
    return str_concat(normalizer->arena, home, str_skip(path, 1));
}

static bool add_files(const Normalizer *normalizer)
{
    const ActionRequest *request = normalizer->request;
    bool renames = request->new_path.length > 0;
    Effect file = {.subject = expand_home(normalizer, request->path),
                   .folder = request->working_directory,
                   .access = renames ? ACCESS_DELETE : request->access,
                   .keeps_last_link = request->keeps_last_link || renames};
    file.origin = renames ? file.subject : STR_EMPTY;
    Effect reading = file;
    reading.access = ACCESS_READ;
    Effect arrival = file;
    arrival.subject = expand_home(normalizer, request->new_path);
    arrival.access = ACCESS_WRITE;
    arrival.replaces_tree = true;
    /* A rename also reads: the contents can be had afterwards under a name that no rule knows. */
    if (!add_file(normalizer, file) ||
        ((request->also_reads || renames) && !add_file(normalizer, reading)) ||
        (renames && !add_file(normalizer, arrival)))
        return false;
    FOR_EACH (const Effect, other, normalizer->more_files) {
        Effect placed = {.subject = expand_home(normalizer, other->subject),
                         .folder = file.folder,
                         .access = other->access};
        if (!add_file(normalizer, placed))
            return false;
    }
    return true;
}

static Action *add_place(const Normalizer *normalizer, Str type, const Url *url, Str ip)
{
    Address address;
    Action *action = add_action(normalizer, type);
    action->scheme = url->scheme;
    action->domain = url->host;
    action->port = url->port;
    action->ip = !ip.length && address_parse(url->host, &address) ? url->host : ip;
    Url place = {.host = url->host.length ? url->host : ip, .port = url->port};
    action->target = url_authority(normalizer->arena, &place);
    return action;
}

static bool add_url(const Normalizer *normalizer, Str type, Url url, Str ip)
{
    Arena *arena = normalizer->arena;
    if (str_is(url.scheme, "file"))
        return add_file(normalizer, (Effect){.subject = url_decode(arena, url.path),
                                             .folder = normalizer->request->working_directory,
                                             .access = ACCESS_READ});
    url.path = url_normalize_path(arena, url.path);
    Action *action = add_place(normalizer, type, &url, ip);
    action->path = action->resolved_path = url.path;
    action->target = action->url = url_text(arena, &url);
    return true;
}

static bool add_connection(const Normalizer *normalizer, Str type)
{
    Arena *arena = normalizer->arena;
    const ActionRequest *request = normalizer->request;
    Address address;
    if (request->ip.length && !address_parse(request->ip, &address))
        return fail(arena, normalizer->error, "the IP address is not valid");
    Str ip = request->ip.length ? address_text(arena, &address) : STR_EMPTY;
    Url named = {.scheme = str_lower(arena, request->scheme), .port = request->port};
    if (request->host.length &&
        !url_normalize_host(arena, request->host, &named.host, normalizer->error))
        return false;

    Str text = str_trim(request->url);
    Url url = {0};
    if (text.length && !str_starts_with(text, "data:") && !str_starts_with(text, "blob:")) {
        if (!str_contains(str_slice(text, 0, str_find_char(text, '?')), "://"))
            text = str_concat(arena, STR("https://"), text);
        if (!url_parse(arena, text, &url, normalizer->error) || !add_url(normalizer, type, url, ip))
            return false;
        /* A request that names two hosts is judged for both. */
        if (!named.host.length || str_equal(named.host, url.host))
            return true;
    }
    Action *action = add_place(normalizer, type, &named, ip);
    if (request->is_exact && request->path.length) {
        action->target = action->path = request->path;
        action->resolved_path = request->resolved_path;
    } else if (request->path.length) {
        action->path = action->resolved_path = url_normalize_path(arena, request->path);
        if (str_is(action->scheme, "unix"))
            action->target = request->path;
    }
    return true;
}

static bool add_effects(const Normalizer *normalizer, EffectList effects)
{
    Arena *arena = normalizer->arena;
    FOR_EACH (const Effect, effect, effects) {
        if (effect->kind != EFFECT_COMMAND)
            continue;
        Action *action = add_action(normalizer, STR(ACTION_COMMAND_EXEC));
        action->words = effect->words;
        action->command = file_name_of_program(arena, normalizer->host->os, effect->words.items[0]);
        action->target = quote_command(arena, SHELL_POSIX, effect->words);
    }
    if (!normalizer->actions->count)
        add_action(normalizer, STR(ACTION_COMMAND_EXEC));
    FOR_EACH (const Effect, effect, effects) {
        if (effect->kind == EFFECT_FILE && !add_file(normalizer, *effect))
            return false;
        Url url;
        Error unread = {0};
        if (effect->kind == EFFECT_CONNECTION &&
            url_parse_authority(arena, effect->subject, 0, &url, &unread))
            add_place(normalizer, STR(ACTION_NETWORK_CONNECT), &url, STR_EMPTY);
        if (effect->kind == EFFECT_URL && url_parse(arena, effect->subject, &url, &unread) &&
            !add_url(normalizer, STR(ACTION_HTTP_REQUEST), url, STR_EMPTY))
            return false;
        /* A variable for a host is left to the proxy, but this is a name that rules would miss. */
        if (unread.code == ERROR_CODE_UNMAPPED_NAME)
            normalizer->actions->items[normalizer->actions->count - 1].doubt = unread.cause;
    }
    return true;
}

static bool add_commands(Normalizer *normalizer, Str possible_line)
{
    Arena *arena = normalizer->arena;
    const ActionRequest *request = normalizer->request;
    Str folder = request->working_directory;
    StrList argv = {0};
    FOR_EACH (const Str, word, request->argv)
        LIST_PUSH(arena, &argv, !argv.count && request->program.length ? request->program : *word);

    EffectList effects;
    Error error;
    normalizer->argv = argv;
    normalizer->line = argv.count ? quote_command(arena, SHELL_POSIX, argv) : request->command_line;
    Str doubt = STR_EMPTY;
    if (argv.count ? !shell_argv_effects(arena, normalizer->host, folder, argv, &effects, &error)
                   : !shell_line_effects(arena, normalizer->host, folder, request->command_line,
                                         &effects, &error)) {
        doubt = str_concat(arena, STR("the command line cannot be checked: "), error.cause);
        if (!shell_rough_effects(arena, normalizer->host, folder, normalizer->line, &effects))
            return fail(arena, normalizer->error, "%.*s", STR_ARG(doubt));
    }
    size_t first = normalizer->actions->count;
    if (!add_effects(normalizer, effects))
        return false;
    if (first == 0)
        normalizer->actions->items[0].target = normalizer->line;
    if (doubt.length)
        normalizer->actions->items[normalizer->actions->count - 1].doubt = doubt;
    return !possible_line.length ||
           !shell_line_effects(arena, normalizer->host, folder, possible_line, &effects, NULL) ||
           add_effects(normalizer, effects);
}

/* The call itself, with the destination of the first thing it does, and then each of those. */
static bool add_tool_call(Normalizer *normalizer, Str possible_line)
{
    const ActionRequest *request = normalizer->request;
    add_action(normalizer, request->type);
    bool connects = request->url.length || request->host.length || request->ip.length;
    if (connects && !add_connection(normalizer, request->url.length ? STR(ACTION_HTTP_REQUEST)
                                                                    : STR(ACTION_NETWORK_CONNECT)))
        return false;
    if (!connects && request->path.length && !add_files(normalizer))
        return false;
    if ((request->command_line.length || request->argv.count) &&
        !add_commands(normalizer, possible_line))
        return false;

    Action *actions = normalizer->actions->items;
    if (normalizer->actions->count > 1)
        actions[0] = actions[1];
    actions[0].type = request->type;
    return true;
}

static Action *add_exact_file(const Normalizer *normalizer, Access access, Str path, Str resolved)
{
    Action *action = add_action(normalizer, STR(ACTION_FILE_ACCESS));
    action->access = access;
    action->target = action->path = path;
    action->resolved_path = resolved;
    action->contents =
        normalizer->request->is_folder ? normalizer->request->resolved_path : STR_EMPTY;
    return action;
}

static void add_exact_files(const Normalizer *normalizer)
{
    const ActionRequest *request = normalizer->request;
    bool has_two = request->new_path.length > 0;
    if (request->keeps_path)
        add_exact_file(normalizer, ACCESS_WRITE, request->new_path, request->resolved_new_path);
    /* A link can stand in for a folder, with all that is in it. */
    add_exact_file(normalizer, request->access, request->path, request->resolved_path)
        ->replaces_tree = str_is(request->name, "symlink");
    if (request->also_reads || has_two)
        add_exact_file(normalizer, ACCESS_READ, request->path, request->resolved_path);
    if (has_two && !request->keeps_path)
        add_exact_file(normalizer, ACCESS_WRITE, request->new_path, request->resolved_new_path)
            ->replaces_tree = true;
}

static bool add_exact(Normalizer *normalizer)
{
    Arena *arena = normalizer->arena;
    const ActionRequest *request = normalizer->request;
    if (request->access != ACCESS_NONE) {
        add_exact_files(normalizer);
        return true;
    }
    if (!request->argv.count)
        return add_connection(normalizer, request->type);
    normalizer->argv = request->argv;
    normalizer->line = quote_command(arena, SHELL_POSIX, request->argv);
    Action *action = add_action(normalizer, request->type);
    action->words = request->argv;
    action->command = path_name(request->argv.items[0]);
    action->target = normalizer->line;
    return true;
}

bool action_normalize(Arena *arena, const Host *host, const ActionRequest *request,
                      ActionList *actions, Error *error)
{
    *actions = (ActionList){0};
    if (request->is_exact)
        return add_exact(
            &(Normalizer){arena, host, request, request, .actions = actions, .error = error});
    CompleteRequest complete = request_complete(arena, host, request);
    Normalizer normalizer = {
        .arena = arena,
        .host = host,
        .original = request,
        .request = &complete.request,
        .more_files = complete.more_files,
        .actions = actions,
        .error = error,
    };
    Str type = complete.request.type;
    if (str_is(type, ACTION_FILE_ACCESS))
        return add_files(&normalizer);
    if (str_is(type, ACTION_COMMAND_EXEC))
        return add_commands(&normalizer, complete.possible_line);
    if (str_is_one_of(type, ACTION_HTTP_REQUEST " " ACTION_NETWORK_CONNECT))
        return add_connection(&normalizer, type);
    return add_tool_call(&normalizer, complete.possible_line);
}
