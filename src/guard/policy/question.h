/* What a rule that asks wants a person to approve. An answer holds for that rule and that subject,
 * so it lifts no denial and no other rule's question. */
#pragma once

#include "guard/policy/action.h"

#define QUESTION_KINDS "command host socket read write delete tool"

/* How a decision's reason ends when an `approved` entry let it pass. The log has nothing else. */
#define LISTED_REASON " asks, and its policy lists this as approved"

typedef struct RuleQuestion {
    Str rule;
    Str kind;    /* one of QUESTION_KINDS */
    Str subject; /* the command with its arguments, HOST[:PORT], the real path or the tool's name */

    /* A policy's `approved` entries have none of these. */
    Str rule_id;
    Str policy_file; /* as in a Decision */
    bool is_users;   /* that is the user's own policy */
    StrList words;   /* of a command, as question_words gives them */
    Str host;
    int port;             /* 0 when it is not known yet */
    const Action *action; /* which lasts only as long as its decision */
} RuleQuestion;

typedef LIST(RuleQuestion) QuestionList;

/* With its kind, subject and action. */
RuleQuestion question_about(Arena *arena, const Action *action);

/* A command's words, with the program's name in the place of its path. */
StrList question_words(Arena *arena, const Action *action);

/* Without its action. */
RuleQuestion question_copy(Arena *arena, const RuleQuestion *question);

bool question_equals(const RuleQuestion *one, const RuleQuestion *other);

/* Whether one of a policy's `approved` entries is for it. */
bool question_is_listed(QuestionList entries, const RuleQuestion *question);

/* Whether it is about a command with words that a shell has yet to fill in. */
bool question_has_open_words(const RuleQuestion *question);

/* Whether `part` may be what `whole` comes to when it is carried out: that command with those words
 * filled in, that host's address, a file in that folder, or a draft of that file. */
bool question_is_part_of(const RuleQuestion *part, const RuleQuestion *whole);
