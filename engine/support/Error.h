// The three ways in which the engine gives up: input that it cannot compile, a device that fails, and its own bug.
// A work-item that throws is none of these; see abi/Failure.h.
#pragma once

#include <stdexcept>
#include <string>

namespace lanework {

/// The kernel is valid Java that this device cannot run. The message says where, what, and a way round it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A driver or the operating system refused something.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

/// An assertion that is always on and never ends the process.
inline void require(bool invariant, const char* what) {
  if (!invariant) throw InternalError(what);
}

} // namespace lanework
