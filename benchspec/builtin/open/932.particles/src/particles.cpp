// Smoothed particle hydrodynamics of an isothermal gas in a periodic square.
//
// A sound wave crosses the gas while a wind carries the particles from cell to cell, and so from rank to rank.
// The result must match the wave of linear acoustics, and keep its particles, momentum and energy.
// The spacing of the particles, their mass and the speed of sound are all 1.
//
// Each cell lists its own particles, with positions from its corner. After a move, every cell collects those that
// are now inside it from itself and its neighbours, ghosts included. That needs no atomic operations or sorting,
// and the order of the particles is the same at any rank count.
#include "grid.h"

namespace {

constexpr int per_side = 4;         // particles along a cell at the start
constexpr double reach = per_side;  // the radius of the smoothing kernel, and the width of a cell
constexpr int capacity = 28;        // a cell that overflows loses particles, which fails the check
constexpr double dt = 0.5;
constexpr double amplitude = 0.002;
constexpr double wind_x = 0.31, wind_y = 0.23;

struct Particle {
    double x, y, u, v, id;
};

// Cells hold only doubles, so that they can be exchanged as fields.
struct Cell {
    double count;
    Particle particle[capacity];
};

struct Volumes {
    double of[capacity];  // one over the density at each particle
};

// One T for each cell of a grid.
template <class T> class Field {
  public:
    explicit Field(const Grid &grid) : grid_(grid), values_(zeros_new(grid.cells * width)) {}
    ~Field() { zeros_free(values_, grid_.cells * width); }
    Field(const Field &) = delete;
    Field &operator=(const Field &) = delete;

    T *cells() const { return reinterpret_cast<T *>(values_); }
    void fill_ghosts() { exchange_values(grid_, values_, Layout{width, 1, width}, 0); }

  private:
    static constexpr int width = sizeof(T) / sizeof(double);
    const Grid grid_;
    double *const values_;
};

struct Wave {
    double kx, ky, k;
};

// A slanting wave about 100 particles long that fits the box.
Wave wave_in(const Grid &g)
{
    const int side = g.block.whole[0] * per_side;
    const double kx = 2 * PI * (side / 130 + 1) / side, ky = 2 * PI * (side / 250 + 1) / side;
    return Wave{kx, ky, sqrt(kx * kx + ky * ky)};
}

// Wendland's C2 kernel, and its slope over the distance.
constexpr double kernel_peak = 7 / (PI * reach * reach);

DEVICE_FUNCTION double kernel(double distance)
{
    const double q = distance / reach, rest = 1 - q;
    return kernel_peak * (rest * rest) * (rest * rest) * (1 + 4 * q);
}

DEVICE_FUNCTION double kernel_slope(double distance)
{
    const double rest = 1 - distance / reach;
    return -20 * kernel_peak / (reach * reach) * rest * rest * rest;
}

// Starts from a square lattice, displaced by the wave.
void initialise(Grid g, Wave w, Cell *cells)
{
    FOR_2D(USING(cells))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++) {
            Cell &cell = cells[CELL(g, i, j, 0)];
            cell.count = per_side * per_side;
            for (int s = 0; s < per_side * per_side; s++) {
                const double x = s % per_side + 0.5, y = s / per_side + 0.5;
                const double phase =
                    w.kx * ((g.block.first[0] + i) * reach + x) + w.ky * ((g.block.first[1] + j) * reach + y);
                const double shift = amplitude * cos(phase) / (w.k * w.k), speed = amplitude * sin(phase) / w.k;
                Particle &p = cell.particle[s];
                p.x = x + shift * w.kx, p.y = y + shift * w.ky;
                p.u = wind_x + speed * w.kx, p.v = wind_y + speed * w.ky;
                p.id = static_cast<double>(CELL_ID(g, i, j, 0) * per_side * per_side + s);
            }
        }
}

