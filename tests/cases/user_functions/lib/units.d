#pragma D depends_on library scale.d

function double kilobytes(int64_t bytes) { return scaled(bytes, 1000); }
