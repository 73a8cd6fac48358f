// Writes past the cache where a range is too large for it.
//
// An ordinary store first reads its cache line from memory. An array that is only written, one element for each
// work-item, does not need that, and would be evicted before anyone read it.
#pragma once

#include "analysis/Divergence.h"

namespace lanework {

/// The bytes that a work-item moves, outside loops, to and from consecutive elements. 0 if no store could stream.
unsigned streamedBytes(const Divergence& divergence);

/// Marks the stores that could stream as non-temporal. The caller needs a store fence after them.
void markStreamingStores(const Divergence& divergence);

} // namespace lanework
