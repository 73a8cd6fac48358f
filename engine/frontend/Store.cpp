#include "frontend/Store.h"

namespace lanework::frontend {
namespace {

// Up to this size, selects stand in for indexing, so that the store can live in registers.
constexpr uint64_t selectedSize = 4;

// The index is zero-extended for the reason given in codegen/gpu/LowerMarkers.cpp.
llvm::Value* addressOf(Emitter& emitter, llvm::Type* type, llvm::Value* base, llvm::Value* index) {
  return emitter.CreateGEP(type, base, emitter.CreateZExt(index, emitter.getInt64Ty()));
}

} // namespace

Store::Store(Emitter& emitter, Knowledge& knowledge, Shape& shape, Type type, uint64_t size, bool inGroupMemory)
    : emitter_(emitter), knowledge_(knowledge), shape_(shape), type_(type), size_(std::max<uint64_t>(size, 1)) {
  shape_.type = stackType(type);
  if (inGroupMemory) groupRegion_ = emitter.newRegion();
}

llvm::Value* Store::leaf(const Path& path, llvm::Type* type) {
  llvm::Value*& base = leaves_[path];
  if (base) return base;
  base = groupRegion_ ? emitter_.groupArray(type_, size_) : emitter_.privateArray(type, size_);
  // The search for a free instance reads references that were never stored.
  if (type_ == Type::Reference)
    emitter_.inPrologue([&] {
      emitter_.CreateMemSet(base, emitter_.getInt8(0), size_ * type->getScalarSizeInBits() / 8, llvm::Align(4));
    });
  return base;
}

llvm::Value* Store::read(const Path& path, llvm::Type* type, llvm::Value* index) {
  llvm::Value* base = leaf(path, type);
  auto at = [&](llvm::Value* i) { return emitter_.CreateLoad(type, addressOf(emitter_, type, base, i)); };
  if (size_ > selectedSize || llvm::isa<llvm::Constant>(index)) return at(index);
  llvm::Value* chosen = at(emitter_.getInt32(0));
  for (unsigned i = 1; i < size_; ++i)
    chosen =
        emitter_.CreateSelect(emitter_.CreateICmpEQ(index, emitter_.getInt32(i)), at(emitter_.getInt32(i)), chosen);
  return chosen;
}

void Store::write(const Path& path, llvm::Value* index, llvm::Value* bits) {
  llvm::Type* type = bits->getType();
  if (size_ == 1) index = emitter_.getInt32(0);
  if (size_ > selectedSize || llvm::isa<llvm::Constant>(index)) {
    emitter_.CreateStore(bits, addressOf(emitter_, type, leaf(path, type), index));
    return;
  }
  for (unsigned i = 0; i < size_; ++i) {
    llvm::Value* each = emitter_.getInt32(i);
    write(path, each, emitter_.CreateSelect(emitter_.CreateICmpEQ(index, each), bits, read(path, type, each)));
  }
}

Value Store::readAll(const Path& path, const Shape& shape, llvm::Value* index) {
  Value value = shape;
  value.bits = shape.options.size() == 1 ? emitter_.getInt32(shape.options.front().tag)
                                         : read(path, emitter_.valueType(shape.type), index);
  for (Option& option : value.options) {
    for (auto [number, part] : llvm::enumerate(option.parts)) {
      Path longer = path;
      longer.insert(longer.end(), {option.tag, static_cast<int32_t>(number)});
      part = readAll(longer, part, index);
    }
  }
  return value;
}

void Store::writeAll(const Path& path, llvm::Value* index, const Value& value) {
  write(path, index, value.bits);
  for (const Option& option : value.options) {
    for (auto [number, part] : llvm::enumerate(option.parts)) {
      Path longer = path;
      longer.insert(longer.end(), {option.tag, static_cast<int32_t>(number)});
      writeAll(longer, index, part);
    }
  }
}

void Store::admit(const Value& value) {
  if (widen(shape_, value) && observed_) knowledge_.learn();
}

std::optional<Location> Store::locate(llvm::Value* index) {
  if (!groupRegion_) return std::nullopt;
  return emitter_.locate(leaf({}, emitter_.memoryType(type_)), index, type_, *groupRegion_);
}

Value Store::load(llvm::Value* index) {
  if (std::optional<Location> location = locate(index)) return primitive(emitter_.load(*location));
  if (latest_.block == emitter_.GetInsertBlock() && latest_.index == index) return latest_.value;
  if (type_ == Type::Reference) return readAll({}, shape(), index);
  return primitive(emitter_.fromMemory(read({}, emitter_.memoryType(type_), index), type_));
}

void Store::store(llvm::Value* index, const Value& value) {
  if (std::optional<Location> location = locate(index)) return emitter_.store(*location, value.bits);
  latest_ = {emitter_.GetInsertBlock(), index, value};
  if (type_ == Type::Reference) {
    admit(value);
    return writeAll({}, index, value);
  }
  llvm::Value* bits = emitter_.toMemory(value.bits, type_);
  write({}, index, bits);
  latest_.value.bits = emitter_.fromMemory(bits, type_);
}

void Store::clear(llvm::Value* first, llvm::Value* count) {
  Value zero = emitter_.zero(type_);
  if (count == emitter_.getInt32(1)) return store(first, zero);
  latest_ = {};
  admit(zero);
  llvm::Type* type = emitter_.memoryType(type_);
  unsigned bytes = type->getScalarSizeInBits() / 8;
  emitter_.CreateMemSet(addressOf(emitter_, type, leaf({}, type), first), emitter_.getInt8(0),
                        emitter_.CreateMul(count, emitter_.getInt32(bytes)), llvm::Align(bytes));
}

} // namespace lanework::frontend
