#include "simd/WideBuilder.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace lanework {

using llvm::BasicBlock;
using llvm::Type;
using llvm::Value;

WideBuilder::WideBuilder(llvm::Function& scalar, llvm::Function& wide, const Divergence& divergence, unsigned lanes,
                         const VectorUnit& unit)
    : IRBuilder(wide.getContext()), wide_(wide), divergence_(divergence), lanes_(lanes), unit_(unit) {
  for (auto [parameter, wideParameter] : llvm::zip(scalar.args(), wide.args())) define(&parameter, {&wideParameter});
  define(parameterOf(scalar, StepParameter::Lane), {getInt32(0)});
  SetInsertPoint(newBlock("variables"));
}

BasicBlock* WideBuilder::newBlock(const llvm::Twine& name) { return BasicBlock::Create(getContext(), name, &wide_); }

llvm::AllocaInst* WideBuilder::newVariable(Type* type) {
  BasicBlock& entry = wide_.getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

Value* WideBuilder::firstOf(Value* scalar) const {
  return llvm::isa<llvm::Instruction, llvm::Argument>(scalar) ? forms_.at(scalar).first : scalar;
}

Value* WideBuilder::holdsFor(Value* scalar) {
  return shapeOf(scalar).isLikely() ? forms_.at(scalar).holds : getInt1(shapeOf(scalar).isExact());
}

Value* WideBuilder::scaleOf(Shape shape) {
  return shape.scale ? firstOf(const_cast<Value*>(shape.scale)) : getInt32(1);
}

Value* WideBuilder::vectorOf(Value* scalar) {
  Shape shape = shapeOf(scalar);
  if (!shape.isExact()) return forms_.at(scalar).vector;
  return shape.isUniform() ? splat(firstOf(scalar)) : ramp(firstOf(scalar), getInt32(shape.stride));
}

Value* WideBuilder::laneOf(Value* scalar, Value* lane) {
  Shape shape = shapeOf(scalar);
  if (!shape.isExact()) return extract(vectorOf(scalar), lane);
  return shape.isUniform() ? firstOf(scalar) : advance(firstOf(scalar), CreateMul(lane, getInt32(shape.stride)));
}

Type* WideBuilder::wideType(Type* type) const {
  if (!type->isStructTy()) return llvm::FixedVectorType::get(type, lanes_);
  return llvm::StructType::get(getContext(),
                               llvm::map_to_vector(type->subtypes(), [&](Type* t) { return wideType(t); }));
}

Value* WideBuilder::splat(Value* value) { return CreateVectorSplat(lanes_, value); }

Value* WideBuilder::advance(Value* first, Value* distance) {
  if (first->getType()->isPtrOrPtrVectorTy()) return CreatePtrAdd(first, distance);
  return CreateAdd(first, CreateSExt(distance, first->getType()));
}

Value* WideBuilder::ramp(Value* first, Value* stride) {
  Value* distances = CreateMul(CreateStepVector(wideType(getInt32Ty())), splat(stride));
  return advance(first->getType()->isPointerTy() ? first : splat(first), distances);
}

Value* WideBuilder::extract(Value* vector, Value* lane) {
  if (llvm::isa<llvm::Constant>(lane)) return CreateExtractElement(vector, lane);
  return reload(vector->getType()->getScalarType(), spillForReading(vector), lane);
}

Value* WideBuilder::spillForReading(Value* vector) {
  spill(vector, buffer(0));
  return buffer(0);
}

Value* WideBuilder::both(Value* a, Value* b) {
  using namespace llvm::PatternMatch;
  if (match(a, m_AllOnes())) return b;
  return match(b, m_AllOnes()) || match(a, m_Zero()) ? a : CreateLogicalAnd(a, b);
}

Value* WideBuilder::lowestLane(Value* mask) {
  if (mask == fullMask()) return getInt32(0);
  Value* bits = CreateZExt(bitsOf(mask), getInt64Ty());
  return CreateTrunc(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, getTrue()), getInt32Ty());
}

Value* WideBuilder::highestLane(Value* mask) {
  if (mask == fullMask()) return getInt32(lanes_ - 1);
  Value* bits = CreateZExt(bitsOf(mask), getInt64Ty());
  return CreateXor(CreateTrunc(CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, bits, getTrue()), getInt32Ty()), 63);
}

