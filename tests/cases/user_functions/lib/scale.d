function double scaled(double x, double unit) { return x / unit; }
