// Emits the code of a widened step, and remembers what each scalar value has become.
//
// A value with an exact stride is kept as a scalar, its value in lane 0, even if that lane is inactive. A varying value
// is kept as a vector. One with a likely stride is kept as both, with a scalar flag that says whether the stride holds;
// whichever is not used dies later. Inactive lanes may hold poison, but a mask never does.
#pragma once

#include "analysis/Divergence.h"
#include "simd/Step.h"

#include <llvm/IR/IRBuilder.h>

namespace lanework {

struct Forms {
  llvm::Value* first = nullptr;
  llvm::Value* holds = nullptr;
  llvm::Value* vector = nullptr;
};

class WideBuilder : public llvm::IRBuilder<> {
public:
  using Emitter = llvm::function_ref<llvm::Value*()>;

  WideBuilder(llvm::Function& scalar, llvm::Function& wide, const Divergence& divergence, unsigned lanes,
              const VectorUnit& unit);

  unsigned lanes() const { return lanes_; }
  const VectorUnit& unit() const { return unit_; }
  llvm::Function& function() const { return wide_; }
  llvm::BasicBlock* newBlock(const llvm::Twine& name);
  llvm::AllocaInst* newVariable(llvm::Type* type);

  // The forms of a value of the scalar step.
  Shape shapeOf(const llvm::Value* scalar) const { return divergence_.shapeOf(scalar); }
  void define(const llvm::Value* scalar, Forms forms) { forms_[scalar] = forms; }
  llvm::Value* firstOf(llvm::Value* scalar) const;
  llvm::Value* holdsFor(llvm::Value* scalar);
  /// What multiplies a shape's stride, as an i32.
  llvm::Value* scaleOf(Shape shape);
  llvm::Value* vectorOf(llvm::Value* scalar);
  /// Its value in one lane, which is an i32.
  llvm::Value* laneOf(llvm::Value* scalar, llvm::Value* lane);

  /// A struct becomes a struct of vectors.
  llvm::Type* wideType(llvm::Type* type) const;
  llvm::Value* splat(llvm::Value* value);
  /// `first + distance`, for an integer or a pointer.
  llvm::Value* advance(llvm::Value* first, llvm::Value* distance);
  /// `first + lane * stride` in each lane.
  llvm::Value* ramp(llvm::Value* first, llvm::Value* stride);
  llvm::Value* extract(llvm::Value* vector, llvm::Value* lane);
  /// Returns the address of a copy of the vector, which lasts until any other lane is reached by number.
  llvm::Value* spillForReading(llvm::Value* vector);

  // The active lanes, of which there is at least one wherever code has an effect.
  llvm::Value* mask() const { return mask_; }
  void setMask(llvm::Value* mask) { mask_ = mask; }
  llvm::Constant* fullMask() { return llvm::Constant::getAllOnesValue(wideType(getInt1Ty())); }
  bool isFull() { return mask_ == fullMask(); }
  /// The active lanes in which `condition` holds.
  llvm::Value* where(llvm::Value* condition) { return both(mask_, condition); }
  /// `a && b`, where `b` may be poison unless `a` holds.
  llvm::Value* both(llvm::Value* a, llvm::Value* b);
  llvm::Value* bitsOf(llvm::Value* mask) { return CreateBitCast(mask, getIntNTy(lanes_)); }
  llvm::Value* any(llvm::Value* mask) { return CreateIsNotNull(bitsOf(mask)); }
  llvm::Value* all(llvm::Value* mask) { return CreateIsNull(bitsOf(CreateNot(mask))); }
  llvm::Value* lowestLane(llvm::Value* mask);
  llvm::Value* highestLane(llvm::Value* mask);

  /// Branches between two ways to make a value, or to make nothing.
  llvm::Value* choose(llvm::Value* condition, Emitter usual, Emitter rare);
  /// Runs a scalar instruction for each active lane in turn, and returns the vector of its results, if it has any.
  llvm::Value* forEachLane(llvm::Instruction& scalar, llvm::ArrayRef<llvm::Value*> operandVectors = {});

private:
  llvm::Value* buffer(unsigned index);
  llvm::Type* storedType(llvm::Type* type);
  void spill(llvm::Value* vector, llvm::Value* buffer);
  llvm::Value* reload(llvm::Type* type, llvm::Value* buffer, llvm::Value* lane = nullptr);

  llvm::Function& wide_;
  const Divergence& divergence_;
  unsigned lanes_;
  VectorUnit unit_;
  llvm::Value* mask_ = nullptr;
  llvm::DenseMap<const llvm::Value*, Forms> forms_;
  /// Stack space for reaching a lane by number. All code shares it, so that the stack frame stays small.
  llvm::SmallVector<llvm::Value*> buffers_;
};

} // namespace lanework
