#include "directives.inc"

! Dry, compressible, stratified flow in a vertical slice: finite volumes with fourth-order faces,
! hyperviscosity and three Runge-Kutta stages.
!
! A gravity wave rides a uniform wind through an isothermal atmosphere between rigid lids. It must match the
! normal mode of linear theory, and mass and potential temperature must be conserved.
! Gravity, the scale height, and the pressure and density at the ground are all 1.
module stratified
  use layer
  implicit none

  ! The state is the departure of each of these from the undisturbed atmosphere, which moves with the wind.
  integer, parameter :: mass = 1, momentum_x = 2, momentum_z = 3, heat = 4 ! heat is density times potential temperature
  real(dp), parameter :: gas_gamma = 1.4_dp, height = 2, wind = 0.1_dp, amplitude = 1e-3_dp
  real(dp), parameter :: courant = 0.6_dp, damping = 0.02_dp

contains

  ! The state of the linear wave with horizontal wave number k.
  pure subroutine exact_wave(x, z, time, k, s)
    real(dp), value :: x, z, time, k
    real(dp), intent(out) :: s(4)
    real(dp), parameter :: m = pi / height
    real(dp) :: sum_of_roots, omega, phase, w, w_slope, p, rest
    DEVICE_ROUTINE
    sum_of_roots = gas_gamma * (k * k + m * m + 0.25_dp)
    omega = sqrt((sum_of_roots - sqrt(sum_of_roots**2 - 4 * (gas_gamma - 1) * k * k)) / 2)
    phase = k * (x - wind * time) - omega * time
    w = amplitude * exp(z / 2) * sin(m * z)
    w_slope = w / 2 + amplitude * exp(z / 2) * m * cos(m * z)
    p = (w - gas_gamma * w_slope) / (omega - gas_gamma * k * k / omega) ! over the pressure at rest
    rest = exp(-z)
    s(mass) = rest * (k * k / omega * p - w_slope + w) / omega * cos(phase)
    s(momentum_x) = rest * k / omega * p * cos(phase) + wind * s(mass)
    s(momentum_z) = rest * w * sin(phase)
    s(heat) = exp(-z / gas_gamma) * p / gas_gamma * cos(phase)
  end subroutine

  ! The atmosphere at rest is tabulated at every half cell: its density, which is also its pressure, and its heat.
  subroutine initialise(nx, nz, i0, j0, h, k, q, rest)
    integer, value :: nx, nz, i0, j0
    real(dp), value :: h, k
    real(dp), intent(inout) :: q(-1:nx + 2, -1:nz + 2, 4), rest(2, 0:2 * nz)
    real(dp) :: s(4)
    integer :: i, j, v
    LOOP_1D
    do j = 0, 2 * nz
      rest(1, j) = exp(-(2 * j0 + j) * h / 2)
      rest(2, j) = exp(-(2 * j0 + j) * h / 2 / gas_gamma)
    end do
    LOOP_2D private(s, v)
    do j = 1, nz
      do i = 1, nx
        call exact_wave((i0 + i - 0.5_dp) * h, (j0 + j - 0.5_dp) * h, 0.0_dp, k, s)
        do v = 1, 4
          q(i, j, v) = s(v)
        end do
      end do
    end do
  end subroutine

  ! The flux through the lower face of each cell along x, where (di, dj) is (1, 0), or along z.
  ! It leaves out the flux of the atmosphere at rest, which is uniform along x, and balances gravity along z.
  subroutine find_fluxes(nx, nz, di, dj, rest, q, flux)
    integer, value :: nx, nz, di, dj
    real(dp), intent(in) :: rest(2, 0:2 * nz), q(-1:nx + 2, -1:nz + 2, 4)
    real(dp), intent(inout) :: flux(-1:nx + 2, -1:nz + 2, 4)
    real(dp) :: s(4), ripple(4), rest_density, rest_heat, p, gust
    integer :: i, j, v
    LOOP_2D private(s, ripple, rest_density, rest_heat, p, gust, v)
    do j = 1, nz + dj
      do i = 1, nx + di
        do v = 1, 4
          s(v) = (7 * (q(i - di, j - dj, v) + q(i, j, v)) - (q(i - 2 * di, j - 2 * dj, v) + q(i + di, j + dj, v))) * (1.0_dp / 12)
          ripple(v) = damping * (q(i + di, j + dj, v) - q(i - 2 * di, j - 2 * dj, v) - 3 * (q(i, j, v) - q(i - di, j - dj, v)))
        end do
        rest_density = rest(1, 2 * j - 1 - dj)
        rest_heat = rest(2, 2 * j - 1 - dj)
        p = rest_density * ((1 + s(heat) / rest_heat)**gas_gamma - 1)
        ! The velocity through the face, less the wind.
        gust = (di * (s(momentum_x) - wind * s(mass)) + dj * s(momentum_z)) / (rest_density + s(mass))
        flux(i, j, mass) = ripple(mass) + di * s(momentum_x) + dj * s(momentum_z)
        flux(i, j, momentum_x) = ripple(momentum_x) + gust * (wind * rest_density + s(momentum_x)) + di * (wind * s(momentum_x) + p)
        flux(i, j, momentum_z) = ripple(momentum_z) + (gust + di * wind) * s(momentum_z) + dj * p
        flux(i, j, heat) = ripple(heat) + gust * (rest_heat + s(heat)) + di * wind * s(heat)
      end do
    end do
  end subroutine

  ! Goes on from the start of the step by dt, under the fluxes and the weight of q.
  subroutine advance(nx, nz, h, dt, start_of_step, q, flux_x, flux_z, next)
    integer, value :: nx, nz
    real(dp), value :: h, dt
    real(dp), intent(in), dimension(-1:nx + 2, -1:nz + 2, 4) :: start_of_step, q, flux_x, flux_z
    real(dp), intent(inout) :: next(-1:nx + 2, -1:nz + 2, 4)
    integer :: i, j, v
    LOOP_3D
    do j = 1, nz
      do v = 1, 4
        do i = 1, nx
          next(i, j, v) = start_of_step(i, j, v) - merge(dt, 0.0_dp, v == momentum_z) * q(i, j, mass) - dt / h * &
                          ((flux_x(i + 1, j, v) - flux_x(i, j, v)) + (flux_z(i, j + 1, v) - flux_z(i, j, v)))
        end do
      end do
    end do
  end subroutine

  ! A whole number of waves fits the slice, so the totals of the departures start at zero, and must stay there.
  subroutine check_wave(nx, nz, i0, j0, h, k, time, cells, q)
    integer, value :: nx, nz, i0, j0
    real(dp), value :: h, k, time, cells
    real(dp), intent(in) :: q(-1:nx + 2, -1:nz + 2, 4)
    real(dp) :: s(4), gain, warm, square, error
    integer :: i, j, v
    gain = 0; warm = 0; square = 0; error = 0
    REDUCE_2D private(s,v) reduction(+:gain,warm,square,error)
    do j = 1, nz
      do i = 1, nx
        call exact_wave((i0 + i - 0.5_dp) * h, (j0 + j - 0.5_dp) * h, time, k, s)
        gain = gain + q(i, j, mass)
        warm = warm + q(i, j, heat)
        do v = 1, 4
          square = square + s(v)**2
          error = error + (q(i, j, v) - s(v))**2
        end do
      end do
    end do
    square = open_sum(square)
    error = open_sum(error)
    call check('change of mass', open_sum(gain) / (cells * amplitude), 1e-11_dp)
    call check('change of potential temperature', open_sum(warm) / (cells * amplitude), 1e-11_dp)
    call check('state against the linear wave', sqrt(error / square), 0.02_dp)
  end subroutine
