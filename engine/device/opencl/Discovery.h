// Lists OpenCL devices without loading any driver into this process: each installed library is opened by a probe
// process of its own. The probe's program is carried inside this library, and runs from memory.
#pragma once

#include "device/opencl/Report.h"

namespace lanework::opencl {

struct FoundDevice {
  std::string library;
  Report report;
};

struct Discovery {
  std::vector<FoundDevice> devices;
  /// One line for each library or device that is of no use.
  std::vector<std::string> problems;
};

/// The libraries that the system's OpenCL loader would open, given its environment variables.
std::vector<std::string> installedLibraries();

/// The probes run at once. One that takes longer than `patience` is ended.
Discovery discover(const std::vector<std::string>& libraries, std::chrono::milliseconds patience);

} // namespace lanework::opencl
