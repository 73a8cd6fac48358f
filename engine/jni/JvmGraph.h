// A Graph that lies in Java arrays, worked on by the loops of dev.lanework.bridge.Graph. Between calls it is held only
// weakly, so a collection may take it, and the next walk then starts afresh.
//
// Those loops reach fields by reflection. JNI stands in, one object at a time, where reflection is refused and until
// reflection is worth starting.
#pragma once

#include "heap/Graph.h"
#include "jni/JvmHost.h"

namespace lanework {

class JvmGraph final : public Graph {
public:
  explicit JvmGraph(Java java);

  void begin(LiveHeap& heap) override;
  void settle() override;
  PopulationId open(const Class& type) override;
  uint32_t add(PopulationId population, Object object) override;
  std::optional<uint32_t> find(PopulationId population, Object object) override;
  Object members(PopulationId population) override;

  void load(Object object) override;
  void loadField(PopulationId population, Field field, uint32_t firstRow, uint32_t count) override;
  void loadElements(PopulationId population, uint32_t firstRow, int32_t firstElement, uint32_t count) override;
  Object onTray(uint32_t index) override;
  uint32_t claim(PopulationId population, std::span<int32_t> rows) override;

  void read(PopulationId population, Field field, uint32_t firstRow, std::span<Bits> values) override;
  void readLengths(PopulationId population, uint32_t firstRow, std::span<Bits> lengths) override;
  void write(PopulationId population, Field field, std::span<const int32_t> rows,
             std::span<const Bits> values) override;

private:
  Java java() const { return host_->java(); }
  template <class Result, class... Arguments>
  Result call(jmethodID method, Arguments... arguments);
  /// The field's number on the Java side, if reflection is to be used for these `count` objects.
  std::optional<jint> reflected(PopulationId population, Field field, size_t count);
  template <class RowAt, class Action>
  void forEachHolder(PopulationId population, size_t count, RowAt rowAt, Action action);
  void takeValues(std::span<Bits> values);

  // These stay valid, since the launcher that owns this object keeps Lanework's classes loaded.
  jmethodID settle_, open_, admit_, members_, add_, find_, claim_, readLengths_, loadElements_, loadField_, read_,
      write_;
  jfieldID trayField_, rowsField_, valuesField_;

  std::unique_ptr<WeakObject> remembered_;
  /// Negative where reflection is refused.
  std::map<std::pair<PopulationId, jfieldID>, jint> fieldNumbers_;

  // For one walk.
  JvmHost* host_ = nullptr;
  Object graph_ = nullptr, tray_ = nullptr;
  jintArray rows_ = nullptr;
  jlongArray values_ = nullptr;
};

} // namespace lanework
