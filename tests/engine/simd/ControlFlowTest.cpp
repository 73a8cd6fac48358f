#include "TextKernel.h"

#include <gtest/gtest.h>

#include <thread>

namespace lanework::testing {
namespace {

constexpr const char* collatz = R"(
  %start = get %in[%x]
  br label %loop
loop:
  %value = phi i32 [%start, %entry], [%half, %even], [%more, %odd]
  %steps = phi i32 [0, %entry], [%next, %even], [%next, %odd]
  %next = add i32 %steps, 1
  %going = icmp sgt i32 %value, 1
  br i1 %going, label %step, label %done
step:
  %isOdd = trunc i32 %value to i1
  br i1 %isOdd, label %odd, label %even
even:
  %half = sdiv i32 %value, 2
  br label %loop
odd:
  %triple = mul i32 %value, 3
  %more = add i32 %triple, 1
  br label %loop
done:
  put %out[%x], %steps
  ret void)";

int32_t collatzSteps(int32_t value) { return value <= 1 ? 0 : 1 + collatzSteps(value % 2 ? 3 * value + 1 : value / 2); }

TEST(ControlFlow, AUniformCounterVariesOnceItLeavesADivergentLoop) {
  Launch launch = flat(150);
  TextKernel(collatz).expect(launch, [&](int32_t x) { return collatzSteps(launch.in[x]); });
}

TEST(ControlFlow, EveryIdRunsOnceForAnySize) {
  TextKernel kernel(R"(
    %old = get %out[%x]
    %new = add i32 %old, 1
    put %out[%x], %new
    ret void)");
  for (int32_t size : {1, 3, 8, 63, 64, 67}) kernel.expect(flat(size), [](int32_t) { return untouched + 1; });
}

TEST(ControlFlow, ACycleMayHaveTwoEntries) {
  Launch launch = flat(100);
  TextKernel(R"(
    %start = get %in[%x]
    %odd = trunc i32 %x to i1
    br i1 %odd, label %triple, label %bump
  triple:
    %a = phi i32 [%start, %entry], [%bumped, %bump]
    %tripled = mul i32 %a, 3
    br label %bump
  bump:
    %b = phi i32 [%start, %entry], [%tripled, %triple]
    %bumped = add i32 %b, 1
    %small = icmp slt i32 %bumped, 500
    br i1 %small, label %triple, label %done
  done:
    put %out[%x], %bumped
    ret void)")
      .expect(launch, [&](int32_t x) {
        int32_t value = launch.in[x] * (x % 2 ? 3 : 1) + 1;
        while (value < 500) value = 3 * value + 1;
        return value;
      });
}

TEST(ControlFlow, ABlockThatNoLaneReachesDoesNothing) {
  TextKernel(R"(
    %never = icmp slt i32 %x, 0
    br i1 %never, label %wild, label %done
  wild:
    %quotient = sdiv i32 1, %k
    put %out[-5], %quotient
    br label %done
  done:
    ret void)")
      .expect(flat(70), [](int32_t) { return untouched; });
}

TEST(ControlFlow, RowsOfAFlatIdAreRightForAnyWidth) {
  TextKernel kernel(R"(
    %row = sdiv i32 %x, %k
    %column = srem i32 %x, %k
    %high = mul i32 %row, 1000
    %both = add i32 %high, %column
    put %out[%x], %both
    ret void)");
  for (int32_t width : {1, 3, 64, 100, -64})
    kernel.expect(flat(300, width), [&](int32_t x) { return x / width * 1000 + x % width; });
}

TEST(ControlFlow, FlatCodeDerivesLocalAndGroupIds) {
  Launch launch = flat(480);
  launch.grid = {.global = {120, 4, 1}, .local = {24, 2, 1}};
  TextKernel(R"(
    %row = mul i32 %y, %width
    %id = add i32 %row, %x
    %a = shl i32 %ly, 8
    %b = shl i32 %gx, 16
    %c = shl i32 %gy, 24
    %la = or i32 %lx, %a
    %bc = or i32 %b, %c
    %all = or i32 %la, %bc
    put %out[%id], %all
    ret void)")
      .expect(launch, [](int32_t id) { return id % 24 | id / 120 % 2 << 8 | id % 120 / 24 << 16 | id / 240 << 24; });
}

TEST(Compiling, ThreadsMayCompileDifferentKernelsAtOnce) {
  Launch launch = flat(100);
  std::array<Ints, 4> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Ints& result : results) threads.emplace_back([&] { result = TextKernel(collatz).run(launch, {}).out; });
  }
  for (const Ints& result : results) EXPECT_EQ(result.back(), collatzSteps(launch.in.back()));
}

TEST(Compiling, CodeIsReusedAndATailIsMadeOnlyWhenNeeded) {
  TextKernel text(collatz);
  CpuKernel kernel(text.module(), {.lanes = 16});
  CpuRoutines even = kernel.codeFor(flat(64).grid).routines, odd = kernel.codeFor(flat(65).grid).routines;
  EXPECT_EQ(even.tail, nullptr);
  EXPECT_NE(odd.tail, nullptr);
  EXPECT_EQ(odd.body, even.body);
  EXPECT_EQ(kernel.codeFor(flat(5).grid).routines.body, nullptr);
}

TEST(Compiling, BadOptionsAreRefused) {
  TextKernel text(collatz);
  EXPECT_THROW(CpuKernel(text.module(), {.processor = "abacus"}), std::invalid_argument);
  EXPECT_THROW(CpuKernel(text.module(), {.lanes = 12}), std::invalid_argument);
  EXPECT_THROW(CpuKernel(text.module(), {.lanes = 128}), std::invalid_argument);
}

} // namespace
} // namespace lanework::testing
