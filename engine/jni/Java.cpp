#include "jni/Java.h"

namespace lanework {
namespace {
JavaVM* theMachine = nullptr;
}

void Java::setMachine(JavaVM* machine) { theMachine = machine; }

JavaVM* Java::machine() { return theMachine; }

void Java::deleteWeak(jweak reference) noexcept {
  JNIEnv* env = nullptr;
  if (theMachine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) == JNI_OK) env->DeleteWeakGlobalRef(reference);
}

void Java::check() const {
  if (!env_->ExceptionCheck()) return;
  jthrowable thrown = env_->ExceptionOccurred();
  env_->ExceptionClear();
  jclass type = env_->GetObjectClass(thrown);
  jobject description = env_->CallObjectMethod(thrown, env_->GetMethodID(type, "toString", "()Ljava/lang/String;"));
  // With the stack or the heap exhausted, describing the error fails too.
  bool described = !env_->ExceptionCheck() && description != nullptr;
  env_->ExceptionClear();
  std::string message = described ? text(description) : "the JVM ran out of stack or memory";
  for (jobject reference : {static_cast<jobject>(thrown), static_cast<jobject>(type), description})
    env_->DeleteLocalRef(reference);
  throw Unsupported(message);
}

std::string Java::text(jobject string) const {
  auto* source = static_cast<jstring>(string);
  std::string result(env_->GetStringUTFLength(source), '\0');
  env_->GetStringUTFRegion(source, 0, env_->GetStringLength(source), result.data());
  return checked(result);
}

std::vector<std::string> Java::texts(jobject strings) const {
  auto* array = static_cast<jobjectArray>(strings);
  std::vector<std::string> result(env_->GetArrayLength(array));
  for (size_t i = 0; i < result.size(); ++i) {
    LocalFrame frame(*this);
    result[i] = text(checked(env_->GetObjectArrayElement(array, static_cast<jsize>(i))));
  }
  return result;
}

jintArray Java::ints(const std::array<int32_t, 3>& values) const {
  jintArray array = checked(env_->NewIntArray(values.size()));
  env_->SetIntArrayRegion(array, 0, values.size(), values.data());
  return checked(array);
}

jobject Java::call(jobject receiver, const char* name, const char* descriptor) const {
  jclass type = env_->GetObjectClass(receiver);
  jmethodID method = env_->GetMethodID(type, name, descriptor);
  env_->DeleteLocalRef(type);
  return checked(env_->CallObjectMethod(receiver, checked(method)));
}

} // namespace lanework
