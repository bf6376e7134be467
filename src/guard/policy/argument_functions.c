/* Matching a command's arguments without knowing the program. */
#include "base/ascii.h"
#include "formats/glob.h"
#include "guard/policy/variables.h"

/* More letters after one dash are a word, as in `find -delete`. */
enum { LONGEST_CLUSTER = 3 };

static Str word_at(CelList words, size_t index)
{
    return words.items[index].kind == CEL_STRING ? words.items[index].text : STR_EMPTY;
}

static bool is_option(Str word)
{
    return word.length > 1 && (word.data[0] == '-' || word.data[0] == '+');
}

/* Its value may be joined to it, as in `-XPOST`. */
static bool is_short_option(Str word)
{
    return word.length == 2 && word.data[0] == '-';
}

/* An argument need not be a path, so `*` passes a slash too. */
static bool is_like(Arena *arena, Str wanted, Str word)
{
    if (!str_contains_any(wanted, "* ? ["))
        return str_equal(wanted, word);
    Str mark = STR("\x1F");
    return str_equal(wanted, word) ||
           glob_match(str_replace(arena, wanted, "/", mark), str_replace(arena, word, "/", mark)) ==
               GLOB_MATCHES;
}

/* Any other word, such as a path or a URL, may stand anywhere. */
static bool may_be_subcommand(Str word)
{
    return !is_option(word) && !str_contains_any(word, ". /") && str_at(word, 0) != '*';
}

/* An operand that follows an option may be its value, so both readings are kept: `reached[n]` says
 * whether the operands so far can be the first n words. */
static bool has_subcommand(Arena *arena, CelList arguments, CelList words)
{
    bool *reached = ARENA_ARRAY(arena, bool, words.count + 1);
    bool may_be_value = false;
    reached[0] = true;
    for (size_t i = 0; i < arguments.count && !reached[words.count]; i++) {
        Str argument = word_at(arguments, i);
        for (size_t n = words.count + 1; !is_option(argument) && n-- > 0;)
            reached[n] = (may_be_value && reached[n]) ||
                         (n && reached[n - 1] && is_like(arena, word_at(words, n - 1), argument));
        may_be_value = is_option(argument) && argument.data[0] == '-' && !str_is(argument, "--") &&
                       !str_contains(argument, "=") && !str_starts_with(argument, "--no-");
    }
    return reached[words.count];
}

static bool has_letter(CelList arguments, char letter)
{
    for (size_t i = 0; i < arguments.count && !str_is(word_at(arguments, i), "--"); i++) {
        Str rest = word_at(arguments, i);
        if (str_take_prefix(&rest, "-") &&
            str_find_char(str_take_while(&rest, ascii_is_alphanumeric), letter) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

static bool has_cluster(CelList arguments, Str flag)
{
    if (!str_take_prefix(&flag, "-") || !flag.length || flag.length > LONGEST_CLUSTER)
        return false;
    for (size_t i = 0; i < flag.length; i++) {
        if (!has_letter(arguments, flag.data[i]))
            return false;
    }
    return true;
}

static bool has_word(Arena *arena, CelList arguments, Str wanted)
{
    Str wanted_flag;
    Str wanted_value;
    bool has_value = is_option(wanted) && str_cut(wanted, "=", &wanted_flag, &wanted_value);
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = word_at(arguments, i);
        Str flag;
        Str value;
        if (is_like(arena, wanted, argument) ||
            (is_option(argument) && str_cut(argument, "=", &flag, &value) &&
             is_like(arena, wanted, is_option(wanted) ? flag : value)) ||
            (has_value && i && str_equal(word_at(arguments, i - 1), wanted_flag) &&
             is_like(arena, wanted_value, argument)))
            return true;
    }
    return has_cluster(arguments, wanted);
}

/* Every argument is looked at for every word, but a long line must not run out of cost. */
static bool pay(CelRun *run, const CelValue *lists)
{
    return cel_charge(run, 1 + lists[0].list.count * lists[1].list.count / CEL_BYTES_PER_COST);
}

static CelValue call_args_match(CelRun *run, const CelValue *lists)
{
    CelList words = lists[1].list;
    CelList subcommand = {words.items};
    while (subcommand.count < words.count && may_be_subcommand(word_at(words, subcommand.count)))
        subcommand.count++;
    bool matches = pay(run, lists) && has_subcommand(run->arena, lists[0].list, subcommand);
    for (size_t i = subcommand.count; matches && i < words.count; i++)
        matches = has_word(run->arena, lists[0].list, word_at(words, i)) ||
                  (i && is_short_option(word_at(words, i - 1)) &&
                   has_word(run->arena, lists[0].list,
                            str_concat(run->arena, word_at(words, i - 1), word_at(words, i))));
    return cel_bool(matches);
}

static CelValue call_args_start(CelRun *run, const CelValue *lists)
{
    bool matches = pay(run, lists) && lists[0].list.count >= lists[1].list.count;
    for (size_t i = 0; matches && i < lists[1].list.count; i++)
        matches = is_like(run->arena, word_at(lists[1].list, i), word_at(lists[0].list, i));
    return cel_bool(matches);
}

void argument_functions_add(Arena *arena, CelFunctionList *list)
{
    LIST_PUSH(arena, list,
              (CelFunction){"args_match", 2, {CEL_LIST, CEL_LIST}, CEL_BOOL, call_args_match});
    LIST_PUSH(arena, list,
              (CelFunction){"args_start", 2, {CEL_LIST, CEL_LIST}, CEL_BOOL, call_args_start});
}
