// What one clause copies is there for the next clause of the firing, and for no later firing.
BEGIN { this->first = (char *)alloca(2); *this->first = 'a'; kept = this->first; }
BEGIN { this->second = (char *)alloca(2); *this->second = 'b'; }
BEGIN { printf("%c %c\n", *this->first, *this->second); exit(0); }
END { *(char *)alloca(2) = 'c'; printf("%c\n", *kept); }
// stdout: a b
// stdout:
// stderr: dtq: error: scratch_lasts_a_firing.d:5:48: in dtrace:::END: invalid address (0xd400000000000000): not within what this firing got from alloca() or copyin()
