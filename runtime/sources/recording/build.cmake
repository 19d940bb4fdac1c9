# The recorder compresses and writes on a thread of its own.
find_package(Threads REQUIRED GLOBAL)
target_link_libraries(dtq_runtime PRIVATE Threads::Threads)
