/* Every way of starting a command that a row of the wrapper table describes, put to each reader. */
#include "unit/unit.h"

#include "catalog/wrappers.h"
#include "guard/audit/redact.h"
#include "guard/launch/recognise.h"
#include "shell/effects.h"
#include "shell/options.h"

#define START "/nonexistent"

/* What comes before and after a command, or a line in its place. */
typedef struct Form {
    Str before;
    Str after;
    bool takes_line;
    bool changes_folder;
    bool may_stay;
    bool assigns_first; /* so a line that starts like an assignment is one */
} Form;

typedef LIST(Form) FormList;

static StrList words_of(Arena *arena, const char *set)
{
    return str_words(arena, str_from(set));
}

/* The plainest way to give the row a command, after `start`. */
static void add_plain_forms(Arena *arena, FormList *forms, const Wrapper *row, Form form)
{
    WrapperKind kind = row->kind;
    Str start = form.before;
    for (size_t i = 0; i < row->own_operands; i++)
        start = str_concat(arena, start, STR(" 5"));
    form.takes_line = kind == WRAPPER_POSIX_SHELL || kind == WRAPPER_OTHER_SHELL ||
                      kind == WRAPPER_JOINED_LINE || kind == WRAPPER_OPTION_LINE ||
                      kind == WRAPPER_HANDLER_LINE;
    form.assigns_first = form.takes_line && row->takes_assignments;
    if (kind == WRAPPER_HANDLER_LINE)
        form.after = STR("EXIT");
    const char *leads = row->separator;
    if (kind == WRAPPER_POSIX_SHELL)
        leads = "-c -lc";
    if (kind == WRAPPER_OTHER_SHELL || kind == WRAPPER_OPTION_LINE)
        leads = row->line;
    StrList words = words_of(arena, leads);
    if (!words.count)
        LIST_PUSH(arena, &words, STR_EMPTY);
    FOR_EACH (const Str, lead, words) {
        form.before = str_format(arena, "%.*s %.*s", STR_ARG(start), STR_ARG(*lead));
        LIST_PUSH(arena, forms, form);
    }
}

static Str with_option(Arena *arena, Str start, Str option, const char *value)
{
    return str_format(arena, "%.*s %.*s %s", STR_ARG(start), STR_ARG(option), value);
}

static void add_forms(Arena *arena, FormList *forms, const Wrapper *row, Str start)
{
    add_plain_forms(arena, forms, row, (Form){start});
    StrList valued =
        words_of(arena, options_union(arena, row->valued, row->folder, row->optionally_valued));
    FOR_EACH (const Str, option, valued)
        add_plain_forms(arena, forms, row,
                        (Form){with_option(arena, start, *option, "value"),
                               .changes_folder = option_is(*option, row->folder),
                               .may_stay = row->may_stay});
    StrList lines = words_of(arena, options_union(arena, row->line, row->shell_mode, NULL));
    FOR_EACH (const Str, option, lines)
        LIST_PUSH(arena, forms, (Form){with_option(arena, start, *option, ""), .takes_line = true});
}

static FormList every_form(Arena *arena)
{
    FormList forms = {0};
    for (const Wrapper *row = NULL; (row = wrapper_next(row));) {
        StrList names = words_of(arena, row->names);
        StrList subcommands = words_of(arena, row->subcommands);
        FOR_EACH (const Str, name, names) {
            if (!subcommands.count)
                add_forms(arena, &forms, row, *name);
            FOR_EACH (const Str, subcommand, subcommands)
                add_forms(arena, &forms, row, with_option(arena, *name, *subcommand, ""));
        }
    }
    assert_true(forms.count > 100);
    return forms;
}

/* A form that takes no line gets `command` if there is one, and otherwise a shell for the line. */
static StrList fill(Arena *arena, const Form *form, const char *line, const char *command)
{
    StrList words = str_words(arena, form->before);
    StrList middle = form->takes_line ? (StrList){0} : words_of(arena, command ? command : "sh -c");
    FOR_EACH (const Str, word, middle)
        LIST_PUSH(arena, &words, *word);
    if (form->takes_line || !command)
        LIST_PUSH(arena, &words, str_from(line));
    if (form->after.length)
        LIST_PUSH(arena, &words, form->after);
    return words;
}

TEST(the_shell_reader_sees_through_every_row)
{
    Host host = {0};
    FormList forms = every_form(arena);
    FOR_EACH (const Form, form, forms) {
        EffectList effects;
        assert_true(shell_argv_effects(arena, &host, STR(START),
                                       fill(arena, form, "cat key", "cat key"), &effects, NULL));
        const Effect *last = &effects.items[effects.count - 1];
        size_t folders = form->changes_folder && form->may_stay ? 2 : 1;
        if (effects.count != 1 + 2 * folders || last->access != ACCESS_READ ||
            !str_is(last->subject, "key") ||
            !str_is(last->folder, form->changes_folder ? START "/value" : START))
            fail_msg("no read of the key after: %s", form->before.data);
    }
}

TEST(agent_recognition_sees_through_every_row)
{
    FormList forms = every_form(arena);
    FOR_EACH (const Form, form, forms) {
        if (!recognise_mention(arena, fill(arena, form, "claude -p hi", "claude -p hi")))
            fail_msg("no agent after: %s", form->before.data);
        if (recognise_mention(arena, fill(arena, form, "ls -l", "ls -l")))
            fail_msg("an agent from nowhere after: %s", form->before.data);
    }
}

TEST(redaction_sees_through_every_row)
{
    FormList forms = every_form(arena);
    FOR_EACH (const Form, form, forms) {
        Str line = redact_command(arena, NULL, fill(arena, form, "TOKEN=abc rm x", NULL));
        if (!str_contains(line, form->assigns_first ? "'TOKEN=" REDACTED "'"
                                                    : "'TOKEN=" REDACTED " rm x'"))
            fail_msg("a line lost its command or kept its secret: %s", line.data);

        /* Any other word is one value, whatever spaces it holds. */
        StrList words = fill(arena, form, "make", "make");
        LIST_PUSH(arena, &words, STR("TOKEN=abc def"));
        line = redact_command(arena, NULL, words);
        if (!str_ends_with(line, "'TOKEN=" REDACTED "'"))
            fail_msg("part of a secret is left: %s", line.data);
    }
}

TEST(a_quoted_assignment_after_a_wrapper_is_one_value)
{
    assert_str(redact_text(arena, NULL, STR("sudo 'TOKEN=a b' make")),
               "sudo 'TOKEN=" REDACTED "' make");
    assert_str(redact_text(arena, NULL, STR("eval 'TOKEN=a make'")),
               "eval 'TOKEN=" REDACTED " make'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_shell_reader_sees_through_every_row),
        UNIT(agent_recognition_sees_through_every_row),
        UNIT(redaction_sees_through_every_row),
        UNIT(a_quoted_assignment_after_a_wrapper_is_one_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
