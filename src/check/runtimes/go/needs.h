/* What building a module takes, with cgo or without. */
#pragma once

#include "check/runtimes/go/module.h"

/* Each subject once. With cgo off, `cc` is among them where the module cannot be built that way. */
NeedList go_module_needs(GoModule *module, CgoMode mode);
