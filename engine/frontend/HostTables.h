// The host's objects that are not roots, and every field that the kernel writes, as columns (see heap/HeapPlan.h).
#pragma once

#include "frontend/HostRoots.h"

namespace lanework::frontend {

class HostTables {
public:
  HostTables(Emitter& emitter, Knowledge& knowledge) : emitter_(emitter), knowledge_(knowledge) {}

  /// `index` is a row, or for elements what elementIndex() gives.
  Value load(const CellKey& key, llvm::Value* index);
  void store(const CellKey& key, llvm::Value* index, const Value& value);
  /// Of a primitive field.
  Location locate(const CellKey& key, llvm::Value* row) { return locate(*cellOf(key).column, row); }

  llvm::Value* length(const Class& type, llvm::Value* row);
  /// Of an array of references.
  llvm::Value* elementIndex(const Class& type, llvm::Value* row, llvm::Value* index);
  /// Of an array of primitives.
  Location locateElement(const Class& type, llvm::Value* row, llvm::Value* index);

  /// Completes the round's plan, and learns what its cells hold in the live heap.
  HeapPlan finish(HostRoots& roots, Surveyor& surveyor);

private:
  Column newColumn(Type type);
  Location locate(const Column& column, llvm::Value* index);
  llvm::Value* loadNatural(const Column& column, llvm::Value* index);
  Cell layOut(Type type, const Shape& shape);
  const Cell& cellOf(const CellKey& key);
  Value load(const Cell& cell, llvm::Value* index, bool isVolatile);
  void store(const Cell& cell, llvm::Value* index, const Value& value, bool isVolatile);
  void requireStorable(const Value& value) const;

  Emitter& emitter_;
  Knowledge& knowledge_;
  HeapPlan plan_;
  std::map<CellKey, Cell> cells_;
  std::map<Slot, RegionId> columnRegions_;
  std::map<const Class*, RegionId> elementRegions_;
};

} // namespace lanework::frontend
