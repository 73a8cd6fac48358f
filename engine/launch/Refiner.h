// Decides what a kernel's code may take for granted. The first call gets all that holds for it. Each call that breaks
// an assumption gets code that has only what has held for every call so far, so recompiling soon stops.
#pragma once

#include "analysis/CheckProofs.h"
#include "passes/Refine.h"

namespace lanework {

/// For one thread at a time.
class Refiner {
public:
  explicit Refiner(llvm::Function& workItem);

  /// Makes `current()` hold for a call.
  void admit(const Grid& grid, int32_t passes, std::span<const uint64_t> arguments);
  const Refinement& current() const { return current_; }
  /// Counts the changes of `current()`.
  unsigned generation() const { return generation_; }

private:
  bool repeatsLatest(const Grid& grid, int32_t passes, std::span<const uint64_t> arguments);

  CheckProofs proofs_;
  std::vector<Slot> foldable_;
  Refinement current_;
  unsigned generation_ = 0;

  /// What the latest call gave for everything that a proof or a fold depends on.
  Grid grid_;
  int32_t passes_ = 0;
  std::vector<std::pair<Slot, uint64_t>> arguments_;
};

} // namespace lanework
