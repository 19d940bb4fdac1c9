find_library(zydis Zydis REQUIRED)
target_link_libraries(dtq_live PRIVATE ${zydis})
