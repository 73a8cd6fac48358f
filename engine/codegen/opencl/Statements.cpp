#include "codegen/opencl/Statements.h"

#include "ir/KernelModule.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace lanework::opencl {
namespace {

using llvm::BasicBlock;
using Blocks = llvm::SmallVector<const BasicBlock*, 2>;

/// Compilers limit the nesting of braces. Beyond this only the smaller arm of a branch is nested.
constexpr unsigned comfortableDepth = 12;

/// The blocks that control reaches from some place without a `goto`.
struct Ways {
  const BasicBlock* byFalling = nullptr;
  const BasicBlock* byContinue = nullptr;
  const BasicBlock* byBreak = nullptr;

  Ways fallingTo(const BasicBlock* block) const { return {block, byContinue, byBreak}; }
};

/// Each function that prints says whether control can fall off the end of what it printed.
class BodyPrinter {
public:
  BodyPrinter(llvm::Function& kernel, Expressions& expressions);
  std::string print();

private:
  bool printTree(const BasicBlock* block, Ways ways);
  bool printFollowers(llvm::ArrayRef<const BasicBlock*> followers, Ways ways, bool fallsIn);
  bool printBlock(const BasicBlock* block, Ways ways);
  bool printBranch(const llvm::BranchInst& branch, Ways ways);
  bool printEdge(const BasicBlock* from, const BasicBlock* to, Ways ways);
  bool printNestedEdge(const std::string& opening, const BasicBlock* from, const BasicBlock* to, Ways ways);
  void assignPhis(const BasicBlock* from, const BasicBlock* to);
  void printInstruction(const llvm::Instruction& instruction);
  void declareArray(const char* where, const llvm::Value& array, uint64_t bytes);
  bool outlivesScope(const llvm::Instruction& instruction) const;
  std::string declarationOf(const llvm::Value& value) {
    return typeName(value.getType()) + " " + expressions_.nameOf(value);
  }
  void line(const std::string& text) { text_.append(2 * depth_, ' ').append(text).push_back('\n'); }

  llvm::Function& kernel_;
  Expressions& expressions_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  /// Each in reverse post-order. The second is by the loop's header.
  llvm::DenseMap<const BasicBlock*, Blocks> followers_, loopFollowers_;
  /// For each block that is printed at the branch to it, the size of its dominator subtree.
  llvm::DenseMap<const BasicBlock*, unsigned> weights_;
  llvm::SmallPtrSet<const BasicBlock*, 16> labelled_;
  std::string text_;
  unsigned depth_ = 1;
};

BodyPrinter::BodyPrinter(llvm::Function& kernel, Expressions& expressions)
    : kernel_(kernel), expressions_(expressions), dominators_(kernel), loops_(dominators_) {
  dominators_.updateDFSNumbers();
  for (const BasicBlock* block : llvm::ReversePostOrderTraversal(&kernel)) {
    const llvm::DomTreeNode* node = dominators_[block];
    if (block->isEntryBlock()) continue;
    const BasicBlock* dominator = node->getIDom()->getBlock();
    const llvm::Loop* left = nullptr;
    for (const llvm::Loop* loop = loops_.getLoopFor(dominator); loop && !loop->contains(block);
         loop = loop->getParentLoop())
      left = loop;
    auto isForward = [&](const BasicBlock* source) { return !dominators_.dominates(block, source); };
    bool hasOneWayIn = llvm::count_if(llvm::predecessors(block), isForward) == 1;
    if (hasOneWayIn && (!left || (node->isLeaf() && !loops_.isLoopHeader(block))))
      weights_[block] = node->getDFSNumOut() - node->getDFSNumIn();
    else
      (left ? loopFollowers_[left->getHeader()] : followers_[dominator]).push_back(block);
  }
}

std::string BodyPrinter::print() {
  const llvm::DataLayout& layout = kernel_.getDataLayout();
  for (const llvm::GlobalVariable& array : kernel_.getParent()->globals())
    if (!array.use_empty()) declareArray("local", array, layout.getTypeAllocSize(array.getValueType()));
  for (const llvm::Instruction& instruction : llvm::instructions(kernel_)) {
    if (const auto* array = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      declareArray("private", *array, *array->getAllocationSize(layout));
    else if (outlivesScope(instruction))
      line(declarationOf(instruction) + ";");
  }
  printTree(&kernel_.getEntryBlock(), {});
  return std::move(text_);
}

void BodyPrinter::declareArray(const char* where, const llvm::Value& array, uint64_t bytes) {
  const std::string& name = expressions_.nameOf(array);
  line(std::string(where) + " ulong " + name + "storage[" + std::to_string(bytes / 8 + (bytes % 8 != 0 || bytes == 0)) +
       "];");
  line(declarationOf(array) + " = (" + typeName(array.getType()) + ")" + name + "storage;");
}

bool BodyPrinter::outlivesScope(const llvm::Instruction& instruction) const {
  if (llvm::isa<llvm::PHINode>(instruction)) return true;
  const llvm::Loop* loop = loops_.getLoopFor(instruction.getParent());
  return loop && llvm::any_of(instruction.uses(), [&](const llvm::Use& use) {
           const auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
           const BasicBlock* block =
               phi ? phi->getIncomingBlock(use) : llvm::cast<llvm::Instruction>(use.getUser())->getParent();
           return !loop->contains(weights_.contains(block) ? dominators_[block]->getIDom()->getBlock() : block);
         });
}

bool BodyPrinter::printTree(const BasicBlock* block, Ways ways) {
  if (!loops_.isLoopHeader(block)) return printBlock(block, ways);
  Blocks followers = loopFollowers_.lookup(block);
  labelled_.erase(block);
  line("for (;;) {");
  ++depth_;
  printBlock(block, {block, block, followers.empty() ? ways.byFalling : followers.front()});
  if (labelled_.contains(block)) line(expressions_.nameOf(*block) + "_again:;");
  --depth_;
  line("}");
  return printFollowers(followers, ways, ways.byFalling != nullptr);
}

bool BodyPrinter::printFollowers(llvm::ArrayRef<const BasicBlock*> followers, Ways ways, bool fallsIn) {
  for (auto [i, follower] : llvm::enumerate(followers)) {
    if (labelled_.contains(follower)) line(expressions_.nameOf(*follower) + ":;");
    fallsIn = printTree(follower, i + 1 < followers.size() ? ways.fallingTo(followers[i + 1]) : ways);
  }
  return fallsIn;
}

bool BodyPrinter::printBlock(const BasicBlock* block, Ways ways) {
  for (const llvm::Instruction& instruction : *block) printInstruction(instruction);
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
  if (!branch) {
    line("return;");
    return false;
  }
  Blocks followers = followers_.lookup(block);
  return printFollowers(followers, ways,
                        printBranch(*branch, followers.empty() ? ways : ways.fallingTo(followers.front())));
}

void BodyPrinter::printInstruction(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) || instruction.isTerminator() ||
      expressions_.isFolded(instruction))
    return;
  std::string value = expressions_.compute(instruction) + ";";
  if (instruction.use_empty())
    line(value);
  else
    line((outlivesScope(instruction) ? expressions_.nameOf(instruction) : declarationOf(instruction)) + " = " + value);
}

