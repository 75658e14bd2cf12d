cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(crawlrules REQUIRED)

foreach(language c cpp)
  foreach(linkage shared static)
    add_executable(${language}_${linkage} main.${language})
    target_link_libraries(${language}_${linkage} PRIVATE crawlrules::${linkage})
  endforeach()
endforeach()
