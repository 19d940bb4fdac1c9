inline int SECTOR_BYTES = 512;
