integer, parameter :: r8 = kind(1d0)
