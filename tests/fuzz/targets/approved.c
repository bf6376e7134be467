/* Adding an entry to a policy: it is refused, or it only inserts bytes and is read back as given.
 * The first line is the entry's subject. */
#include "fuzz/target.h"

#include "guard/policy/file/approved.h"

static void fuzz_one(Arena *arena, Str input)
{
    LinkedFolder project = {STR("/absent"), STR("/absent")};
    Host host = {.home = project.written, .working_directory = project.written};
    RunContext context = {
        .home = project, .start = project, .project = project, .history = {arena}};
    /* A project's policy extends no file of this machine. */
    PolicyUse use = {&host, &context, project, ROLE_PROJECT};
    Str file = STR("/absent/policy.yaml");
    RuleQuestion question = {STR("rule"), STR("write")};
    Str before = STR_EMPTY;
    str_cut(input, "\n", &question.subject, &before);
    Str after = before;
    Error error = {0};
    if (!approved_insert(arena, &use, file, &after, &question, &error)) {
        REQUIRE(error.cause.length && str_equal(after, before));
        return;
    }
    size_t same = 0;
    while (same < before.length && before.data[same] == after.data[same])
        same++;
    REQUIRE(str_has_suffix(after, str_skip(before, same)));
    RuleSet set;
    REQUIRE(rules_parse(arena, &use, file, after, &set, NULL));
    REQUIRE(question_is_listed(set.approved, &question));
}
