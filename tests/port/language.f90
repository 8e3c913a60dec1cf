! Each public subroutine is ported, and checked against gfortran.
MODULE Kinds
  USE, INTRINSIC :: ISO_Fortran_Env, ONLY: wp => REAL64
  IMPLICIT NONE
  PRIVATE
  INTEGER, PARAMETER, PUBLIC :: sp = KIND(1.0), i8 = SELECTED_INT_KIND(12)
  REAL(wp), PARAMETER, PUBLIC :: pi = 4*ATAN(1._wp), tenth = 0.1, &
       ! a comment between continued lines
     & weights(-1:1) = (/ 0.25d0, .5D0, 25.E-2_wp /)
  INTEGER, PARAMETER :: hidden = 7
  PUBLIC :: wp
  TYPE :: unused
    CHARACTER(len=8) :: text = 'a & ! ;'
  END TYPE
END MODULE

module language
  use kinds, circle => pi
  implicit none
  real, allocatable :: elsewhere_only(:)
  integer, parameter :: hidden = 3
contains

  subroutine never_ported(x)
    complex, pointer :: x
    print *, "it's ", x
  end subroutine

  ! Integer results must be equal, so each rule is held exactly.
  subroutine integers(n, a, b, big, y)
    integer, intent(in) :: n, a(n), b(n)
    integer(i8), intent(out) :: big(n)
    integer, intent(out) :: y(n,14)
    !$portmark a = -9, 9
    !$portmark b = 1, 4
    y(:,1) = a/b + 10*(a/(-b)) + 7/2*2 + hidden
    y(:,2) = mod(a, b) + 10*modulo(a, b) + 100*modulo(a, -b)
    y(:,3) = -b**2 + 2**b**2 + a**3
    y(:,4) = b**(-b) + 10*(-1)**a + 2**(-1)
    y(:,5) = sign(b, a) + 10*dim(a, b) + 100*iabs(a)
    y(:,6) = nint(a*0.5d0) + 100*int(a*0.75d0)
    y(:,7) = floor(a/4d0) + 100*ceiling(a/4d0)
    y(:,8) = a*0.75d0
    y(:,9) = max(a, b, 2) - min(a, 0) - (a - (b - 1))
    y(:,10) = merge(1, 0, a.gt.0.and..not.b.eq.2 .or. a == -3) + merge(2, 0, a > 0 .eqv. b > 2)
    y(:,11) = a(n:1:-1) + size(y, 2) + ubound(weights, 1) + kind(tenth)
    y(:,12) = cshift(a, 2) + 20*eoshift(a, -1, 5)
    y(:,13) = a(modulo(b, n) + 1)
    y(:,14) = 0
    y(::2,14) = count(a > 0) + maxval(a) + sum(a, a < 0)
    big = 3000000000_i8*a + int(b, i8)**20
  end subroutine

  ! A literal without a kind is single precision: a double one would miss by 1e-9.
  subroutine literals(n, x, y)
    integer, intent(in) :: n
    real(wp), intent(in) :: x(n)
    real(wp), intent(out) :: y(n,5)
    y(:,1) = 0.1*x + tenth + 1/3 + 1./3
    y(:,2) = sqrt(2.0)*x + circle + 1.1_sp**2
    y(:,3) = x**(-2) + x**5 + x**0.3 + 2**x + x**2.0
    y(:,4) = modulo(-3*x, 0.7d0) + mod(-3*x, 0.7d0) + sign(x, -x) + aint(3*x) + anint(3*x)
    y(:,5) = atan2(x, 2d0) + dexp(x) + log10(x) + tanh(x) + epsilon(x)*1d15
  end subroutine

  subroutine single(n, m, scale, x, y)
    integer(i8) :: n
    integer m
    real scale, x(n,-m:m), y(n)
    integer(i8) :: i
    do i = 1, n
      y(i) = scale*sum(x(i,:)) + real(dot_product(weights, x(i,0)*[1, 2, 3]))
    end do
  end subroutine

  subroutine overlaps(nx, ny, a, b, wet)
    integer, intent(in) :: nx, ny
    real(wp), intent(inout) :: a(0:nx,ny), b(0:nx,ny)
    logical, intent(inout) :: wet(nx,ny)
    a(1:nx,:) = a(0:nx-1,:)
    b = b(nx:0:-1,:) - sum(b)/size(b)
    where (a(1:,:) > 0)
      a(1:,:) = -1
      b(1:,:) = a(:nx-1,:)
    elsewhere (wet)
      wet = b(:nx-1,:) > 0
    else where
      a(:nx-1,:) = 3
    endwhere
    a(0,:) = a(nx,:)
  end subroutine

  subroutine jumps(nx, nz, limit, x, found, steps, last)
    integer, intent(in) :: nx, nz
    real(wp), intent(in) :: limit, x(nx,nz)
    integer, intent(out) :: found(nx), steps(nx), last
    integer :: i, k, do, if
    columns: do i = 1, nx
      do k = 1, nz
        if (x(i,k) < -limit) exit
      end do
      found(i) = k
      steps(i) = 0
      do 10 k = nz, 1, -3
        if (x(i,k) > limit) cycle columns
        steps(i) = steps(i) + k
