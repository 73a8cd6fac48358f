// Bytecode (JVMS 6) with its abbreviations spelled out: one Op for each family of opcodes, and the type as an operand.
#pragma once

#include "classfile/ClassFile.h"

namespace lanework {

enum class Op : uint8_t {
  Nop,
  Immediate,
  Null,
  Constant,
  Load,
  Store,
  Increment,
  ArrayLoad,
  ArrayStore,
  Pop,
  Duplicate,
  Swap,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Negate,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  And,
  Or,
  Xor,
  Convert,
  Compare,
  IfZero,
  IfCompare,
  Goto,
  Switch,
  Subroutine,
  Return,
  Throw,
  GetStatic,
  PutStatic,
  GetField,
  PutField,
  InvokeVirtual,
  InvokeSpecial,
  InvokeStatic,
  InvokeInterface,
  InvokeDynamic,
  New,
  NewPrimitiveArray,
  NewReferenceArray,
  NewNestedArray,
  ArrayLength,
  CheckCast,
  InstanceOf,
  MonitorEnter
};

enum class Condition : uint8_t { Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual };

struct Instruction {
  uint32_t offset = 0;
  Op op = Op::Nop;
  /// Of the operands, or of the elements of an array.
  Type type = Type::Void;
  Type convertTo = Type::Void;
  Condition condition = Condition::Equal;
  /// A local variable or a constant pool entry; for Duplicate, the stack slots that the copy goes under.
  uint32_t index = 0;
  /// An immediate, an increment, a count of stack slots or of dimensions, or what Compare gives for NaN.
  int32_t number = 0;
  /// Offsets. A switch has its default first, then one for each key.
  std::vector<uint32_t> targets;
  std::vector<int32_t> keys;

  bool fallsThrough() const;
};

/// Throws MalformedClass for an unknown opcode or a truncated instruction.
std::vector<Instruction> decode(const Code& code);

} // namespace lanework
