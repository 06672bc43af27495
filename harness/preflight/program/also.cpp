/* Stands for the C++ files of a benchmark in another language. */
extern int also_cxx();
int also_cxx() { return 0; }