void drift(Grid g, Cell *cells)
{
    FOR_3D(USING(cells))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++)
            for (int s = 0; s < capacity; s++) {
                Cell &cell = cells[CELL(g, i, j, 0)];
                if (s >= cell.count)
                    continue;
                cell.particle[s].x += dt * cell.particle[s].u;
                cell.particle[s].y += dt * cell.particle[s].v;
            }
}

// Every cell that looks at a particle decides from the same number, so exactly one takes it.
DEVICE_FUNCTION int cells_moved(double position) { return (position >= reach) - (position < 0); }

void collect(Grid g, const Cell *from, Cell *to)
{
    FOR_2D(USING(from, to))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++) {
            Cell &cell = to[CELL(g, i, j, 0)];
            int count = 0;
            for (int near = 0; near < 9; near++) {
                const int di = near % 3 - 1, dj = near / 3 - 1;
                const Cell &source = from[CELL(g, i + di, j + dj, 0)];
                for (int s = 0; s < static_cast<int>(source.count) && count < capacity; s++) {
                    const Particle &p = source.particle[s];
                    if (cells_moved(p.x) != -di || cells_moved(p.y) != -dj)
                        continue;
                    Particle &taken = cell.particle[count++];
                    taken = p;
                    taken.x += di * reach, taken.y += dj * reach;
                }
            }
            cell.count = count;
        }
}

void find_volumes(Grid g, const Cell *cells, Volumes *volumes)
{
    FOR_3D(USING(cells, volumes))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++)
            for (int s = 0; s < capacity; s++) {
                const ptrdiff_t c = CELL(g, i, j, 0);
                if (s >= cells[c].count)
                    continue;
                double density = 0;
                for (int near = 0; near < 9; near++) {
                    const int di = near % 3 - 1, dj = near / 3 - 1;
                    const Cell &other = cells[c + di + dj * g.row];
                    const double x = cells[c].particle[s].x - di * reach, y = cells[c].particle[s].y - dj * reach;
                    for (int t = 0; t < static_cast<int>(other.count); t++) {
                        const double dx = x - other.particle[t].x, dy = y - other.particle[t].y;
                        if (dx * dx + dy * dy < reach * reach)
                            density += kernel(sqrt(dx * dx + dy * dy));
                    }
                }
                volumes[c].of[s] = 1 / density;
            }
}

// Pressure equals density, so a pair repels by the sum of its volumes. Forces don't read velocities, which can change
// in place.
void kick(Grid g, Cell *cells, const Volumes *volumes, double time)
{
    FOR_3D(USING(cells, volumes))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++)
            for (int s = 0; s < capacity; s++) {
                const ptrdiff_t c = CELL(g, i, j, 0);
                if (s >= cells[c].count)
                    continue;
                Particle &p = cells[c].particle[s];
                double ax = 0, ay = 0;
                for (int near = 0; near < 9; near++) {
                    const int di = near % 3 - 1, dj = near / 3 - 1;
                    const ptrdiff_t o = c + di + dj * g.row;
                    const double x = p.x - di * reach, y = p.y - dj * reach;
                    for (int t = 0; t < static_cast<int>(cells[o].count); t++) {
                        const double dx = x - cells[o].particle[t].x, dy = y - cells[o].particle[t].y;
                        if (dx * dx + dy * dy >= reach * reach)
                            continue;
                        const double push =
                            -(volumes[c].of[s] + volumes[o].of[t]) * kernel_slope(sqrt(dx * dx + dy * dy));
                        ax += push * dx, ay += push * dy;
                    }
                }
                p.u += time * ax, p.v += time * ay;
            }
}

// Sums over all particles. Velocities are taken from the wind.
struct Totals {
    double particles, momentum, kinetic, internal, error, signature;
};

