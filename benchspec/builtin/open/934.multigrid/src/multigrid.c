/* Poisson's equation by geometric multigrid: V-cycles with red-black Gauss-Seidel on cell-centred grids.
 *
 * The box is 1 by 1 by LENGTH, with zero on its walls. Solve m has the exact solution
 * (x - x^3) (y - y^3) sin(m pi z / LENGTH). The last is repeated at half the resolution, and the error must
 * grow fourfold. Fine levels are divided among the ranks. Where a level gets too small for that, the ranks
 * gather it, and each carries on alone with the whole of it. */
#include "grid.h"

#define LENGTH 8
#define CYCLES 8
#define SMOOTHINGS 2
#define MOST_LEVELS 16
#define ZERO_WALL (-1.0) /* a ghost of the opposite sign puts zero on the wall */

typedef struct {
    Grid grid;
    double *u, *f; /* f is the source times the square of the cell size */
    int gathered;  /* this is the first level that every rank holds whole */
} Level;

typedef struct {
    Level level[MOST_LEVELS];
    int count;
    double *wave; /* the exact solution's factor in z, for the planes of the level being solved */
} Hierarchy;

DEVICE_FUNCTION double neighbours(const double *u, ptrdiff_t row, ptrdiff_t plane)
{
    return (u[-1] + u[1]) + (u[-row] + u[row]) + (u[-plane] + u[plane]);
}

DEVICE_FUNCTION double residual_at(const double *u, const double *f, ptrdiff_t c, ptrdiff_t row, ptrdiff_t plane)
{
    return f[c] + neighbours(u + c, row, plane) - 6 * u[c];
}

/* Colours go by position in the whole box, so the result is the same at any rank count. */
static void relax(const Grid *g, double *u, const double *f, int colour)
{
    const int nx = g->nx, ny = g->ny, nz = g->nz, pairs = (nx + 1) / 2;
    const int parity = colour + g->block.first[0] + g->block.first[1] + g->block.first[2];
    const ptrdiff_t row = g->row, plane = g->plane, origin = g->origin;
    FOR_3D(USING(u, f) THREADS_IF(g->cells > 4096))
    for (int k = 0; k < nz; k++)
        for (int j = 0; j < ny; j++)
            for (int pair = 0; pair < pairs; pair++) {
                const int i = 2 * pair + ((parity + j + k) & 1);
                const ptrdiff_t c = origin + k * plane + j * row + i;
                if (i < nx)
                    u[c] = (f[c] + neighbours(u + c, row, plane)) * (1.0 / 6);
            }
}

/* The ghosts must be fresh before, and are after. */
static void smooth(const Level *l, int times)
{
    for (int half = 0; half < 2 * times; half++) {
        relax(&l->grid, l->u, l->f, half % 2);
        exchange(l->grid, l->u, ZERO_WALL);
    }
}

/* Where, in the coarse level's arrays, this rank's part of the fine level begins. */
static ptrdiff_t coarse_origin(const Grid *fine, const Grid *coarse)
{
    const int *from = fine->block.first, *to = coarse->block.first;
    return CELL(*coarse, from[0] / 2 - to[0], from[1] / 2 - to[1], from[2] / 2 - to[2]);
}

static void restrict_residual(const Level *fine, const Level *coarse)
{
    const Grid *g = &fine->grid;
    const int nx = g->nx / 2, ny = g->ny / 2, nz = g->nz / 2;
    const ptrdiff_t row = g->row, plane = g->plane, origin = g->origin;
    const ptrdiff_t to_row = coarse->grid.row, to_plane = coarse->grid.plane,
                    to_origin = coarse_origin(g, &coarse->grid);
    const double *u = fine->u, *f = fine->f;
    double *to = coarse->f;
    FOR_3D(USING(u, f, to) THREADS_IF(g->cells > 4096))
    for (int k = 0; k < nz; k++)
        for (int j = 0; j < ny; j++)
            for (int i = 0; i < nx; i++) {
                const ptrdiff_t corner = origin + 2 * (k * plane + j * row + i);
                double sum = 0;
                for (int line = 0; line < 4; line++) {
                    const ptrdiff_t c = corner + (line & 1) * row + (line >> 1) * plane;
                    sum += residual_at(u, f, c, row, plane) + residual_at(u, f, c + 1, row, plane);
                }
                to[to_origin + k * to_plane + j * to_row + i] = sum / 2; /* the mean, for cells twice as wide */
            }
}

