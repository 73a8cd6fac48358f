// How much room `new T[length]` needs, by evaluating the length's expression as intervals.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

/// The largest value that `length` can have, if that is modest. Where only the present values of fields bound it, the
/// kernel is specialised on them.
std::optional<uint32_t> boundLength(Round& round, llvm::Value* length);

} // namespace lanework::frontend
