#include "simd/Streams.h"

#include "ir/KernelModule.h"
#include "ir/Markers.h"

#include <llvm/ADT/MapVector.h>

namespace lanework {
namespace {

using llvm::Instruction;

/// Each holds a write-combining buffer or two, and a core has about ten.
constexpr size_t maxStreams = 4;

struct Traffic {
  unsigned bytes = 0;
  llvm::SmallVector<Instruction*> streamingStores;
};

Traffic trafficOf(const Divergence& divergence) {
  Traffic traffic;
  // For each array that is an argument, its only access if that is a store that could stream.
  llvm::MapVector<const llvm::Value*, Instruction*> candidates;
  for (llvm::BasicBlock* block : divergence.order().blocks()) {
    for (Instruction& access : *block) {
      const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
      if (!pointer || markerOf(pointer) != Marker::Element) continue;
      const llvm::Value* array = llvm::cast<llvm::CallInst>(pointer)->getArgOperand(0);
      int64_t size = access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
      bool isSteady = llvm::isa<llvm::Argument>(array) && array->getType()->getPointerAddressSpace() == space::global &&
                      divergence.isFull(block) && !divergence.order().loops().getLoopFor(block) &&
                      divergence.shapeOf(pointer) == Shape{Shape::Kind::Exact, size};
      bool isFirst = !candidates.contains(array);
      if (isSteady && isFirst) traffic.bytes += size;
      candidates[array] = isSteady && isFirst && llvm::isa<llvm::StoreInst>(access) ? &access : nullptr;
    }
  }
  for (Instruction* store : llvm::make_second_range(candidates))
    if (store && traffic.streamingStores.size() < maxStreams) traffic.streamingStores.push_back(store);
  return traffic;
}

} // namespace

unsigned streamedBytes(const Divergence& divergence) {
  Traffic traffic = trafficOf(divergence);
  return traffic.streamingStores.empty() ? 0 : traffic.bytes;
}

void markStreamingStores(const Divergence& divergence) {
  for (Instruction* store : trafficOf(divergence).streamingStores) {
    llvm::LLVMContext& context = store->getContext();
    llvm::Metadata* one = llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1));
    store->setMetadata(llvm::LLVMContext::MD_nontemporal, llvm::MDNode::get(context, one));
  }
}

} // namespace lanework
