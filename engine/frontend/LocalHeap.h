// The arrays and mutable objects that a work-item or a group owns.
//
// There is no heap at run time. Each allocation site has room for a fixed number of blocks: one more than the number
// of variables and cells that can hold an earlier one when it allocates again. It takes the first block that none of
// them holds. Most sites need one block, and their objects end up in registers.
//
// Where holders cannot be counted, as in a linked structure, the site is *pooled*: it takes the next block each time.
#pragma once

#include "frontend/Guesses.h"
#include "frontend/Store.h"

namespace lanework::frontend {

class LocalHeap {
public:
  /// One dimension of a new array.
  struct Dimension {
    llvm::Value* length;
    uint32_t capacity;
  };

  LocalHeap(Emitter& emitter, Knowledge& knowledge, Guesses& guesses)
      : emitter_(emitter), knowledge_(knowledge), guesses_(guesses) {}

  /// `holders` are all live variables.
  Option newObject(PlaceId place, const Class& type, llvm::ArrayRef<Value> holders);
  Option newArray(PlaceId place, const Class& type, llvm::ArrayRef<Dimension> dimensions,
                  llvm::ArrayRef<Value> holders);
  /// The one array of primitives, zeroed when the work-item starts, that a private field stands for.
  Option privateFieldArray(PlaceId place, const Class& type, uint32_t length);
  /// If the innermost arrays hold references, each element is an object of its own.
  Option groupArray(PlaceId place, const Class& type, llvm::ArrayRef<int32_t> extents);

  Store& field(Tag site, Field field);
  /// The work-item's copy of a field of the kernel.
  Store& kernelField(Field field) { return storeOf(nullTag, field, field.type(), 1, false); }
  llvm::Value* length(const Option& array);
  Value loadElement(const Option& array, llvm::Value* index);
  void storeElement(const Option& array, llvm::Value* index, const Value& value);
  std::optional<Location> locateElement(const Option& array, llvm::Value* index);
  bool isShared(Tag site) const { return facts(site).inGroupMemory; }
  /// Whether a reference to `site` has ever been put in a cell.
  bool isStored(Tag site) const { return stored_.contains(site); }
  void noteStored(const Value& value);

  /// The number of recursive calls in progress, as an i32 variable.
  llvm::AllocaInst* depth();
  /// Notes that `holders` wait while the recursive method at `entry` calls itself.
  void suspend(llvm::ArrayRef<Value> holders, PlaceId entry);
  /// Blocks for each depth do not suit objects that may outlive the call that made them.
  void poolWhatOutlivesRecursion(llvm::ArrayRef<Shape> results);

private:
  const SiteFacts& facts(Tag site) const { return knowledge_.shapes.sites.at(site); }
  bool isSite(Tag tag) const { return knowledge_.origins[tag].kind == Origin::Kind::Site; }
  Tag declare(PlaceId place, const Class& type, unsigned level, SiteFacts given);
  std::vector<Tag> declareLevels(PlaceId place, const Class& type, llvm::ArrayRef<Dimension> dimensions, bool shared);
  uint64_t blockCount(Tag site) const;
  Store& storeOf(Tag site, Field field, Type type, uint64_t size, bool shared);
  Store& elements(Tag site);
  Store& lengths(Tag site);
  llvm::Value* elementIndex(const Option& array, llvm::Value* index);
  llvm::AllocaInst* newCounter();
  llvm::Value* scale(llvm::Value* index, uint32_t factor);

  std::vector<Store*> referenceCells(Tag site);
  std::set<Tag> reachable(llvm::ArrayRef<Value> holders, std::vector<Store*> cells);
  std::vector<Store*> kernelCells();
  unsigned mentions(const Value& value, Tag head) const;
  llvm::Value* blocksHeld(const Value& value, Tag head, llvm::Value* word);
  llvm::Value* findFreeBlock(Tag head, llvm::ArrayRef<Value> holders, llvm::ArrayRef<Store*> cells);
  void pool(Tag head);
  llvm::Value* takeFromPool(Tag head);
  llvm::Value* takeBlock(Tag head, llvm::ArrayRef<Value> holders);

  Emitter& emitter_;
  Knowledge& knowledge_;
  Guesses& guesses_;
  std::map<std::pair<Tag, Field>, Store> stores_;
  std::map<Tag, Store> lengths_;
  Shape lengthShape_;
  std::set<Tag> stored_;
  std::map<Tag, llvm::AllocaInst*> poolCounts_;
  llvm::AllocaInst* depth_ = nullptr;
};

} // namespace lanework::frontend
