// A constant condition may choose between aggregations too.
inline int BY_NAME = 1;
BEGIN { BY_NAME ? @["name"] = sum(3) : 1; !BY_NAME ? @[1, 2] = sum(4) : 1; exit(0); }
// stdout:
// stdout:   name                                                              3
