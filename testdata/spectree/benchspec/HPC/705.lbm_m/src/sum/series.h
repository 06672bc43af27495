double series(int terms, double power);
