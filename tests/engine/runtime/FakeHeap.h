// A heap with no JVM behind it. It fails the test if it is used while an array is pinned.
#pragma once

#include "device/Device.h"

#include <gtest/gtest.h>

#include <deque>

namespace lanework {

struct OpaqueObject {
  const Class* type = nullptr;
  std::map<Field, Bits> primitives;
  std::map<Field, Object> references;
  std::vector<Object> elements;
  std::vector<int32_t> ints;
  bool collected = false;
};

class FakeHeap final : public LiveHeap {
public:
  const Class intArray{"[I"};
  unsigned pinned = 0, pins = 0, stores = 0, comparisons = 0;

  Object newInts(std::vector<int32_t> values) {
    return &objects_.emplace_back(OpaqueObject{.type = &intArray, .ints = std::move(values)});
  }

  Bits primitive(Object holder, Field field) override { return at(holder).primitives[field]; }
  Object reference(Object holder, Field field) override { return at(holder).references[field]; }
  Object element(Object array, int32_t index) override { return at(array).elements.at(index); }
  int32_t length(Object array) override { return at(array).elements.size() + array->ints.size(); }
  const Class& classOf(Object object) override { return *at(object).type; }
  bool isSame(Object a, Object b) override {
    ++comparisons;
    return a == b;
  }
  Object literal(std::string_view /*text*/) override { throw Unsupported("this heap has no strings"); }
  bool hasClass(Object object, const Class& type) override { return at(object).type == &type; }
  uint32_t identityHash(Object object) override { return reinterpret_cast<uintptr_t>(&at(object)); }
  void setPrimitive(Object holder, Field field, Bits value) override { storeIn(holder).primitives[field] = value; }
  void setReference(Object holder, Field field, Object value) override { storeIn(holder).references[field] = value; }
  void setElement(Object array, int32_t index, Object value) override { storeIn(array).elements.at(index) = value; }
  Object allocate(const Class& type) override { return &objects_.emplace_back(OpaqueObject{&type}); }

  void* pin(Object array) noexcept override {
    ++pinned;
    ++pins;
    return array->ints.empty() ? static_cast<void*>(array) : array->ints.data();
  }
  void unpin(Object /*array*/, void* /*elements*/, bool /*written*/) noexcept override { --pinned; }

  std::unique_ptr<WeakObject> weaken(Object object) override { return std::make_unique<Weak>(object); }
  Object strengthen(const WeakObject& weak) override {
    Object object = static_cast<const Weak&>(weak).object;
    return object->collected ? nullptr : object;
  }
  size_t handleCount() const override { return 0; }
  void dropHandlesFrom(size_t /*count*/) noexcept override {}

private:
  struct Weak : WeakObject {
    explicit Weak(Object target) : object(target) {}
    Object object;
  };

  OpaqueObject& at(Object object) {
    EXPECT_EQ(pinned, 0U);
    return object == nullptr ? statics_ : *object;
  }
  OpaqueObject& storeIn(Object object) {
    ++stores;
    return at(object);
  }

  std::deque<OpaqueObject> objects_;
  OpaqueObject statics_;
};

/// What a device needs for a call.
struct FakeCaller {
  FakeHeap heap;
  Binding binding;
  Progress progress;
  Stopwatch stopwatch;

  /// Makes the array the next argument.
  Object pass(Object array, bool written) {
    binding.arrayArguments.push_back({Slot(binding.arguments.size()), uint32_t(binding.arrays.size())});
    binding.arguments.push_back(0);
    binding.arrays.push_back({array, array->ints.size() * sizeof(int32_t), written, true});
    return array;
  }
  Call call(Extent global, int32_t passes = 1) { return {heap, binding, {global}, passes, progress, stopwatch}; }
};

} // namespace lanework
