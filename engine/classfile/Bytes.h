// Big-endian reads from the front of a run of bytes, each checked against its end.
#pragma once

#include "classfile/ClassFile.h"

namespace lanework {

using Bytes = std::span<const uint8_t>;

inline Bytes take(Bytes& bytes, size_t count) {
  if (count > bytes.size()) throw MalformedClass("the class file is cut short");
  Bytes front = bytes.first(count);
  bytes = bytes.subspan(count);
  return front;
}

template <typename Unsigned>
Unsigned take(Bytes& bytes) {
  uint64_t value = 0;
  for (uint8_t byte : take(bytes, sizeof(Unsigned))) value = value << 8 | byte;
  return static_cast<Unsigned>(value);
}

} // namespace lanework
