#include "classfile/ClassFile.h"

#include <gtest/gtest.h>

namespace lanework {
namespace {

TEST(Type, DescribesPrimitivesAndReferences) {
  EXPECT_EQ(typeOf("J"), Type::Long);
  EXPECT_EQ(typeOf("[F"), Type::Reference);
  EXPECT_EQ(sizeOf(typeOf("C")), 2U);
  EXPECT_EQ(nameOf(typeOf("Z")), "boolean");
  EXPECT_EQ(binaryName("[Ljava/lang/String;"), "[Ljava.lang.String;");
  EXPECT_THROW(typeOf(""), MalformedClass);
  EXPECT_THROW(typeOf("Q"), MalformedClass);
}

TEST(Type, SignatureKeepsWholeDescriptors) {
  Signature signature = parseSignature("(I[[La/B;Lodd)name;D)[J");
  EXPECT_EQ(signature.parameters, (std::vector<std::string_view>{"I", "[[La/B;", "Lodd)name;", "D"}));
  EXPECT_EQ(signature.result, "[J");
  EXPECT_EQ(parseSignature("()V").result, "V");
}

TEST(Type, RejectsMalformedSignatures) {
  for (const char* text : {"", "I", "(", "()", "(V)V", "([)V", "(L;)V", "(La)V", "()[V", "()II", "(La.b;)V"})
    EXPECT_THROW(parseSignature(text), MalformedClass) << text;
  EXPECT_THROW(parseSignature("()" + std::string(256, '[') + "I"), MalformedClass);
}

} // namespace
} // namespace lanework
