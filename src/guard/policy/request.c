/* The shapes in which SentinelGate's hooks, its SDKs and agents' tools name a
 * destination. */
#include "guard/policy/action.h"

#include "base/ascii.h"
#include "formats/url.h"
#include "platform/path.h"

/* Tried in order against the words of a tool's or function's name. */
static const struct {
    const char *words;
    Access access;
} name_accesses[] = {
    {"delete remove unlink rm rmdir", ACCESS_DELETE},
    {"write edit append mkdir create replace patch save update", ACCESS_WRITE},
    {"read readdir glob grep list search view get stat tree copy cp", ACCESS_READ},
};

/* Whether a name such as "readFileSync" or "mcp__fs__read_file" has one of the words. */
static bool name_has_word(Arena *arena, Str name, const char *words)
{
    for (size_t start = 0, end = 1; start < name.length; start = end++) {
        if (!ascii_is_letter(name.data[start]))
            continue;
        while (ascii_is_lower(str_at(name, end)))
            end++;
        if (str_is_one_of(str_lower(arena, str_slice(name, start, end)), words))
            return true;
    }
    return false;
}

/* An MCP tool's name without its server's, which says nothing of what the tool does. */
static Str own_name(Str name)
{
    Str tool;
    return str_take_prefix(&name, "mcp__") && str_cut(name, "__", NULL, &tool) ? tool : name;
}

/* The first non-empty string under one of the space-separated keys. */
static Str argument(const ActionRequest *request, const char *keys)
{
    Str rest = str_from(keys);
    for (Str key; str_next_word(&rest, &key);) {
        const Member *member = value_member(request->arguments, key);
        if (member && value_is(member->value, VALUE_STRING) && member->value->text.length)
            return member->value->text;
    }
    return STR_EMPTY;
}

static StrList argument_list(Arena *arena, const ActionRequest *request, const char *key)
{
    const Value *list = value_get(request->arguments, key);
    StrList words = {0};
    for (size_t i = 0; value_is(list, VALUE_ARRAY) && i < list->members.count; i++)
        LIST_PUSH(arena, &words, value_text(list->members.items[i].value));
    return words;
}

static bool is_mode_letter(char byte)
{
    return ascii_is_among(byte, "rwaxbts+");
}

/* A mode is a word, or the letters of fopen. */
static Access access_of_mode(Str mode, bool *also_reads)
{
    Str rest = mode;
    if (str_take_while(&rest, is_mode_letter).length && !rest.length) {
        *also_reads = str_contains(mode, "+");
        return *also_reads || !str_contains(mode, "r") ? ACCESS_WRITE : ACCESS_READ;
    }
    *also_reads = str_is(mode, "readwrite");
    return *also_reads || str_is(mode, "create") ? ACCESS_WRITE : access_from_name(mode);
}

static void complete_access(Arena *arena, ActionRequest *request)
{
    if (request->access == ACCESS_NONE)
        request->access = access_of_mode(argument(request, "access mode"), &request->also_reads);
    for (size_t i = 0; request->access == ACCESS_NONE && i < COUNT_OF(name_accesses); i++) {
        if (name_has_word(arena, own_name(request->name), name_accesses[i].words))
            request->access = name_accesses[i].access;
    }
    /* What we cannot tell must be allowed to do both. */
    if (request->access == ACCESS_NONE) {
        request->access = ACCESS_WRITE;
        request->also_reads = true;
    }
}

#define DESTINATION_KEYS "destination destination_path dest dst new_path"

static void complete_file(Arena *arena, CompleteRequest *complete, bool is_about_files)
{
    ActionRequest *request = &complete->request;
    StrList listed = {0};
    Str copy = STR_EMPTY;
    if (!request->path.length)
        request->path = argument(request, "file_path notebook_path absolute_path");
    if (!request->path.length && is_about_files) {
        request->path =
            argument(request, "path dir_path filename file source source_path src old_path");
        listed = argument_list(arena, request, "paths");
        if (!request->path.length && listed.count)
            request->path = listed.items[0];
        if (name_has_word(arena, own_name(request->name), "move rename"))
            request->new_path = argument(request, DESTINATION_KEYS);
        if (name_has_word(arena, own_name(request->name), "copy cp"))
            copy = argument(request, DESTINATION_KEYS);
    }
    if (!request->path.length && str_is(request->type, ACTION_FILE_ACCESS))
        request->path = STR("."); /* where a search without a path looks */
    if (request->path.length && !request->new_path.length)
        complete_access(arena, request);

    EffectList *more = &complete->more_files;
    FOR_EACH (const Str, path, listed) {
        LIST_PUSH(arena, more, (Effect){.subject = *path, .access = request->access});
        if (request->also_reads)
            LIST_PUSH(arena, more, (Effect){.subject = *path, .access = ACCESS_READ});
    }
    if (copy.length)
        LIST_PUSH(arena, more, (Effect){.subject = copy, .access = ACCESS_WRITE});
}

static bool any_has_space(StrList words)
{
    FOR_EACH (const Str, word, words) {
        if (str_contains(*word, " "))
            return true;
    }
    return false;
}

/* Python's hook counts the program among `args` and Node's does not. Python's also sends a shell
 * line as its pieces. */
