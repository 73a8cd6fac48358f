#pragma once

#include "abi/Grid.h"

#include <compare>
#include <optional>

namespace lanework {

/// One way to compile a kernel. Lanes always run along the first dimension.
struct Variant {
  unsigned lanes = 1;
  /// Whether a vector may overhang the end of its row.
  bool masked = false;
  /// Whether it writes past the cache where it can.
  bool streams = false;
  /// The local size, for code that runs whole groups.
  std::optional<Extent> group;

  /// A vector that such a step declines goes to the masked variant.
  bool mayDecline() const { return !masked && !group; }
  auto operator<=>(const Variant&) const = default;
};

} // namespace lanework
