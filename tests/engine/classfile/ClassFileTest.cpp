#include "classfile/ClassFile.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <fstream>

namespace lanework {
namespace {

using namespace std::string_literals;

class ClassFileTest : public testing::Test {
protected:
  static std::string sampleBytes() {
    std::ifstream stream(FIXTURE_CLASSES "/near/Sample.class", std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }
  static ClassFile read(const std::string& text) {
    return readClassFile(std::vector<uint8_t>(text.begin(), text.end()));
  }
  static ConstantPool poolOf(const std::string& text, unsigned count) {
    std::vector<uint8_t> stored(text.begin(), text.end());
    std::span<const uint8_t> rest(stored);
    return {rest, count};
  }

  const Member& method(std::string_view name) const { return *std::ranges::find(file.methods, name, &Member::name); }
  unsigned firstConstant(ConstantTag tag) const {
    unsigned index = 1;
    while (file.pool.tag(index) != tag) index += file.pool.tag(index) == ConstantTag::Long ? 2 : 1;
    return index;
  }

  std::string bytes = sampleBytes();
  ClassFile file = read(bytes);
};

TEST_F(ClassFileTest, ReadsNames) {
  EXPECT_EQ(file.name, "near/Sample");
  EXPECT_EQ(file.superName, "java/lang/Object");
  EXPECT_EQ(file.sourceFile, "Sample.java");
  EXPECT_EQ(file.interfaces, std::vector{"java/lang/Cloneable"s});
  EXPECT_EQ(file.fields.back().name, "größe");
}

TEST_F(ClassFileTest, ReadsNumbers) {
  EXPECT_EQ(file.pool.bits(firstConstant(ConstantTag::Long)), 0x123456789abcdefU);
  EXPECT_EQ(file.pool.bits(firstConstant(ConstantTag::Float)), std::bit_cast<uint32_t>(-1.5F));
  EXPECT_THROW(file.pool.tag(firstConstant(ConstantTag::Long) + 1), MalformedClass);
}

TEST_F(ClassFileTest, FindsAnAnnotationsValueAmongOtherElements) {
  const std::vector<Annotation>& annotations = file.fields.back().annotations;
  ASSERT_EQ(annotations.size(), 2U);
  EXPECT_EQ(annotations[0].value, std::nullopt);
  EXPECT_EQ(annotations[1].descriptor, "Lnear/Sample$Size;");
  EXPECT_EQ(annotations[1].value, -16);
}

TEST_F(ClassFileTest, ReadsCodeHandlersAndLines) {
  const Code& code = method("divide").code.value();
  EXPECT_EQ(code.maxLocals, 5);
  ASSERT_EQ(code.handlers.size(), 1U);
  EXPECT_EQ(file.pool.text(code.handlers[0].catchType), "java/lang/ArithmeticException");
  EXPECT_EQ(code.lineAt(1), 26U);
  EXPECT_EQ(code.lineAt(code.handlers[0].target), 27U);
  EXPECT_EQ(Code{}.lineAt(0), 0U);
  EXPECT_FALSE(method("bodiless").code);
}

TEST_F(ClassFileTest, FollowsALambdaToItsBody) {
  DynamicRef site = file.pool.dynamic(firstConstant(ConstantTag::InvokeDynamic));
  EXPECT_EQ(site.name, "getAsInt");
  const Bootstrap& bootstrap = file.bootstraps.at(site.bootstrap);
  EXPECT_EQ(file.pool.handle(bootstrap.handle).member.name, "metafactory");
  MethodHandle body = file.pool.handle(bootstrap.arguments.at(1));
  EXPECT_EQ(body.kind, MethodHandle::InvokeStatic);
  EXPECT_EQ(body.member.owner, "near/Sample");
}

TEST_F(ClassFileTest, AcceptsFutureVersionsAndUnknownAttributes) {
  bytes[7] = 127;
  bytes[bytes.find("SourceFile")] = 'X';
  ClassFile changed = read(bytes);
  EXPECT_EQ(changed.sourceFile, "");
  EXPECT_EQ(changed.methods.size(), file.methods.size());
}

TEST_F(ClassFileTest, RejectsEveryTruncationAndAnyExcess) {
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_THROW(read(bytes.substr(0, size)), MalformedClass) << size;
  EXPECT_THROW(read(bytes + '\0'), MalformedClass);
  EXPECT_THROW(read('x' + bytes.substr(1)), MalformedClass);
}

TEST_F(ClassFileTest, RejectsMalformedConstants) {
  EXPECT_THROW(file.pool.text(0), MalformedClass);
  EXPECT_THROW(file.pool.text(65535), MalformedClass);
  EXPECT_THROW(file.pool.member(firstConstant(ConstantTag::Class)), MalformedClass);
  EXPECT_THROW(poolOf("\7\0\1"s, 2).text(1), MalformedClass) << "a class that names itself";
  EXPECT_THROW(poolOf("\2\0\0"s, 2), MalformedClass) << "an unknown tag";
  EXPECT_THROW(poolOf("\1\0\1\0"s, 2), MalformedClass) << "a zero byte in text";
  EXPECT_THROW(poolOf("\5\0\0\0\0\0\0\0\0"s, 2), MalformedClass) << "a long in the last place";
}

} // namespace
} // namespace lanework
