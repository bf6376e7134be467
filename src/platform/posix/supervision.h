/* The parts of supervising a child that POSIX leaves to each system. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* macOS has deprecated vfork, and its supervision_tie_to forks, which a vforked child may not. */
#ifdef __APPLE__
#define SUPERVISION_FORK fork
#else
#define SUPERVISION_FORK vfork
#endif

typedef struct ReceivedSignal {
    int number;
    bool is_from_kernel; /* as the terminal's are */
    pid_t sender;
} ReceivedSignal;

/* Waits for one of `signals`, which are blocked. */
ReceivedSignal supervision_await(const sigset_t *signals);

/* Called between fork and exec: has this process killed when `parent` dies. */
void supervision_tie_to(pid_t parent);

/* Keeps other processes of the same user from reading this one's memory. */
void supervision_close_memory(void);
