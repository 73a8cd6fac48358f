// Moves each block's scalar checks up, past the loads and arithmetic before them.
//
// Every check ends a block of machine code. LLVM sinks arithmetic past such ends and leaves the loads behind, which
// spills them all. Checks keep their order and never pass an effect, so the same one fails after the same effects.
#pragma once

#include "analysis/Divergence.h"

namespace lanework {

void hoistChecks(const Divergence& divergence);

} // namespace lanework
