// The contents of the arrays that a call may write, so that the call can be undone.
#pragma once

#include "heap/PinnedArrays.h"

#include <cstring>

namespace lanework {

class Backup {
public:
  Backup(LiveHeap& heap, std::span<const BoundArray> arrays) : heap_(heap) {
    for (const BoundArray& array : arrays)
      if (array.written && array.bytes > 0) copies_.push_back({array, std::vector<std::byte>(array.bytes)});
    forEachPinned(
        [](void* elements, std::vector<std::byte>& copy) { std::memcpy(copy.data(), elements, copy.size()); });
  }

  void restore() {
    forEachPinned(
        [](void* elements, std::vector<std::byte>& copy) { std::memcpy(elements, copy.data(), copy.size()); });
  }

private:
  struct Copy {
    BoundArray array;
    std::vector<std::byte> bytes;
  };

  void forEachPinned(void (*move)(void* elements, std::vector<std::byte>& copy)) {
    for (auto& [array, bytes] : copies_) {
      PinnedArrays pinned(heap_, {&array, 1});
      pinned.pin();
      move(reinterpret_cast<void*>(array.address), bytes);
    }
  }

  LiveHeap& heap_;
  std::vector<Copy> copies_;
};

} // namespace lanework
