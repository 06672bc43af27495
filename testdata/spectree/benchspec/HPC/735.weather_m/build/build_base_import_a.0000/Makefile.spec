TUNE=base
LABEL=import_a
NUMBER=735
NAME=weather_m
SOURCES= main.F90 quadrature.F90 \
	 c/curve.c
EXEBASE=weather
NEED_MATH=
BENCHLANG=F

BENCH_FPPFLAGS   = -DHALF=0.5d0
srcalt           = 
srcsource        = /opt/hpc2021/benchspec/HPC/719.clvleaf_m/src
