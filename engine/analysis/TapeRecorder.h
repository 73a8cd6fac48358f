// Records the tape nodes that bound a kernel's integers. A value is bounded by its operands, and then by each
// comparison of it that must have held on the way to its use.
#pragma once

#include "abi/Tape.h"

#include <llvm/IR/Function.h>

namespace lanework {

class TapeRecorder {
public:
  explicit TapeRecorder(llvm::Function& workItem);
  ~TapeRecorder();

  /// Of an i32 or an i1, whenever `user` runs.
  TapeNode::Id bound(llvm::Value* value, const llvm::Instruction& user);
  TapeNode::Id constant(int32_t value);
  TapeNode::Id apply(TapeNode::Op op, TapeNode::Id a, TapeNode::Id b);
  Tape finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace lanework
