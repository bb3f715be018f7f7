cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES CXX)

find_package(Falx 0.1 REQUIRED)
add_executable(app ../two_sides.cpp)
add_sycl_to_target(TARGET app SOURCES ../two_sides.cpp)