end module

program atmos
  use stratified
  implicit none
  type :: state_t
    real(dp), allocatable :: q(:)
  end type
  type(state_t), save :: states(0:2) ! they take turns to hold the start of a step
  real(dp), allocatable, save :: flux_x(:), flux_z(:), rest(:)
  type(grid_t) :: g
  integer :: arguments(3), steps, step, nx, nz, i0, j0, now, s
  real(dp) :: h, dt, k, cells

  call start('NX NZ STEPS', arguments)
  steps = arguments(3)
  call require(arguments(2) >= 8 .and. arguments(1) >= arguments(2), 'NZ must be at least 8, and NX at least NZ')
  g = grid_of(arguments(1), arguments(2), 1, 2, open_periodic_x)
  nx = g%part%n(1); nz = g%part%n(2); i0 = g%part%first(1); j0 = g%part%first(2)
  cells = real(arguments(1), dp) * arguments(2)
  h = height / arguments(2)
  dt = courant * h / (sqrt(gas_gamma) + wind)
  k = 2 * pi * (2 * arguments(1) / (3 * arguments(2)) + 1) / (arguments(1) * h) ! about one and a half heights long
  do s = 0, 2
    call field_new(g, 4, states(s)%q)
  end do
  call field_new(g, 4, flux_x)
  call field_new(g, 4, flux_z)
  call table_new(2 * (2 * nz + 1), rest)
  now = 0
  call initialise(nx, nz, i0, j0, h, k, states(now)%q, rest)

  call open_core_begin()
  do step = 1, steps
    call take_stage(dt / 3, now, mod(now + 1, 3))
    call take_stage(dt / 2, mod(now + 1, 3), mod(now + 2, 3))
    call take_stage(dt, mod(now + 2, 3), mod(now + 1, 3))
    now = mod(now + 1, 3)
  end do
  call open_core_end()

  call figure('signature', signature(g, states(now)%q, 4) / amplitude)
  call check_wave(nx, nz, i0, j0, h, k, steps * dt, cells, states(now)%q)
  do s = 0, 2
    call field_free(states(s)%q)
  end do
  call field_free(flux_x)
  call field_free(flux_z)
  call field_free(rest)
  call open_finish(cells * steps)

contains

  ! Goes that far from the start of the step, at the rate of change of one state, into another.
  subroutine take_stage(length, from, to)
    real(dp), intent(in) :: length
    integer, intent(in) :: from, to
    call exchange(g, states(from)%q, [1.0_dp, 1.0_dp, -1.0_dp, 1.0_dp]) ! nothing passes a lid
    call find_fluxes(nx, nz, 1, 0, rest, states(from)%q, flux_x)
    call find_fluxes(nx, nz, 0, 1, rest, states(from)%q, flux_z)
    call advance(nx, nz, h, length, states(now)%q, states(from)%q, flux_x, flux_z, states(to)%q)
  end subroutine
end program
