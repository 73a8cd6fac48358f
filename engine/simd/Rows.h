// Recovers rows and columns from a flat id.
//
// `id / w` and `id % w` vary in general. But if a vector lies within one row, the first is uniform and the second is
// consecutive, and so are the addresses made from them. Shifts and masks by constants are treated alike. Where
// alignment does not prove that a vector lies in one row, the step tests it before it does anything else.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Returns whether the step may now decline a vector, with the status stepNotStarted. It never does unless
/// `mayDecline`.
bool recoverRows(llvm::Function& step, unsigned lanes, bool mayDecline);

} // namespace lanework
