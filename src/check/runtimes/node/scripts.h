/* What the scripts of a workspace's manifests say about how it is built and run. */
#pragma once

#include "check/runtimes/node/node_set.h"

/* Whether a script that installs, builds or starts the project runs one of the space-separated
 * `commands`. Also true where no script does any of that, since then they are run by hand. */
bool node_scripts_depend_on(const NodeSet *node, const char *commands);

/* Whether any script holds the text. */
bool node_scripts_mention(const NodeSet *node, const char *text);
