// The part of LocalHeap that finds what is still held, and so which block an allocation may take.
#include "frontend/Limits.h"
#include "frontend/LocalHeap.h"
#include "frontend/Obstacle.h"

namespace lanework::frontend {
namespace {

// Held blocks are collected as bits, a word at a time.
constexpr unsigned wordBits = 32;

} // namespace

std::vector<Store*> LocalHeap::referenceCells(Tag site) {
  std::vector<Store*> cells;
  if (isShared(site) || facts(site).rows) return cells;
  const Class& type = *knowledge_.origins[site].type;
  if (type.component) cells.push_back(&elements(site));
  for (Field each : type.instanceFields())
    if (each.type() == Type::Reference) cells.push_back(&field(site, each));
  return cells;
}

std::vector<Store*> LocalHeap::kernelCells() {
  std::vector<Store*> cells;
  for (Field each : knowledge_.decisions.privateFields)
    if (each.type() == Type::Reference) cells.push_back(&kernelField(each));
  return cells;
}

std::set<Tag> LocalHeap::reachable(llvm::ArrayRef<Value> holders, std::vector<Store*> cells) {
  std::set<Tag> sites;
  auto reach = [&](const Option& option) {
    for (std::optional<Tag> site = option.tag; site && isSite(*site) && sites.insert(*site).second;
         site = facts(*site).rows)
      llvm::append_range(cells, referenceCells(*site));
  };
  for (const Value& holder : holders) forEachOption(holder, reach);
  while (!cells.empty()) {
    Store* cell = cells.back();
    cells.pop_back();
    forEachOption(cell->shape(), reach);
  }
  return sites;
}

// The most blocks of `head` that one value can hold at once.
unsigned LocalHeap::mentions(const Value& value, Tag head) const {
  unsigned most = 0;
  for (const Option& option : value.options) {
    unsigned count = isSite(option.tag) && facts(option.tag).head == head;
    for (const Value& part : option.parts) count += mentions(part, head);
    most = std::max(most, count);
  }
  return most;
}

llvm::Value* LocalHeap::blocksHeld(const Value& value, Tag head, llvm::Value* word) {
  Emitter& e = emitter_;
  llvm::Value* held = e.getInt32(0);
  if (mentions(value, head) == 0) return held;
  for (const Option& option : value.options) {
    llvm::Value* bits = e.getInt32(0);
    if (isSite(option.tag) && facts(option.tag).head == head) {
      llvm::Value* block = e.CreateUDiv(option.index(), e.getInt32(facts(option.tag).instancesInBlock));
      if (facts(head).stacked) block = e.CreateURem(block, e.getInt32(facts(head).blocks));
      bits = e.CreateShl(e.getInt32(1), e.CreateURem(block, e.getInt32(wordBits)));
      if (word)
        bits = e.CreateSelect(e.CreateICmpEQ(e.CreateUDiv(block, e.getInt32(wordBits)), word), bits, e.getInt32(0));
    }
    for (const Value& part : option.parts) bits = e.CreateOr(bits, blocksHeld(part, head, word));
    held = e.CreateSelect(e.CreateICmpEQ(value.bits, e.getInt32(option.tag)), bits, held);
  }
  return held;
}

llvm::Value* LocalHeap::findFreeBlock(Tag head, llvm::ArrayRef<Value> holders, llvm::ArrayRef<Store*> cells) {
  Emitter& e = emitter_;
  unsigned blocks = facts(head).blocks;
  llvm::AllocaInst* held = e.privateArray(e.getInt32Ty(), 1);
  auto collect = [&](llvm::Value* word) {
    auto add = [&](const Value& value) {
      e.CreateStore(e.CreateOr(blocksHeld(value, head, word), e.CreateLoad(e.getInt32Ty(), held)), held);
    };
    e.CreateStore(e.getInt32(0), held);
    for (const Value& holder : holders)
      if (mentions(holder, head) > 0) add(holder);
    for (Store* cell : cells) e.repeat(e.getInt32(cell->size()), [&](llvm::Value* i) { add(cell->load(i)); });
    return e.CreateNot(e.CreateLoad(e.getInt32Ty(), held));
  };
  auto lowest = [&](llvm::Value* free) { return e.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, free, e.getFalse()); };
  if (blocks == 2) return e.CreateAnd(e.CreateNot(collect(nullptr)), 1);
  if (blocks <= wordBits) return lowest(collect(nullptr));

  llvm::BasicBlock* before = e.GetInsertBlock();
  e.splitBlock();
  llvm::PHINode* word = e.CreatePHI(e.getInt32Ty(), 2);
  word->addIncoming(e.getInt32(0), before);
  llvm::Value* free = collect(word);
  word->addIncoming(e.CreateAdd(word, e.getInt32(1)), e.GetInsertBlock());
  llvm::BasicBlock* found = e.newBlock();
  e.CreateCondBr(e.CreateIsNull(free), word->getParent(), found);
  e.SetInsertPoint(found);
  return e.CreateAdd(scale(word, wordBits), lowest(free));
}

llvm::Value* LocalHeap::takeBlock(Tag head, llvm::ArrayRef<Value> holders) {
  uint64_t needed = 1;
  for (const Value& holder : holders) needed += mentions(holder, head);
  std::vector<Store*> cells = kernelCells();
  for (Tag site : reachable(holders, cells)) {
    std::vector<Store*> own = referenceCells(site);
    // The room needed would depend on itself.
    if (facts(site).head == head &&
        llvm::any_of(reachable({}, own), [&](Tag held) { return facts(held).head == head; }))
      throw Obstacle{"links objects from one `new` to one another, in a structure of unknown size",
                     "Keep the nodes in arrays and link them by index."};
    llvm::append_range(cells, own);
  }
  llvm::erase_if(cells, [&](Store* cell) { return mentions(cell->shape(), head) == 0; });
  for (Store* cell : cells) needed += cell->size() * mentions(cell->shape(), head);
  if (needed > limits::liveInstances)
    throw Obstacle{"may keep more than " + std::to_string(limits::liveInstances) + " objects from one `new` alive",
                   "Keep their fields in arrays of primitives."};

  SiteFacts& known = knowledge_.shapes.sites[head];
  if (needed > known.blocks) {
    known.blocks = needed;
    knowledge_.learn();
  }
  llvm::Value* block = needed == 1 ? emitter_.getInt32(0) : findFreeBlock(head, holders, cells);
  if (!known.stacked) return block;
  return emitter_.CreateAdd(scale(emitter_.CreateLoad(emitter_.getInt32Ty(), depth()), known.blocks), block);
}

void LocalHeap::suspend(llvm::ArrayRef<Value> holders, PlaceId entry) {
  for (Tag site : reachable(holders, {})) {
    if (!knowledge_.isWithin(knowledge_.origins[site].id, entry)) continue;
    if (!std::exchange(knowledge_.shapes.sites[facts(site).head].stacked, true)) knowledge_.learn();
  }
}

std::vector<PlaceId> LocalHeap::outlivingRecursion(llvm::ArrayRef<Shape> results) {
  for (const Shape& result : results) noteStored(result);
  std::vector<PlaceId> places;
  for (Tag tag : stored_)
    if (isSite(tag) && facts(facts(tag).head).stacked) places.push_back(knowledge_.origins[tag].id);
  return places;
}

} // namespace lanework::frontend
