// One inlined copy of a method: its variables and stack, and the edges that wait for blocks not yet translated.
#pragma once

#include "frontend/Emitter.h"
#include "frontend/Knowledge.h"

namespace lanework::frontend {

class Recursion;

class Activation {
public:
  using Frame = std::vector<Value>;

  Activation(Emitter& emitter, Knowledge& knowledge, const Place& entry, llvm::ArrayRef<Value> arguments);

  Method method() const { return entry_.method; }
  const ConstantPool& pool() const { return method().owner->file.pool; }
  const MethodFlow& flow() const { return flow_; }
  const std::vector<Value>& arguments() const { return arguments_; }
  PlaceId entry() const { return knowledge_.places.intern(entry_); }
  PlaceId place() const { return placeAt(offset()); }
  uint32_t offset() const { return at_->offset; }
  bool isDoomed() const { return flow_.blocks()[block_].doomed; }

  /// Blocks are entered in order. Throws DeadEnd if nothing leads to this one.
  void enter(unsigned block);
  void moveTo(const Instruction& instruction);
  /// These leave the emitter's current block.
  void jump(uint32_t target) { jump(target, frame_); }
  void jump(uint32_t target, Frame frame);
  void jumpToHandler(uint32_t target, const Value& exception);
  void returnWith(Value result) { returns_.push_back({emitter_.GetInsertBlock(), {std::move(result)}}); }
  /// Goes on after the call. Throws DeadEnd if the method never returns.
  Value result() { return emitter_.merge(std::move(returns_)).front(); }

  const Frame& frame() const { return frame_; }
  Value& local(unsigned index) { return frame_[index]; }
  void push(Value value);
  Value pop();
  std::vector<Value> pop(size_t count);
  /// Pop, Duplicate or Swap.
  void shuffle(const Instruction& instruction);
  /// Replaces every copy of a reference, once more is known of it.
  void refine(const Value& before, const Value& after) { std::ranges::replace(frame_, before, after); }

  /// The references that can still be read after the current instruction.
  void collectLive(std::vector<Value>& live) const;
  /// The references that the current instruction has popped.
  const std::vector<Value>& operands() const { return operands_; }

  /// Set if the method calls itself.
  Recursion* recursion = nullptr;

private:
  struct Loop {
    llvm::BasicBlock* header;
    /// Empty for slots that the loop leaves alone.
    Frame phis;
  };

  PlaceId placeAt(uint32_t offset) const;
  void openLoop(const llvm::SmallBitVector& changed);
  void closeLoop(uint32_t target, const Frame& frame);

  Emitter& emitter_;
  Knowledge& knowledge_;
  Place entry_;
  const MethodFlow& flow_;
  std::vector<Value> arguments_;
  unsigned localCount_;
  /// The locals, then the stack. A long or double is followed by an empty slot, as in the JVM.
  Frame frame_;
  std::vector<Value> operands_;
  unsigned block_ = 0;
  const Instruction* at_;
  std::vector<std::vector<Arrival>> arrivals_;
  std::map<uint32_t, Loop> loops_;
  std::vector<Arrival> returns_;
};

} // namespace lanework::frontend
