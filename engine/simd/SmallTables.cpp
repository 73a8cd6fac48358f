#include "simd/SmallTables.h"

#include "ir/Markers.h"
#include "simd/Arithmetic.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace lanework {
namespace {

using llvm::Value;

// What one permutation of 32-bit words chooses among, and makes.
constexpr unsigned width = 8;

Value* permuteWords(WideBuilder& builder, Value* table, Value* indices) {
  llvm::SmallVector<Value*> pieces;
  for (unsigned first = 0; first < builder.lanes(); first += width) {
    Value* some = builder.CreateShuffleVector(indices, llvm::createSequentialMask(first, width, 0));
    pieces.push_back(builder.CreateIntrinsic(llvm::Intrinsic::x86_avx2_permd, {table, some}));
  }
  return pieces.size() == 1 ? pieces.front() : llvm::concatenateVectors(builder, pieces);
}

Value* permute(WideBuilder& builder, llvm::LoadInst& load, Value* base, unsigned entries, Value* indices) {
  unsigned words = load.getType()->getScalarSizeInBits() / 32;
  auto* type = llvm::FixedVectorType::get(builder.getInt32Ty(), entries * words);
  llvm::LoadInst* table = builder.CreateAlignedLoad(type, base, load.getAlign());
  table->copyMetadata(load, llvm::LLVMContext::MD_invariant_load);
  llvm::SmallVector<Value*, 2> chosen;
  for (unsigned word = 0; word < words; ++word) {
    llvm::SmallVector<int> picks;
    for (unsigned entry = 0; entry < width; ++entry) picks.push_back(std::min(entry, entries - 1) * words + word);
    chosen.push_back(permuteWords(builder, builder.CreateShuffleVector(table, picks), indices));
  }
  Value* joined =
      words == 1 ? chosen[0]
                 : builder.CreateShuffleVector(chosen[0], chosen[1], llvm::createInterleaveMask(builder.lanes(), 2));
  return builder.CreateBitCast(joined, builder.wideType(load.getType()));
}

} // namespace

Value* permuteOrGather(WideBuilder& builder, llvm::LoadInst& load, WideBuilder::Emitter gather) {
  unsigned size = load.getType()->getScalarSizeInBits() / 8;
  auto* element = markerOf(load.getPointerOperand()) == Marker::Element
                      ? llvm::cast<llvm::CallInst>(load.getPointerOperand())
                      : nullptr;
  auto* base = element ? llvm::dyn_cast<llvm::Argument>(element->getArgOperand(0)) : nullptr;
  if (!base || size < 4 || builder.lanes() < width || builder.unit().registerLanes() < width ||
      !load.hasMetadata(llvm::LLVMContext::MD_invariant_load) || base->getDereferenceableBytes() < size)
    return gather();

  unsigned entries = std::min<uint64_t>(base->getDereferenceableBytes() / size, width);
  Value* indices = builder.CreateFreeze(rebuildVector(builder, element->getArgOperand(1)));
  Value* isBeyond =
      builder.any(builder.where(builder.CreateICmpSGE(indices, builder.splat(builder.getInt32(entries)))));
  return builder.choose(
      builder.CreateNot(isBeyond), [&] { return permute(builder, load, builder.firstOf(base), entries, indices); },
      gather);
}

} // namespace lanework
