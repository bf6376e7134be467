/* What session.c lends to the first two phases, in session_plan.c and session_prepare.c. */
#pragma once

#include "guard/launch/session.h"

PRINTF_LIKE(2) void session_warn(const Session *session, const char *format, ...);
void session_pass_on(const Session *session, StrList warnings);
void session_warn_of_leftovers(const Session *session, const Error *error);

/* The run as those who make plans for it are shown it. */
AgentRun session_describe(const Session *session);

/* `is_made` is the outcome of making the plan, and a false one is passed on. */
bool session_carry_out(Session *session, const RunPlan *plan, bool is_made, Error *error);
