#include "base/calendar.h"
#include "base/utf8.h"
#include "cli/output.h"
#include "guard/gate/question_text.h"
#include "guard/launch/approvals.h"
#include "guard/policy/file/approved.h"
#include "platform/clock.h"
#include "platform/console.h"
#include "platform/keyboard.h"

#include <stdio.h>
#include <uv.h>

enum { SCHEMA = 1, WATCH_PAUSE_MS = 200 };

#define NO_QUESTIONS "No questions are waiting\n"

static bool wants_json(const Invocation *invocation)
{
    return str_is(option_value(invocation, "format"), "json");
}

/* Showing */

static void add_row(Buffer *out, const char *label, Str value)
{
    if (value.length)
        buffer_format(out, "  %-10s%s\n", label,
                      str_to_c(out->arena, utf8_printable(out->arena, value)));
}

/* Any program of the run can speak in a hook's name. */
static Str describe_asker(Arena *arena, const OpenQuestion *question)
{
    if (question->process_id)
        return str_format(arena, "%.*s (pid %d)", STR_ARG(question->program), question->process_id);
    Str name = question_asker_name(question);
    return str_is(question->source, "proxy") ? name
                                             : str_concat(arena, name, STR(", by its own word"));
}

static void add_question(Buffer *out, const OpenQuestion *question)
{
    Arena *arena = out->arena;
    int64_t left_us = question->expires_us - clock_wall_us();
    buffer_format(out, "Question %s, open for another %llds\n",
                  str_to_c(arena, utf8_printable(arena, question->id)),
                  (long long)(left_us > 0 ? left_us / MICROSECONDS_PER_SECOND : 0));
    add_row(out, "Program", describe_asker(arena, question));
    add_row(out, "Wants to", question->action);
    add_row(out, "In", question->action_folder);
    add_row(out, "With", question->arguments);
    add_row(out, "Rule", question->reason);
    add_row(out, "Run",
            str_format(arena, "%.*s, in %.*s", STR_ARG(question->command),
                       STR_ARG(question->working_directory)));
    FOR_EACH (const RuleQuestion, covered, question->covers)
        add_row(out, covered == question->covers.items ? "Covers" : "",
                str_concat(arena, approved_entry(arena, covered),
                           str_is(covered->kind, "command") ? STR(", in any folder") : STR_EMPTY));
    add_row(out, "Always",
            question->why_not_always.length
                ? str_concat(arena, STR("cannot be had: "), question->why_not_always)
                : str_concat(arena, STR("adds that to "), question->policy_file));
}

