// Runs a method's bytecode on Values, once for each instruction, and so emits its IR.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

/// Translates the activation on top of the stack. Obstacles in users' code are recorded; those in a library are thrown.
void interpret(Round& round);

} // namespace lanework::frontend
