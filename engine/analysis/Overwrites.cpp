#include "analysis/Overwrites.h"

#include "analysis/TapeRecorder.h"
#include "ir/KernelModule.h"
#include "ir/Markers.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include <set>

namespace lanework {
namespace {

using namespace llvm::PatternMatch;
using Index = Overwrites::Index;
using Op = TapeNode::Op;

constexpr unsigned constantTerm = 3, deepest = 8, mostStores = 16;

bool isUnavoidable(const llvm::BasicBlock* block) {
  auto throws = [](const llvm::Instruction& check) { return isCheck(&check) && match(check.getOperand(0), m_Zero()); };
  llvm::df_iterator_default_set<const llvm::BasicBlock*> seen;
  seen.insert(block);
  auto walk = llvm::depth_first_ext(&block->getParent()->getEntryBlock(), seen);
  for (auto other = walk.begin(); other != walk.end();) {
    bool fails = llvm::any_of(**other, throws);
    if (!fails && llvm::isa<llvm::ReturnInst>(other->getTerminator())) return false;
    fails ? other.skipChildren() : ++other;
  }
  return true;
}

// Whatever is not linear counts as a constant, which is no use unless its bound turns out to be one number.
Index linearise(TapeRecorder& recorder, llvm::Value* value, const llvm::Instruction& user, unsigned depth = 0) {
  TapeNode::Id zero = recorder.constant(0);
  Index index{zero, zero, zero, zero};
  auto* id = llvm::dyn_cast<llvm::Argument>(value);
  if (id && id->getArgNo() < parameterOf(Builtin::LocalId)) {
    index[id->getArgNo()] = recorder.constant(1);
    return index;
  }
  llvm::Value *left = nullptr, *right = nullptr;
  bool isSum = match(value, m_AddLike(m_Value(left), m_Value(right)));
  bool isShift = !isSum && match(value, m_Shl(m_Value(left), m_Value(right)));
  if (depth == deepest || (!isSum && !isShift && !match(value, m_Mul(m_Value(left), m_Value(right))))) {
    index[constantTerm] = recorder.bound(value, user);
    return index;
  }
  auto isConstant = [&](const Index& terms) {
    return std::count(terms.begin(), terms.begin() + constantTerm, zero) == constantTerm;
  };
  Index a = linearise(recorder, left, user, depth + 1), b = linearise(recorder, right, user, depth + 1);
  if (!isSum && !isShift && isConstant(a)) {
    std::swap(a, b);
    std::swap(left, right);
  }
  if (!isSum) b.fill(recorder.bound(right, user));
  for (auto [term, first, second] : llvm::zip_equal(index, a, b))
    if (first != zero || (isSum && second != zero))
      term = recorder.apply(isSum ? Op::Add : isShift ? Op::ShiftLeft : Op::Multiply, first, second);
  return index;
}

std::optional<Overwrites::Array> describe(TapeRecorder& recorder, llvm::Argument& address) {
  Overwrites::Array array{};
  unsigned stores = 0;
  for (llvm::User* element : address.users()) {
    if (markerOf(element) != Marker::Element) return std::nullopt;
    array.elementBytes = llvm::cast<llvm::ConstantInt>(element->getOperand(2))->getZExtValue();
    for (llvm::User* access : element->users()) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(access);
      if (!store || store->getPointerOperand() != element || ++stores > mostStores) return std::nullopt;
      if (isUnavoidable(store->getParent()))
        array.indices.push_back(linearise(recorder, element->getOperand(1), *store));
    }
  }
  return array.indices.empty() ? std::nullopt : std::optional(array);
}

} // namespace

Overwrites findOverwrites(llvm::Function& workItem) {
  TapeRecorder recorder(workItem);
  Overwrites found;
  for (llvm::Argument& argument : llvm::drop_begin(workItem.args(), firstArgumentParameter))
    if (std::optional<Overwrites::Array> array = describe(recorder, argument))
      found.arrays.emplace(argument.getArgNo() - firstArgumentParameter, std::move(*array));
  found.tape = recorder.finish();
  return found;
}

bool Overwrites::covers(Slot slot, size_t bytes, const Grid& grid, int32_t passes,
                        std::span<const uint64_t> arguments) const {
  auto array = arrays.find(slot);
  if (array == arrays.end()) return false;
  std::vector<Interval> values = evaluate(tape, grid, passes, arguments);
  std::map<std::array<int64_t, 3>, std::set<int64_t>> constantsByFactors;
  for (const Index& index : array->second.indices)
    if (llvm::all_of(index, [&](TapeNode::Id term) { return values[term].low == values[term].high; }))
      constantsByFactors[{values[index[0]].low, values[index[1]].low, values[index[2]].low}].insert(
          values[index[constantTerm]].low);

  // The constants make a run from 0, and each dimension in turn repeats what is covered so far.
  auto length = static_cast<int64_t>(bytes / array->second.elementBytes);
  return llvm::any_of(constantsByFactors, [&](const auto& stores) {
    int64_t covered = 0;
    while (stores.second.contains(covered)) ++covered;
    std::multimap<int64_t, int64_t> sizesByFactor;
    for (auto [factor, size] : llvm::zip_equal(stores.first, grid.global)) sizesByFactor.emplace(factor, size);
    for (auto [factor, size] : sizesByFactor)
      if (factor == covered) covered *= size;
    return covered >= length;
  });
}

} // namespace lanework
