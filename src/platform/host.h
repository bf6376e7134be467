/* This machine and process as plain data, read once by `main`.
 *
 * Code above this layer branches on `os` rather than on the preprocessor, so that a test can make
 * up a Host for any system.
 */
#pragma once

#include "base/error.h"
#include "base/quote.h"
#include "platform/environment.h"

typedef enum Os { OS_LINUX, OS_MACOS, OS_WINDOWS } Os;

typedef struct Host {
    Os os;
    Str architecture; /* "x86_64", "aarch64"... */
    bool is_wsl;
    bool is_administrator; /* needs no sudo */
    unsigned user_id;      /* 0 on Windows, as is the next */
    unsigned group_id;
    int process_id;
    Environment environment;
    Str home; /* empty when the environment names none */
    Str working_directory;
    int64_t now; /* seconds since 1970, at start */
} Host;

/* Fails only when the working directory is gone. */
bool host_detect(Arena *arena, Host *host, Error *error);

/* The absolute path of this program, or the empty string. */
Str host_executable(Arena *arena);

/* The machine's name, or the empty string. */
Str host_name(Arena *arena);

/* The account that this process runs as, whatever USER says: its name, or else its number. */
Str host_user_name(Arena *arena);

/* The same for a file's owner; empty when there is no such file. On Windows, where our folders are
 * in the user's profile, it is taken to be this user. */
Str host_file_owner(Arena *arena, Str path);

/* Against what another process can see of this one, as in /proc: blanks each variable that `shown`
 * does not have just so, and closes the memory to others of the same user. Not on Windows. */
void host_conceal(const Environment *shown);

/* The shell that commands are written for. */
Shell host_shell(const Host *host);

/* What separates the entries of PATH and its like. */
char host_path_separator(const Host *host);

/* Our own folders, which may not exist yet. Empty when there is no home to put them in. */
Str host_config_folder(Arena *arena, const Host *host);
Str host_state_folder(Arena *arena, const Host *host);
Str host_cache_folder(Arena *arena, const Host *host);

/* The system's folder for temporary files. */
Str host_temporary_folder(Arena *arena, const Host *host);

/* The system's certificate authorities in PEM, or the empty string when it has no store. */
Str trust_system_roots(Arena *arena);
