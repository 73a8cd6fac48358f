#include "heap/Binder.h"

#include "FakeHeap.h"
#include <algorithm>

namespace lanework {
namespace {

struct BinderTest : testing::Test {
  static constexpr Column values{Type::Short, 1}, tags{Type::Int, 2}, rows{Type::Int, 3}, freshValues{Type::Short, 4};
  static constexpr int32_t nullTag = 0, rowTag = 5, freshTag = 9;

  Class kernelClass{"K", {.fields = {{0, "a", "[I"}, {0, "b", "[I"}, {0, "nodes", "[LN;"}}}};
  Class nodeClass{"N", {.fields = {{0, "value", "S"}}}};
  Class nodesClass{.name = "[LN;", .component = &nodeClass};
  Field a{&kernelClass, &kernelClass.file.fields[0]}, b{&kernelClass, &kernelClass.file.fields[1]};
  Field nodesField{&kernelClass, &kernelClass.file.fields[2]}, value{&nodeClass, &nodeClass.file.fields[0]};
  FakeHeap heap;
  Object kernel = heap.allocate(kernelClass);
  Object nodes = kernel->references[nodesField] = heap.allocate(nodesClass);
  HeapPlan plan{.roots = {{.type = &kernelClass}}};
  Binder binder;

  bool bind() { return binder.bind(heap, plan, kernel); }

  void planNodes() {
    plan.roots.push_back({.holder = kernelRoot, .field = nodesField, .type = &nodesClass, .row = 0});
    plan.tables[&nodeClass].fields = {{value, {values}, true}};
    Form fresh{Form::Kind::Fresh, freshTag, &nodeClass, {}, 0, {{value, {freshValues}, true}}};
    Cell elements{tags, {{Form::Kind::Null, nullTag}, {Form::Kind::Row, rowTag, &nodeClass, rows}, fresh}};
    plan.tables[&nodesClass] = {.elements = elements, .elementsWritten = true};
  }

  BoundColumn& column(Column wanted) {
    return *std::ranges::find(binder.binding().columns, wanted.slot, [](auto& bound) { return bound.column.slot; });
  }
};

TEST_F(BinderTest, ChecksAliasingNullnessAndLengths) {
  plan.roots.push_back({.holder = kernelRoot, .field = a, .type = &heap.intArray, .address = 0, .length = {1, {}}});
  plan.roots.push_back({.holder = kernelRoot, .field = b, .type = &heap.intArray, .length = {{}, 2}});
  EXPECT_FALSE(bind());
  kernel->references[a] = kernel->references[b] = heap.newInts({1, 2});
  EXPECT_FALSE(bind());
  kernel->references[a] = heap.newInts({1, 2, 3});
  ASSERT_TRUE(bind());
  EXPECT_EQ(binder.binding().arguments[1], 3U);
  EXPECT_EQ(binder.binding().arrays.at(0).bytes, 12U);
  kernel->references[b] = heap.newInts({1});
  EXPECT_FALSE(bind());
}

TEST_F(BinderTest, GivesARepeatedObjectOneRow) {
  constexpr unsigned count = 20'000;
  planNodes();
  for (unsigned i = 0; i < 2 * count; ++i)
    nodes->elements.push_back(i < count ? heap.allocate(nodeClass) : nodes->elements[i - count]);
  ASSERT_TRUE(bind());
  EXPECT_EQ(column(values).bytes.size(), count * sizeof(int16_t));
  for (unsigned i = 0; i < 2 * count; ++i) ASSERT_EQ(column(rows).at(i), i % count);
}

TEST_F(BinderTest, SurveysAClassThatDoesNotBind) {
  planNodes();
  nodes->elements = {nullptr, heap.allocate(nodeClass), heap.allocate(kernelClass)};
  EXPECT_FALSE(bind());
  Census expected{{{&nodesClass, {}}, {nullptr, &nodeClass, &kernelClass}}};
  EXPECT_EQ(binder.survey(heap, plan, kernel), expected);
}

TEST_F(BinderTest, WritesBackOnlyChangedCellsThatAreWhole) {
  planNodes();
  Object first = heap.allocate(nodeClass), second = heap.allocate(nodeClass);
  nodes->elements = {first, second, nullptr, first, second};
  ASSERT_TRUE(bind());
  column(values).set(1, 0xFFFE);
  column(rows).set(0, 1);
  column(tags).set(2, freshTag);
  column(freshValues).set(2, 7);
  column(rows).set(3, 1000);
  column(tags).set(4, 77);
  binder.writeBack();

  EXPECT_EQ(heap.stores, 4U);
  EXPECT_EQ(second->primitives[value], 0xFFFFFFFEU);
  Object fresh = nodes->elements[2];
  ASSERT_NE(fresh, nullptr);
  EXPECT_EQ(fresh->primitives[value], 7U);
  EXPECT_EQ(nodes->elements, (std::vector{second, second, fresh, first, second}));
}

} // namespace
} // namespace lanework
