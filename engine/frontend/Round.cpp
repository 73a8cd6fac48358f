#include "frontend/Round.h"

namespace lanework::frontend {
namespace {
constexpr std::string_view kernelClass = "com/aparapi/Kernel";
}

const Class& Round::resolve(std::string_view name, const Class* from) const {
  try {
    return classes.resolve(from            ? *from
                           : stack.empty() ? *knowledge.roots[kernelRoot].root.type
                                           : *top().method().owner,
                           name);
  } catch (const Unsupported& error) {
    throw Obstacle{"needs the class " + binaryName(name) + " (" + error.what() + ")",
                   "Put it on the class path, where its loader can serve the class file."};
  }
}

std::vector<Value> Round::holders() const {
  std::vector<Value> live = top().operands();
  for (const Activation* activation : stack) activation->collectLive(live);
  return live;
}

bool isKernelApi(const Class& type) { return type.name.starts_with(kernelClass); }

bool isLibrary(const Class& type) {
  constexpr std::array packages{"java/", "javax/", "jdk/", "sun/", "kotlin/", "scala/"};
  return isKernelApi(type) || llvm::any_of(packages, [&](const char* name) { return type.name.starts_with(name); });
}

const Annotation* findAnnotation(const Member& member, std::string_view name) {
  for (const Annotation& annotation : member.annotations)
    if (annotation.descriptor == "L" + std::string(kernelClass) + "$" + std::string(name) + ";") return &annotation;
  return nullptr;
}

} // namespace lanework::frontend
