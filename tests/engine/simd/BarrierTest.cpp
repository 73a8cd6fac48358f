#include "TextKernel.h"

#include <gtest/gtest.h>

#include <numeric>

namespace lanework::testing {
namespace {

constexpr uint64_t sharedBytes = 1024;

Launch grouped(int32_t groups, int32_t size, int32_t k = 0) {
  Launch launch = flat(groups * size, k);
  launch.grid.local[0] = size;
  return launch;
}

TEST(Barriers, ATreeSumsEachGroup) {
  TextKernel kernel(R"(
    %own = get %in[%x]
    put %shared[%lx], %own
    br label %loop
  loop:
    %half = phi i32 [64, %entry], [%next, %added]
    call void @lw.barrier()
    %adds = icmp slt i32 %lx, %half
    br i1 %adds, label %add, label %added
  add:
    %partner = add i32 %lx, %half
    %a = get %shared[%lx]
    %b = get %shared[%partner]
    %sum = add i32 %a, %b
    put %shared[%lx], %sum
    br label %added
  added:
    %next = lshr i32 %half, 1
    %more = icmp ne i32 %next, 0
    br i1 %more, label %loop, label %done
  done:
    call void @lw.barrier()
    %total = get %shared[0]
    %others = sub i32 %total, %own
    put %out[%x], %others
    ret void)",
                    "", sharedBytes);
  // Groups under 128 rely on the rest of the memory being zeroed for each.
  for (int32_t size : {128, 100, 5}) {
    Launch launch = grouped(30, size);
    kernel.expect(launch, [&](int32_t x) {
      auto group = launch.in.begin() + x - x % size;
      return std::accumulate(group, group + size, -launch.in[x]);
    });
  }
}

TEST(Barriers, ATileIsTransposed) {
  Launch launch = flat(24 * 24);
  launch.grid = {.global = {24, 24, 1}, .local = {12, 12, 1}};
  TextKernel(R"(
    %row = mul i32 %y, %width
    %id = add i32 %row, %x
    %tileRow = mul i32 %ly, %lwidth
    %mine = add i32 %tileRow, %lx
    put %shared[%mine], %id
    call void @lw.barrier()
    %tileColumn = mul i32 %lx, %lwidth
    %mirror = add i32 %tileColumn, %ly
    %value = get %shared[%mirror]
    put %out[%id], %value
    ret void)",
             "", sharedBytes)
      .expect(launch, [](int32_t id) {
        int32_t x = id % 24, y = id / 24;
        return (y - y % 12 + x % 12) * 24 + x - x % 12 + y % 12;
      });
}

TEST(Barriers, AWorkItemThatHasReturnedCountsAsArrived) {
  for (const char* beforeReturning : {"", "put %shared[%lx], 1000"}) {
    TextKernel(std::string(R"(
      %stays = icmp slt i32 %lx, %k
      br i1 %stays, label %stay, label %leave
    leave:
      )") + beforeReturning +
                   R"(
      ret void
    stay:
      put %shared[%lx], %lx
      call void @lw.barrier()
      %right = add i32 %lx, 1
      %value = get %shared[%right]
      put %out[%x], %value
      ret void)",
               "", sharedBytes)
        .expect(grouped(3, 64, 21), [&](int32_t x) {
          return x % 64 < 20 ? x % 64 + 1 : x % 64 > 20 ? untouched : *beforeReturning ? 1000 : 0;
        });
  }
}

TEST(Barriers, PrivateArraysSurvive) {
  TextKernel(R"(
    %array = alloca [8 x i32]
    %at = getelementptr i32, ptr %array, i32 %k
    store i32 %x, ptr %at
    call void @lw.barrier()
    %value = load i32, ptr %at
    put %out[%x], %value
    ret void)")
      .expect(grouped(2, 128, 5), [](int32_t x) { return x; });
}

TEST(Barriers, AFailureGivesItsGlobalId) {
  TextKernel(R"(
    call void @lw.barrier()
    %index = add i32 %x, %k
    put %out[%index], 1
    call void @lw.barrier()
    ret void)")
      .forEachVariant(grouped(3, 64, 11), [](const Outcome& outcome) { EXPECT_EQ(outcome.failure.globalId[0], 181); });
}

} // namespace
} // namespace lanework::testing
