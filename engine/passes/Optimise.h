// The pipeline that every back end shares.
#pragma once

#include <llvm/IR/Module.h>

namespace lanework {

/// Links and inlines the math library, then simplifies the work-item function without regard to any target.
void optimise(llvm::Module& module);

} // namespace lanework
