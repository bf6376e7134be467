/* The rule that would have allowed a denied action. */
#include "guard/policy/rules.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "cel/cel.h"
#include "formats/url.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "shell/effects.h"
#include "shell/options.h"

/* Longer arguments are a message or a program, and will not come again. */
enum { LONGEST_EXACT_LINE = 200 };

typedef struct Condition {
    Buffer text;
    StrList omissions;
    bool is_inexpressible;
} Condition;

static bool has_omission(const Condition *condition, Str text)
{
    FOR_EACH (const Str, omission, condition->omissions) {
        if (str_find(text, *omission) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

/* A CEL string in printable ASCII and without a single quote, so that it can stand in a
 * single-quoted YAML scalar as it is. */
static void add_literal(Condition *condition, Str text)
{
    Buffer *out = &condition->text;
    condition->is_inexpressible |= has_omission(condition, text);
    buffer_add_char(out, '"');
    while (text.length) {
        uint32_t character;
        size_t size = utf8_decode(text, &character);
        if (!size) {
            condition->is_inexpressible = true;
            return;
        }
        if (character == '"' || character == '\\')
            buffer_format(out, "\\%c", (char)character);
        else if (character >= ' ' && character <= '~' && character != '\'')
            buffer_add_char(out, (char)character);
        else
            buffer_format(out, character > UINT16_MAX ? "\\U%08x" : "\\u%04x", (unsigned)character);
        text = str_skip(text, size);
    }
    buffer_add_char(out, '"');
}

static void require(Condition *condition, const char *variable, Str value)
{
    buffer_format(&condition->text, "%s%s == ", condition->text.length ? " && " : "", variable);
    add_literal(condition, value);
}

static void add_list(Condition *condition, StrList texts)
{
    buffer_add_char(&condition->text, '[');
    FOR_EACH (const Str, text, texts) {
        buffer_add_c(&condition->text, text > texts.items ? ", " : "");
        add_literal(condition, *text);
    }
    buffer_add_char(&condition->text, ']');
}

static void require_path(Arena *arena, Condition *condition, Str path, bool keeps_last_link)
{
    Str spellings[] = {path, file_name_resolve(arena, STR_EMPTY, path, keeps_last_link)};
    if (!path_is_absolute(path) || str_equal(spellings[0], spellings[1])) {
        require(condition, "dest_path", path);
        return;
    }
    buffer_add_c(&condition->text, " && dest_path in ");
    add_list(condition, (StrList){spellings, COUNT_OF(spellings)});
}

static bool is_subcommand_byte(char byte)
{
    return ascii_is_lower(byte) || byte == '-';
}

/* Whether `words` are what the line gave when it was judged, wherever that was. */
static bool is_exact(Arena *arena, const Condition *condition, Str line, StrList words)
{
    if (line.length > LONGEST_EXACT_LINE || has_omission(condition, line))
        return false;
    return !strpbrk(str_to_c(arena, line), "$`~*?[") ||
           str_equal(line, quote_command(arena, SHELL_POSIX, words));
}

static void describe_arguments(Arena *arena, Condition *condition, Str line, StrList words)
{
    if (is_exact(arena, condition, line, words)) {
        buffer_add_c(&condition->text, " && dest_args == ");
        add_list(condition, words_after(words, 1));
        return;
    }
    Str rest = words.count > 1 ? words.items[1] : STR_EMPTY;
    Str subcommand = str_take_while(&rest, is_subcommand_byte);
    if (subcommand.length && !rest.length) {
        buffer_add_c(&condition->text, " && size(dest_args) > 0");
        require(condition, "dest_args[0]", subcommand);
    }
}

/* The line's first command. A line that was cut short may no longer parse. */
static void describe_command(Arena *arena, Condition *condition, Str line)
{
    Host host = {0};
    EffectList effects = {0};
    if (!shell_line_effects(arena, &host, STR("/"), line, &effects, NULL))
        shell_rough_effects(arena, &host, STR("/"), line, &effects);
    FOR_EACH (const Effect, effect, effects) {
        if (effect->kind == EFFECT_COMMAND) {
            require(condition, "dest_command", path_name(effect->words.items[0]));
            describe_arguments(arena, condition, line, effect->words);
            return;
        }
    }
    condition->is_inexpressible = true;
}

/* A request also needs its connection or tunnel, which has no path. */
static void describe_request(Arena *arena, Condition *condition, Str method, Str path)
{
    buffer_add_c(&condition->text,
                 " && (action_type != \"" ACTION_HTTP_REQUEST "\" || action_name == \"CONNECT\""
                 " || action_name == ");
    add_literal(condition, method);
    buffer_add_c(&condition->text, " && dest_path in ");
    StrList spellings = {0};
    str_list_add_once(arena, &spellings, path);
    str_list_add_once(arena, &spellings, url_normalize_path(arena, path));
    add_list(condition, spellings);
    buffer_add_char(&condition->text, ')');
}

static void describe_connection(Arena *arena, Condition *condition, const Denial *denial)
{
    Url url;
    bool is_url = url_parse(arena, denial->target, &url, NULL);
    if (!is_url && !url_parse_authority(arena, denial->target, 0, &url, NULL)) {
        condition->is_inexpressible = true;
        return;
    }
    require(condition, "dest_domain", url.host);
    if (url.port)
        buffer_format(&condition->text, " && dest_port == %d", url.port);
    if (is_url && str_is(denial->type, ACTION_HTTP_REQUEST) && !str_is(denial->name, "CONNECT"))
        describe_request(arena, condition, denial->name, url.path);
}

Str allowing_rule(Arena *arena, const Denial *denial)
{
    Str type = denial->type;
    Str target = denial->target;
    Condition condition = {{.arena = arena}, denial->omissions};
    const char *subject = "tool";
    if (denial->access.length && path_is_absolute(target)) {
        subject = "file";
        require(&condition, "access", denial->access);
        require_path(arena, &condition, target, str_is(denial->access, "delete"));
    } else if (str_is(type, ACTION_NETWORK_CONNECT) &&
               (path_is_absolute(target) || str_starts_with(target, "@"))) {
        subject = "socket";
        require(&condition, "dest_scheme", STR("unix"));
        require_path(arena, &condition, target, false);
    } else if (str_is(type, ACTION_COMMAND_EXEC)) {
        subject = "command";
        describe_command(arena, &condition, target);
    } else if (target.length &&
               str_is_one_of(type, ACTION_HTTP_REQUEST " " ACTION_NETWORK_CONNECT)) {
        subject = "destination";
        describe_connection(arena, &condition, denial);
    } else {
        require(&condition, "action_type", type);
        require(&condition, "action_name", denial->name);
    }
    if (condition.is_inexpressible || condition.text.length > CEL_LENGTH_LIMIT)
        return STR_EMPTY;
    Buffer rule = {.arena = arena};
    buffer_format(&rule, "- name: allow-this-%s\n  condition: '%.*s'\n  action: allow\n", subject,
                  STR_ARG(buffer_text(&condition.text)));
    if (denial->priority > 0)
        buffer_format(&rule, "  priority: %lld\n", (long long)denial->priority);
    return buffer_text(&rule);
}
