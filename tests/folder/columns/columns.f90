module columns
contains
  subroutine sweep(nx, ny, nz, dt, tracer, depth, wet)
    include 'kinds.inc'
    integer, intent(in) :: nx, ny, nz, depth(nx, ny)
    real, intent(in) :: dt
    real(r8), intent(inout) :: tracer(nx, ny, nz, 2)
    logical, intent(out) :: wet(nx, ny)
    wet = cshift(cshift(depth, depth(1, :)), -depth(1, :)) > 0
    do n = 1, 2
      do k = 2, nz
        where (k <= depth) tracer(:, :, k, n) = tracer(:, :, k, n) + dt * tracer(:, :, k - 1, n)
      end do
    end do
  end subroutine
end module
