#include "heap/Binding.h"

#include <bit>
#include <cstring>

namespace lanework {

static_assert(std::endian::native == std::endian::little, "an entry is the low bytes of its Bits");

Bits BoundColumn::at(size_t index) const {
  size_t size = sizeOf(column.type);
  Bits value = 0;
  std::memcpy(&value, &bytes[index * size], size);
  if (column.type == Type::Byte) return static_cast<uint32_t>(static_cast<int8_t>(value));
  if (column.type == Type::Short) return static_cast<uint32_t>(static_cast<int16_t>(value));
  return value;
}

void BoundColumn::set(size_t index, Bits value) {
  size_t size = sizeOf(column.type);
  if (bytes.size() < (index + 1) * size) bytes.resize(2 * (index + 1) * size);
  std::memcpy(&bytes[index * size], &value, size);
}

bool BoundColumn::changed(size_t index) const {
  size_t size = sizeOf(column.type);
  return std::memcmp(&bytes[index * size], &original[index * size], size) != 0;
}

void Binding::publishAddresses() {
  for (ArrayArgument argument : arrayArguments) arguments[argument.slot] = arrays[argument.array].address;
  for (BoundColumn& column : columns)
    for (size_t row = 0; row < column.arrays.size(); ++row) column.set(row, arrays[column.arrays[row]].address);
}

} // namespace lanework
