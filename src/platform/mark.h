/* A number that a process hands down to all its descendants, however they fork or are orphaned,
 * and that another process can read. Only Linux has one: the hard limit on file locks, which the
 * kernel has not enforced since 2.4.25 (getrlimit(2)). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Marks are below this one's, and above 0. It is 0 where there are none. */
uint64_t mark_ceiling(void);

/* False when the process has gone. One that was never marked has the ceiling or more. */
bool mark_read(int process_id, uint64_t *mark);

/* Marks this process for good: from now on not even root can change that limit. It needs
 * no_new_privs, sets errno when it fails, and may be called between fork and exec. */
bool mark_take(uint64_t mark);
