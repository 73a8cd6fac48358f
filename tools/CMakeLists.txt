find_library(zip_library zip REQUIRED)
add_library(lanework_classpath STATIC laneworkc/ClassPath.cpp)
target_include_directories(lanework_classpath PUBLIC .)
target_link_libraries(lanework_classpath PUBLIC lanework_classfile PRIVATE ${zip_library})
