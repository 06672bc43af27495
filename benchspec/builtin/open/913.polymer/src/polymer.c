/* Monte Carlo of a melt of two-block polymer chains in a self-consistent density field.
 *
 * Beads are joined by harmonic bonds, and feel other chains only through the densities of A and B on a grid.
 * Each rank moves its own chains; after every sweep the ranks add up the whole grid.
 * The bonds start evenly spread in a cube, and must relax to Boltzmann's distribution, which is Gaussian.
 *
 * Positions are 32-bit fractions of the periodic box, and random numbers come from counters, so every rank count
 * and compiler follows the same path. Lengths are in cells, and energies in kT. */
#include "layer.h"

#define BEADS 32          /* in a chain: the first half are A, the rest B */
#define BEADS_PER_CELL 32 /* on average */
#define BOND 0.25         /* the standard deviation of a bond along one axis */
#define LARGEST_MOVE 0.3
#define STIFFNESS (1.0 / BEADS_PER_CELL) /* the energy of a bead for each bead in its cell */
#define REPULSION (0.4 / BEADS_PER_CELL) /* and more for each of the other kind */
#define BOX 4294967296.0

typedef struct {
    uint32_t x, y, z;
} Bead;

typedef struct {
    int side;                        /* cells along the box */
    int chains, first_chain, chains_in_all;
} Melt;

static int density_size(Melt m) { return 2 * m.side * m.side * m.side; }

DEVICE_FUNCTION int kind_of(int bead) { return bead >= BEADS / 2; }

/* Where the count of A in this bead's cell is. The count of B follows it. */
DEVICE_FUNCTION int density_index(Bead b, int side)
{
    const uint64_t n = side;
    return 2 * (int)((b.x * n >> 32) + n * ((b.y * n >> 32) + n * (b.z * n >> 32)));
}

/* Moves by up to `reach` each way along each axis, evenly, using 48 of the bits. */
DEVICE_FUNCTION Bead displaced(Bead b, uint64_t bits, int64_t reach)
{
    b.x += (uint32_t)((2 * (int64_t)(bits & 0xffff) - 0xffff) * reach / 0x10000);
    b.y += (uint32_t)((2 * (int64_t)(bits >> 16 & 0xffff) - 0xffff) * reach / 0x10000);
    b.z += (uint32_t)((2 * (int64_t)(bits >> 32 & 0xffff) - 0xffff) * reach / 0x10000);
    return b;
}

DEVICE_FUNCTION double squared_gap(Bead a, Bead b)
{
    const double x = (int32_t)(a.x - b.x), y = (int32_t)(a.y - b.y), z = (int32_t)(a.z - b.z);
    return x * x + y * y + z * z;
}

DEVICE_FUNCTION uint64_t bead_counter(Melt m, int sweep, int chain, int bead)
{
    return ((uint64_t)sweep * m.chains_in_all + m.first_chain + chain) * BEADS + bead;
}

/* Each chain starts in a cell of its own, and walks from there. */
static void initialise(Melt m, Bead *beads)
{
    const int64_t cell = (int64_t)(BOX / m.side), reach = (int64_t)(sqrt(3.0) * BOND * BOX / m.side);
    FOR_1D(USING(beads))
    for (int c = 0; c < m.chains; c++) {
        const int id = m.first_chain + c;
        Bead b = {(uint32_t)(id % m.side * cell), (uint32_t)(id / m.side % m.side * cell),
                  (uint32_t)(id / m.side / m.side * cell)};
        for (int i = 0; i < BEADS; i++) {
            b = displaced(b, random_bits(bead_counter(m, 0, c, i)), reach);
            beads[(ptrdiff_t)c * BEADS + i] = b;
        }
    }
}

static void find_density(Melt m, const Bead *beads, int *density)
{
    const int size = density_size(m), side = m.side, chains = m.chains;
    FOR_1D(USING(density))
    for (int i = 0; i < size; i++)
        density[i] = 0;
    FOR_2D(USING(beads, density))
    for (int c = 0; c < chains; c++)
        for (int i = 0; i < BEADS; i++) {
            const int at = density_index(beads[(ptrdiff_t)c * BEADS + i], side) + kind_of(i);
            ATOMIC
            density[at] += 1;
        }
    to_host(density, size * sizeof *density);
    open_sum_counts(density, size);
    to_device(density, size * sizeof *density);
}

DEVICE_FUNCTION double field_energy(const int *counts, int kind)
{
    return STIFFNESS * (counts[0] + counts[1]) + REPULSION * counts[1 - kind];
}

