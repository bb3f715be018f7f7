# CTest runs this after its summary: cmake -DFOLDER=... -P list_skips.cmake. It shows, and removes,
# what main.cpp has recorded in the folder.
file(GLOB entries RELATIVE "${FOLDER}" "${FOLDER}/*")
set(report "")
foreach(entry IN LISTS entries)
  file(READ "${FOLDER}/${entry}" skips)
  file(REMOVE "${FOLDER}/${entry}")
  if(NOT skips STREQUAL "")
    string(APPEND report "  ${entry}\n${skips}")
  endif()
endforeach()
if(NOT report STREQUAL "")
  message("\nThese tests were skipped inside their programs:\n${report}")
endif()
