// The body of a kernel's entry wherever a hardware thread runs one work-item: it finds the ids, leaves if it has no
// work, zeroes the group's memory, and runs the work-item.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace lanework::gpu {

/// What a back end has to find in its own way. Numbers are i32.
struct EntryValues {
  llvm::Value* failure;
  llvm::Value* pass;
  llvm::Value* groupMemory;
  uint64_t groupMemoryBytes;
  std::array<llvm::Value*, 3> localId, localSize, groupId, globalSize;
  /// The signature's.
  std::vector<llvm::Value*> arguments;
};

/// Finishes the builder's function, and deletes the work-item function. The only markers left are barriers.
void inlineWorkItem(llvm::IRBuilderBase& builder, const EntryValues& values, bool observesGroups);

} // namespace lanework::gpu
