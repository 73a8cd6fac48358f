#include "ir/KernelModule.h"

#include <llvm/IR/Verifier.h>

namespace lanework {

llvm::Type* typeOf(ArgumentKind kind, llvm::LLVMContext& context) {
  switch (kind) {
  case ArgumentKind::Int: return llvm::Type::getInt32Ty(context);
  case ArgumentKind::Long: return llvm::Type::getInt64Ty(context);
  case ArgumentKind::Float: return llvm::Type::getFloatTy(context);
  case ArgumentKind::Double: return llvm::Type::getDoubleTy(context);
  case ArgumentKind::Address: return llvm::PointerType::get(context, space::global);
  }
  throw InternalError("unknown kind of argument");
}

llvm::FunctionType* workItemType(const KernelSignature& signature, llvm::LLVMContext& context) {
  std::vector<llvm::Type*> parameters(groupMemoryParameter, llvm::Type::getInt32Ty(context));
  parameters.push_back(llvm::PointerType::get(context, space::group));
  for (ArgumentKind kind : signature.arguments) parameters.push_back(typeOf(kind, context));
  return llvm::FunctionType::get(llvm::Type::getVoidTy(context), parameters, false);
}

void verify(const llvm::Module& module, std::string_view step) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream))
    throw InternalError("invalid IR after " + std::string(step) + ": " + problems.substr(0, problems.find('\n')));
}

void show(const Dump& dump, Stage stage, const llvm::Module& module) {
  if (!dump.wants(stage)) return;
  std::string text;
  llvm::raw_string_ostream(text) << module;
  dump.show(stage, text);
}

} // namespace lanework
