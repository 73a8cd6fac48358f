#include "frontend/Activation.h"

#include "frontend/Obstacle.h"

namespace lanework::frontend {

Activation::Activation(Emitter& emitter, Knowledge& knowledge, const Place& entry, llvm::ArrayRef<Value> arguments)
    : emitter_(emitter), knowledge_(knowledge), entry_(entry),
      flow_(knowledge.flows.try_emplace(entry.method.member, *entry.method->code).first->second), arguments_(arguments),
      localCount_(entry.method->code->maxLocals), at_(flow_.blocks().front().instructions.data()),
      arrivals_(flow_.blocks().size()) {
  for (const Value& argument : arguments) push(argument);
  frame_.resize(localCount_);
  for (auto [index, local] : llvm::enumerate(frame_))
    if (!flow_.liveAt(*at_)[index]) local = {};
  arrivals_.front().push_back({emitter.GetInsertBlock(), frame_});
}

PlaceId Activation::placeAt(uint32_t offset) const {
  Place place = entry_;
  place.offset = offset;
  return knowledge_.places.intern(place);
}

void Activation::enter(unsigned block) {
  block_ = block;
  frame_ = emitter_.merge(std::move(arrivals_[block]));
  moveTo(flow_.blocks()[block].instructions.front());
  if (const auto& changed = flow_.blocks()[block].changedInLoop) openLoop(*changed);
}

void Activation::moveTo(const Instruction& instruction) {
  at_ = &instruction;
  operands_.clear();
}

void Activation::openLoop(const llvm::SmallBitVector& changed) {
  llvm::BasicBlock* before = emitter_.GetInsertBlock();
  emitter_.splitBlock();
  Loop& loop = loops_[offset()] = {emitter_.GetInsertBlock(), Frame(frame_.size())};
  std::vector<Shape>& shapes = knowledge_.shapes.loops[place()];
  shapes.resize(frame_.size());
  for (auto [slot, value] : llvm::enumerate(frame_)) {
    if (value.type == Type::Void || (slot < localCount_ && !changed[slot])) continue;
    widen(shapes[slot], value);
    loop.phis[slot] = emitter_.makePhis(shapes[slot]);
    Emitter::addIncoming(loop.phis[slot], &value, before);
    value = loop.phis[slot];
  }
}

void Activation::closeLoop(uint32_t target, const Frame& frame) {
  auto loop = loops_.find(target);
  if (loop == loops_.end())
    throw Obstacle{"jumps into the middle of a loop whose start is never reached", "Enter the loop at its start."};
  std::vector<Shape>& shapes = knowledge_.shapes.loops[placeAt(target)];
  require(frame.size() == shapes.size(), "a loop changes the height of the stack");
  for (auto [phis, shape, value] : llvm::zip_equal(loop->second.phis, shapes, frame)) {
    if (phis.type == Type::Void) continue;
    if (widen(shape, value)) knowledge_.learn();
    Emitter::addIncoming(phis, &value, emitter_.GetInsertBlock());
  }
  emitter_.CreateBr(loop->second.header);
}

void Activation::jump(uint32_t target, Frame frame) {
  unsigned block = flow_.blockAt(target);
  if (block <= block_) return closeLoop(target, frame);
  const llvm::SmallBitVector& live = flow_.liveAt(flow_.blocks()[block].instructions.front());
  for (unsigned index = 0; index < localCount_; ++index)
    if (!live[index]) frame[index] = {};
  arrivals_[block].push_back({emitter_.GetInsertBlock(), std::move(frame)});
}

void Activation::jumpToHandler(uint32_t target, const Value& exception) {
  Frame frame(frame_.begin(), frame_.begin() + localCount_);
  frame.push_back(exception);
  jump(target, std::move(frame));
}

void Activation::push(Value value) {
  if (value.type == Type::Void) return;
  bool isWide = takesTwoSlots(value.type);
  frame_.push_back(std::move(value));
  if (isWide) frame_.emplace_back();
}

Value Activation::pop() {
  Value value;
  while (value.type == Type::Void) {
    require(frame_.size() > localCount_, "an instruction pops an empty stack");
    value = std::move(frame_.back());
    frame_.pop_back();
  }
  if (value.type == Type::Reference) operands_.push_back(value);
  return value;
}

std::vector<Value> Activation::pop(size_t count) {
  std::vector<Value> values(count);
  for (Value& value : llvm::reverse(values)) value = pop();
  return values;
}

void Activation::shuffle(const Instruction& instruction) {
  size_t touched = instruction.op == Op::Swap ? 2 : instruction.number + instruction.index;
  require(frame_.size() >= localCount_ + touched, "an instruction shuffles an empty stack");
  if (instruction.op == Op::Swap) return std::swap(frame_.back(), frame_.end()[-2]);
  if (instruction.op == Op::Pop) return frame_.resize(frame_.size() - touched);
  Frame copies(frame_.end() - instruction.number, frame_.end());
  frame_.insert(frame_.end() - touched, copies.begin(), copies.end());
}

void Activation::collectLive(std::vector<Value>& live) const {
  for (auto [slot, value] : llvm::enumerate(frame_))
    if (value.type == Type::Reference && (slot >= localCount_ || flow_.liveAt(*at_)[slot])) live.push_back(value);
}

} // namespace lanework::frontend
