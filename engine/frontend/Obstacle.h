// The two ways in which translating an instruction ends early.
#pragma once

#include <string>

namespace lanework::frontend {

/// Something that cannot be compiled. With no text, it only follows from one that is already reported.
struct Obstacle {
  /// Completes "This line ...".
  std::string construct;
  /// A sentence.
  std::string remedy;
  /// The library method, called from users' code, in which it lies.
  std::string library;
};

/// Control goes no further on this path, and the current block has been ended.
struct DeadEnd {};

} // namespace lanework::frontend
