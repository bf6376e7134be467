/* What `docker compose up` would make of one folder's files. Compose itself is never asked: its
 * errors quote the values of .env. */
#pragma once

#include "check/project/services/port_reader.h"

/* For the files of one folder together. */
enum {
    COMPOSE_REFERENCE_LIMIT = 256, /* `include`, and `extends` that leads to another `extends` */
    COMPOSE_ENTRY_LIMIT = 4096,    /* of `ports`, `profiles`, `env_file`, `secrets` and the like */
};

typedef struct ComposeFile {
    Str path;
    Str folder;     /* where its relative paths start */
    EnvScope scope; /* of its variables */
    const Value *document;
} ComposeFile;

typedef struct ComposeEntry {
    const ComposeFile *file;
    const Value *value;
} ComposeEntry;

typedef LIST(ComposeEntry) ComposeEntryList;

/* The lists of a service that its definitions add up. */
typedef enum ComposeList {
    COMPOSE_PORTS,
    COMPOSE_PROFILES,
    COMPOSE_ENV_FILES,
    COMPOSE_SECRETS,
    COMPOSE_CONFIGS,
    COMPOSE_VOLUMES,
    COMPOSE_LIST_COUNT,
} ComposeList;

/* What a service is to the project. */
typedef enum ComposeRole {
    COMPOSE_DISABLED, /* its profile is not chosen */
    COMPOSE_CHORE,    /* previews documentation, runs checks, or idles for a shell to be opened */
    COMPOSE_BACKING,  /* a database or the like */
    COMPOSE_RELEASE,  /* a published image of the project */
    COMPOSE_APP,      /* built from this checkout, or runs it from a mount */
} ComposeRole;

typedef struct ComposeService {
    Str name;
    ComposeEntryList definitions; /* the one that overrides the others last */
    ComposeEntryList lists[COMPOSE_LIST_COUNT];
    ComposeRole role;
    bool mounts_source;
} ComposeService;

/* A file or folder that compose cannot start without. */
typedef struct ComposeInput {
    const char *what; /* "env file" */
    Str path;         /* from the project's root; may be made of variables' values */
    Str shown;        /* the path, or where it holds a variable, the text as written */
    Source source;
    const ComposeService *service; /* NULL where it stops them all */
    bool is_env_file;
    bool is_optional; /* compose may find a way around it */
} ComposeInput;

/* One written as `${NAME:?}` that has no value. */
typedef struct ComposeVariable {
    Str name;
    Source source;
    const EnvScope *scope;
} ComposeVariable;

typedef struct Compose {
    const EnvFolder *folder;
    Source source;     /* the first file, or else the line of .env that names it */
    bool is_concealed; /* the files' names are a value in .env, and so are never shown */
    LIST(const ComposeFile *) files;
    LIST(ComposeService *) services;
    Map services_by_name;
    LIST(ComposeInput) inputs;
    LIST(ComposeVariable) unset;
} Compose;

/* Adds the needs of the folder's compose files: Compose itself, whose `details` are the Compose,
 * and the published ports, whose `details` are their ComposeService. */
void compose_read(PortReader *ports);

/* The last definition that sets one of a service's keys; without a value where none does. */
ComposeEntry compose_field(const ComposeService *service, const char *key);

/* Where a value stands, as it may be shown. */
Source compose_source(const Compose *compose, ComposeEntry entry);

/* The entry's text with its variables filled in. Until .env exists, its example is the best guess
 * at what it will say. */
Interpolation compose_expand(Arena *arena, const ComposeFile *file, Str text);

/* The steps of compose_read, one file each. */

/* Reads and merges the files. NULL when there are none. */
Compose *compose_merge(const Reader *reader, const EnvScope *scope);
void compose_assign_roles(const Reader *reader, Compose *compose);
void compose_add_ports(PortReader *ports, const Compose *compose);

typedef enum Publication {
    PUBLICATION_INVALID,
    PUBLICATION_NONE, /* Docker picks the port, or the protocol is neither TCP nor UDP */
    PUBLICATION_FIXED,
} Publication;

/* [[ADDRESS:]PUBLISHED:]TARGET[/PROTOCOL], with its variables already filled in. */
Publication compose_port_parse(Arena *arena, Str text, PortUse *use);

/* Adds the path that `entry` names to the inputs, unless it is remote or cannot be told. */
void compose_add_input(Arena *arena, Compose *compose, ComposeEntry entry, ComposeInput input);
void compose_list_inputs(Arena *arena, Compose *compose);

/* The oldest Compose that reads the files. False where 1.29 does. */
bool compose_version_floor(Arena *arena, const Compose *compose, Need *need);