10    continue
      do = 27 + k; if = 0
      do while (halved(do) > 1)
        do = halved(do); if = if + 1
      enddo
      select case (found(i))
      case (:1, 4); steps(i) = -if
      case default; steps(i) = steps(i) + if
      case (2:3); call bump(by=i, value=steps(i))
      end select
    end do columns
    last = i
    if (nx > 3) return
    last = -1
  end subroutine

  pure integer function halved(n) result(half)
    integer, intent(in) :: n
    half = 0
    if (n < 0) return
    half = n/2
  end function

  subroutine bump(value, by)
    integer :: value, by
    value = value + by
  end subroutine

  subroutine smooth(x, y)
    real(wp), intent(in) :: x(0:,:)
    real(wp), intent(out) :: y(:,:)
    integer :: i, shift
    y = 0
    do shift = -1, 1
      do i = 1, size(y, 1)
        y(i,:) = y(i,:) + weights(shift)*x(i+shift,:)
      end do
    end do
  end subroutine

  subroutine negate(nx, ny, level)
    integer, intent(in) :: nx, ny
    real(wp) :: level(2:nx+1,ny)
    level(2,:) = -level(nx+1,:)
  end subroutine

  ! Its names are taken in C, in the dialect or by portmark.
  subroutine views(threads, i, nz, float, kernel)
    integer, intent(in) :: threads, i, nz
    real(wp), intent(in) :: float(0:threads+1,i,nz)
    real(wp), intent(out) :: kernel(threads,i,nz)
    integer :: lane
    do lane = 1, nz
      call smooth(2*float(:,:,lane), kernel(:,:,lane))
      call negate(threads, i, kernel(1,1,lane))
    end do
  end subroutine

  subroutine jacobi(nx, ny, sweeps, u, residual)
    integer, intent(in) :: nx, ny, sweeps
    real(wp), intent(inout) :: u(0:nx+1,0:ny+1)
    real(wp), intent(out) :: residual
    real(wp) :: next(nx,ny)
    integer :: sweep
    residual = 0
    do sweep = 1, sweeps
      next = (u(0:nx-1,1:ny) + u(2:,1:ny) + u(1:nx,0:ny-1) + u(1:nx,2:))/4
      residual = maxval(abs(next - u(1:nx,1:ny)))
      u(1:nx,1:ny) = next
    end do
  end subroutine

  ! Loops over columns with work arrays, in place, with bounds and depths for which no directive
  ! gives values.
  subroutine columns(nx, ny, km, ib, ie, kmt, d, t, floor_value)
    integer, intent(in) :: nx, ny, km, ib, ie, kmt(nx,ny)
    real(wp), intent(in) :: d(nx,ny,km)
    real(wp), intent(inout) :: t(nx,ny,km,2), floor_value(nx,ny)
    real(wp) :: e(km), f(km)
    integer :: i, j, k, n, depth
    do n = 1, 2
      do j = 1, ny
        do i = ib, ie
          depth = max(kmt(i,j), 1)
          e(1) = 1/d(i-1,j,1)
          f(1) = t(i,j,1,n)
          do k = 2, depth
            e(k) = 1/(d(i+1,j,k) + e(k-1))
            f(k) = t(i,j,k,n) + e(k)*f(k-1)
          end do
          floor_value(i,j) = f(depth)
          do k = depth-1, 1, -1
            f(k) = f(k) + e(k)*f(k+1)
            t(i,j,k,n) = f(k)
          end do
        end do
      end do
    end do
  end subroutine

  subroutine tile(ims, ime, its, ite, a, b)
    integer :: ims, ime, its, ite
    real :: a(ims:ime), b(ims:ime)
    b(its:ite) = a(its-1:ite-1) + a(its+1:ite+1)
  end subroutine

  subroutine cyclic(nx, ny, nz, t, tendency)
    integer, intent(in) :: nx, ny, nz
    real(wp), intent(in) :: t(nx,ny,nz)
    real(wp), intent(out) :: tendency(nx,ny,nz)
    real(wp) :: east(nx,ny), north(nx,0:ny)
    integer :: k
    do k = 1, nz
      east = cshift(t(:,:,k), 1) - t(:,:,k)
      north(:,0) = 0; north(:,ny) = 0
      north(:,1:ny-1) = t(:,2:,k) - t(:,:ny-1,k)
      tendency(:,:,k) = east - cshift(east, -1) + north(:,1:) - north(:,:ny-1)
    end do
  end subroutine

  subroutine histogram(n, bins, bin, x, total)
    integer, intent(in) :: n, bins, bin(n)
    real(wp), intent(in) :: x(n)
    real(wp), intent(out) :: total(bins)
    integer :: i
    total = 0
    do i = 1, n
      total(bin(i)) = total(bin(i)) + x(i)
    end do
  end subroutine

end module

subroutine old_style(n, x, y)
  implicit double precision (a-h, o-z)
  parameter (half = 0.5d0)
  dimension x(n), y(n)
  do 20 i = 1, n
20 y(i) = half*twice(x(i))
end

function twice(x)
  real*8 twice, x
  twice = 2*x
end

subroutine red_black(nx, ny, f, u)
  real(8) :: f(nx,ny), u(nx,ny)
  do icolour = 0, 1
    do j = 2, ny - 1
      do i = 2 + mod(j + icolour, 2), nx - 1, 2
        u(i,j) = 0.25d0*(u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1) - f(i,j))
      end do
    end do
  end do
end

subroutine gauss_seidel(nx, ny, u, change)
  real(8) :: u(nx,ny), change, new
  change = 0
  do j = 2, ny - 1
    do i = 2, nx - 1
      new = 0.25d0*(u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))
      change = max(change, abs(new - u(i,j)))
      u(i,j) = new
    end do
  end do
end

subroutine work_row(nx, ny, its, ite, a, b)
  real :: a(0:nx,ny), b(0:nx,ny), w(its:ite)
  do j = 1, ny
    do i = its, ite
      w(i) = a(i-1,j) + a(i,j)
    end do
    b(its:ite,j) = w
  end do
end
