#include "guard/gate/question_file.h"

#include "base/calendar.h"
#include "formats/json.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/private.h"
#include "platform/replace.h"

#define OPEN "question"

enum { FILE_LIMIT = 16 * 1024 * 1024, TIME_DIGITS = 6 };

static Str path_of(Arena *arena, Str folder, Str id, Str state)
{
    return path_join(arena, folder, str_format(arena, "%.*s.%.*s", STR_ARG(id), STR_ARG(state)));
}

static void write_time(JsonWriter *json, const char *key, int64_t time_us)
{
    json_string(json, key, calendar_format_us(json->out->arena, time_us, TIME_DIGITS));
}

void open_question_write(JsonWriter *json, const OpenQuestion *question)
{
    json_begin_object(json, NULL);
    json_string(json, "id", question->id);
    json_string(json, "agent_id", question->agent_id);
    json_string(json, "command", question->command);
    json_string(json, "folder", question->working_directory);
    write_time(json, "asked", question->asked_us);
    write_time(json, "expires", question->expires_us);
    json_string(json, "source", question->source);
    json_string(json, "program", question->program);
    json_integer(json, "pid", question->process_id);
    json_string(json, "action", question->action);
    json_string(json, "action_folder", question->action_folder);
    json_string(json, "arguments", question->arguments);
    json_string(json, "rule", question->rule);
    json_string(json, "reason", question->reason);
    json_begin_array(json, "covers");
    FOR_EACH (const RuleQuestion, covered, question->covers) {
        json_begin_object(json, NULL);
        json_string(json, "rule", covered->rule);
        json_string(json, "kind", covered->kind);
        json_string(json, "subject", covered->subject);
        json_end_object(json);
    }
    json_end_array(json);
    json_string(json, "policy_file", question->policy_file);
    json_string(json, "why_not_always", question->why_not_always);
    json_end_object(json);
}

bool question_file_create(Arena *arena, Str folder, const OpenQuestion *question, Error *error)
{
    Buffer out = {.arena = arena};
    open_question_write(&(JsonWriter){.out = &out}, question);
    return private_file_create(arena, path_of(arena, folder, question->id, STR(OPEN)),
                               buffer_text(&out), error);
}

static Str text_at(const Value *object, const char *key)
{
    return value_text(value_get(object, key));
}

static int64_t time_at(const Value *object, const char *key)
{
    Instant instant = {0};
    calendar_parse(text_at(object, key), &instant);
    return instant_to_us(instant);
}

static OpenQuestion read_question(Arena *arena, const Value *object, Str folder, Str id)
{
    OpenQuestion question = {
        .id = id,
        .agent_id = text_at(object, "agent_id"),
        .command = text_at(object, "command"),
        .working_directory = text_at(object, "folder"),
        .asked_us = time_at(object, "asked"),
        .expires_us = time_at(object, "expires"),
        .source = text_at(object, "source"),
        .program = text_at(object, "program"),
        .process_id = (int)value_integer_or(value_get(object, "pid"), 0),
        .action = text_at(object, "action"),
        .action_folder = text_at(object, "action_folder"),
        .arguments = text_at(object, "arguments"),
        .rule = text_at(object, "rule"),
        .reason = text_at(object, "reason"),
        .policy_file = text_at(object, "policy_file"),
        .why_not_always = text_at(object, "why_not_always"),
        .folder = folder,
    };
    MemberList covers = value_members(value_get(object, "covers"));
    FOR_EACH (const Member, item, covers)
        LIST_PUSH(arena, &question.covers,
                  (RuleQuestion){text_at(item->value, "rule"), text_at(item->value, "kind"),
                                 text_at(item->value, "subject")});
    return question;
}

/* One that does not parse is still being written. */
void question_file_list(Arena *arena, Str folder, OpenQuestionList *questions)
{
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str id = entry->name;
        Str text;
        if (!str_take_suffix(&id, "." OPEN) ||
            !file_read(arena, path_join(arena, folder, entry->name), FILE_LIMIT, &text, NULL))
            continue;
        const Value *object = json_parse(arena, text, JSON_STRICT, NULL);
        if (object)
            LIST_PUSH(arena, questions, read_question(arena, object, folder, id));
    }
}

bool question_file_is_open(Arena *arena, const OpenQuestion *listed)
{
    return file_is_regular(arena, path_of(arena, listed->folder, listed->id, STR(OPEN)));
}

bool question_file_answer(Arena *arena, Str folder, Str id, UserAnswer answer, Error *error)
{
    return replace_commit(arena, path_of(arena, folder, id, STR(OPEN)),
                          path_of(arena, folder, id, user_answer_name(answer)), error);
}

UserAnswer question_file_take_answer(Arena *arena, Str folder, Str id)
{
    for (UserAnswer answer = USER_SILENCE; answer >= USER_ONCE; answer--) {
        Str path = path_of(arena, folder, id, user_answer_name(answer));
        if (file_is_regular(arena, path)) {
            file_remove(arena, path, NULL);
            return answer;
        }
    }
    return USER_NOT_ASKED;
}
