# `ninja fuzz_classfile` fuzzes the class file reader for two minutes, starting from the tests' classes.
# The reader is compiled again here so that only this program has the sanitizers.
get_target_property(reader_sources lanework_classfile SOURCES)
add_executable(classfile_fuzzer ClassFileFuzzer.cpp ${reader_sources})
target_include_directories(classfile_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/engine)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(classfile_fuzzer PRIVATE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
target_link_options(classfile_fuzzer PRIVATE ${sanitizers})

add_custom_target(fuzz_classfile
  COMMAND ${CMAKE_COMMAND} -E make_directory corpus
  COMMAND classfile_fuzzer -max_total_time=120 corpus $<TARGET_PROPERTY:classfile_fixtures,CLASSES>
  DEPENDS classfile_fixtures USES_TERMINAL)
