// Specialises a step for vectors that lie in the interior of a row.
//
// `id / w` and `id % w` vary in general. But if a vector lies within one row, the first is uniform and the second is
// consecutive, and so are the addresses made from them. If it also lies away from the row's ends, a test of an id
// against an edge is uniform, and a clamp does nothing. Where alignment does not prove such a fact, the step tests it
// before it does anything else, and declines the vector if it is false.
#pragma once

#include "analysis/Shape.h"

namespace lanework {

struct Interior {
  /// Whether the step may return stepNotStarted.
  bool declines = false;
  /// With more lanes, too many vectors would be declined.
  unsigned laneLimit = maxLanes;
};

/// Unless `mayDecline`, uses only what it can prove.
Interior assumeInterior(llvm::Function& step, unsigned lanes, bool mayDecline);

} // namespace lanework
