/* Scripts in a project through which it is built or started, such as gradlew. An ecosystem names
 * each with one call, and topics/wrapper_scripts.h reports those that cannot start. */
#pragma once

#include "check/project/part.h"

typedef struct WrapperScript {
    const char *name; /* its path in the part's folder */
    /* The rest may be left out. */
    const char *files;   /* that it cannot start without, separated by spaces */
    const char *program; /* that it fetches, and that does its job where it is installed */
    const char *remake;  /* the arguments with which that writes the files again */
    bool is_optional;    /* the project is as often started another way */
} WrapperScript;

/* Whether the part has the script. If that is broken, the project records it. */
bool wrapper_script_read(const ProjectPart *part, const WrapperScript *wrapper);
