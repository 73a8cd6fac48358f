// libFuzzer's entry to the class file reader. Any bytes must give a class or MalformedClass, and so must every
// accessor.
#include "classfile/Class.h"

namespace {

using namespace lanework;

template <typename Action>
bool isWellFormed(Action action) {
  try {
    action();
    return true;
  } catch (const MalformedClass&) {
    return false;
  }
}

/// Calls the accessor that fits the entry. The entries that it refers to may be of any kind.
void readConstant(const ConstantPool& pool, unsigned index) {
  switch (pool.tag(index)) {
  case ConstantTag::Integer:
  case ConstantTag::Float:
  case ConstantTag::Long:
  case ConstantTag::Double: pool.bits(index); break;
  case ConstantTag::Field: firstDescriptor(pool.member(index).descriptor); break;
  case ConstantTag::Method:
  case ConstantTag::InterfaceMethod: parseSignature(pool.member(index).descriptor); break;
  case ConstantTag::MethodHandle: pool.handle(index); break;
  case ConstantTag::Dynamic:
  case ConstantTag::InvokeDynamic: pool.dynamic(index); break;
  case ConstantTag::NameAndType: break;
  default: binaryName(pool.text(index));
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Class type;
  if (!isWellFormed([&] { type.file = readClassFile({data, size}); })) return 0;
  // Two gaps in a row are the end of the pool.
  for (unsigned index = 1, gaps = 0; gaps < 2; ++index) {
    gaps = isWellFormed([&] { type.file.pool.tag(index); }) ? 0 : gaps + 1;
    isWellFormed([&] { readConstant(type.file.pool, index); });
  }
  for (Field field : type.instanceFields()) nameOf(field.type());
  for (const Member& method : type.file.methods) {
    type.select(type.findMethod(method.name, method.descriptor));
    if (method.code) method.code->lineAt(method.code->bytes.size() / 2);
  }
  return 0;
}
