! A Fortran program that calls a SYCL kernel through a C interface.
! gfortran -c fortran.f90 && falx++ -O2 fortran.o fortran_kernel.cpp -lgfortran
program saxpy
  use, intrinsic :: iso_c_binding, only: c_float, c_int
  implicit none

  interface
    integer(c_int) function sycl_saxpy(n, a, x, y) bind(c)
      import :: c_float, c_int
      integer(c_int), value :: n
      real(c_float), value :: a
      real(c_float), intent(in) :: x(n)
      real(c_float), intent(inout) :: y(n)
    end function
  end interface

  integer(c_int), parameter :: n = 10000
  real(c_float) :: x(n), y(n)
  integer :: i

  x = [(real(i, c_float), i = 1, n)]
  y = 1
  if (sycl_saxpy(n, 2.0_c_float, x, y) /= 0) error stop 'the kernel failed'
  if (maxval(abs(y - (2 * x + 1))) > 0) error stop 'wrong result'
  print '(i0, a)', n, ' elements are right'
end program
