/* An open question as a file in its run's QUESTIONS_FOLDER, which is how `approve` learns of it.
 *
 * It is answered by renaming ID.question to ID.ANSWER. Only one rename can succeed, so of two
 * people, or a person and the deadline, exactly one is heard. The gate has no route for answers,
 * since every process of the run has its key.
 */
#pragma once

#include "formats/json_writer.h"
#include "guard/gate/user_answer.h"
#include "guard/policy/question.h"

/* Its texts are redacted, and otherwise as the agent chose them. */
typedef struct OpenQuestion {
    Str id;
    Str agent_id; /* of the run, as are the next two */
    Str command;
    Str working_directory;
    int64_t asked_us; /* since 1970, as is the next */
    int64_t expires_us;
    Str source;
    Str program; /* empty where it is not known, as the next is 0 */
    int process_id;
    Str action;        /* a phrase: "write /etc/hosts" */
    Str action_folder; /* empty where it is not known */
    Str arguments;     /* JSON, of a tool that has no target */
    Str rule;
    Str reason;
    QuestionList covers; /* what "run" and "always" would hold for */
    Str policy_file;     /* to which "always" adds those, */
    Str why_not_always;  /* unless this says why it cannot */

    Str folder; /* set by listing */
} OpenQuestion;

typedef LIST(OpenQuestion) OpenQuestionList;

/* As an object, in the file and for programs alike. */
void open_question_write(JsonWriter *json, const OpenQuestion *question);

bool question_file_create(Arena *arena, Str folder, const OpenQuestion *question, Error *error);

/* Adds those in the folder, which need not exist. */
void question_file_list(Arena *arena, Str folder, OpenQuestionList *questions);

bool question_file_is_open(Arena *arena, const OpenQuestion *listed);

bool question_file_answer(Arena *arena, Str folder, Str id, UserAnswer answer, Error *error);

/* Removes the file if it has been answered. */
UserAnswer question_file_take_answer(Arena *arena, Str folder, Str id);
