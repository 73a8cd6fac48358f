// A user's own OpenCL C, for OpenCLDevice.bind. Each call uploads its arrays, runs one kernel, and downloads those that
// it may have written. Nothing checks what that code does.
#pragma once

#include "device/ThreadPool.h"
#include "device/opencl/BuiltKernel.h"

namespace lanework::opencl {

struct UserArgument {
  /// In the order of dev.lanework.bridge.UserProgram.Passing.
  enum class Passing : uint8_t { Value, Local, Read, Written };

  Passing passing;
  /// Of the value, or of the array's elements.
  size_t bytes;
  uint64_t value;
  Object array;
};

struct UserCall {
  std::string kernel;
  std::vector<UserArgument> arguments;
  unsigned dimensions;
  Grid grid;
  /// Whether the local size may be chosen again.
  bool derived;
};

/// Any number of threads may use one at once.
class UserProgram {
public:
  /// Throws DeviceError, with the driver's log if the source does not build.
  UserProgram(OpenClDevice& device, const std::string& source, const std::vector<std::string>& kernels);

  /// Throws BadRange or DeviceError.
  void run(LiveHeap& heap, ThreadPool& pool, UserCall call, Stopwatch& stopwatch);

private:
  OpenClDevice& device_;
  std::map<std::string, BuiltKernel> kernels_;
};

} // namespace lanework::opencl
