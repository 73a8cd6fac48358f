#include "heap/IdentitySet.h"

#include <utility>

namespace lanework {
namespace {
constexpr uint32_t searchedSize = 16;
}

uint32_t IdentitySet::add(LiveHeap& heap, Object object) {
  if (size() < searchedSize) {
    for (uint32_t number = 0; number < size(); ++number)
      if (heap.isSame(objects_[number], object)) return number;
  } else {
    if (2 * objects_.size() >= buckets_.size()) grow(heap);
    uint32_t hash = heap.identityHash(object);
    size_t place = firstBucket(hash);
    for (; buckets_[place].numberPlusOne != 0; place = (place + 1) & (buckets_.size() - 1)) {
      uint32_t number = buckets_[place].numberPlusOne - 1;
      if (buckets_[place].hash == hash && heap.isSame(objects_[number], object)) return number;
    }
    buckets_[place] = {hash, size() + 1};
  }
  objects_.push_back(object);
  return size() - 1;
}

void IdentitySet::clear() {
  objects_.clear();
  buckets_.clear();
}

size_t IdentitySet::firstBucket(uint32_t hash) const {
  // The JVM promises nothing about the low bits, so they are mixed by Fibonacci hashing.
  return (hash * uint64_t{0x9E3779B97F4A7C15} >> 32) & (buckets_.size() - 1);
}

void IdentitySet::insert(Bucket bucket) {
  size_t place = firstBucket(bucket.hash);
  while (buckets_[place].numberPlusOne != 0) place = (place + 1) & (buckets_.size() - 1);
  buckets_[place] = bucket;
}

void IdentitySet::grow(LiveHeap& heap) {
  std::vector<Bucket> old = std::exchange(buckets_, std::vector<Bucket>(4 * objects_.size()));
  if (old.empty())
    for (uint32_t number = 0; number < size(); ++number) insert({heap.identityHash(objects_[number]), number + 1});
  for (Bucket bucket : old)
    if (bucket.numberPlusOne != 0) insert(bucket);
}

} // namespace lanework
