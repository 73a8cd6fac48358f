#include "classfile/Instruction.h"

#include <array>

namespace lanework {
namespace {

using enum Type;

// The order in which opcodes of one family list their types.
constexpr std::array familyTypes{Int, Long, Float, Double, Reference, Byte, Char, Short};

class Decoder {
public:
  explicit Decoder(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool done() const { return next_ == bytes_.size(); }

  Instruction read() {
    start_ = next_;
    unsigned opcode = unsignedOperand(1);
    width_ = opcode == 196 ? 2 : 1;
    if (width_ == 2) opcode = unsignedOperand(1);
    Instruction instruction = opcode <= 95 ? move(opcode) : opcode <= 152 ? compute(opcode) : other(opcode);
    instruction.offset = start_;
    return instruction;
  }

private:
  uint32_t unsignedOperand(unsigned size) {
    if (bytes_.size() - next_ < size) throw MalformedClass("a method's last instruction is cut short");
    uint32_t value = 0;
    while (size-- > 0) value = value << 8 | bytes_[next_++];
    return value;
  }

  int32_t signedOperand(unsigned size) {
    unsigned unused = 32 - 8 * size;
    return static_cast<int32_t>(unsignedOperand(size) << unused) >> unused;
  }

  uint32_t target(unsigned size) { return start_ + signedOperand(size); }

  static Instruction immediate(Type type, int64_t number) {
    return {.op = Op::Immediate, .type = type, .number = static_cast<int32_t>(number)};
  }

  // Loads and stores are laid out alike: five with an operand, twenty without, eight on arrays.
  Instruction access(unsigned position, Op local, Op array) {
    if (position < 5) return {.op = local, .type = familyTypes[position], .index = unsignedOperand(width_)};
    if (position < 25) return {.op = local, .type = familyTypes[(position - 5) / 4], .index = (position - 5) % 4};
    return {.op = array, .type = familyTypes[position - 25]};
  }

  Instruction move(int opcode) {
    if (opcode == 0) return {};
    if (opcode == 1) return {.op = Op::Null};
    if (opcode <= 8) return immediate(Int, opcode - 3);
    if (opcode <= 10) return immediate(Long, opcode - 9);
    if (opcode <= 13) return immediate(Float, opcode - 11);
    if (opcode <= 15) return immediate(Double, opcode - 14);
    if (opcode <= 17) return immediate(Int, signedOperand(opcode - 15));
    if (opcode <= 20) return {.op = Op::Constant, .index = unsignedOperand(opcode == 18 ? 1 : 2)};
    if (opcode <= 53) return access(opcode - 21, Op::Load, Op::ArrayLoad);
    if (opcode <= 86) return access(opcode - 54, Op::Store, Op::ArrayStore);
    if (opcode <= 88) return {.op = Op::Pop, .number = opcode - 86};
    if (opcode <= 94) return {.op = Op::Duplicate, .index = (opcode - 89U) % 3, .number = (opcode - 89) / 3 + 1};
    return {.op = Op::Swap};
  }

  static Op after(Op first, unsigned steps) { return static_cast<Op>(static_cast<unsigned>(first) + steps); }

  Instruction compute(unsigned opcode) {
    if (opcode <= 119) return {.op = after(Op::Add, (opcode - 96) / 4), .type = familyTypes[opcode % 4]};
    if (opcode <= 131) return {.op = after(Op::ShiftLeft, (opcode - 120) / 2), .type = familyTypes[opcode % 2]};
    if (opcode == 132) return {.op = Op::Increment, .index = unsignedOperand(width_), .number = signedOperand(width_)};
    if (opcode <= 144) {
      unsigned from = (opcode - 133) / 3, to = (opcode - 133) % 3;
      return {.op = Op::Convert, .type = familyTypes[from], .convertTo = familyTypes[to < from ? to : to + 1]};
    }
    if (opcode <= 147) return {.op = Op::Convert, .type = Int, .convertTo = familyTypes[opcode - 140]};
    return {.op = Op::Compare, .type = familyTypes[(opcode - 145) / 2], .number = opcode % 2 == 0 ? 1 : -1};
  }

  Instruction branch(Op op, Type type, unsigned condition) {
    return {.op = op, .type = type, .condition = static_cast<Condition>(condition), .targets = {target(2)}};
  }

  Instruction switchOf(bool isTable) {
    unsignedOperand((4 - next_ % 4) % 4);
    Instruction instruction{.op = Op::Switch, .targets = {target(4)}};
    int64_t low = isTable ? signedOperand(4) : 1;
    for (int64_t key = low, high = signedOperand(4); key <= high; ++key) {
      instruction.keys.push_back(isTable ? static_cast<int32_t>(key) : signedOperand(4));
      instruction.targets.push_back(target(4));
    }
    return instruction;
  }

  Instruction withConstant(Op op, unsigned trailingBytes = 0) {
    return {.op = op, .index = unsignedOperand(2), .number = static_cast<int32_t>(unsignedOperand(trailingBytes))};
  }

  Instruction primitiveArray() {
    constexpr std::array types{Boolean, Char, Float, Double, Byte, Short, Int, Long};
    unsigned position = unsignedOperand(1) - 4;
    if (position >= types.size()) throw MalformedClass("newarray names an unknown type");
    return {.op = Op::NewPrimitiveArray, .type = types[position]};
  }

  Instruction other(unsigned opcode) {
    if (opcode <= 158) return branch(Op::IfZero, Int, opcode - 153);
    if (opcode <= 164) return branch(Op::IfCompare, Int, opcode - 159);
    if (opcode <= 166) return branch(Op::IfCompare, Reference, opcode - 165);
    if (opcode >= 172 && opcode <= 176) return {.op = Op::Return, .type = familyTypes[opcode - 172]};
    if (opcode >= 178 && opcode <= 186) return withConstant(after(Op::GetStatic, opcode - 178), opcode >= 185 ? 2 : 0);
    switch (opcode) {
    case 167: return {.op = Op::Goto, .targets = {target(2)}};
    case 168: return {.op = Op::Subroutine, .index = unsignedOperand(2)};
    case 169: return {.op = Op::Subroutine, .index = unsignedOperand(width_)};
    case 170: return switchOf(true);
    case 171: return switchOf(false);
    case 177: return {.op = Op::Return};
    case 187: return withConstant(Op::New);
    case 188: return primitiveArray();
    case 189: return withConstant(Op::NewReferenceArray);
    case 190: return {.op = Op::ArrayLength};
    case 191: return {.op = Op::Throw};
    case 192: return withConstant(Op::CheckCast);
    case 193: return withConstant(Op::InstanceOf);
    case 194: return {.op = Op::MonitorEnter};
    case 195: return {.op = Op::Pop, .number = 1}; // monitorexit: a monitor that could be entered needs no release.
    case 197: return withConstant(Op::NewNestedArray, 1);
    case 198:
    case 199: return branch(Op::IfZero, Reference, opcode - 198);
    case 200: return {.op = Op::Goto, .targets = {target(4)}};
    case 201: return {.op = Op::Subroutine, .index = unsignedOperand(4)};
    default: throw MalformedClass("unknown opcode " + std::to_string(opcode));
    }
  }

  std::span<const uint8_t> bytes_;
  uint32_t start_ = 0, next_ = 0;
  unsigned width_ = 1;
};

} // namespace

bool Instruction::fallsThrough() const {
  return op != Op::Goto && op != Op::Switch && op != Op::Subroutine && op != Op::Return && op != Op::Throw;
}

std::vector<Instruction> decode(const Code& code) {
  std::vector<Instruction> instructions;
  for (Decoder decoder(code.bytes); !decoder.done();) instructions.push_back(decoder.read());
  return instructions;
}

} // namespace lanework
