# The public headers. The build folder links to them, so that its falx++ finds them as an installed
# one does.
add_library(falx_headers INTERFACE)
target_include_directories(falx_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
foreach(folder sycl CL)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/include/${folder}"
       SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION include)
endforeach()

include(split_headers.cmake)
add_subdirectory(dpcpp)
