/* Finding how a run left each path of its inventory. What was touched after `end_ns` is doubtful.
 */
#pragma once

#include "guard/undo/store.h"

/* The latest that a store's run can have written, once it is over or killed. */
int64_t outcomes_end(const Store *store);

/* Only looks, and records nothing. */
void outcomes_glance(Store *store, int64_t end_ns);

/* For good, once the run is over. It also looks into folders that the run closed, and gives up the
 * store's hold on files that were not lost after all. */
void outcomes_seal(Store *store, int64_t end_ns);
