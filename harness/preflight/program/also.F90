! Stands for the Fortran files of a benchmark in another language.
subroutine also_fortran()
end subroutine
