// What the library adds to a module. The bake itself refuses any instruction that is not portable.
#include "math/MathLibrary.h"
#include "ir/KernelModule.h"

#include <gtest/gtest.h>

namespace lanework {
namespace {

struct MathLibrary : testing::Test {
  llvm::LLVMContext context;
  llvm::Module module{"kernel", context};
  llvm::Type* real = llvm::Type::getDoubleTy(context);
};

TEST_F(MathLibrary, AddsNothingUnasked) {
  EXPECT_EQ(declareMath(module, "sqrt", real), nullptr);
  EXPECT_EQ(declareMath(module, "sin", llvm::Type::getInt32Ty(context)), nullptr);
  linkMath(module);
  EXPECT_TRUE(module.empty());
}

TEST_F(MathLibrary, LinksARoutineOnceAndForInlining) {
  llvm::Function* declared = declareMath(module, "pow", real);
  EXPECT_EQ(declareMath(module, "pow", real), declared);
  EXPECT_EQ(declared->arg_size(), 2U);
  linkMath(module);
  linkMath(module);
  const llvm::Function* linked = declareMath(module, "pow", real);
  EXPECT_TRUE(linked->hasInternalLinkage());
  EXPECT_TRUE(linked->hasFnAttribute(llvm::Attribute::AlwaysInline));
  EXPECT_FALSE(linked->hasFnAttribute("target-features"));
  EXPECT_TRUE(module.global_empty());
}

TEST_F(MathLibrary, KeepsTablesInGlobalMemory) {
  for (const char* name : {"sin", "cos", "cbrt"}) declareMath(module, name, real);
  linkMath(module);
  verify(module, "linking");
  ASSERT_FALSE(module.global_empty());
  for (const llvm::GlobalVariable& table : module.globals()) {
    EXPECT_EQ(table.getAddressSpace(), space::global);
    EXPECT_TRUE(table.isConstant() && table.hasPrivateLinkage());
  }
}

} // namespace
} // namespace lanework
