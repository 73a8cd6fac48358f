// Random control flow, irreducible too, over uniform, strided and varying values: vectors must agree with one lane.
#include "TextKernel.h"

#include <gtest/gtest.h>

#include <random>
#include <sstream>

namespace lanework::testing {
namespace {

class RandomKernel {
public:
  explicit RandomKernel(unsigned seed) : random_(seed), blocks_(2 + pick(12)) {
    text_ << "%private = alloca [8 x i32]\ncall void @llvm.memset.p0.i64(ptr %private, i8 0, i64 32, i1 false)\n"
          << "%fuel = alloca i32\nstore i32 12, ptr %fuel\n";
    for (unsigned variable = 0; variable < variables; ++variable)
      text_ << "%v" << variable << " = alloca i32\nstore i32 " << (variable % 2 ? "%x" : "%k") << ", ptr %v" << variable
            << "\n";
    text_ << "br label %b0\n";
    for (unsigned block = 0; block < blocks_; ++block) {
      text_ << "b" << block << ":\n";
      for (unsigned left = pick(4); left > 0; --left) statement();
      terminate(block);
    }
    text_ << "b" << blocks_ << ":\n";
    std::string hash = "0";
    for (unsigned variable = 0; variable < variables; ++variable)
      hash = binary("add", binary("mul", hash, "31"), define("load i32, ptr %v" + std::to_string(variable)));
    text_ << "put %out[%x], " << hash << "\nret void\n"
          << "throw:\ncall void (i1, i32, ...) @lw.check(i1 false, i32 1)\nret void\n";
  }

  std::string text() const { return text_.str(); }

private:
  static constexpr unsigned variables = 4;

  unsigned pick(unsigned count) { return random_() % count; }
  std::string oneOf(std::initializer_list<const char*> choices) { return choices.begin()[pick(choices.size())]; }
  std::string variable() { return "%v" + std::to_string(pick(variables)); }
  std::string label(unsigned first, unsigned last) {
    return "label %b" + std::to_string(first + pick(last - first + 1));
  }

  std::string define(const std::string& instruction) {
    std::string name = "%t" + std::to_string(names_++);
    text_ << name << " = " << instruction << "\n";
    return name;
  }
  std::string binary(const std::string& operation, const std::string& a, const std::string& b) {
    return define(operation + " i32 " + a + ", " + b);
  }
  std::string extreme(const std::string& name, const std::string& a, const std::string& b) {
    return define("call i32 @llvm." + name + ".i32(i32 " + a + ", i32 " + b + ")");
  }

  std::string condition(int depth) {
    return binary(oneOf({"icmp slt", "icmp ult", "icmp ne"}), value(depth), value(depth));
  }

  std::string index(int depth) {
    if (pick(2)) return binary("urem", value(depth), "%n");
    return extreme("smin", extreme("smax", value(depth), "0"), binary("sub", "%n", "1"));
  }

  std::string privateElement(int depth) {
    return define("getelementptr i32, ptr %private, i32 " + binary("and", value(depth), "7"));
  }

  std::string value(int depth) {
    if (depth-- == 0)
      return pick(2) ? define("load i32, ptr " + variable()) : oneOf({"%x", "%x", "%k", "%n", "1", "3", "-9", "64"});
    switch (pick(12)) {
    case 0: return define("get %in[" + index(depth) + "]");
    case 1: return define("load i32, ptr " + privateElement(depth));
    case 2: return extreme(oneOf({"smin", "smax", "umin", "umax", "usub.sat"}), value(depth), value(depth));
    case 3: return define("select i1 " + condition(depth) + ", i32 " + value(depth) + ", i32 " + value(depth));
    case 4:
      return binary(oneOf({"sdiv", "srem", "udiv", "urem"}), value(depth), oneOf({"%k", "%n", "7", "128", "-70"}));
    case 5: return binary(oneOf({"shl", "lshr", "ashr"}), value(depth), oneOf({"1", "2", "6", "31"}));
    case 6: return binary("mul", value(depth), oneOf({"-1", "2", "3", "-2", "%k"}));
    case 7: return binary(oneOf({"and", "or", "xor"}), value(depth), oneOf({"%k", "127", "-64", "-1", "64", "1"}));
    case 8: {
      std::string wide = define(oneOf({"sext", "zext"}) + " i32 " + value(depth) + " to i64");
      return define("trunc i64 " + define(oneOf({"ashr", "mul", "srem"}) + " i64 " + wide + ", 17") + " to i32");
    }
    default: return binary(oneOf({"add", "sub"}), value(depth), value(depth));
    }
  }

