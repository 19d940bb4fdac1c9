// Error is part of the library's interface.
#pragma once

#include <dtq/error.h>
