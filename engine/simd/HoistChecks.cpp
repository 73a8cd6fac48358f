#include "simd/HoistChecks.h"

#include "ir/Markers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace lanework {
namespace {

using llvm::Instruction;
using Chain = llvm::SmallSetVector<Instruction*, 16>;

constexpr size_t maxMoved = 32;

/// Adds an instruction after those that it needs and that do not come before `place`. False if one cannot move.
bool collect(Instruction& instruction, const Instruction& place, Chain& chain, size_t depth = 0) {
  for (llvm::Value* operand : instruction.operands()) {
    auto* source = llvm::dyn_cast<Instruction>(operand);
    if (!source || source->getParent() != place.getParent() || source->comesBefore(&place) || chain.contains(source))
      continue;
    if (depth + chain.size() > maxMoved || source->mayReadFromMemory() || !llvm::isSafeToSpeculativelyExecute(source) ||
        !collect(*source, place, chain, depth + 1))
      return false;
  }
  return chain.insert(&instruction);
}

bool isScalarCheck(const Instruction& check, const Divergence& divergence) {
  return !divergence.shapeOf(check.getOperand(markerOf(&check) == Marker::Bounds ? 2 : 0)).isVarying();
}

} // namespace

void hoistChecks(const Divergence& divergence) {
  for (llvm::BasicBlock* block : divergence.order().blocks()) {
    Instruction* place = &*block->getFirstNonPHIIt();
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      Chain chain;
      if (isCheck(&instruction) && isScalarCheck(instruction, divergence) && collect(instruction, *place, chain)) {
        for (Instruction* moved : chain) {
          if (moved == place)
            place = place->getNextNode();
          else
            moved->moveBefore(place->getIterator());
        }
      } else if (isCheck(&instruction) || instruction.mayHaveSideEffects()) {
        place = instruction.getNextNode();
      }
    }
  }
}

} // namespace lanework
