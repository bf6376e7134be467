/* foreground_run in two halves, for when another process is the child's parent. */
#pragma once

#include "platform/foreground.h"

#include <signal.h>
#include <sys/resource.h>

struct Foreground {
    Arena *arena;
    sigset_t awaited;
    sigset_t inherited_mask;
    struct sigaction inherited_child_action;
    struct rlimit inherited_descriptor_limit;
    pid_t child;
    bool is_child_stopped;
    bool did_child_own_terminal; /* in a group of its own, when it last stopped */

    bool is_untied; /* the child outlives the thread that starts it */
    /* Stands in for `waitpid`: false when nothing more has happened. SIGCHLD says when to ask. */
    bool (*next_state)(Foreground *foreground, int *state);
    void *context;
};

/* Leaves `child` 0, and sets `*status`, when a signal came first. */
bool foreground_start(Foreground *foreground, const ChildCommand *child, int *status, Error *error);

/* Passes signals on until the child ends, and gives its status. */
int foreground_follow(Foreground *foreground);

/* Otherwise the other end of a pipe would not learn that the child has closed its own. */
void foreground_give_up_stream(int stream);

/* As shells report a state from `waitpid`; negative while the process has not ended. */
int foreground_status_of(int state);

bool foreground_is_ending_signal(int number);