/* Offers every bead one Metropolis move, in a field that stays fixed. Returns how many this rank accepted. */
static double sweep_chains(Melt m, int sweep, Bead *beads, const int *density)
{
    const double cell = BOX / m.side, spring = 0.5 / (BOND * cell * BOND * cell);
    const int64_t reach = (int64_t)(LARGEST_MOVE * cell);
    const int side = m.side;
    double accepted = 0;
    FOR_1D(USING(beads, density) SUM(accepted))
    for (int c = 0; c < m.chains; c++) {
        Bead *chain = beads + (ptrdiff_t)c * BEADS;
        for (int i = 0; i < BEADS; i++) {
            const uint64_t bits = random_bits(bead_counter(m, sweep, c, i));
            const Bead old = chain[i], trial = displaced(old, bits, reach);
            double stretch = 0;
            if (i > 0)
                stretch += squared_gap(trial, chain[i - 1]) - squared_gap(old, chain[i - 1]);
            if (i < BEADS - 1)
                stretch += squared_gap(trial, chain[i + 1]) - squared_gap(old, chain[i + 1]);
            const double cost = spring * stretch + field_energy(density + density_index(trial, side), kind_of(i)) -
                                field_energy(density + density_index(old, side), kind_of(i));
            if (((int)(bits >> 48) + 0.5) / 0x10000 < exp(-cost)) {
                chain[i] = trial;
                accepted += 1;
            }
        }
    }
    return accepted;
}

static void report_chains(Melt m, const Bead *beads)
{
    const double unit = BOND * BOX / m.side, bonds = (BEADS - 1.0) * m.chains_in_all;
    double second = 0, fourth = 0, signature = 0;
    FOR_2D(USING(beads) SUM(second, fourth, signature))
    for (int c = 0; c < m.chains; c++)
        for (int i = 1; i < BEADS; i++) {
            const Bead *b = beads + (ptrdiff_t)c * BEADS + i;
            const double square = squared_gap(b[0], b[-1]) / (unit * unit);
            second += square;
            fourth += square * square;
            signature += random_weight(bead_counter(m, 0, c, i) + ((uint64_t)1 << 63)) * square / 3;
        }
    second = open_sum(second) / bonds;
    fourth = open_sum(fourth) / bonds;
    open_figure("signature", open_sum(signature) / sqrt(bonds));
    open_check("bond energy against equipartition", second / 3 - 1, 0.02);
    open_check("bond kurtosis against a Gaussian", fourth / (second * second) * 3 / 5 - 1, 0.02);
}

/* Every rank has the whole grid, so these sums need no messages. */
static void report_density(Melt m, const int *density)
{
    const int cells = density_size(m) / 2;
    double beads = 0, crowding = 0, separation = 0;
    FOR_1D(USING(density) SUM(beads, crowding, separation))
    for (int i = 0; i < cells; i++) {
        const double a = density[2 * i], b = density[2 * i + 1];
        beads += a + b;
        crowding += (a + b - BEADS_PER_CELL) * (a + b - BEADS_PER_CELL);
        separation += (a - b) * (a - b);
    }
    open_figure("variance of the density", crowding / ((double)cells * BEADS_PER_CELL));
    open_figure("variance of the composition", separation / ((double)cells * BEADS_PER_CELL));
    open_check("beads missing from the grid", beads - (double)m.chains_in_all * BEADS, 0);
}

int main(int argc, char **argv)
{
    int arguments[2];
    start(argc, argv, "CELLS SWEEPS", arguments);
    const int side = arguments[0], sweeps = arguments[1];
    open_require(side >= 8 && side <= 1000, "there must be 8 to 1000 cells on a side");
    const Block share = open_split(side * side * side, 1, 1, side, OPEN_WALLS); /* whole rows of chains */
    const Melt melt = {side, share.n[0], share.first[0], share.whole[0]};
    const size_t bead_bytes = sizeof(Bead) * BEADS * melt.chains, density_bytes = sizeof(int) * density_size(melt);
    Bead *beads = array_new(bead_bytes);
    int *density = array_new(density_bytes);
    initialise(melt, beads);
    find_density(melt, beads, density);

    double accepted = 0;
    open_core_begin();
    for (int sweep = 1; sweep <= sweeps; sweep++) {
        accepted += sweep_chains(melt, sweep, beads, density);
        find_density(melt, beads, density);
    }
    open_core_end();

    const double moves = (double)melt.chains_in_all * BEADS * sweeps;
    open_figure("moves accepted", open_sum(accepted) / moves);
    report_chains(melt, beads);
    report_density(melt, density);
    array_free(beads, bead_bytes);
    array_free(density, density_bytes);
    open_finish(moves);
    return 0;
}
