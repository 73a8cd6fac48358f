// Users' methods whose annotation replaces their body: @NoCL and @OpenCLMapping.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

/// Empty if the body is to be compiled.
std::optional<Value> callAnnotated(Round& round, Method method, llvm::ArrayRef<Value> arguments);

} // namespace lanework::frontend
