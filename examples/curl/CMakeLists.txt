cmake_minimum_required(VERSION 3.16)
project(crawl LANGUAGES CXX)

find_package(crawlrules REQUIRED)
# 7.85 brought CURLOPT_PROTOCOLS_STR.
find_package(CURL 7.85 REQUIRED)
find_package(LibXml2 REQUIRED)

add_executable(crawl crawl.cpp fetch.cpp links.cpp main.cpp)
target_compile_features(crawl PRIVATE cxx_std_17)
target_link_libraries(crawl PRIVATE crawlrules::static CURL::libcurl LibXml2::LibXml2)
