cmake_minimum_required(VERSION 3.16)
project(importer C)

find_package(ftex 0.2 REQUIRED)
add_executable(importer importer.c)
target_link_libraries(importer PRIVATE ftex::ftex) # or ftex::static
