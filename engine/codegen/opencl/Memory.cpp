// The expressions that access memory. OpenCL 1.2 has no atomic load or store, so an addition of zero and an exchange
// stand for them.
#include "codegen/opencl/Expressions.h"

#include "ir/KernelModule.h"

namespace lanework::opencl {
namespace {

std::string spaceOf(const llvm::Value* pointer) {
  return llvm::StringRef(typeName(pointer->getType())).split(' ').first.str();
}

std::string unsignedOfSize(uint64_t bytes) {
  if (bytes > 8 || !llvm::isPowerOf2_64(bytes)) refuse("an access of " + std::to_string(bytes) + " bytes");
  return std::array{"uchar", "ushort", "uint", "ulong"}[llvm::Log2_64(bytes)];
}

/// A narrower access cannot be torn, and only has to be volatile.
template <class Access>
bool needsAtomic(const Access& access, uint64_t bytes) {
  return access.isAtomic() && bytes >= 4 && access.getPointerAddressSpace() != space::privateMemory;
}

} // namespace

std::string Expressions::place(const llvm::Value* pointer, llvm::Type* type, bool isVolatile) {
  std::string qualifiers = (isVolatile ? "volatile " : "") + spaceOf(pointer);
  if (type->isPointerTy()) return "*(" + typeName(type) + " " + qualifiers + "*)" + operand(pointer);
  uint64_t bytes = layout_.getTypeStoreSize(type);
  std::string name = type->isFloatingPointTy() ? typeName(type) : unsignedOfSize(bytes);
  accessTypes_.insert(name);
  std::string cast = "(" + qualifiers + " any_" + name + "*)";
  const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer);
  if (element && isFolded(*element) && element->getNumIndices() == 1 &&
      layout_.getTypeAllocSize(element->getSourceElementType()) == bytes)
    return "(" + cast + operand(element->getPointerOperand()) + ")[" + signedOperand(element->getOperand(1)) + "]";
  return "*" + cast + operand(pointer);
}

Expressions::Text Expressions::load(const llvm::LoadInst& load) {
  llvm::Type* type = load.getType();
  const llvm::Value* pointer = load.getPointerOperand();
  uint64_t bytes = layout_.getTypeStoreSize(type);
  if (needsAtomic(load, bytes))
    return {"as_" + typeName(type) + "(" + atomic("add", pointer, type, bytes == 4 ? "0u" : "0ul").text + ")"};
  if (load.getAlign() >= bytes || type->isPointerTy()) return {place(pointer, type, load.isAtomic())};
  return {"as_" + (type->isFloatingPointTy() ? typeName(type) : unsignedOfSize(bytes)) + "(vload" +
          std::to_string(bytes) + "(0, " + use(pointer) + "))"};
}

Expressions::Text Expressions::store(const llvm::StoreInst& store) {
  const llvm::Value *value = store.getValueOperand(), *pointer = store.getPointerOperand();
  llvm::Type* type = value->getType();
  uint64_t bytes = layout_.getTypeStoreSize(type);
  if (needsAtomic(store, bytes))
    return atomic("xchg", pointer, type, function("as_" + unsignedOfSize(bytes), value).text);
  if (store.getAlign() >= bytes || type->isPointerTy())
    return {place(pointer, type, store.isAtomic()) + " = " + use(value), false};
  std::string count = std::to_string(bytes), exact = type->isFloatingPointTy() ? typeName(type) : unsignedOfSize(bytes);
  return {"vstore" + count + "(as_uchar" + count + "((" + exact + ")" + operand(value) + "), 0, " + use(pointer) + ")"};
}

/// `operation` is LLVM's name for it.
Expressions::Text Expressions::atomic(llvm::StringRef operation, const llvm::Value* pointer, llvm::Type* type,
                                      const std::string& operands) {
  unsigned width = type->getScalarSizeInBits();
  if (width != 32 && width != 64) refuse("an atomic operation on " + std::to_string(width) + " bits");
  if (width == 64 && !abilities_.longAtomics)
    throw Unsupported("it uses an AtomicLong or a volatile long or double, and this device has no 64-bit atomics.");
  usesLongAtomics_ |= width == 64;
  bool isSigned = operation == "min" || operation == "max";
  operation.consume_front("u");
  std::string name = std::string(isSigned ? "" : "u") + (width == 32 ? "int" : "long");
  return {(width == 32 ? "atomic_" : "atom_") + operation.str() + "((volatile " + spaceOf(pointer) + " " + name + "*)" +
          operand(pointer) + ", " + operands + ")"};
}

Expressions::Text Expressions::update(const llvm::AtomicRMWInst& update) {
  llvm::StringRef operation = llvm::AtomicRMWInst::getOperationName(update.getOperation());
  const llvm::Value* value = update.getValOperand();
  return atomic(operation, update.getPointerOperand(), update.getType(),
                operation == "min" || operation == "max" ? signedOperand(value) : use(value));
}

Expressions::Text Expressions::exchange(const llvm::AtomicCmpXchgInst& exchange) {
  const llvm::Value* expected = exchange.getCompareOperand();
  std::string operands = use(expected) + ", " + use(exchange.getNewValOperand());
  return {*helpers_.use("with.match", expected->getType()) + "(" +
          atomic("cmpxchg", exchange.getPointerOperand(), expected->getType(), operands).text + ", " + use(expected) +
          ")"};
}

} // namespace lanework::opencl