/* Each rank fills its own part of a level of zeros, so the sum is the whole level, exactly. */
static void restrict_and_gather(const Level *fine, const Level *coarse)
{
    const ptrdiff_t cells = coarse->grid.cells;
    set_to_zero(coarse->f, cells);
    restrict_residual(fine, coarse);
    to_host(coarse->f, cells * sizeof(double));
    open_sum_values(coarse->f, (int)cells);
    to_device(coarse->f, cells * sizeof(double));
}

DEVICE_FUNCTION double bilinear(const double *v, ptrdiff_t x, ptrdiff_t y)
{
    return (9 * v[0] + 3 * (v[x] + v[y]) + v[x + y]) / 16;
}

static void add_correction(const Level *coarse, const Level *fine)
{
    const Grid *g = &fine->grid;
    const int nx = g->nx, ny = g->ny, nz = g->nz;
    const ptrdiff_t row = g->row, plane = g->plane, origin = g->origin;
    const ptrdiff_t from_row = coarse->grid.row, from_plane = coarse->grid.plane,
                    from_origin = coarse_origin(g, &coarse->grid);
    const double *from = coarse->u;
    double *u = fine->u;
    FOR_3D(USING(from, u) THREADS_IF(g->cells > 4096))
    for (int k = 0; k < nz; k++)
        for (int j = 0; j < ny; j++)
            for (int i = 0; i < nx; i++) {
                const double *v = from + from_origin + (k >> 1) * from_plane + (j >> 1) * from_row + (i >> 1);
                const ptrdiff_t x = 2 * (i & 1) - 1, y = j & 1 ? from_row : -from_row,
                                z = k & 1 ? from_plane : -from_plane;
                u[origin + k * plane + j * row + i] += 0.75 * bilinear(v, x, y) + 0.25 * bilinear(v + z, x, y);
            }
}

static void v_cycle(const Level *l, const Level *coarsest)
{
    if (l == coarsest) {
        smooth(l, 4 * SMOOTHINGS);
        return;
    }
    const Level *coarse = l + 1;
    smooth(l, SMOOTHINGS);
    if (coarse->gathered)
        restrict_and_gather(l, coarse);
    else
        restrict_residual(l, coarse);
    set_to_zero(coarse->u, coarse->grid.cells);
    v_cycle(coarse, coarsest);
    add_correction(coarse, l);
    exchange(l->grid, l->u, ZERO_WALL);
    smooth(l, SMOOTHINGS);
}

DEVICE_FUNCTION double cubic(double x) { return x - x * x * x; }

static void pose(Grid g, double *f, double *wave, int mode)
{
    const double h = 1.0 / g.block.whole[0], kz = mode * PI / LENGTH;
    FOR_1D(USING(wave))
    for (int k = 0; k < g.nz; k++)
        wave[k] = sin(kz * h * (g.block.first[2] + k + 0.5));
    FOR_3D(USING(f, wave))
    for (int k = 0; k < g.nz; k++)
        for (int j = 0; j < g.ny; j++)
            for (int i = 0; i < g.nx; i++) {
                const double x = h * (g.block.first[0] + i + 0.5), y = h * (g.block.first[1] + j + 0.5);
                f[CELL(g, i, j, k)] =
                    h * h * wave[k] * (6 * x * cubic(y) + 6 * y * cubic(x) + kz * kz * cubic(x) * cubic(y));
            }
}

/* Both are relative to the exact solution. The residual is over the square of the cell size, as the source is. */
typedef struct {
    double error, residual;
} Accuracy;

