// OpenCL C 1.2 for any driver to compile, which a 1.1 driver takes too. abi/OpenClEntry.h says how it is called.
#pragma once

#include "abi/OpenClEntry.h"
#include "heap/HeapPlan.h"
#include "ir/KernelModule.h"

namespace lanework {

/// `plan` only lends its fields' names. Throws Unsupported if such a device cannot give the JVM's answers.
opencl::Printed emitOpenCl(const KernelModule& kernel, const HeapPlan& plan, const opencl::Abilities& abilities,
                           const Dump& dump);

/// If `dump` wants it, shows what a usual device would be given, or why it would decline.
void showOpenCl(const KernelModule& kernel, const HeapPlan& plan, const Dump& dump);

} // namespace lanework
