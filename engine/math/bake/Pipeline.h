#pragma once

#include <llvm/IR/Module.h>

namespace llvm {
class TargetMachine;
}

namespace lanework {

/// Runs passes named as for LLVM's `opt`. Without a machine, no loop is unrolled or vectorised.
void runPipeline(llvm::Module& module, llvm::StringRef pipeline, llvm::TargetMachine* machine = nullptr);

} // namespace lanework