static JsonWriter begin_json(Buffer *out, const char *list)
{
    JsonWriter json = {.out = out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", SCHEMA);
    json_begin_array(&json, list);
    return json;
}

static Str end_json(JsonWriter *json)
{
    json_end_array(json);
    json_end_object(json);
    buffer_add_char(json->out, '\n');
    return buffer_text(json->out);
}

static int list(const Invocation *invocation, OpenQuestionList questions)
{
    Buffer out = {.arena = invocation->arena};
    if (wants_json(invocation)) {
        JsonWriter json = begin_json(&out, "questions");
        FOR_EACH (const OpenQuestion, question, questions)
            open_question_write(&json, question);
        return print_result(invocation, end_json(&json), EXIT_OK);
    }
    FOR_EACH (const OpenQuestion, question, questions) {
        buffer_add_c(&out, out.length ? "\n" : "");
        add_question(&out, question);
    }
    return print_result(invocation, out.length ? buffer_text(&out) : STR(NO_QUESTIONS), EXIT_OK);
}

/* Answering */

static Str confirmation(Arena *arena, const OpenQuestion *question, UserAnswer answer)
{
    static const char *const verbs[] = {
        [USER_ONCE] = "Approved once",
        [USER_RUN] = "Approved for this run",
        [USER_ALWAYS] = "Approved for always",
        [USER_NO] = "Denied",
    };
    Str line = str_format(arena, "%s: %.*s", verbs[answer], STR_ARG(question->action));
    if (answer == USER_ALWAYS)
        line = str_format(arena, "%s (see 'approved' in %.*s)", line.data,
                          STR_ARG(question->policy_file));
    return str_concat(arena, utf8_printable(arena, line), STR("\n"));
}

/* The status to exit with. */
static int give(const Invocation *invocation, const OpenQuestion *question, UserAnswer answer)
{
    Error error = {0};
    if (approvals_answer(invocation->arena, invocation->host, question, answer, &error))
        return EXIT_OK;
    print_error(invocation, &error);
    return error.code == ERROR_CODE_MISSING ? EXIT_NEGATIVE : EXIT_TROUBLE;
}

/* By its name or its first letter. */
static UserAnswer answer_named(Str word)
{
    for (UserAnswer answer = USER_ONCE; answer <= USER_NO; answer++) {
        Str name = user_answer_name(answer);
        if (str_equal_ignoring_case(word, name) ||
            str_equal_ignoring_case(word, str_slice(name, 0, 1)))
            return answer;
    }
    return USER_NOT_ASKED;
}

static OpenQuestionList choose(const Invocation *invocation, OpenQuestionList open, int *status)
{
    OpenQuestionList chosen = {0};
    FOR_EACH (const Str, id, invocation->operands) {
        size_t count = chosen.count;
        FOR_EACH (const OpenQuestion, question, open) {
            if (str_equal(question->id, *id))
                LIST_PUSH(invocation->arena, &chosen, *question);
        }
        if (chosen.count > count)
            continue;
        print_notice(invocation, "no question '%.*s' is open; see 'sentinel-env approve --list'",
                     STR_ARG(*id));
        *status = EXIT_NEGATIVE;
    }
    return invocation->operands.count ? chosen : open;
}

static int answer_given(const Invocation *invocation, OpenQuestionList open)
{
    UserAnswer answer = option_given(invocation, "deny") ? USER_NO : USER_ONCE;
    if (option_given(invocation, "for"))
        answer = answer_named(option_value(invocation, "for"));
    int status = EXIT_OK;
    OpenQuestionList chosen = choose(invocation, open, &status);
    Buffer text = {.arena = invocation->arena};
    JsonWriter json = begin_json(&(Buffer){.arena = invocation->arena}, "answered");
    FOR_EACH (const OpenQuestion, question, chosen) {
        int outcome = give(invocation, question, answer);
        /* An answer for the run may well have settled the next of all. */
        if (outcome > status && (outcome == EXIT_TROUBLE || invocation->operands.count))
            status = outcome;
        if (outcome != EXIT_OK)
            continue;
        buffer_add(&text, confirmation(invocation->arena, question, answer));
        json_begin_object(&json, NULL);
        json_string(&json, "id", question->id);
        json_string(&json, "answer", user_answer_name(answer));
        json_end_object(&json);
    }
    if (!chosen.count && status == EXIT_OK)
        buffer_add_c(&text, NO_QUESTIONS);
    return print_result(invocation, wants_json(invocation) ? end_json(&json) : buffer_text(&text),
                        status);
}

/* A dialogue */

static bool read_reply(Arena *arena, Str *reply)
{
    Buffer line = {.arena = arena};
    int byte;
    while ((byte = getchar()) != EOF && byte != '\n')
        buffer_add_char(&line, (char)byte);
    *reply = str_trim(buffer_text(&line));
    return byte != EOF || line.length;
}

/* False at the end of the input. */
static bool put_to_person(const Invocation *invocation, const OpenQuestion *question, int *status)
{
    Arena *arena = invocation->arena;
    Buffer out = {.arena = arena};
    add_question(&out, question);
    keyboard_forget();
    console_write(STREAM_OUTPUT, buffer_text(&out));
    Str choices = str_format(arena, "Allow it? [o]nce, for this [r]un, %sor [n]o: ",
                             question->why_not_always.length ? "" : "[a]lways, ");
    for (Str reply; console_write(STREAM_OUTPUT, choices) && read_reply(arena, &reply);) {
        UserAnswer answer = answer_named(reply);
        if (!answer || (*status = give(invocation, question, answer)) == EXIT_TROUBLE)
            continue;
        if (*status == EXIT_OK)
            console_write(STREAM_OUTPUT, confirmation(arena, question, answer));
        return console_write(STREAM_OUTPUT, STR("\n"));
    }
    console_write(STREAM_OUTPUT, STR("\n"));
    return false;
}

static int converse(const Invocation *invocation)
{
    bool watches = uv_guess_handle(0) == UV_TTY;
    bool has_said_so = false;
    int status = EXIT_OK;
    for (bool goes_on = true; goes_on;) {
        Arena arena = {0};
        Invocation round = *invocation;
        round.arena = &arena;
        Approvals approvals = approvals_find(&arena, invocation->host);
        if (approvals.open.count) {
            goes_on = put_to_person(&round, approvals.open.items, &status);
        } else {
            goes_on = watches && approvals.waiting_runs;
            if (!approvals.waiting_runs)
                console_write(STREAM_OUTPUT, STR("No live run has --wait-for-approval\n"));
            else if (!has_said_so)
                console_write(STREAM_OUTPUT, watches ? STR("Waiting for a question; Ctrl-C stops\n")
                                                     : STR(NO_QUESTIONS));
            clock_sleep_ms(goes_on ? WATCH_PAUSE_MS : 0);
        }
        has_said_so = !approvals.open.count;
        arena_free(&arena);
    }
    return status;
}

/* NULL when the options go together. */
static const char *misuse(const Invocation *invocation)
{
    bool has_ids = invocation->operands.count > 0;
    bool has_all = option_given(invocation, "all");
    bool has_answer = option_given(invocation, "for") || option_given(invocation, "deny");
    if (option_given(invocation, "list"))
        return has_ids || has_all || has_answer ? "--list answers nothing, so give it alone" : NULL;
    if (has_ids && has_all)
        return "give an ID or --all, not both";
    if (option_given(invocation, "for") && option_given(invocation, "deny"))
        return "give --for or --deny, not both";
    if (!has_ids && !has_all && has_answer)
        return "say which question: an ID, or --all";
    return !has_ids && !has_all && wants_json(invocation) ? "JSON needs --list, an ID or --all"
                                                          : NULL;
}

static int execute(const Invocation *invocation)
{
    const char *complaint = misuse(invocation);
    if (complaint) {
        print_notice(invocation, "%s", complaint);
        return EXIT_TROUBLE;
    }
    if (option_given(invocation, "list"))
        return list(invocation, approvals_find(invocation->arena, invocation->host).open);
    if (approvals_asked_from_inside(invocation->arena, invocation->host)) {
        print_notice(invocation, "a process of a run cannot answer; ask the user to run "
                                 "'sentinel-env approve' in a terminal of their own");
        return EXIT_TROUBLE;
    }
    if (invocation->operands.count || option_given(invocation, "all"))
        return answer_given(invocation, approvals_find(invocation->arena, invocation->host).open);
    return converse(invocation);
}

static const Option options[] = {
    {"list", .help = "Show the open questions, and answer none"},
    {"all", .help = "Answer every question that is open now"},
    {"for", .choices = "once run always", .help = "How long the approval holds. Default: once"},
    {"deny", .help = "Answer no"},
    {"format", .choices = "text json", .help = "Default: text"},
    {0},
};

const Command approve_command = {
    .name = "approve",
    .operands = "[ID...]",
    .summary = "Answer the questions of runs that wait for approval",
    .details = "By itself, it shows each question and asks you, for as long as a run that has\n"
               "--wait-for-approval lives. 'always' adds a line to that run's policy of yours.\n"
               "Exits with 1 when a named question is no longer open, and 2 when it cannot be\n"
               "answered so.",
    .example = "sentinel-env approve\n"
               "sentinel-env approve --list --format json\n"
               "sentinel-env approve 5f3a09c1 --for run\n"
               "sentinel-env approve --all --deny",
    .options = options,
    .most_operands = ANY_NUMBER,
    .run = execute,
};
