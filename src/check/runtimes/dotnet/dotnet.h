/* What the files about .NET share. Its version is that of its SDK: one `dotnet` holds several side
 * by side, and picks one by the nearest global.json. */
#pragma once

#include "check/runtimes/quirks.h"

/* An SDK's third number is its feature band and then two digits of patch. */
enum { DOTNET_BAND_SIZE = 100 };

/* The nearest file of that name from `folder` up to the top of the git work tree, or nothing. */
Str dotnet_find_above(const Reader *reader, Str folder, const char *name);

/* An MSBuild property as last set without a condition, or else as first set. */
typedef struct Property {
    Str text;
    Source source;
    bool is_uncertain; /* a condition decides it */
} Property;

/* From the project file and the nearest Directory.Build.props. Each $(Name) is replaced, with
 * nothing where that is set in a file that we do not read. */
Property dotnet_property(const Reader *reader, Str project, const char *name);

/* Adds the need of the part's global.json, if it names a version. */
void dotnet_read_global_json(const ProjectPart *part, bool is_optional);

/* The need of the nearest global.json at or above one of the project's folders, or NULL. */
const Need *dotnet_global_json_for(const Project *project, Str folder);

/* For such a need: the one of `sdks` that it would pick, or the empty string. */
Str dotnet_pick_sdk(Arena *arena, const Need *global_json, StrList sdks);
bool dotnet_allows_previews(const Need *global_json);

/* Any version is newer than the empty one. */
bool dotnet_is_newer(Arena *arena, Str version, Str than);

/* Gives each subject the SDK that its global.json picks. */
void dotnet_pick_sdks(ToolchainFacts *facts);

/* The versions of the runtime beside the subject's `dotnet`; none where that cannot be seen. */
StrList dotnet_runtimes_of(const Subject *subject);

/* Adds what a project for `framework` needs besides an SDK. */
void dotnet_read_frameworks(const ProjectPart *part, Str project, Release framework, Source source);
void dotnet_judge_frameworks(const ToolchainFacts *facts, FindingList *findings);

extern const Quirks dotnet_quirks[];
