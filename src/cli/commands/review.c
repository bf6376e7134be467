#include "cli/output.h"

const Command review_command = {.name = "review"};
