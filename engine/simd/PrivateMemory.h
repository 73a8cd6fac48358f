// Moves a step's private arrays from the stack, which may be a Java thread's, to its frame.
//
// An array whose accesses all have one size is *interleaved*: element i of every lane lies together, so a uniform index
// gives one plain vector access. Arrays that one pointer may stand for are decided together. Any other array gets a
// separate copy for each lane.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Replaces every alloca. Returns the bytes that they take from the start of the frame.
uint64_t placePrivateMemory(llvm::Function& step, unsigned lanes);

/// Whether a load or store is of an interleaved array, where the elements of inactive lanes are safe to touch.
bool isInterleaved(const llvm::Instruction& access);

} // namespace lanework
