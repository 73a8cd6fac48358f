// The functions that stand before a printed kernel, for the operations that OpenCL C lacks or defines differently.
// Each is written once, for any type, and printed for the types that the kernel uses it with.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Type.h>

#include <optional>
#include <set>

namespace lanework::opencl {

/// The C type that holds a value. An integer is held in an unsigned type, with zeros above its width. An integer of
/// over 64 bits, or an integer with a flag, is a vector of two. Throws Unsupported for any other type.
std::string typeName(const llvm::Type* type);
/// The width of the C type that an integer of up to 64 bits is computed in.
inline unsigned heldWidth(const llvm::Type* type) { return type->getIntegerBitWidth() <= 32 ? 32 : 64; }

[[noreturn]] void refuse(const std::string& construct);

class Helpers {
public:
  /// The name of the function that does `operation` on operands of `type`, if there is one. Operations have the names
  /// of LLVM's intrinsics. An integer result may have bits set above its width.
  std::optional<std::string> use(llvm::StringRef operation, const llvm::Type* type);
  const std::string& definitions() const { return definitions_; }

private:
  std::set<std::string> defined_;
  std::string definitions_;
};

} // namespace lanework::opencl
