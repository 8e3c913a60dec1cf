!sweep
module seed
  integer, parameter :: r8 = selected_real_kind(13)
contains
  elemental function half(x)
    real(r8), intent(in) :: x
    real(r8) :: half
    half = 0.5_r8 * x
  end function
  subroutine sweep(n, m, a, b, depth)
    integer, intent(in) :: n, m, depth(n)
    real(r8), intent(in) :: a(0:n+1, m)
    real(r8), intent(inout) :: b(n, m)
    real(r8) :: t(n)
    do k = 2, m
      t = half(a(0:n-1, k) + &
               a(2:n+1, k))**2
      where (k <= depth)
        b(:, k) = b(:, k - 1) + t
      elsewhere
        b(:, k) = merge(sqrt(t), -1d0, t > 1)
      end where
      if (mod(k, 2) == 0) b(1, k) = max(b(1, k), 0.)
    end do
  end subroutine
end module
