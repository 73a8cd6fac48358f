// A method that calls itself, as a loop over an explicit stack, which lanes of a vector can share and a GPU can run.
//
// The method is translated once. A recursive call stores its arguments and is at first a plain branch to the code after
// it. When the function is complete, lower() sends that branch to the method's start instead, pushing what is live
// across it, and sends the method's return back there.
#pragma once

#include "frontend/LocalHeap.h"

#include <deque>

namespace lanework::frontend {

class Recursion {
public:
  Recursion(Emitter& emitter, Knowledge& knowledge, llvm::AllocaInst* depth, PlaceId entry,
            llvm::ArrayRef<Value> arguments, Type result);

  /// Starts the method's body. Returns its parameters.
  std::vector<Value> enter(llvm::ArrayRef<Value> arguments);
  /// Whether there is room for one more call, as an i1.
  llvm::Value* hasRoom();
  Value call(llvm::ArrayRef<Value> arguments);
  /// Ends the body. Returns the result of the outermost call.
  Value leave(const Value& result);

  Shape resultShape() { return result_ ? result_->shape() : Shape(); }

  static void lower(std::deque<Recursion>& recursions);

private:
  llvm::Value* depth() { return emitter_.CreateLoad(emitter_.getInt32Ty(), depth_); }
  void pass(llvm::ArrayRef<Value> arguments);
  Value result() { return result_ ? result_->load(emitter_.getInt32(0)) : Value(); }
  void connect(llvm::ArrayRef<std::vector<llvm::AllocaInst*>> savedByCall);

  Emitter& emitter_;
  llvm::AllocaInst* depth_;
  std::deque<Store> parameters_;
  std::optional<Store> result_;
  llvm::Value* outermostDepth_ = nullptr;
  llvm::BasicBlock* start_ = nullptr;
  /// Where a return from a recursive call goes. Null if the method never returns.
  llvm::BasicBlock* resume_ = nullptr;
  std::vector<llvm::Instruction*> calls_;
};

} // namespace lanework::frontend
