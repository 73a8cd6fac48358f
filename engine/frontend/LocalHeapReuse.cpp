// The part of LocalHeap that finds what is still held, and so which block an allocation may take.
#include "frontend/LocalHeap.h"

namespace lanework::frontend {
namespace {

// Held blocks are collected as bits, a word at a time.
constexpr unsigned wordBits = 32;
// Beyond this, the search for a free block costs too much.
constexpr unsigned mostReusedBlocks = 256;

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
      if (facts(head).supply == Supply::ForEachDepth) block = e.CreateURem(block, e.getInt32(facts(head).blocks));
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

void LocalHeap::pool(Tag head) {
  if (std::exchange(knowledge_.shapes.sites[head].supply, Supply::Pooled) != Supply::Pooled) knowledge_.learn();
}

llvm::Value* LocalHeap::takeFromPool(Tag head) {
  pool(head);
  llvm::AllocaInst*& count = poolCounts_[head];
  if (!count) count = newCounter();
  llvm::Value* block = emitter_.CreateLoad(emitter_.getInt32Ty(), count);
  llvm::Value* taken = emitter_.CreateAdd(block, emitter_.getInt32(1));
  emitter_.CreateStore(taken, count);
  uint32_t room = guesses_.makeRoom(knowledge_.origins[head].id, 0, taken);
  if (std::exchange(knowledge_.shapes.sites[head].blocks, room) != room) knowledge_.learn();
  return block;
}

llvm::Value* LocalHeap::takeBlock(Tag head, llvm::ArrayRef<Value> holders) {
  SiteFacts& known = knowledge_.shapes.sites[head];
  if (known.supply == Supply::Pooled) return takeFromPool(head);
  auto isOwn = [&](Tag site) { return facts(site).head == head; };
  auto holdsOwn = [&](Store* cell) { return mentions(cell->shape(), head) > 0; };
  std::vector<Store*> cells = kernelCells();
  for (Tag site : reachable(holders, cells)) {
    std::vector<Store*> more = referenceCells(site);
    bool isLinked = isOwn(site) && llvm::any_of(reachable({}, more), isOwn);
    if (isLinked || (facts(facts(site).head).supply == Supply::Pooled && llvm::any_of(more, holdsOwn)))
      return takeFromPool(head);
    llvm::append_range(cells, more);
  }
  llvm::erase_if(cells, std::not_fn(holdsOwn));
  uint64_t needed = 1;
  for (const Value& holder : holders) needed += mentions(holder, head);
  for (Store* cell : cells) needed += cell->size() * mentions(cell->shape(), head);
  if (needed > mostReusedBlocks) return takeFromPool(head);

  if (needed > known.blocks) {
    known.blocks = needed;
    knowledge_.learn();
  }
  llvm::Value* block = needed == 1 ? emitter_.getInt32(0) : findFreeBlock(head, holders, cells);
  if (known.supply == Supply::Reused) return block;
  return emitter_.CreateAdd(scale(emitter_.CreateLoad(emitter_.getInt32Ty(), depth()), known.blocks), block);
}

void LocalHeap::suspend(llvm::ArrayRef<Value> holders, PlaceId entry) {
  for (Tag site : reachable(holders, {})) {
    Supply& supply = knowledge_.shapes.sites[facts(site).head].supply;
    if (supply != Supply::Reused || !knowledge_.isWithin(knowledge_.origins[site].id, entry)) continue;
    supply = Supply::ForEachDepth;
    knowledge_.learn();
  }
}

void LocalHeap::poolWhatOutlivesRecursion(llvm::ArrayRef<Shape> results) {
  for (const Shape& result : results) noteStored(result);
  for (Tag tag : stored_)
    if (isSite(tag) && facts(facts(tag).head).supply == Supply::ForEachDepth) pool(facts(tag).head);
}

} // namespace lanework::frontend
