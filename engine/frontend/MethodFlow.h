// A method's blocks, loops and live variables, from its jumps alone: no compiler's habits and no debug information.
#pragma once

#include "classfile/Instruction.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallBitVector.h>

namespace lanework::frontend {

class MethodFlow {
public:
  struct Block {
    std::span<const Instruction> instructions;
    /// Handlers included.
    std::vector<unsigned> successors, predecessors;
    /// For a block that is jumped back to: the locals that may differ when it is.
    std::optional<llvm::SmallBitVector> changedInLoop;
    /// Whether every way on from here ends in a throw.
    bool doomed = false;
  };

  explicit MethodFlow(const Code& code);

  /// The reachable blocks. Each comes before its successors, except round loops.
  const std::vector<Block>& blocks() const { return blocks_; }
  unsigned blockAt(uint32_t offset) const { return blockAt_.lookup(offset); }
  /// The locals that may be read from `instruction` on before they are written.
  const llvm::SmallBitVector& liveAt(const Instruction& instruction) const {
    return live_[&instruction - instructions_.data()];
  }

private:
  void findBlocks(const Code& code);
  void findLiveLocals(const Code& code);
  void findLoop(unsigned header, unsigned latch, unsigned locals);

  std::vector<Instruction> instructions_;
  std::vector<Block> blocks_;
  llvm::DenseMap<uint32_t, unsigned> blockAt_;
  std::vector<llvm::SmallBitVector> live_;
};

inline bool covers(const ExceptionHandler& handler, uint32_t offset) {
  return handler.start <= offset && offset < handler.end;
}

} // namespace lanework::frontend
