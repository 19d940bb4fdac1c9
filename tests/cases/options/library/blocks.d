#pragma D depends_on library sectors.d

inline int BLOCK_BYTES = 8 * SECTOR_BYTES;
