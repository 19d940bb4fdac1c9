// A length modifier never changes a narrow value.
BEGIN { printf("%ld %lld %zd %ld\n", (uint32_t)3000000000, (uint8_t)200, (uint16_t)50000, (char)-3); exit(0); }
// stdout: 3000000000 200 50000 -3
// stdout:
