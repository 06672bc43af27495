TUNE=base
LABEL=import_a
NUMBER=734
NAME=hpgmgfv_m
SOURCES= main.c sum/series.c \
	 sum/series.c
EXEBASE=hpgmgfv
NEED_MATH=yes
BENCHLANG=C

BENCH_CFLAGS     = -Isum
srcalt           = 
srcsource        = /opt/hpc2021/benchspec/HPC/718.tealeaf_m/src
