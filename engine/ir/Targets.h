#pragma once

namespace lanework {

/// Fills LLVM's list of targets, once. All go in together, because the list has no lock against those who read it.
void registerTargets();

} // namespace lanework
