// Numbers objects by identity, in the order in which they are added. Handles cannot be compared or hashed without
// asking the JVM, and a hash costs several comparisons, so a small set is searched and only a large one is hashed.
#pragma once

#include "heap/LiveHeap.h"

namespace lanework {

class IdentitySet {
public:
  /// The object's number, which is the old size() if it was not there.
  uint32_t add(LiveHeap& heap, Object object);

  uint32_t size() const { return objects_.size(); }
  void clear();

private:
  struct Bucket {
    uint32_t hash = 0;
    uint32_t numberPlusOne = 0;
  };

  size_t firstBucket(uint32_t hash) const;
  void insert(Bucket bucket);
  void grow(LiveHeap& heap);

  std::vector<Object> objects_;
  std::vector<Bucket> buckets_; ///< Open addressing; a power of two, at most half full.
};

} // namespace lanework
