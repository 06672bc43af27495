TUNE=base
LABEL=import_a
NUMBER=705
NAME=lbm_m
SOURCES= main.c sum/series.c \
	 sum/series.c
EXEBASE=lbm
NEED_MATH=yes
BENCHLANG=C

BENCH_CFLAGS     = -Isum
srcalt           = 
srcsource        = /opt/hpc2021/benchspec/HPC/705.lbm_m/src
