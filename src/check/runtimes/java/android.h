/* The Android SDK. */
#pragma once

#include "check/runtimes/java/java.h"

/* What a Gradle build asks of it. */
typedef struct AndroidUse {
    Source source;
    bool is_doubtful;
    bool is_optional;
    Str platform; /* its compileSdk; empty where that is computed */
    bool has_native_code;
} AndroidUse;

typedef struct AndroidSdk {
    Str folder;        /* empty where there is none */
    bool is_announced; /* by local.properties or a variable, which is all that Gradle looks at */
    bool has_licences; /* accepted, so that Gradle downloads the parts that it lacks */
    /* Set by android_gather. */
    Str lacking; /* a part that the build needs, and that Gradle may not download */
    Str manager; /* the sdkmanager to put that right with, if there is one */
} AndroidSdk;

/* Gives the project the type "android", and the need for the SDK. */
void android_declare(const ProjectPart *part, AndroidUse use);

void android_gather(ToolchainFacts *facts, Subject *java);
void android_judge(const ToolchainFacts *facts, FindingList *findings);