Totals measure(Grid g, Wave w, const Cell *cells, const Volumes *volumes, double time)
{
    double particles = 0, momentum = 0, kinetic = 0, internal = 0, error = 0, signature = 0;
    FOR_2D(USING(cells, volumes) SUM(particles, momentum, kinetic, internal, error, signature))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++) {
            const ptrdiff_t c = CELL(g, i, j, 0);
            for (int s = 0; s < static_cast<int>(cells[c].count); s++) {
                const Particle &p = cells[c].particle[s];
                const double x = (g.block.first[0] + i) * reach + p.x - wind_x * time;
                const double y = (g.block.first[1] + j) * reach + p.y - wind_y * time;
                const double speed = amplitude * sin(w.kx * x + w.ky * y - w.k * time) / w.k;
                const double u = p.u - wind_x, v = p.v - wind_y, miss_u = u - speed * w.kx, miss_v = v - speed * w.ky;
                particles += 1;
                momentum += u + v;
                kinetic += 0.5 * (u * u + v * v);
                internal -= log(volumes[c].of[s]);
                error += 0.5 * (miss_u * miss_u + miss_v * miss_v);
                signature += random_weight(static_cast<uint64_t>(p.id)) * (u + 2 * v);
            }
        }
    return Totals{open_sum(particles), open_sum(momentum), open_sum(kinetic),
                  open_sum(internal),  open_sum(error),    open_sum(signature)};
}

class Gas {
  public:
    explicit Gas(const Grid &grid) : grid_(grid), wave_(wave_in(grid)), even_(grid), odd_(grid), volumes_(grid)
    {
        initialise(grid_, wave_, now().cells());
        update_volumes();
    }

    // Leapfrog: velocities run half a step ahead of positions, except at the start and the end.
    void advance(int steps)
    {
        kick(grid_, now().cells(), volumes_.cells(), dt / 2);
        for (int step = 1; step <= steps; step++) {
            drift(grid_, now().cells());
            migrate();
            update_volumes();
            kick(grid_, now().cells(), volumes_.cells(), step < steps ? dt : dt / 2);
        }
    }

    Totals totals() { return measure(grid_, wave_, now().cells(), volumes_.cells(), moves_ * dt); }

  private:
    Field<Cell> &now() { return moves_ % 2 ? odd_ : even_; }

    void migrate()
    {
        Field<Cell> &before = now();
        before.fill_ghosts();
        moves_++;
        collect(grid_, before.cells(), now().cells());
    }

    void update_volumes()
    {
        now().fill_ghosts();
        find_volumes(grid_, now().cells(), volumes_.cells());
        volumes_.fill_ghosts();
    }

    const Grid grid_;
    const Wave wave_;
    Field<Cell> even_, odd_;
    Field<Volumes> volumes_;
    int moves_ = 0;
};

void report(const Totals &before, const Totals &after)
{
    const double gained = after.kinetic - before.kinetic + (after.internal - before.internal);
    open_figure("kinetic energy of the wave", after.kinetic / before.kinetic);
    open_figure("signature", after.signature / (sqrt(before.particles) * amplitude));
    open_check("particles lost", before.particles - after.particles, 0);
    open_check("change of momentum", (after.momentum - before.momentum) / before.particles, 1e-11);
    // Over the amplitude, not its square, which would magnify the rounding of the internal energy.
    open_check("change of energy", gained / (before.particles * amplitude), 1e-5 * amplitude);
    open_check("velocity against the exact wave", sqrt(after.error / before.kinetic), 0.03);
}

}  // namespace

int main(int argc, char **argv)
{
    int arguments[2];
    start(argc, argv, "CELLS STEPS", arguments);
    const int side = arguments[0], steps = arguments[1];
    open_require(side >= 16, "there must be at least 16 cells on a side");
    Gas gas(grid_of(open_split(side, side, 1, 1, OPEN_PERIODIC_X | OPEN_PERIODIC_Y)));
    const Totals before = gas.totals();

    open_core_begin();
    gas.advance(steps);
    open_core_end();

    report(before, gas.totals());
    open_finish(before.particles * steps);
    return 0;
}
