// The same program, with its unwind rules in .debug_frame and not in .eh_frame.
__asm__(".cfi_sections .debug_frame");

#include "single_step.c"  // NOLINT(bugprone-suspicious-include)