static Accuracy measure(Grid g, const double *u, const double *f, const double *wave)
{
    const double h = 1.0 / g.block.whole[0];
    double square = 0, error = 0, residual = 0;
    FOR_3D(USING(u, f, wave) SUM(square, error, residual))
    for (int k = 0; k < g.nz; k++)
        for (int j = 0; j < g.ny; j++)
            for (int i = 0; i < g.nx; i++) {
                const double exact =
                    wave[k] * cubic(h * (g.block.first[0] + i + 0.5)) * cubic(h * (g.block.first[1] + j + 0.5));
                const double miss = u[CELL(g, i, j, k)] - exact,
                             left = residual_at(u, f, CELL(g, i, j, k), g.row, g.plane);
                square += exact * exact;
                error += miss * miss;
                residual += left * left;
            }
    square = open_sum(square);
    const Accuracy a = {sqrt(open_sum(error) / square), sqrt(open_sum(residual) / square) / (h * h)};
    return a;
}

static Accuracy solve(const Hierarchy *h, int depth, int mode)
{
    const Level *l = &h->level[depth];
    pose(l->grid, l->f, h->wave, mode);
    set_to_zero(l->u, l->grid.cells);
    for (int cycle = 0; cycle < CYCLES; cycle++)
        v_cycle(l, &h->level[h->count - 1]);
    return measure(l->grid, l->u, l->f, h->wave);
}

/* Gathering late leaves blocks uneven, and gathering early repeats work. Two levels at least are divided. */
static int gathering_depth(int side)
{
    int best = 2;
    double least = -1;
    for (int depth = 2; side >> depth >= 2; depth++) {
        const double block = open_split_cost(side, side, LENGTH * side, 1 << depth),
                     whole = LENGTH * pow(side >> depth, 3);
        if (block >= 0 && (least < 0 || block + whole < least))
            best = depth, least = block + whole;
    }
    return best;
}

static Block coarser(Block b, int gather)
{
    for (int a = 0; a < 3; a++) {
        b.whole[a] /= 2, b.first[a] /= 2, b.n[a] /= 2;
        if (gather)
            b.first[a] = 0, b.n[a] = b.whole[a], b.neighbour[a][0] = b.neighbour[a][1] = OPEN_NOBODY;
    }
    return b;
}

static void build(Hierarchy *h, int side)
{
    const int depth = gathering_depth(side);
    Block b = open_split(side, side, LENGTH * side, 1 << depth, OPEN_WALLS);
    h->wave = zeros_new(b.n[2]);
    for (h->count = 0; b.whole[0] >= 2; h->count++) {
        const Grid g = grid_of(b);
        const Level l = {g, zeros_new(g.cells), zeros_new(g.cells), h->count == depth};
        h->level[h->count] = l;
        b = coarser(b, h->count + 1 == depth);
    }
}

int main(int argc, char **argv)
{
    int arguments[2];
    start(argc, argv, "SIDE SOLVES", arguments);
    const int side = arguments[0], solves = arguments[1];
    open_require(side >= 8 && side <= 2048 && (side & (side - 1)) == 0, "SIDE must be a power of two from 8 to 2048");
    Hierarchy h;
    build(&h, side);

    Accuracy fine = {0, 0}, mean = {0, 0};
    open_core_begin();
    for (int mode = 1; mode <= solves; mode++) {
        fine = solve(&h, 0, mode);
        mean.error += fine.error / solves;
        mean.residual += fine.residual / solves;
    }
    const Accuracy half = solve(&h, 1, solves);
    open_core_end();

    open_figure("signature", 10 * grid_signature(h.level[0].grid, h.level[0].u));
    open_check("mean residual", mean.residual, 1e-5);
    open_check("mean error against the exact solution", mean.error, 3.0 / side / side);
    /* The order magnifies rounding by the inverse of the error, so it is scaled down to be compared. */
    open_check("order of convergence less 2, over 1000", (log2(half.error / fine.error) - 2) / 1000, 0.05 / 1000);
    for (int l = 0; l < h.count; l++) {
        zeros_free(h.level[l].u, h.level[l].grid.cells);
        zeros_free(h.level[l].f, h.level[l].grid.cells);
    }
    zeros_free(h.wave, h.level[0].grid.nz);
    open_finish(grid_whole_cells(h.level[0].grid) * CYCLES * (solves + 0.125));
    return 0;
}
