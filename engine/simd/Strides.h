// The scalar side of an instruction that has a stride: its value in lane 0 and, if the stride is only likely, the test
// that it holds. analysis/Shape.cpp decides which instructions these are.
#pragma once

#include "simd/WideBuilder.h"

namespace lanework {

/// Fills `first` and, for a likely stride, `holds`.
Forms emitStrided(WideBuilder& builder, llvm::Instruction& scalar);

} // namespace lanework
