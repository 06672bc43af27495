int weight(int i) { return i; }
