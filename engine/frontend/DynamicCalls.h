// invokedynamic, for the bootstrap methods that compilers emit: lambdas, concatenation, records and pattern switches.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

Value invokeDynamic(Round& round, unsigned constant, llvm::ArrayRef<Value> arguments);

} // namespace lanework::frontend
