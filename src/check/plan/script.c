/* The plan as a script.
 *
 * In POSIX sh it is one list joined by `&&`. That stops at the first failure with its status, sets
 * no option and defines nothing, and behaves the same sourced, run or pasted. */
#include "base/utf8.h"
#include "check/plan/plan.h"
#include "check/report/wording.h"

enum { REASONS_SHOWN = 12, NAMES_SHOWN = 8 };

static void add_comment(Buffer *out, const char *indent, Str text)
{
    buffer_format(out, "# %s%s\n", indent, utf8_printable(out->arena, text).data);
}

static Str describe(Arena *arena, const Finding *finding)
{
    Str aside = wording_aside(arena, finding);
    if (!aside.length)
        return finding->message;
    return str_format(arena, "%.*s (%.*s)", STR_ARG(finding->message), STR_ARG(aside));
}

static Str some_names(Arena *arena, StrList names)
{
    size_t count = names.count;
    if (count <= NAMES_SHOWN)
        return str_join(arena, names, ", ");
    names.count = NAMES_SHOWN;
    return str_format(arena, "%s and %zu more", str_join(arena, names, ", ").data,
                      count - NAMES_SHOWN);
}

static Str subjects_from(Arena *arena, const Step *step, size_t first)
{
    StrList names = {0};
    for (size_t i = first; i < step->reasons.count; i++)
        LIST_PUSH(arena, &names, step->reasons.items[i]->subject);
    return some_names(arena, names);
}

static void add_purpose(Buffer *out, const Step *step)
{
    Arena *arena = out->arena;
    const char *title = stage_title(step->stage);
    if (step->reasons.count == 1) {
        add_comment(
            out, "",
            str_format(arena, "%s: %.*s", title, STR_ARG(describe(arena, step->reasons.items[0]))));
    } else {
        add_comment(out, "", str_concat(arena, str_from(title), STR(":")));
        for (size_t i = 0; i < step->reasons.count && i < REASONS_SHOWN; i++)
            add_comment(out, "  ", describe(arena, step->reasons.items[i]));
        if (step->reasons.count > REASONS_SHOWN)
            add_comment(out, "  Also for ", subjects_from(arena, step, REASONS_SHOWN));
    }
    if (step_runs_download(step))
        add_comment(out, "", STR("CAUTION: this step downloads an installer and runs it."));
    FOR_EACH (const Remedy, remedy, step->remedies)
        if (remedy->caution)
            add_comment(out, "CAUTION: ", str_from(remedy->caution));
}

static void add_steps(Buffer *out, const Plan *plan)
{
    const Writer *writer = &plan->result->writer;
    bool is_posix = host_shell(writer->host) == SHELL_POSIX;
    add_comment(out, "",
                is_posix ? STR("Read it, then source it: . ./setup.sh")
                         : STR("Read it, then source it: . .\\setup.ps1"));
    add_comment(out, "",
                STR("It stops at the first failure. Source it again to go on, or in a new shell."));
    FOR_EACH (const Step, step, plan->steps) {
        buffer_add_char(out, '\n');
        add_purpose(out, step);
        StrList commands = writer_commands(writer, step->remedies);
        FOR_EACH (const Str, command, commands)
            buffer_format(out, "%.*s%s\n", STR_ARG(*command), is_posix ? " &&" : "");
    }
    buffer_format(out, "\n# See what is left\n%.*s\n", STR_ARG(plan->last_check));
}

static void add_manual(Buffer *out, const Plan *plan)
{
    Arena *arena = out->arena;
    buffer_format(out, "\n# %s:\n", stage_title(STAGE_PERSON));
    FOR_EACH (const Step, step, plan->manual) {
        const Finding *first = step->reasons.items[0];
        add_comment(out, "- ", describe(arena, first));
        if (step->reasons.count > 1)
            add_comment(out, "  Likewise ", subjects_from(arena, step, 1));
        StrList commands = writer_commands(&plan->result->writer, step->remedies);
        FOR_EACH (Str, command, commands) {
            str_take_prefix(command, "# ");
            add_comment(out, "    ", *command);
        }
        if (first->alternative.length)
            add_comment(out, "    ", first->alternative);
    }
}

Str plan_script(Arena *arena, const Plan *plan)
{
    Buffer out = {.arena = arena};
    const char *form = "Sets up %.*s on this machine.";
    if (!plan->steps.count)
        form = plan->manual.count ? "Nothing that %.*s needs can be done by a script."
                                  : "Nothing to do for %.*s on this machine.";
    add_comment(&out, "", str_format(arena, form, STR_ARG(plan->result->project.name)));
    if (plan->steps.count)
        add_steps(&out, plan);
    if (plan->manual.count)
        add_manual(&out, plan);
    if (plan->left_out.count) {
        buffer_add_char(&out, '\n');
        add_comment(&out,
                    "Optional, and added by --with-optional: ", some_names(arena, plan->left_out));
    }
    return buffer_text(&out);
}
