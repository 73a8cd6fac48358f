#include "frontend/MethodFlow.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace lanework::frontend {
namespace {

bool writesLocal(const Instruction& instruction) {
  return instruction.op == Op::Store || instruction.op == Op::Increment;
}

bool readsLocal(const Instruction& instruction) {
  return instruction.op == Op::Load || instruction.op == Op::Increment;
}

struct Run {
  std::span<const Instruction> instructions;
  std::vector<uint32_t> successors;
  bool seen = false;
};

std::map<uint32_t, Run> splitAtJumps(std::span<const Instruction> instructions, const Code& code) {
  std::set<uint32_t> starts;
  for (const ExceptionHandler& handler : code.handlers) starts.insert({handler.start, handler.end, handler.target});
  for (const Instruction& instruction : instructions)
    starts.insert(instruction.targets.begin(), instruction.targets.end());

  std::map<uint32_t, Run> runs;
  for (size_t first = 0, next = 1; next <= instructions.size(); ++next) {
    const Instruction& last = instructions[next - 1];
    if ((readsLocal(last) || writesLocal(last)) && last.index >= code.maxLocals)
      throw MalformedClass("an instruction names a local variable that its method does not have");
    if (last.fallsThrough() && next == instructions.size()) throw MalformedClass("a method runs past its end");
    if (last.fallsThrough() && last.targets.empty() && !starts.contains(instructions[next].offset)) continue;
    Run& run = runs[instructions[first].offset] = {instructions.subspan(first, next - first), last.targets};
    if (last.fallsThrough()) run.successors.push_back(instructions[next].offset);
    for (const ExceptionHandler& handler : code.handlers)
      if (covers(handler, last.offset)) run.successors.push_back(handler.target);
    first = next;
  }
  return runs;
}

} // namespace

MethodFlow::MethodFlow(const Code& code) : instructions_(decode(code)) {
  findBlocks(code);
  findLiveLocals(code);
  for (unsigned index = blocks_.size(); index-- > 0;) {
    Block& block = blocks_[index];
    for (unsigned successor : block.successors)
      if (successor <= index) findLoop(successor, index, code.maxLocals);
    auto isDoomed = [&](unsigned successor) { return blocks_[successor].doomed; };
    block.doomed = block.instructions.back().op == Op::Throw ||
                   (!block.successors.empty() && llvm::all_of(block.successors, isDoomed));
  }
}

void MethodFlow::findBlocks(const Code& code) {
  std::map<uint32_t, Run> runs = splitAtJumps(instructions_, code);
  std::vector<Run*> postOrder;
  std::vector<std::pair<Run*, size_t>> path;
  auto visit = [&](uint32_t offset) {
    auto found = runs.find(offset);
    if (found == runs.end()) throw MalformedClass("a jump lands outside its method's instructions");
    if (!std::exchange(found->second.seen, true)) path.emplace_back(&found->second, 0);
  };
  for (visit(0); !path.empty();) {
    auto& [run, visited] = path.back();
    if (visited < run->successors.size()) {
      visit(run->successors[visited++]);
    } else {
      postOrder.push_back(run);
      path.pop_back();
    }
  }

  for (const Run* run : llvm::reverse(postOrder)) {
    blockAt_[run->instructions.front().offset] = blocks_.size();
    blocks_.push_back({.instructions = run->instructions});
  }
  for (auto [index, run] : llvm::enumerate(llvm::reverse(postOrder))) {
    for (uint32_t offset : run->successors) {
      blocks_[index].successors.push_back(blockAt(offset));
      blocks_[blockAt(offset)].predecessors.push_back(index);
    }
  }
}

void MethodFlow::findLiveLocals(const Code& code) {
  live_.assign(instructions_.size(), llvm::SmallBitVector(code.maxLocals));
  auto liveInto = [&](unsigned block) -> const auto& { return liveAt(blocks_[block].instructions.front()); };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Block& block : llvm::reverse(blocks_)) {
      llvm::SmallBitVector live(code.maxLocals), inHandlers(code.maxLocals);
      for (unsigned successor : block.successors) live |= liveInto(successor);
      for (const ExceptionHandler& handler : code.handlers)
        if (covers(handler, block.instructions.front().offset)) inHandlers |= liveInto(blockAt(handler.target));
      for (const Instruction& instruction : llvm::reverse(block.instructions)) {
        if (readsLocal(instruction) || writesLocal(instruction)) live[instruction.index] = readsLocal(instruction);
        live |= inHandlers;
        changed |= std::exchange(live_[&instruction - instructions_.data()], live) != live;
      }
    }
  }
}

void MethodFlow::findLoop(unsigned header, unsigned latch, unsigned locals) {
  std::optional<llvm::SmallBitVector>& changed = blocks_[header].changedInLoop;
  if (!changed) changed.emplace(locals);
  llvm::SmallBitVector seen(blocks_.size());
  for (std::vector<unsigned> pending{latch, header}; !pending.empty();) {
    unsigned index = pending.back();
    pending.pop_back();
    if (seen[index]) continue;
    seen.set(index);
    // A way into the loop that bypasses its header may bring any values.
    if (index < header) changed->set();
    for (const Instruction& instruction : blocks_[index].instructions)
      if (writesLocal(instruction)) changed->set(instruction.index);
    if (index > header) llvm::append_range(pending, blocks_[index].predecessors);
  }
}

} // namespace lanework::frontend
