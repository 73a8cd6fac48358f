// The heap through JNI. The first handles are local references, which are the cheapest. The rest are global ones,
// because a JVM limits local references, and under -Xcheck:jni counts them all at every call.
#pragma once

#include "jni/JvmClasses.h"
#include "launch/Host.h"

namespace lanework {

class JvmHost final : public Host {
public:
  /// Called once, when the library is loaded.
  static void initialise(Java java);

  explicit JvmHost(Java java) : java_(java) {}
  JvmHost(const JvmHost&) = delete;
  ~JvmHost() override { dropHandlesFrom(localHandles); }

  static Object objectOf(jobject reference) { return reinterpret_cast<Object>(reference); }
  /// The array itself if it holds primitives; otherwise those that it holds at any depth.
  std::vector<Object> primitiveArraysIn(Object array);

  std::shared_ptr<ClassResolver> newClasses() override;

  Bits primitive(Object holder, Field field) override;
  Object reference(Object holder, Field field) override;
  Object element(Object array, int32_t index) override;
  int32_t length(Object array) override;
  const Class& classOf(Object object) override;
  bool isSame(Object a, Object b) override;
  Object literal(std::string_view text) override;

  bool hasClass(Object object, const Class& type) override;
  uint32_t identityHash(Object object) override;
  void setPrimitive(Object holder, Field field, Bits value) override;
  void setReference(Object holder, Field field, Object value) override;
  void setElement(Object array, int32_t index, Object value) override;
  Object allocate(const Class& type) override;
  void* pin(Object array) noexcept override;
  void unpin(Object array, void* elements, bool written) noexcept override;
  std::unique_ptr<WeakObject> weaken(Object object) override;
  Object strengthen(const WeakObject& weak) override;
  size_t handleCount() const override { return localCount_ + globals_.size(); }
  void dropHandlesFrom(size_t count) noexcept override;

private:
  static constexpr size_t localHandles = 256;

  /// Takes over a local reference.
  Object adopt(jobject local);

  Java java_;
  std::shared_ptr<JvmClasses> classes_;
  std::array<jobject, localHandles> locals_;
  size_t localCount_ = 0;
  bool hasRoom_ = false;
  std::vector<jobject> globals_;
};

} // namespace lanework
