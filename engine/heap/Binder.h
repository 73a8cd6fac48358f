// Follows a HeapPlan through the live heap. One walk serves two ends: binding checks each assumption and fills
// arguments and columns; surveying only notes which classes each reference cell holds. The walk reads the roots in
// order, then fills the rows of every table until no row brings a new one, so it takes time linear in the graph.
#pragma once

#include "heap/Binding.h"
#include "heap/IdentitySet.h"

namespace lanework {

/// Keeps its memory from call to call, so that binding a plan with no tables allocates nothing.
class Binder {
public:
  /// False if the heap breaks an assumption. `heap`, its new handles and `plan` must last until writeBack.
  bool bind(LiveHeap& heap, const HeapPlan& plan, Object kernel);
  Binding& binding() { return binding_; }
  /// Stores in the heap each cell that the kernel changed in the binding's columns.
  void writeBack();
  /// Frees the memory of tables, which may be large.
  void releaseTables();

  Census survey(LiveHeap& heap, const HeapPlan& plan, Object kernel);

private:
  static constexpr uint32_t none = ~0U;

  /// The objects met so far that have one exact class.
  struct Population {
    struct Roles {
      uint32_t row = none;
      uint32_t array = none; ///< In Binding::arrays.
      bool isElement = false;
    };
    const Class* type = nullptr;
    const Table* table = nullptr;
    IdentitySet objects;
    std::vector<Roles> roles;    ///< For each of `objects`.
    std::vector<uint32_t> rows;  ///< Numbers in `objects`.
    std::vector<int32_t> starts; ///< For each filled row of an array of references, and one past the last.
    uint32_t filledRows = 0;
  };

  /// Where a cell's value lies in the heap: a field of `holder`, a static, or an element of `holder`.
  struct Place {
    Object holder;
    Field field;
    int32_t element = 0;
  };

  bool walk(LiveHeap& heap, const HeapPlan& plan, Object kernel);
  bool bindRoot(const Root& root, Object kernel);
  bool bindObject(const Root& root, Object object);
  bool bindNumber(const Number& number, Bits value);
  bool hasExtents(Object array, const Class& type, std::span<const int32_t> extents);

  Population& populationOf(const Class* type);
  uint32_t meet(Population& population, Object object);
  uint32_t rowOf(Population& population, uint32_t number);
  uint32_t arrayOf(Population& population, uint32_t number, int32_t length);

  bool fillTables();
  bool fillRow(Population& population, uint32_t row);
  bool fillCell(const Cell& cell, const Class* table, Place place, size_t index);
  const Class* surveyed(CellKey key, Object object);
  const Form* formOf(const Cell& cell, const Class* table, Field field, Object object);

  uint64_t& argument(Slot slot);
  BoundColumn& columnOf(const Column& column);
  void finishColumns();
  void finishCell(const Cell& cell, size_t entries, bool written);
  void finishColumn(const std::optional<Column>& column, size_t entries, bool written);

  void writeFields(std::span<const FieldCell> fields, Object holder, size_t index);
  void writeCell(const Cell& cell, Place place, size_t index, bool onlyIfChanged);
  std::optional<Object> objectIn(const Form& form, size_t index);

  LiveHeap* heap_ = nullptr;
  const HeapPlan* plan_ = nullptr;
  Census* census_ = nullptr; ///< Set while surveying.
  Binding binding_;
  std::vector<Object> roots_;
  /// The first `populationCount_` are in use; the rest are kept for their memory.
  std::vector<std::unique_ptr<Population>> populations_;
  size_t populationCount_ = 0;
  std::vector<uint32_t> columnOfSlot_;
};

} // namespace lanework
