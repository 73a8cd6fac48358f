// The vector form of an instruction that touches no memory.
//
// Most map to the same operation on vectors. Integer division and some conversions, which LLVM would take apart into
// scalars, are written with operations that x86 has.
#pragma once

#include "simd/WideBuilder.h"

namespace lanework {

llvm::Value* widenArithmetic(WideBuilder& builder, llvm::Instruction& scalar);

/// Like WideBuilder::vectorOf, but computes an index or address here from its last few operations. A rare path uses
/// it so that the usual path need not make the vector at all.
llvm::Value* rebuildVector(WideBuilder& builder, llvm::Value* scalar);

/// What an Element marker stands for, given its base and an i64 index. Either may be a vector.
llvm::Value* elementAddress(llvm::IRBuilderBase& builder, const llvm::CallInst& element, llvm::Value* base,
                            llvm::Value* index);

} // namespace lanework
