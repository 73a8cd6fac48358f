// The IR that the front end makes and every back end takes: one function that runs one work-item.
//
// Its parameters are the Builtins, then the address of the group's memory, then the signature's arguments. It calls
// only LLVM's target-neutral intrinsics and the markers of ir/Markers.h. Private memory is static allocas. Control flow
// may be irreducible. Only @FastMath gives fast-math flags.
#pragma once

#include "abi/Signature.h"
#include "support/Dump.h"

#include <llvm/IR/Module.h>

namespace lanework {

namespace space {
constexpr unsigned privateMemory = 0, global = 1, group = 3;
}

/// Each is three i32 parameters, one for each dimension, except Pass, which is one.
enum class Builtin : uint8_t { GlobalId, LocalId, GroupId, GlobalSize, LocalSize, GroupCount, Pass };

constexpr unsigned parameterOf(Builtin builtin, unsigned dimension = 0) {
  return 3 * static_cast<unsigned>(builtin) + dimension;
}
constexpr unsigned groupMemoryParameter = parameterOf(Builtin::Pass) + 1;
constexpr unsigned firstArgumentParameter = groupMemoryParameter + 1;

constexpr const char* workItemName = "work_item";

/// Like its LLVMContext, for one thread at a time.
struct KernelModule {
  std::shared_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  KernelSignature signature;
};

inline llvm::Function& workItemOf(llvm::Module& module) { return *module.getFunction(workItemName); }

llvm::Type* typeOf(ArgumentKind kind, llvm::LLVMContext& context);
llvm::FunctionType* workItemType(const KernelSignature& signature, llvm::LLVMContext& context);

/// Throws InternalError, naming `step`, for invalid IR. LLVM's own assertions are off, so call it after each transform.
void verify(const llvm::Module& module, std::string_view step);
void show(const Dump& dump, Stage stage, const llvm::Module& module);

} // namespace lanework
