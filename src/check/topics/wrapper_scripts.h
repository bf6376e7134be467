/* Wrapper scripts that cannot start: see project/wrapper_script.h. */
#pragma once

#include "check/context.h"

typedef struct WrapperScriptFacts WrapperScriptFacts;

WrapperScriptFacts *wrapper_scripts_gather(const CheckContext *check);
void wrapper_scripts_judge(const CheckContext *check, const WrapperScriptFacts *facts,
                           FindingList *findings);
