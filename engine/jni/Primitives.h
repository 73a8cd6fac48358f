// Between JNI's primitive types and the engine's Bits.
#pragma once

#include "heap/Heap.h"

#include <bit>
#include <cstring>

namespace lanework {

template <class Value>
Bits bitsOf(Value value) {
  if constexpr (sizeof(Value) == sizeof(uint64_t))
    return std::bit_cast<uint64_t>(value);
  else if constexpr (sizeof(Value) == sizeof(uint32_t))
    return std::bit_cast<uint32_t>(value);
  else
    return static_cast<uint32_t>(int32_t{value});
}

/// Also makes a jvalue, each of whose members lies in its low bytes.
template <class Value>
Value valueOf(Bits bits) {
  Value value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

} // namespace lanework
