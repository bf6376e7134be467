/* How long a decision may take. Every wait on its path comes from here, the hooks' included. */
#pragma once

enum {
    /* What a decision has for all its waiting: for a team server, an outer run and the log's lock.
     * Clients that ask for no interim answers rely on it: a 0.1.0 inner run waits 9 seconds. */
    DECISION_MS = 8000,

    /* A step that finds the time used up still gets this, so that it does not fail over the
     * briefest contention. It is also all that a denial waits for the log's lock. */
    LEAST_WAIT_MS = 250,

    /* A team server that says nothing for this long is unreachable. That may fail open, so a call
     * is never given less: it is started in time or not at all. */
    SERVER_SILENCE_MS = 3000,

    /* A gate that says nothing for this long is stuck. A 0.1.0 gate sends no interim answers, and
     * may take 15 seconds. The build copies this number into the Python and Node hooks. */
    GATE_SILENCE_MS = 16000,

    /* Written into agents' settings. An agent goes ahead when its hook takes longer. */
    HOOK_TIMEOUT_SECONDS = 30,
    HOOK_TIMEOUT_MS = HOOK_TIMEOUT_SECONDS * 1000,

    /* So the hook denies this long before, and a person's time is up as much earlier again. */
    HOOK_MARGIN_MS = 3000,

    /* The most that `--wait-for-approval` may give a person. It is added to a decision's time. */
    LONGEST_APPROVAL_SECONDS = 24 * 60 * 60,

    /* A question outlasts its asker by this, since a signal makes a program start its call again.
     */
    QUESTION_LINGER_MS = 1000,

    /* How long "once" holds for the same action, as a hook, the proxy and the kernel each see it.
     */
    ONCE_MS = 5000,
};