bool BodyPrinter::printBranch(const llvm::BranchInst& branch, Ways ways) {
  const BasicBlock *block = branch.getParent(), *first = branch.getSuccessor(0);
  if (branch.isUnconditional()) return printEdge(block, first, ways);
  const BasicBlock* second = branch.getSuccessor(1);
  auto weightOf = [&](const BasicBlock* arm) {
    return std::pair(dominators_.properlyDominates(block, arm) ? weights_.lookup(arm) : 0, arm == ways.byFalling);
  };
  if (weightOf(second) < weightOf(first)) std::swap(first, second);
  bool mayNest = depth_ < comfortableDepth;
  bool firstIsEmpty = mayNest && first == ways.byFalling && first->phis().empty();
  if (firstIsEmpty) std::swap(first, second);

  const llvm::Value* condition = branch.getCondition();
  std::string test = first == branch.getSuccessor(0) ? expressions_.use(condition) : expressions_.useNegated(condition);
  if (!printNestedEdge("if (" + test + ") {", block, first, mayNest ? ways : ways.fallingTo(nullptr))) {
    line("}");
    return printEdge(block, second, ways);
  }
  if (!firstIsEmpty) printNestedEdge("} else {", block, second, ways);
  line("}");
  return true;
}

bool BodyPrinter::printNestedEdge(const std::string& opening, const BasicBlock* from, const BasicBlock* to, Ways ways) {
  line(opening);
  ++depth_;
  bool falls = printEdge(from, to, ways);
  --depth_;
  return falls;
}

bool BodyPrinter::printEdge(const BasicBlock* from, const BasicBlock* to, Ways ways) {
  assignPhis(from, to);
  bool goesBack = dominators_.dominates(to, from);
  if (!goesBack && weights_.contains(to)) return printTree(to, ways);
  if (to == ways.byFalling) return true;
  if (to == ways.byContinue || to == ways.byBreak) {
    line(to == ways.byContinue ? "continue;" : "break;");
  } else {
    labelled_.insert(to);
    line("goto " + expressions_.nameOf(*to) + (goesBack ? "_again;" : ";"));
  }
  return false;
}

// Phis are assigned all at once, so one that is read after its own assignment is saved first.
void BodyPrinter::assignPhis(const BasicBlock* from, const BasicBlock* to) {
  std::vector<std::string> assignments;
  for (const llvm::PHINode& phi : to->phis()) {
    const llvm::Value* incoming = phi.getIncomingValueForBlock(from);
    if (incoming == &phi) continue;
    std::string value = expressions_.use(incoming);
    const auto* sibling = llvm::dyn_cast<llvm::PHINode>(incoming);
    if (sibling && sibling->getParent() == to && sibling->comesBefore(&phi)) {
      std::string saved = "saved" + std::to_string(text_.size());
      line(typeName(phi.getType()).append(" ").append(saved).append(" = ").append(value).append(";"));
      value = saved;
    }
    assignments.push_back(expressions_.nameOf(phi) + " = " + value + ";");
  }
  for (const std::string& assignment : assignments) line(assignment);
}

} // namespace

std::string printBody(llvm::Function& kernel, Expressions& expressions) {
  return BodyPrinter(kernel, expressions).print();
}

} // namespace lanework::opencl
