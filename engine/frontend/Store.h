// A row of Values in private or group memory: a field of every instance from one site, or the elements of its arrays.
// A reference is taken apart, with an array for its tag and one for each primitive among its options' parts.
#pragma once

#include "frontend/Emitter.h"
#include "frontend/Knowledge.h"

namespace lanework::frontend {

class Store {
public:
  /// `shape` is the knowledge of what it holds. Group memory takes only primitives.
  Store(Emitter& emitter, Knowledge& knowledge, Shape& shape, Type type, uint64_t size, bool inGroupMemory = false);

  Value load(llvm::Value* index);
  void store(llvm::Value* index, const Value& value);
  /// Writes zero or null.
  void clear(llvm::Value* first, llvm::Value* count);
  /// Empty in private memory.
  std::optional<Location> locate(llvm::Value* index);

  uint64_t size() const { return size_; }
  /// If it grows after this call, there will be another round.
  const Shape& shape() {
    observed_ = true;
    return shape_;
  }

private:
  /// Tags and part numbers in turn.
  using Path = std::vector<int32_t>;

  llvm::Value* leaf(const Path& path, llvm::Type* type);
  llvm::Value* read(const Path& path, llvm::Type* type, llvm::Value* index);
  void write(const Path& path, llvm::Value* index, llvm::Value* bits);
  Value readAll(const Path& path, const Shape& shape, llvm::Value* index);
  void writeAll(const Path& path, llvm::Value* index, const Value& value);
  void admit(const Value& value);

  Emitter& emitter_;
  Knowledge& knowledge_;
  Shape& shape_;
  Type type_;
  uint64_t size_;
  std::optional<RegionId> groupRegion_;
  std::map<Path, llvm::Value*> leaves_;
  bool observed_ = false;

  /// The latest store. Loading it back directly keeps its constants and its exact options.
  struct {
    llvm::BasicBlock* block = nullptr;
    llvm::Value* index = nullptr;
    Value value;
  } latest_;
};

} // namespace lanework::frontend