static void take_args(Arena *arena, CompleteRequest *complete, StrList args)
{
    ActionRequest *request = &complete->request;
    Str line = argument(request, "full_command");
    if (args.count == 1 && str_equal(args.items[0], line)) {
        request->command_line = line;
        return;
    }
    Str program = request->program.length ? request->program : request->name;
    bool has_program = line.length ? str_equal(line, str_join(arena, args, " "))
                                   : str_equal(args.items[0], program);
    if (!has_program)
        LIST_PUSH(arena, &request->argv, program);
    FOR_EACH (const Str, word, args)
        LIST_PUSH(arena, &request->argv, *word);
    if (has_program && !any_has_space(args))
        complete->possible_line = line;
}

static void complete_command(Arena *arena, CompleteRequest *complete)
{
    ActionRequest *request = &complete->request;
    if (request->command_line.length || request->argv.count)
        return;
    request->working_directory =
        path_join(arena, request->working_directory, argument(request, "cwd workdir dir_path"));
    Str command = argument(request, "command cmd");
    StrList args = argument_list(arena, request, "args");
    if (args.count && !str_contains(command, " ")) {
        request->program = command.length ? command : request->program;
        take_args(arena, complete, args);
        return;
    }
    request->argv = argument_list(arena, request, "command");
    request->command_line = command.length ? command : argument(request, "full_command");
    if (!request->command_line.length && !request->argv.count)
        request->command_line = request->program.length ? request->program : request->name;
    else if (!str_has_prefix(request->command_line, request->program))
        complete->possible_line = request->program;
}

static void complete_connection(ActionRequest *request)
{
    if (request->url.length || request->host.length || request->ip.length)
        return;
    request->url = argument(request, "url uri");
    request->host = argument(request, "hostname host domain");
    uint64_t port;
    if (!request->port && str_to_number(value_text(value_get(request->arguments, "port")), &port) &&
        port <= URL_HIGHEST_PORT)
        request->port = (int)port;
}

/* An unknown tool's arguments are read only where their meaning is plain. */
static void complete_tool_call(Arena *arena, CompleteRequest *complete)
{
    ActionRequest *request = &complete->request;
    if (!request->url.length && str_contains(argument(request, "url uri"), "://"))
        request->url = argument(request, "url uri");
    if (!request->url.length && !request->host.length)
        complete_file(arena, complete,
                      name_has_word(arena, request->name, "file files directory filesystem"));
    if (request->program.length ||
        (argument(request, "command cmd").length &&
         name_has_word(arena, request->name, "bash shell exec execute command terminal")))
        complete_command(arena, complete);
}

static Str type_of_destination(const ActionRequest *request)
{
    if (request->command_line.length || request->argv.count)
        return STR(ACTION_COMMAND_EXEC);
    if (request->url.length)
        return STR(ACTION_HTTP_REQUEST);
    if (request->host.length || request->ip.length)
        return STR(ACTION_NETWORK_CONNECT);
    return request->path.length ? STR(ACTION_FILE_ACCESS) : STR(ACTION_TOOL_CALL);
}

CompleteRequest request_complete(Arena *arena, const Host *host, const ActionRequest *original)
{
    CompleteRequest complete = {*original};
    ActionRequest *request = &complete.request;
    request->working_directory = path_absolute(arena, host->working_directory,
                                               path_from_native(arena, request->working_directory));
    if (request->is_framework_call)
        return complete;
    if (!request->type.length)
        request->type = type_of_destination(request);

    if (str_is(request->type, ACTION_FILE_ACCESS))
        complete_file(arena, &complete, true);
    else if (str_is(request->type, ACTION_COMMAND_EXEC))
        complete_command(arena, &complete);
    else if (str_is_one_of(request->type, ACTION_HTTP_REQUEST " " ACTION_NETWORK_CONNECT))
        complete_connection(request);
    else
        complete_tool_call(arena, &complete);
    return complete;
}

static bool has_type(Arena *arena, const Value *object, const char *key, ValueType type,
                     Error *error)
{
    const Value *value = value_get(object, key);
    return !value || value->type == VALUE_NULL || value->type == type ||
           fail(arena, error, "'%s' must be %s", key, value_type_name(type));
}

bool action_request_read(Arena *arena, const Value *body, ActionRequest *request, Error *error)
{
    const Value *destination = value_get(body, "destination");
    const struct {
        const Value *object;
        const char *key;
        Str *field;
        bool is_required;
    } texts[] = {
        {body, "action_type", &request->type, true}, {body, "action_name", &request->name, true},
        {body, "protocol", &request->protocol},      {body, "framework", &request->framework},
        {body, "gateway", &request->gateway},        {destination, "url", &request->url},
        {destination, "domain", &request->host},     {destination, "ip", &request->ip},
        {destination, "scheme", &request->scheme},   {destination, "path", &request->path},
        {destination, "command", &request->program},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!has_type(arena, texts[i].object, texts[i].key, VALUE_STRING, error))
            return false;
        Str text = value_text(value_get(texts[i].object, texts[i].key));
        if (text.length)
            *texts[i].field = text;
        else if (texts[i].is_required)
            return fail(arena, error, "'%s' is required", texts[i].key);
    }
    if (!has_type(arena, body, "arguments", VALUE_OBJECT, error) ||
        !has_type(arena, body, "destination", VALUE_OBJECT, error) ||
        !has_type(arena, destination, "port", VALUE_INTEGER, error))
        return false;
    const Value *port = value_get(destination, "port");
    if (port && (port->integer < 0 || port->integer > URL_HIGHEST_PORT))
        return fail(arena, error, "'port' must be from 0 to %d", URL_HIGHEST_PORT);
    request->port = port ? (int)port->integer : 0;
    request->arguments = value_get(body, "arguments");
    if (!request->protocol.length)
        request->protocol = STR("mcp");
    return true;
}
