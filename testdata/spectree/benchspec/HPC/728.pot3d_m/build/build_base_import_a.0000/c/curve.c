double curve(double x) { return x * x; }
