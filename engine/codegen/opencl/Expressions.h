// Prints values and instructions as C. Integers are unsigned, so that they wrap, and pointers point to bytes. A value
// with one use in its own block is printed inside that use; every other has a variable.
#pragma once

#include "abi/OpenClEntry.h"
#include "codegen/opencl/Helpers.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <map>

namespace lanework::opencl {

/// Letters, digits and underscores only.
std::string identifierFrom(llvm::StringRef text);

/// Throws Unsupported for an instruction that the device cannot carry out exactly.
class Expressions {
public:
  Expressions(const llvm::Function& kernel, const Abilities& abilities);

  bool isFolded(const llvm::Instruction& instruction) const { return foldedDepths_.contains(&instruction); }
  /// The name of a variable, parameter, array or label. It is like no other name, and no word of OpenCL C.
  const std::string& nameOf(const llvm::Value& value);
  /// An expression that may stand wherever C takes an assignment's right side.
  std::string use(const llvm::Value* value) { return textOf(value).text; }
  std::string useNegated(const llvm::Value* condition);
  /// What the instruction computes or does, with no semicolon.
  std::string compute(const llvm::Instruction& instruction) { return translate(instruction).text; }
  /// The pragmas, types and functions that the expressions so far need.
  std::string prelude() const;

private:
  struct Text {
    std::string text;
    /// Whether it binds at least as tightly as a cast.
    bool tight = true;

    std::string operand() const { return tight ? text : "(" + text + ")"; }
  };

  Text textOf(const llvm::Value* value);
  std::string operand(const llvm::Value* value) { return textOf(value).operand(); }
  std::string signedOperand(const llvm::Value* value);
  Text constant(const llvm::Constant& constant);
  Text translate(const llvm::Instruction& instruction);
  Text arithmetic(const llvm::BinaryOperator& operation);
  Text comparison(llvm::CmpInst::Predicate predicate, const llvm::User& operands);
  Text conversion(const llvm::CastInst& cast);
  Text address(const llvm::GEPOperator& element);
  Text call(const llvm::CallInst& call);
  Text intrinsic(const llvm::IntrinsicInst& call);
  Text helper(llvm::StringRef operation, llvm::ArrayRef<const llvm::Value*> operands);
  Text function(const std::string& name, llvm::ArrayRef<const llvm::Value*> operands);
  static Text narrowed(const Text& value, const llvm::Type* type);
  void checkExact(const llvm::Instruction& instruction);

  // Memory.cpp
  std::string place(const llvm::Value* pointer, llvm::Type* type, bool isVolatile);
  Text load(const llvm::LoadInst& load);
  Text store(const llvm::StoreInst& store);
  Text atomic(llvm::StringRef operation, const llvm::Value* pointer, llvm::Type* type, const std::string& operands);
  Text update(const llvm::AtomicRMWInst& update);
  Text exchange(const llvm::AtomicCmpXchgInst& exchange);

  const llvm::DataLayout& layout_;
  const Abilities& abilities_;
  Helpers helpers_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> foldedDepths_;
  std::map<const llvm::Value*, std::string> names_;
  std::map<std::string, unsigned> namesakes_;
  std::set<std::string> accessTypes_;
  bool usesDoubles_ = false, usesLongAtomics_ = false;
};

} // namespace lanework::opencl
