// The constant pool (JVMS 4.4). Entries may refer forwards, so references are checked when they are followed. Each
// reference leads to a simpler kind of entry, so following them ends.
#include "classfile/Bytes.h"

#include <algorithm>

namespace lanework {
namespace {

/// JNI takes this text unchecked and reads it up to a zero byte, so it must be modified UTF-8 (JVMS 4.4.7).
std::string readText(Bytes encoded) {
  std::string text(encoded.begin(), encoded.end());
  while (!encoded.empty()) {
    auto lead = take<uint8_t>(encoded);
    if (lead != 0 && lead < 0x80) continue;
    if (lead < 0xC0 || lead >= 0xF0 ||
        !std::ranges::all_of(take(encoded, lead < 0xE0 ? 1 : 2), [](uint8_t byte) { return (byte & 0xC0) == 0x80; }))
      throw MalformedClass("a constant is not modified UTF-8");
  }
  return text;
}

} // namespace

using Tag = ConstantTag;

ConstantPool::ConstantPool(Bytes& bytes, unsigned count) : entries_(1) {
  while (entries_.size() < count) {
    Entry& added = entries_.emplace_back();
    added.tag = static_cast<ConstantTag>(take<uint8_t>(bytes));
    switch (added.tag) {
    case Tag::Utf8: added.text = readText(take(bytes, take<uint16_t>(bytes))); break;
    case Tag::Integer:
    case Tag::Float: added.bits = take<uint32_t>(bytes); break;
    case Tag::Long:
    case Tag::Double:
      added.bits = take<uint64_t>(bytes);
      entries_.emplace_back(); // These take two places.
      break;
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType:
    case Tag::Module:
    case Tag::Package: added.first = take<uint16_t>(bytes); break;
    case Tag::MethodHandle:
      added.first = take<uint8_t>(bytes);
      added.second = take<uint16_t>(bytes);
      break;
    case Tag::Field:
    case Tag::Method:
    case Tag::InterfaceMethod:
    case Tag::NameAndType:
    case Tag::Dynamic:
    case Tag::InvokeDynamic:
      added.first = take<uint16_t>(bytes);
      added.second = take<uint16_t>(bytes);
      break;
    default: throw MalformedClass("unknown constant tag " + std::to_string(static_cast<unsigned>(added.tag)));
    }
  }
  if (entries_.size() != count) throw MalformedClass("the constant pool does not have its stated size");
}

ConstantTag ConstantPool::tag(unsigned index) const {
  if (index >= entries_.size() || entries_[index].tag == Tag::None)
    throw MalformedClass("there is no constant " + std::to_string(index));
  return entries_[index].tag;
}

const ConstantPool::Entry& ConstantPool::entry(unsigned index, std::initializer_list<ConstantTag> allowed) const {
  if (std::ranges::count(allowed, tag(index)) == 0)
    throw MalformedClass("constant " + std::to_string(index) + " is of the wrong kind");
  return entries_[index];
}

std::string_view ConstantPool::text(unsigned index) const {
  const Entry& found = entry(index, {Tag::Utf8, Tag::Class, Tag::String, Tag::MethodType});
  return found.tag == Tag::Utf8 ? found.text : entry(found.first, {Tag::Utf8}).text;
}

std::string_view ConstantPool::text(unsigned index, ConstantTag expected) const {
  entry(index, {expected});
  return text(index);
}

uint64_t ConstantPool::bits(unsigned index) const {
  return entry(index, {Tag::Integer, Tag::Float, Tag::Long, Tag::Double}).bits;
}

MemberRef ConstantPool::member(unsigned index) const {
  const Entry& found = entry(index, {Tag::Field, Tag::Method, Tag::InterfaceMethod});
  const Entry& names = entry(found.second, {Tag::NameAndType});
  return {text(found.first, Tag::Class), text(names.first, Tag::Utf8), text(names.second, Tag::Utf8)};
}

MethodHandle ConstantPool::handle(unsigned index) const {
  const Entry& found = entry(index, {Tag::MethodHandle});
  if (found.first == 0 || found.first > MethodHandle::InvokeInterface)
    throw MalformedClass("unknown kind of method handle " + std::to_string(found.first));
  return {static_cast<uint8_t>(found.first), member(found.second)};
}

DynamicRef ConstantPool::dynamic(unsigned index) const {
  const Entry& found = entry(index, {Tag::Dynamic, Tag::InvokeDynamic});
  const Entry& names = entry(found.second, {Tag::NameAndType});
  return {found.first, text(names.first, Tag::Utf8), text(names.second, Tag::Utf8)};
}

} // namespace lanework
