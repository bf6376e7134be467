#include "check/runtimes/c/make/make.h"

#include "base/ascii.h"
#include "base/buffer.h"

enum { EXPANSION_LIMIT = 64 * 1024 };

Str make_variable(Make *make, Str name)
{
    void **slot = map_slot(make->arena, &make->variables, name);
    Str *written = *slot;
    if (!written)
        return is_known(name) && !make->is_template ? STR_EMPTY : STR(UNKNOWN);
    *slot = NULL; /* so that it does not recur */
    Str value = make_expand(make, *written);
    *slot = written;
    return value;
}

/* What the command after `connector` prints, if it is an echo. */
static Str echoed(Str command, const char *connector)
{
    Str word;
    if (!str_cut(command, connector, NULL, &command) || !str_next_word(&command, &word) ||
        !str_is(word, "echo"))
        return STR_EMPTY;
    str_cut(command, "||", &command, NULL);
    command = str_trim(command);
    return ascii_is_quote(str_at(command, 0)) ? str_slice(command, 1, command.length - 1) : command;
}

static Str test_output(Make *make, Str arguments)
{
    Str rest = arguments;
    Buffer modules = {.arena = make->arena};
    for (Str word; str_next_word(&rest, &word) && !strchr("&|;>2", word.data[0]);) {
        bool is_last = str_take_suffix(&word, ";");
        if (word.length && word.data[0] != '-')
            buffer_format(&modules, "%.*s,", STR_ARG(word));
        if (is_last)
            break;
    }
    bool prints_status = str_ends_with(arguments, "echo " UNKNOWN "?");
    Str found = str_contains(arguments, "--modversion") ? STR("1.0") : echoed(arguments, "&&");
    Str absent = echoed(arguments, "||");
    return str_format(make->arena, TEST "%.*s" FIELD "%.*s" FIELD "%.*s" FIELD,
                      STR_ARG(buffer_text(&modules)), STR_ARG(prints_status ? STR("0") : found),
                      STR_ARG(prints_status ? STR("1") : absent));
}

Str make_command_output(Make *make, Str command)
{
    static const char *const systems[] = {
        [OS_LINUX] = "Linux", [OS_MACOS] = "Darwin", [OS_WINDOWS] = UNKNOWN};
    Str program;
    Str rest = command;
    if (str_is_one_of(command, "uname") || str_contains(command, "uname -s"))
        return str_from(str_contains(command, "| ") && !str_contains(command, "||")
                            ? UNKNOWN
                            : systems[make->build->host->os]);
    if (!str_next_word(&rest, &program) || !str_ends_with(program, "-config"))
        return STR(UNKNOWN);
    if (str_is(program, "pkg-config") &&
        (str_contains(rest, "--exists") || str_contains(rest, "--modversion")))
        return test_output(make, rest);
    if (str_starts_with(echoed(rest, "||"), "-l"))
        return echoed(rest, "||");
    str_cut(rest, "| sed ", &rest, NULL);
    if (str_contains(rest, "--libs-only-L") || str_contains(rest, "2>") ||
        str_contains(rest, "--silence-errors") || str_contains(rest, "|") ||
        !(str_contains(rest, "--libs") || str_contains(rest, "--cflags")))
        return STR(UNKNOWN);
    if (!str_is(program, "pkg-config"))
        return str_concat(make->arena, STR(CONFIG), program);
    Buffer words = {.arena = make->arena};
    for (Str word; str_next_word(&rest, &word);)
        if (ascii_is_letter(word.data[0]))
            buffer_format(&words, " " MODULE "%.*s ", STR_ARG(word));
    return buffer_text(&words);
}

/* $(NAME:.c=.o) */
static Str substitute(Make *make, Str name, Str change)
{
    Str from;
    Str to;
    if (!str_cut(change, "=", &from, &to))
        return STR(UNKNOWN);
    const char *stem = str_contains(from, "%") ? "" : "%";
    return make_map_words(make, STR("patsubst"),
                          str_format(make->arena, "%s%.*s,%s%.*s,%.*s", stem, STR_ARG(from), stem,
                                     STR_ARG(to), STR_ARG(make_variable(make, name))));
}

static Str expand_reference(Make *make, Str inside)
{
    Str function;
    Str argument;
    if (!str_cut(inside, " ", &function, &argument)) {
        inside = make_expand(make, inside);
        return str_cut(inside, ":", &inside, &argument) ? substitute(make, inside, argument)
                                                        : make_variable(make, inside);
    }
    if (str_is_one_of(function, "wildcard patsubst addprefix addsuffix"))
        return make_map_words(make, function, make_expand(make, argument));
    if (!str_is_one_of(function, "shell strip sort findstring filter"))
        return STR(UNKNOWN);
    argument = str_trim(make_expand(make, argument));
    if (str_is(function, "shell"))
        return make_command_output(make, argument);
    if (str_is_one_of(function, "strip sort"))
        return argument;
    Str wanted;
    if (!is_known(argument) || str_contains(argument, "%") ||
        !str_cut(argument, ",", &wanted, &argument))
        return STR(UNKNOWN);
    argument = str_trim(argument);
    if (str_is(function, "findstring"))
        return str_find(argument, wanted) != STR_NOT_FOUND ? wanted : STR_EMPTY;
    for (Str word; str_next_word(&argument, &word);)
        if (str_is_one_of(word, str_to_c(make->arena, wanted)))
            return word;
    return STR_EMPTY;
}

size_t make_find_outside(Str text, const char *bytes)
{
    int depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (!depth && ascii_is_among(byte, bytes))
            return i;
        depth += (byte == '(' || byte == '{') - (byte == ')' || byte == '}');
    }
    return text.length;
}

static bool is_plain(char byte)
{
    return byte != '$' && byte != '`';
}

Str make_expand(Make *make, Str text)
{
    if (!build_enter(make->build))
        return STR(UNKNOWN);
    Buffer out = {.arena = make->arena};
    make->build->logic.steps += text.length / 32;
    while (text.length && out.length < EXPANSION_LIMIT && build_step(make->build)) {
        Str command;
        buffer_add(&out, str_take_while(&text, is_plain));
        bool is_shells = str_take_prefix(&text, "$$(");
        if (is_shells || str_take_prefix(&text, "$(") || str_take_prefix(&text, "${")) {
            Str inside = str_slice(text, 0, make_find_outside(text, ")}"));
            text = str_skip(text, inside.length + 1);
            buffer_add(&out, is_shells ? make_command_output(make, make_expand(make, inside))
                                       : expand_reference(make, inside));
        } else if (str_take_prefix(&text, "`")) {
            str_cut(text, "`", &command, &text);
            buffer_add(&out, make_command_output(make, make_expand(make, command)));
        } else if (text.length) {
            buffer_add(&out, ascii_is_letter(str_at(text, 1))
                                 ? make_variable(make, str_slice(text, 1, 2))
                                 : STR(UNKNOWN));
            text = str_skip(text, 2);
        }
    }
    make->build->logic.steps += out.length / 32;
    build_leave(make->build);
    return buffer_text(&out);
}
