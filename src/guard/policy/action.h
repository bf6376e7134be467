/* What an agent wants to do: the request as a hook, an SDK or the proxy reports it, and the
 * normalised actions that rules see. This is the only place where one becomes the other. */
#pragma once

#include "base/error.h"
#include "formats/value.h"
#include "platform/host.h"
#include "shell/effects.h"

#define ACTION_FILE_ACCESS "file_access"
#define ACTION_COMMAND_EXEC "command_exec"
#define ACTION_HTTP_REQUEST "http_request"
#define ACTION_NETWORK_CONNECT "network_connect"
#define ACTION_TOOL_CALL "tool_call"

#define SOURCE_KERNEL "kernel"

/* Every field may be left empty. */
typedef struct ActionRequest {
    Str source;        /* "python", "node", "proxy", "sdk", "kernel" or the agent's name */
    bool is_tool_call; /* a model asked for it, rather than a program doing its work */
    Str type;          /* an ACTION_ name; when empty, it follows from the destination */
    Str name;          /* the tool, function or HTTP method */
    Str in_tool;       /* the agent framework's tool that was running */
    /* An agent framework is about to call this tool. What the tool then does is judged by itself,
     * so the call has no destination, is denied only by a rule, and is in no total of the history.
     */
    bool is_framework_call;
    const Value *arguments;
    Str working_directory; /* the host's when empty */
    Str framework;
    Str protocol;
    Str gateway;
    Str session_id;
    Str identity_name;
    StrList identity_roles;

    /* The destination. When none is given for the type, it is looked for in `arguments`, under the
     * keys that SentinelGate's hooks and the agents' tools use. */
    Str path;
    Access access;        /* from `arguments` and `name` when ACCESS_NONE */
    bool also_reads;      /* a file opened for both reading and writing */
    bool keeps_last_link; /* implied by a deletion or a rename */
    Str new_path;         /* a rename, which deletes and reads `path` and writes this */
    Str command_line;     /* for a shell */
    StrList argv;         /* instead of `command_line`, with the program first */
    Str program;          /* what really runs, when that is not argv[0] */
    Str url;
    Str scheme;
    Str host;
    int port;
    Str ip; /* what the host resolved to */

    Str actor;      /* the real path of the executable that acts, which only the kernel knows */
    int process_id; /* likewise */
    /* The supervisor saw exactly this, so nothing is looked up or read into it: `argv` is one
     * command, and the paths are absolute and normalised. No request's body can say so. */
    bool is_exact;
    Str resolved_path; /* of `path`, or of the program that `argv` starts */
    Str resolved_new_path;
    bool is_folder;  /* what is renamed */
    bool keeps_path; /* `new_path` is a hard link, through which `path` can be read and written */
} ActionRequest;

typedef struct Action {
    const ActionRequest *request;
    Str type;
    Str target; /* for people and the log: the path, command, URL or host:port */

    Access access;
    Str path;           /* absolute and normalised, but with links as written; a URL's path */
    Str resolved_path;  /* with links resolved; rules judge both */
    bool replaces_tree; /* a rename's destination, where a whole folder may appear */
    Str contents;       /* the folder on disk whose entries go, or arrive, with this path */

    Str line;      /* the whole command line that it is part of */
    StrList argv;  /* what the line was quoted from, when the request gave words */
    Str command;   /* the program's base name */
    StrList words; /* the program and its arguments, without quotes */
    Str doubt;     /* why the line could only be read roughly, so that actions may be missing */

    Str url; /* normalised, without credentials */
    Str scheme;
    Str domain;
    int port;
    Str ip;
} Action;

typedef LIST(Action) ActionList;

/* Gives at least one action, the request's own first: a shell line also yields each command in it
 * and the files that it plainly touches. Looks at the disk only to resolve links and wildcards.
 * Fails for a request that cannot be understood, which must then be denied. */
bool action_normalize(Arena *arena, const Host *host, const ActionRequest *request,
                      ActionList *actions, Error *error);

/* Reads the body of SentinelGate's evaluate call: type, name, arguments, protocol, framework,
 * gateway and destination. The source and the identity are never taken from it. */
bool action_request_read(Arena *arena, const Value *body, ActionRequest *request, Error *error);

/* "read", "write", "delete" or ""; and back, where any other word gives ACCESS_NONE. */
Str access_name(Access access);
Access access_from_name(Str name);

/* Whether a source names an agent rather than "python", "node", "proxy", "sdk" or "kernel". */
bool source_is_agent(Str source);

/* Whether it is one of the first two of those. */
bool source_is_hook(Str source);

/* request.c: the shapes in which SentinelGate's hooks, its SDKs and agents' tools name a
 * destination. */

typedef struct CompleteRequest {
    ActionRequest request;
    /* The words of `argv` may really be the pieces of this line, so it is judged too. */
    Str possible_line;
    EffectList more_files; /* beyond `path`: the rest of a list, or where a copy goes */
} CompleteRequest;

/* A copy with its type, folder, destination and access filled in from its name and arguments. */
CompleteRequest request_complete(Arena *arena, const Host *host, const ActionRequest *original);

/* contents.c: what moving, copying or removing a folder does to the files in it. */

/* For each kind of access. It keeps the pause for a node_modules to a fraction of a second. */
enum { CONTENTS_LIMIT = 30000 };

/* For an exact request, which is denied when an entry is left out. */
enum { EXACT_CONTENTS_LIMIT = 1000000 };

/* Calls `visit` with an action for each entry below the actions' `contents`, nearest first, until
 * it returns false. That action lives only as long as the call, in `scratch`. Returns a phrase
 * that says why entries were left out, or nothing when none were. */
typedef bool ContentsVisitor(const Action *entry, Arena *scratch, void *context);
Str contents_visit(Arena *arena, ActionList actions, ContentsVisitor *visit, void *context);
