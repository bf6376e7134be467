/* Remedies as text for the user's shell. */
#pragma once

#include "check/remedies/remedy.h"
#include "programs/locate.h"

typedef struct Writer {
    Arena *arena;
    const Host *host;
    Str root;
    bool is_script;
    const char *elevator; /* "sudo", "doas" or "su"; NULL where none is needed */
    bool has_stale_index; /* apt's, as in a fresh container */
} Writer;

/* A script may be sourced later and from anywhere, so it names no relative path. In
 * PowerShell, which has no `&&` before version 7, each of its commands returns on failure. */
Writer writer_create(Arena *arena, const Host *host, Locator *locator, Str root, bool is_script);

/* A project file's path as one word. */
Str writer_quote_file(const Writer *writer, Str file);

/* `command` as this user would run it as the administrator. */
Str writer_elevate(const Writer *writer, Str command);

/* Commands to run in order, each of which can be joined to the next with `&&`. The system's
 * packages are installed together, where the first of them stands. */
StrList writer_commands(const Writer *writer, RemedyList remedies);

/* A test, for a remedy's `unless`, of whether the quoted path exists. */
Str writer_test_exists(const Writer *writer, Str word);