  // The index is not clamped, so inactive lanes point outside the array.
  void guardedLoad() {
    std::string at = value(2), name = "guarded" + std::to_string(names_++), inside = binary("icmp ult", at, "%n");
    text_ << "br i1 " << inside << ", label %" << name << ", label %" << name << ".done\n" << name << ":\n";
    std::string loaded = define("get %in[" + at + "]");
    text_ << "store i32 " << loaded << ", ptr " << variable() << "\nbr label %" << name << ".done\n"
          << name << ".done:\n";
  }

  void statement() {
    if (pick(4) == 0) return guardedLoad();
    std::string result = value(int(pick(3)));
    if (pick(8) == 0) {
      text_ << "put %out[%x], " << result << "\n";
      return;
    }
    std::string place = pick(6) == 0 ? privateElement(0) : variable();
    text_ << "store i32 " << result << ", ptr " << place << "\n";
  }

  void terminate(unsigned block) {
    auto forward = [&] { return label(block + 1, std::min(blocks_, block + 4)); };
    std::string terminator;
    switch (pick(10)) {
    case 0: terminator = "br " + forward(); break;
    case 1:
      terminator = "switch i32 " + binary("and", value(0), "3") + ", " + forward() + " [i32 0, " + forward() +
                   " i32 2, " + forward() + "]";
      break;
    case 2: terminator = "br i1 " + condition(1) + ", label %return" + std::to_string(block) + ", " + forward(); break;
    case 6: terminator = "br i1 " + binary("icmp eq", value(1), "1234567891") + ", label %throw, " + forward(); break;
    case 3:
    case 4:
    case 5: {
      std::string fuel = binary("sub", define("load i32, ptr %fuel"), "1");
      text_ << "store i32 " << fuel << ", ptr %fuel\n";
      std::string again = binary("icmp sgt", fuel, "0");
      if (pick(2)) again = define("and i1 " + again + ", " + condition(1));
      terminator = "br i1 " + again + ", " + label(0, block) + ", " + forward();
      break;
    }
    default: terminator = "br i1 " + condition(int(pick(2))) + ", " + forward() + ", " + forward();
    }
    text_ << terminator << "\nreturn" << block << ":\nret void\n";
  }

  std::mt19937 random_;
  unsigned blocks_;
  unsigned names_ = 0;
  std::ostringstream text_;
};

// To try other kernels, give --gtest_random_seed the first one's number; each --gtest_repeat goes on from the last.
TEST(RandomKernels, AgreeWithOneLane) {
  static unsigned seed = GTEST_FLAG_GET(random_seed);
  for (unsigned last = seed + 60; seed < last && !HasFailure(); ++seed) {
    std::string text = RandomKernel(seed).text();
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    TextKernel kernel(text);
    Launch launch = flat(seed % 3 ? 256 : 203, std::array{5, 96, -40, 128, 63, 2, 1}[seed / 3 % 7]);
    Outcome wide = kernel.run(launch, {seed % 7 ? "" : "x86-64", 4U << seed % 4});
    EXPECT_EQ(wide.failure.site, 0U);
    EXPECT_EQ(wide.out, kernel.run(launch, {.lanes = 1}).out);
  }
}

} // namespace
} // namespace lanework::testing
