/* The part of judging a query that involves a person. It is the judge's own. */
#pragma once

#include "guard/gate/judge.h"

/* One action of a query. */
typedef struct QueryPart {
    AdvisorCall advisor_call; /* first, so that it leads back to the part */
    GateQuery *query;
    Decision decision;
    Decision local;     /* the policy's own, kept while the advisor is asked */
    bool is_remembered; /* in the policy's history */
    bool is_observed;
    UserAnswer answer;
} QueryPart;

/* Whether the action goes ahead although this decision is against it. */
static inline bool is_only_observed(const GateQuery *query, const Decision *decision)
{
    return query->judge->config->observes && decision->ruling != RULING_ALLOW &&
           !decision->is_final;
}

/* Once the local policy has ruled. It settles whether the caller's own prompt is to be used. */
void asking_begin(GateQuery *query);

/* Takes the answers that there are already, and says whether a new one would change anything. */
bool asking_is_needed(GateQuery *query);

bool asking_is_possible(const GateQuery *query);

/* On the loop. False when the question could not be put after all. */
bool asking_put(GateQuery *query, Waker on_answer);

void asking_take_answer(GateQuery *query);

/* For a query whose question is left to the caller. */
void asking_leave_to_caller(GateQuery *query);
