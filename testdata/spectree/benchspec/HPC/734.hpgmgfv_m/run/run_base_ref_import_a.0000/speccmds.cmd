-E GREETING 'two
-o lines'
-E OMP_NUM_THREADS 1
-N C
-C /opt/hpc2021/benchspec/HPC/734.hpgmgfv_m/run/run_base_ref_import_a.0000
-r
mpirun -np 64 ../run_base_ref_import_a.0000/hpgmgfv_base.import_a 50 0<&- > hpgmgfv.out 2>> hpgmgfv.err
