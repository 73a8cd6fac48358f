// Finds stores that fill a record between them, such as a[3 * id], a[3 * id + 1] and a[3 * id + 2].
//
// Alone, each is a scatter. Together they cover a run of memory, which shuffles and plain stores can write. The group
// is written where its last store stands, so nothing that could notice the delay may lie between them.
#pragma once

#include "analysis/Divergence.h"

namespace lanework {

/// Up to this many elements apart, shuffles beat one access for each lane.
constexpr int64_t maxShuffledStride = 4;

struct StoreGroup {
  /// By address.
  llvm::SmallVector<llvm::StoreInst*, maxShuffledStride> stores;
  llvm::StoreInst* last;
};

/// The group of each store that is in one.
llvm::DenseMap<const llvm::Instruction*, StoreGroup> findStoreGroups(const Divergence& divergence);

} // namespace lanework
