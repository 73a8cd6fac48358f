#include "passes/Inline.h"

#include "support/Error.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lanework {

void inlineCalls(llvm::Function& caller) {
  llvm::SmallVector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(caller))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls.push_back(call);
  while (!calls.empty()) {
    llvm::CallBase* call = calls.pop_back_val();
    if (call->getCalledFunction()->isDeclaration()) continue;
    llvm::InlineFunctionInfo inlined;
    require(llvm::InlineFunction(*call, inlined).isSuccess(), "a call cannot be inlined");
    llvm::append_range(calls, inlined.InlinedCallSites);
  }

  llvm::Module& module = *caller.getParent();
  for (llvm::Function& function : module)
    if (&function != &caller) function.deleteBody();
  for (llvm::GlobalObject& global : llvm::make_early_inc_range(module.global_objects())) {
    global.removeDeadConstantUsers();
    if (&global != &caller && global.use_empty()) global.eraseFromParent();
  }
}

} // namespace lanework
