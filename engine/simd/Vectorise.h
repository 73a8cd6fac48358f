// The vectoriser: from a step for one work-item to a step for many, with no marker and no private array left.
#pragma once

#include "simd/Step.h"

#include <optional>

namespace lanework {

struct VectorStep {
  llvm::Function* function;
  /// A multiple of frameAlignment.
  uint64_t frameBytes;
  /// Whether it may return stepNotStarted, for a vector that another step must then run.
  bool declines;
};

/// Uses up `step`. Empty if that many lanes cannot run it; one lane always can.
std::optional<VectorStep> vectorise(llvm::Function& step, unsigned lanes, const VectorUnit& unit, bool mayDecline);

struct Preference {
  /// The number that is likely to be fastest.
  unsigned lanes;
  /// Whether vectors at the ends of a row are slower than the others.
  bool hasEdges;
};

/// Uses up `step`, which is made for one register's lanes.
Preference preferredLanes(llvm::Function& step, const VectorUnit& unit, bool mayDecline);

} // namespace lanework
