// laneworkc's command line.
#pragma once

#include "abi/Grid.h"
#include "codegen/cpu/CpuKernel.h"

namespace lanework {

struct Options {
  bool help = false;
  /// Class names are internal: "com/example/Blur".
  std::string kernel, entry = "run";
  std::vector<std::string> implementations;
  /// Ends with the JDK's classes.
  std::vector<std::string> classPath;
  Grid grid;
  /// Its dump prints to standard output.
  CpuOptions cpu;
};

extern const char* const usage;

/// Throws std::invalid_argument.
Options parseOptions(int count, char** arguments);

} // namespace lanework
