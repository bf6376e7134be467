#include "guard/review/review.h"

#include "cli/output.h"
#include "formats/markdown.h"
#include "guard/review/conceal.h"
#include "guard/review/json.h"
#include "guard/review/patch.h"
#include "guard/review/screen.h"

static bool has_format(const Invocation *invocation, const char *name)
{
    return str_is(option_value(invocation, "format"), name);
}

static Markup markup_of(const Invocation *invocation)
{
    return has_format(invocation, "markdown") ? MARKUP_MARKDOWN : MARKUP_TEXT;
}

static size_t lines_of(const Invocation *invocation)
{
    return option_given(invocation, "all") ? ALL_LINES : SCREEN_LINES;
}

static int list_runs(const Invocation *invocation, AuditReader *reader)
{
    Arena *arena = invocation->arena;
    PastRunList runs = past_runs_list(reader);
    conceal_in_runs(arena, invocation->host, runs);
    Str list = has_format(invocation, "json")
                   ? json_of_runs(arena, runs)
                   : screen_of_runs(arena, runs, markup_of(invocation), lines_of(invocation));
    int status = print_result(invocation, list, EXIT_OK);
    FOR_EACH (const Error, failure, reader->failures)
        status = print_error(invocation, failure);
    return status;
}

static int show_review(const Invocation *invocation, const Review *review, const Str *diff)
{
    Arena *arena = invocation->arena;
    Str text = has_format(invocation, "json")
                   ? json_of_review(arena, review, diff)
                   : screen_of_review(arena, review, markup_of(invocation), lines_of(invocation));
    return print_result(invocation, text, EXIT_OK);
}

/* File by file, so that only JSON needs room for all of it. */
static int show_patch(const Invocation *invocation, const Review *review, Patch *patch)
{
    bool is_json = has_format(invocation, "json");
    bool is_markdown = markup_of(invocation) == MARKUP_MARKDOWN;
    int status = is_markdown ? show_review(invocation, review, NULL) : EXIT_OK;
    Buffer whole = {.arena = invocation->arena};
    Arena scratch = {0};
    for (Buffer part = {&scratch}; status == EXIT_OK && patch_add_next(patch, &part);
         arena_reset(&scratch), part = (Buffer){&scratch}) {
        Buffer block = {&scratch};
        if (is_json) {
            buffer_add(&whole, buffer_text(&part));
        } else if (is_markdown && part.length) {
            buffer_add_char(&block, '\n');
            markdown_add_block(&block, "diff", buffer_text(&part));
            status = print_result(invocation, buffer_text(&block), EXIT_OK);
        } else {
            status = print_result(invocation, buffer_text(&part), EXIT_OK);
        }
    }
    arena_free(&scratch);
    Str diff = buffer_text(&whole);
    return is_json ? show_review(invocation, review, &diff) : status;
}

static void tell_what_patch_lacks(const Invocation *invocation, const Review *review,
                                  const Patch *patch)
{
    Arena *arena = invocation->arena;
    FOR_EACH (const Str, caveat, review->caveats)
        print_notice(invocation, "%.*s", STR_ARG(*caveat));
    if (patch->commented)
        print_notice(invocation, "the diff has only a '#' comment for %s",
                     counted(arena, patch->commented, "file").data);
    if (patch->routine)
        print_notice(invocation, "--all adds tools' own files to the diff, of which it has %zu",
                     patch->routine);
}

/* `changes` are with their real paths. */
static int show_diff(const Invocation *invocation, const Review *review, ChangeList changes,
                     const Discretion *discretion)
{
    Arena *arena = invocation->arena;
    if (review->lack.length) {
        print_notice(invocation, "this run has no diff, as %.*s", STR_ARG(review->lack));
        return EXIT_TROUBLE;
    }
    if (discretion->failures.count) {
        print_notice(invocation, "no diff, as the policy says which files to hide: %s",
                     error_describe(arena, discretion->failures.items).data);
        return EXIT_TROUBLE;
    }
    Patch patch = {discretion, option_given(invocation, "all"), option_given(invocation, "binary")};
    patch_begin(&patch, arena, changes);
    int status = show_patch(invocation, review, &patch);
    tell_what_patch_lacks(invocation, review, &patch);
    return status;
}

static int review_run(const Invocation *invocation, AuditReader *reader)
{
    Review review;
    Error error = {0};
    if (!review_read(reader, operand(invocation, 0), &review, &error))
        return print_error(invocation, &error);
    Discretion discretion = discretion_begin(invocation->arena, invocation->host, &review);
    ChangeList changes = review.changes;
    conceal_in_review(&discretion.telltales, &review);
    int status = option_given(invocation, "diff") || option_given(invocation, "binary")
                     ? show_diff(invocation, &review, changes, &discretion)
                     : show_review(invocation, &review, NULL);
    discretion_end(&discretion);
    return reader->failures.count ? EXIT_TROUBLE : status;
}

static int execute(const Invocation *invocation)
{
    bool lists = option_given(invocation, "list");
    if (lists && (invocation->operands.count || option_given(invocation, "diff") ||
                  option_given(invocation, "binary"))) {
        print_notice(invocation, "--list is of all runs, so it takes no RUN, --diff or --binary");
        return EXIT_TROUBLE;
    }
    AuditReader reader = {invocation->arena, invocation->host};
    audit_reader_refresh(invocation->arena, &reader);
    int status = lists ? list_runs(invocation, &reader) : review_run(invocation, &reader);
    audit_reader_close(&reader);
    return status;
}

static const Option options[] = {
    {"diff", .help = "Show the edits as a patch; secret files are only named"},
    {"binary", .help = "The same with binary files, for 'git apply'"},
    {"all", .help = "Fold nothing, and add node_modules and the like to a diff"},
    {"list", .help = "List the runs"},
    {"format", .choices = "text markdown json", .help = "Default: text"},
    {0},
};

const Command review_command = {
    .name = "review",
    .operands = "[RUN]",
    .summary = "Show on one screen what a run changed, ran, reached and was denied",
    .details =
        "RUN is the start of an id from --list; without it, the last run. Only a confined run\n"
        "has every changed file and a diff. Of any other it shows what the log has. Times are in\n"
        "UTC.",
    .example = "sentinel-env review\n"
               "sentinel-env review 3f2a --diff | less\n"
               "sentinel-env review --format markdown > review.md",
    .options = options,
    .most_operands = 1,
    .run = execute,
};
