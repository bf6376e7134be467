/* One folder of a project while its manifests are read, and how what they say is recorded. */
#pragma once

#include "check/project/reader.h"

enum { LIST_LENGTH_LIMIT = 2000 };

typedef struct ProjectPart {
    Reader reader;
    Str folder;
    bool is_optional; /* the project works without this part, so nothing in it may block */
    bool is_member;   /* of the workspace in `workspace`, whose package manager it shares */
    Str workspace;
} ProjectPart;

/* The path of `name` in the part's folder, and whether it is there. */
Str part_path(const ProjectPart *part, const char *name);
bool part_has(const ProjectPart *part, const char *name);

/* Parses a manifest that the ecosystem's own tools refuse when it is malformed. */
const Value *part_manifest(const ProjectPart *part, Str path, Syntax syntax);

/* Records a need, as one of this folder. */
void part_declare(const ProjectPart *part, Need need);

/* Records one that asks nothing of the machine; `why` completes "not checked: ...". */
void part_declare_unchecked(const ProjectPart *part, Need need, const char *why);

/* The part's package set, which a workspace member shares. NULL for an optional site. */
PackageSet *part_packages(const ProjectPart *part, const Ecosystem *ecosystem);

/* value_members, up to LIST_LENGTH_LIMIT of them, so that no manifest makes a check slow. */
MemberList limited_members(const Value *value);

/* Where `value`, which may be NULL, stands in `file`. */
Source source_of(Str file, const Value *value);

/* Whether the root shows a language that has no manifest we read, such as C or Haskell. */
bool project_has_unread_language(const Reader *reader);
