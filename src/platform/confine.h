/* Holding every process of a run to the rulings of an overseer, through the kernel.
 *
 * The kernel stops each call that could matter and hands it to a supervisor, which finds out what
 * the call would really touch, asks the overseer, and then performs it for the caller on the very
 * thing that was judged. Only Linux has this; docs/confinement.md says what it guarantees.
 */
#pragma once

#include "platform/foreground.h"

#include <stdatomic.h>

/* As a kernel's action names its call. A variant such as `fchmodat` goes by the plain name. */
#define CONFINE_FILE_CALLS \
    "open mkdir mknod symlink bind unlink rmdir rename link truncate chmod chown utime xattr"

typedef enum AttemptKind {
    ATTEMPT_READ,
    ATTEMPT_WRITE,
    ATTEMPT_READ_WRITE,
    ATTEMPT_DELETE,
    ATTEMPT_MOVE, /* `file` to `new_file`, as are the next two */
    ATTEMPT_SWAP,
    ATTEMPT_LINK,
    ATTEMPT_START,
    ATTEMPT_CONNECT,   /* or send a datagram */
    ATTEMPT_FORBIDDEN, /* whatever the policy, such as a write to our memory; it is only told */
    ATTEMPT_UNCHECKED, /* harmless as it stands, but the caller could change it after the ruling */
} AttemptKind;

/* Absolute and normalised, as they are outside any sandbox of the caller's own. */
typedef struct FileNames {
    Str written; /* with links as the caller gave them */
    Str real;
} FileNames;

typedef struct Attempt {
    AttemptKind kind;
    Str call; /* one of CONFINE_FILE_CALLS, "exec", "connect" or "send"; any, if forbidden */
    int process_id;
    Str program; /* the real path of the caller's executable; empty if it has none */

    FileNames file; /* also what is started, and a Unix socket ("@NAME" if abstract) */
    FileNames new_file;
    bool is_folder; /* `file`, of a move or swap */
    bool is_new;    /* `file`, of a write: nothing has that name yet */
    StrList words;  /* what is started, as it was named, and then its arguments */
    Str scheme;     /* "tcp", "udp" or "unix" */
    Str ip;
    int port;

    Str reason;     /* why it is forbidden or unchecked; `file` then says what it is about */
    bool is_setuid; /* what is started, which will not get its owner's rights */
    bool
        is_tentative; /* a read whose name may be wrong: when in doubt, say no and leave no trace */

    /* The overseer may have a TCP connection made to this port of 127.0.0.1 instead, with the
     * preamble as its first bytes. */
    bool can_detour;
    int detour_port;
    Str detour_preamble;

    /* The overseer may allow an `open` only to create a missing file, which it then cannot write.
     */
    bool stays_empty;

    /* It may have a read given these contents in the place of the file's, unless it is tentative.
     */
    bool is_masked;
    Str contents;

    bool awaits_answer; /* the overseer's no is only until a person has been asked */

    void *note; /* the overseer's own, from `permits` to `conclude`; NULL skips that */
} Attempt;

/* Called on many threads at once. The arena is the call's, and both may block. */
typedef struct Overseer {
    bool (*permits)(void *context, Arena *arena, Attempt *attempt);
    /* Follows `permits` before the caller learns the outcome, unless the call failed, or would
     * have, for a reason of its own: a missing file is no denial and no change. */
    void (*conclude)(void *context, Arena *arena, const Attempt *attempt);
    /* In the place of `conclude` where the attempt `awaits_answer`, with no lock held. It gives up
     * soon after `*has_left`. After true, the call is begun again, since its paths may have come to
     * lead elsewhere. */
    bool (*await)(void *context, const Attempt *attempt, const atomic_bool *has_left);
    void (*on_start)(void *context); /* once, when the command has begun */
    void *context;
} Overseer;

typedef enum ConfineLevel {
    CONFINE_NONE,
    CONFINE_FILES, /* connections are judged too, but a racing thread can change their address */
    CONFINE_FULL,
} ConfineLevel;

typedef struct ConfineSupport {
    ConfineLevel level;
    Str shortfall; /* why the level is not higher, as a phrase */
} ConfineSupport;

/* Finds out by trying. Call it before any thread is started. */
ConfineSupport confine_probe(Arena *arena);

typedef struct Supervision {
    ConfineLevel level; /* CONFINE_NONE where an outer run's supervisor does the work */
    bool judges_reads;  /* without it, opening a file only to read it is not even stopped */
    bool masks_files;   /* the overseer may; it needs the last */
} Supervision;

/* A confined run is two processes. The front is the one that was started: it passes signals on, and
 * ends with the command. Its child, the keeper, does all the rest. It is the ancestor of every
 * confined process, and stays until the last has gone. */
typedef struct Keeper Keeper;

/* Returns twice: at once in the keeper, and in the front, with `*keeper` NULL and the status to
 * exit with, when the command is over. Call it before any thread is started or file is locked. */
bool keeper_split(Foreground *foreground, Supervision supervision, Keeper **keeper, int *status,
                  Error *error);

/* As foreground_run, with the command confined. Its own start is not judged. */
bool keeper_run(Keeper *keeper, const ChildCommand *child, Overseer overseer, int *status,
                Error *error);

/* Whether the command has left any process behind. */
bool keeper_has_survivors(const Keeper *keeper);

/* Lets the front exit, gives up every stream, and waits for the survivors. A signal that would end
 * the keeper is passed on to them. */
void keeper_outlast(Keeper *keeper, int status);

/* The overseer is not called after this. */
void keeper_stop(Keeper *keeper);
