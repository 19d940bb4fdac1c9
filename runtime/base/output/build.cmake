find_package(RapidJSON REQUIRED)
