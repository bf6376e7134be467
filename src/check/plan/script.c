/* The plan as a script.
 *
 * In POSIX sh it is one list joined by `&&`. That stops at the first failure with its status, sets
 * no option and defines nothing, and behaves the same sourced, run or pasted. */
#include "base/utf8.h"
#include "check/plan/plan.h"
#include "check/report/wording.h"

enum { NAMES_SHOWN = 3, NAMES_WIDTH = 60 };

static void add_comment(Buffer *out, const char *indent, Str text)
{
    buffer_format(out, "# %s%s\n", indent, utf8_printable(out->arena, text).data);
}

/* "libpq-dev: Development files of libpq not found", for each finding that adds a package. */
static void add_packages(Buffer *out, const Project *project, const Step *step)
{
    Arena *arena = out->arena;
    StrList named = {0};
    FOR_EACH (const Finding *, reason, step->reasons) {
        size_t first = named.count;
        bool installs = false;
        FOR_EACH (const Remedy, remedy, (*reason)->fix) {
            if (remedy->stage != STAGE_SYSTEM || remedy->kind != REMEDY_INSTALL)
                continue;
            installs = true;
            for (Str rest = remedy->text, package; str_next_word(&rest, &package);)
                str_list_add_once(arena, &named, package);
        }
        Str purpose = step_purposes(arena, project, &(Step){.reasons = {reason, 1}}).items[0];
        if (named.count > first) {
            StrList own = {named.items + first, named.count - first};
            add_comment(out, "  ",
                        str_format(arena, "%s: %.*s", wording_list(arena, own, NAMES_SHOWN, 0).data,
                                   STR_ARG(purpose)));
        } else if (!installs) {
            add_comment(out, "  ", purpose);
        }
    }
}

static void add_purpose(Buffer *out, const Project *project, const Step *step)
{
    Arena *arena = out->arena;
    if (step->stage == STAGE_SYSTEM) {
        add_comment(out, "", STR("System packages"));
        add_packages(out, project, step);
    } else {
        StrList purposes = step_purposes(arena, project, step);
        FOR_EACH (const Str, purpose, purposes)
            add_comment(out, "", *purpose);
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
    FOR_EACH (Step *const, step, plan->steps) {
        buffer_add_char(out, '\n');
        add_purpose(out, &plan->result->project, *step);
        StrList commands = writer_commands(writer, (*step)->remedies);
        FOR_EACH (const Str, command, commands)
            buffer_format(out, "%.*s%s\n", STR_ARG(*command), is_posix ? " &&" : "");
    }
    buffer_format(out, "\n# See what is left\n%.*s\n", STR_ARG(plan->last_check));
}

static void add_manual(Buffer *out, const Plan *plan)
{
    Arena *arena = out->arena;
    buffer_add_c(out, "\n# For you to do:\n");
    FOR_EACH (Step *const, step, plan->manual) {
        StrList purposes = step_purposes(arena, &plan->result->project, *step);
        FOR_EACH (const Str, purpose, purposes)
            add_comment(out, "- ", *purpose);
        InstructionList instructions =
            wording_instructions(&plan->result->writer, (*step)->remedies);
        FOR_EACH (const Instruction, instruction, instructions)
            add_comment(out, "    ", instruction->text);
        Str alternative = (*step)->reasons.items[0]->alternative;
        if (alternative.length)
            add_comment(out, "    ", alternative);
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
        add_comment(&out, "Optional, and added by --with-optional: ",
                    wording_list(arena, plan->left_out, NAMES_SHOWN, NAMES_WIDTH));
    }
    return buffer_text(&out);
}