Value* WideBuilder::choose(Value* condition, Emitter usual, Emitter rare) {
  if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(condition)) return constant->isOne() ? usual() : rare();
  BasicBlock *usualBlock = newBlock("usual"), *rareBlock = newBlock("rare"), *after = newBlock("chosen");
  CreateCondBr(condition, usualBlock, rareBlock, llvm::MDBuilder(getContext()).createLikelyBranchWeights());
  auto fill = [&](BasicBlock*& block, Emitter emit) {
    SetInsertPoint(block);
    Value* result = emit();
    block = CreateBr(after)->getParent();
    return result;
  };
  Value *usualResult = fill(usualBlock, usual), *rareResult = fill(rareBlock, rare);
  SetInsertPoint(after);
  if (!usualResult || usualResult->getType()->isVoidTy()) return nullptr;
  llvm::PHINode* result = CreatePHI(usualResult->getType(), 2);
  result->addIncoming(usualResult, usualBlock);
  result->addIncoming(rareResult, rareBlock);
  return result;
}

Value* WideBuilder::forEachLane(llvm::Instruction& scalar, llvm::ArrayRef<Value*> operandVectors) {
  unsigned operands = scalar.getNumOperands();
  for (auto [index, operand] : llvm::enumerate(scalar.operand_values()))
    if (!shapeOf(operand).isExact())
      spill(operandVectors.empty() ? vectorOf(operand) : operandVectors[index], buffer(index));
  Value* active = CreateZExt(bitsOf(mask_), getInt64Ty());
  BasicBlock *before = GetInsertBlock(), *loop = newBlock("lane"), *after = newBlock("lanes.done");
  CreateBr(loop);

  SetInsertPoint(loop);
  llvm::PHINode* left = CreatePHI(getInt64Ty(), 2);
  Value* lane = CreateTrunc(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, getTrue()), getInt32Ty());
  llvm::Instruction* copy = scalar.clone();
  for (auto [index, operand] : llvm::enumerate(scalar.operand_values()))
    copy->setOperand(index, shapeOf(operand).isExact() ? laneOf(operand, lane)
                                                       : reload(operand->getType(), buffer(index), lane));
  Insert(copy);
  Type* type = scalar.getType();
  llvm::ArrayRef<Type*> fields = type->isStructTy() ? type->subtypes() : llvm::ArrayRef(&type, !type->isVoidTy());
  for (auto [index, field] : llvm::enumerate(fields)) {
    Value* result = type->isStructTy() ? CreateExtractValue(copy, index) : copy;
    CreateStore(CreateZExt(result, storedType(field)), CreateGEP(storedType(field), buffer(operands + index), lane));
  }
  Value* rest = CreateAnd(left, CreateSub(left, getInt64(1)));
  left->addIncoming(active, before);
  left->addIncoming(rest, loop);
  CreateCondBr(CreateIsNull(rest), after, loop);

  SetInsertPoint(after);
  if (!type->isStructTy()) return fields.empty() ? nullptr : reload(wideType(type), buffer(operands));
  Value* results = llvm::PoisonValue::get(wideType(type));
  for (auto [index, field] : llvm::enumerate(fields))
    results = CreateInsertValue(results, reload(wideType(field), buffer(operands + index)), index);
  return results;
}

Value* WideBuilder::buffer(unsigned index) {
  while (buffers_.size() <= index) {
    llvm::AllocaInst* added = newVariable(llvm::ArrayType::get(getInt64Ty(), lanes_));
    added->setAlignment(llvm::Align(unit_.registerBits / 8));
    buffers_.push_back(added);
  }
  return buffers_[index];
}

// In memory, a vector of odd-sized integers is packed and an array of them is not.
Type* WideBuilder::storedType(Type* type) {
  if (!type->isIntOrIntVectorTy()) return type;
  return type->getWithNewBitWidth(std::max(8U, llvm::bit_ceil(type->getScalarSizeInBits())));
}

void WideBuilder::spill(Value* vector, Value* buffer) {
  CreateAlignedStore(CreateZExt(vector, storedType(vector->getType())), buffer, llvm::Align(8));
}

Value* WideBuilder::reload(Type* type, Value* buffer, Value* lane) {
  Value* address = lane ? CreateGEP(storedType(type), buffer, lane) : buffer;
  return CreateTrunc(CreateAlignedLoad(storedType(type), address, llvm::Align(1)), type);
}

} // namespace lanework
