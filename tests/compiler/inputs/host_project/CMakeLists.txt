# Another compiler links an object that falx++ made.
cmake_minimum_required(VERSION 3.20)
project(host LANGUAGES CXX)

find_package(Falx 0.1 REQUIRED)
add_executable(app "${OBJECT}")
set_target_properties(app PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(app PRIVATE Falx::sycl)
