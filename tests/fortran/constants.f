! The headers are read here as fixed form. The example reads them as
! free form.
      module constants
      implicit none
      include 'ceedf.h'
      end module
