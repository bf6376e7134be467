#include "guard/launch/approvals.h"

#include "guard/gate/link.h"
#include "guard/launch/registry.h"
#include "guard/policy/file/approved.h"
#include "platform/file.h"
#include "platform/lineage.h"

#include <stdlib.h>

static int compare_by_age(const void *left_item, const void *right_item)
{
    const OpenQuestion *left = left_item;
    const OpenQuestion *right = right_item;
    return (left->asked_us > right->asked_us) - (left->asked_us < right->asked_us);
}

Approvals approvals_find(Arena *arena, const Host *host)
{
    Approvals approvals = {0};
    RunEntryList runs = registry_live(arena, host);
    FOR_EACH (const RunEntry, run, runs) {
        Str folder = registry_questions_folder(arena, run);
        approvals.waiting_runs += file_is_folder(arena, folder);
        question_file_list(arena, folder, &approvals.open);
    }
    if (approvals.open.count)
        qsort(approvals.open.items, approvals.open.count, sizeof(OpenQuestion), compare_by_age);
    return approvals;
}

bool approvals_asked_from_inside(Arena *arena, const Host *host)
{
    Str own = environment_get(&host->environment, VARIABLE_AGENT_ID);
    RunEntryList runs = registry_live(arena, host);
    FOR_EACH (const RunEntry, run, runs) {
        if (str_equal(run->agent_id, own) ||
            lineage_descends_from(arena, host->process_id, run->process_id))
            return true;
    }
    return false;
}

static bool save(Arena *arena, const Host *host, const OpenQuestion *question, Error *error)
{
    if (question->why_not_always.length)
        return fail(arena, error, "question %.*s cannot be approved for always: %.*s",
                    STR_ARG(question->id), STR_ARG(question->why_not_always));
    return approved_save(arena, host, question->policy_file, question->covers, error) ||
           fail_as(error, ERROR_CODE_OTHER);
}

bool approvals_answer(Arena *arena, const Host *host, const OpenQuestion *question,
                      UserAnswer answer, Error *error)
{
    bool saves = answer == USER_ALWAYS && question_file_is_open(arena, question);
    if (saves && !save(arena, host, question, error))
        return false;
    if (question_file_answer(arena, question->folder, question->id, answer, error))
        return true;
    if (question_file_is_open(arena, question))
        return fail_as(error, ERROR_CODE_OTHER);
    fail(arena, error, "question %.*s is no longer open%s", STR_ARG(question->id),
         saves ? ", but your policy has the entry for later runs" : "");
    return fail_as(error, ERROR_CODE_MISSING);
}
