/* The thread whose call is stopped: its memory, its descriptors, and who it is. */
#pragma once

#include "platform/linux/confine/call.h"

/* What is slow to find out, kept for a moment. No thread's id can be used again so soon, and a call
 * that would change any of it raises the jail's generation. */
struct Caller {
    Arena arena;
    pid_t thread;
    uint64_t generation;
    int64_t expiry_us;

    pid_t process;
    int folder; /* in /proc */
    int handle; /* a pidfd; opened at first need */
    int status; /* its file of that name; likewise */
    int root;
    bool is_at_home; /* it has our mounts and our root */
    bool has_own_pids;
    bool is_alone; /* its process has no other thread */
    Str program;
    Credentials credentials; /* only where they differ from ours */
    bool has_other_credentials;

    /* The folder that its last relative path started from, until any folder moves or goes. */
    struct statx start;
    Str start_name;
    uint64_t start_moves;

    /* Where names.c last found a mount of the caller's own to lead. */
    Str inner_folder;
    Str outer_folder;
    dev_t private_device;
};

/* Sets `call->caller`. */
long caller_identify(Call *call);
void callers_free(Hand *hand);

long caller_read(Call *call, uint64_t address, void *copy, size_t size);

/* Text of fewer than `limit` bytes, or -ENAMETOOLONG. The copy is NUL-terminated. */
long caller_read_text(Call *call, uint64_t address, size_t limit, Str *text);

/* A kept copy of one of its descriptors, which shares the open file. Not where the level is
 * CONFINE_FILES. */
int caller_descriptor(Call *call, int number);

/* A kept descriptor for the same file, which may be for its path alone. Takes AT_FDCWD too. */
int caller_file(Call *call, int number);

/* Gives this thread the caller's umask, for as long as it holds the lock on names. */
long caller_lend_umask(Call *call);

/* `kind` is a name in /proc/PID/ns. */
bool caller_shares_namespace(Call *call, const char *kind);

/* A file of the caller's folder in /proc; empty if it cannot be read. */
Str caller_report(Call *call, const char *name);

/* credentials.c */

Credentials credentials_read(Arena *arena, Str status);
bool credentials_equal(const Credentials *left, const Credentials *right);

/* This thread takes on the caller's rights, or its own again. Either may be repeated. */
bool credentials_adopt(Call *call);
void credentials_resume(Call *call);

/* proc.c */

/* All of a file in /proc, or nothing. */
Str proc_read(Arena *arena, int folder, const char *name);

/* The rest of the line that starts with `label`, as in /proc/PID/status. */
Str proc_field(Str text, const char *label);

/* Takes the next word as a number; 0 if it is none. */
uint64_t proc_next_number(Str *rest, int base);

/* A field of /proc/PID/stat, counted from 1 as in proc(5), that follows the name. */
uint64_t proc_stat_number(Str text, int field);

/* A line of /proc/PID/mountinfo. */
typedef struct Mount {
    uint64_t id;
    dev_t device;
    Str root; /* within its file system */
    Str point;
} Mount;

/* Takes the next line. Its two paths still need proc_unescape. */
bool proc_next_mount(Str *table, Mount *mount);
Str proc_unescape(Arena *arena, Str text);

/* Whether the process or thread descends from us. */
bool proc_is_confined(Arena *arena, pid_t process);

/* Whether it is one of our own threads. */
bool proc_is_supervisor(Arena *arena, pid_t process);
