// A table that fits a register or two, such as an enum's ordinals, is read by a permutation. A gather takes several
// times as long, and chains of them are how objects are reached.
#pragma once

#include "simd/WideBuilder.h"

namespace lanework {

/// Widens a load whose lanes all have their own address. `gather` emits the general form.
llvm::Value* permuteOrGather(WideBuilder& builder, llvm::LoadInst& load, WideBuilder::Emitter gather);

} // namespace lanework
