! The constants of libCEED's Fortran interface, by their older name.
      include 'ceed/fortran.h'
