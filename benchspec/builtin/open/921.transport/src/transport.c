/* Multigroup transport by discrete ordinates: diamond differences and source iteration in a unit cube.
 *
 * Ranks own columns of cells. For each octant of directions, a wavefront crosses them as a pipeline, a few planes
 * at a time; within those planes, the cells of a diagonal are independent. Particles scatter evenly in direction,
 * within their energy group and down to the next. The source is made so that the exact flux in group g is
 * sin(pi x) sin(pi y) sin(pi z) / (1 + g / GROUPS) in every direction, with nothing coming in from outside. */
#include "layer.h"

#define GROUPS 16
#define LEVELS 4                 /* polar and azimuthal angles in an octant */
#define ANGLES (LEVELS * LEVELS) /* all of equal weight */
#define WEIGHT (1.0 / (8 * ANGLES))
#define PLANES 2                 /* in one stage of the pipeline */
#define SELF_SCATTER 0.25        /* fractions of the total cross-section */
#define DOWN_SCATTER 0.1

/* What is known of a cell: its cross-section in the first group, and the exact flux's shape and slopes. */
typedef struct {
    double section, shape, slope[3];
} Material;

typedef struct {
    Block block;
    ptrdiff_t cells;   /* in this block */
    double *cosines;   /* [axis][angle], for the first octant */
    Material *material;
    double *flux;      /* [group][cell], averaged over directions */
    double *source;    /* [group][cell], the part that is the same in all directions */
    double *face[3];   /* [group][cell of the face][angle], the flux crossing each axis at the wavefront */
    int face_size[3];
} Problem;

typedef struct {
    int sign[3];
} Octant;

DEVICE_FUNCTION double group_flux(int g) { return 1 / (1 + (double)g / GROUPS); }
DEVICE_FUNCTION double group_section(int g) { return 1 + 2.0 * g / GROUPS; }

static void choose_angles(double *cosines)
{
    FOR_1D(USING(cosines))
    for (int a = 0; a < ANGLES; a++) {
        const double up = (a / LEVELS + 0.5) / LEVELS, around = PI / 2 * (a % LEVELS + 0.5) / LEVELS;
        cosines[a] = sqrt(1 - up * up) * cos(around);
        cosines[ANGLES + a] = sqrt(1 - up * up) * sin(around);
        cosines[2 * ANGLES + a] = up;
    }
}

static void describe_material(Block b, Material *material)
{
    FOR_3D(USING(material))
    for (int k = 0; k < b.n[2]; k++)
        for (int j = 0; j < b.n[1]; j++)
            for (int i = 0; i < b.n[0]; i++) {
                const double x = PI * (b.first[0] + i + 0.5) / b.whole[0], y = PI * (b.first[1] + j + 0.5) / b.whole[1];
                const double z = PI * (k + 0.5) / b.whole[2], sx = sin(x), sy = sin(y), sz = sin(z);
                Material *m = material + i + b.n[0] * (j + (ptrdiff_t)b.n[1] * k);
                m->section = 1 + 0.4 * x + 0.2 * y + 0.1 * z;
                m->shape = sx * sy * sz;
                m->slope[0] = PI * cos(x) * sy * sz;
                m->slope[1] = PI * sx * cos(y) * sz;
                m->slope[2] = PI * sx * sy * cos(z);
            }
}

/* Adds what the last flux scatters to the fixed source, which allows for what the exact flux would scatter. */
static void find_source(ptrdiff_t cells, const Material *material, const double *flux, double *source)
{
    FOR_2D(USING(material, flux, source))
    for (int g = 0; g < GROUPS; g++)
        for (ptrdiff_t c = 0; c < cells; c++) {
            const double exact = material[c].shape * group_flux(g);
            double rate = group_section(g) * (exact + SELF_SCATTER * (flux[g * cells + c] - exact));
            if (g > 0)
                rate += group_section(g - 1) * DOWN_SCATTER *
                        (flux[(g - 1) * cells + c] - material[c].shape * group_flux(g - 1));
            source[g * cells + c] = material[c].section * rate;
        }
}

/* Solves the cells of one stage whose steps from its upwind corner add up to `diagonal`. */
static void sweep_diagonal(const Problem *p, Octant o, int first_plane, int diagonal)
{
    const int nx = p->block.n[0], ny = p->block.n[1], nz = p->block.n[2];
    const int sx = o.sign[0], sy = o.sign[1], sz = o.sign[2];
    const int first_row = diagonal > nx + PLANES - 2 ? diagonal - (nx + PLANES - 2) : 0;
    const int last_row = diagonal < ny ? diagonal : ny - 1;
    const double rx = 2.0 * p->block.whole[0], ry = 2.0 * p->block.whole[1], rz = 2.0 * nz;
    const ptrdiff_t cells = p->cells;
    const Material *material = p->material;
    const double *cosines = p->cosines, *source = p->source;
    double *flux = p->flux, *face_x = p->face[0], *face_y = p->face[1], *face_z = p->face[2];
    FOR_3D(USING(material, cosines, source, flux, face_x, face_y, face_z))
    for (int g = 0; g < GROUPS; g++)
        for (int k = 0; k < PLANES; k++)
            for (int j = first_row; j <= last_row; j++) {
                const int i = diagonal - j - k;
                if (i < 0 || i >= nx)
                    continue;
                const ptrdiff_t plane = sz > 0 ? first_plane + k : nz - 1 - first_plane - k;
                const ptrdiff_t c = (sx > 0 ? i : nx - 1 - i) + nx * ((sy > 0 ? j : ny - 1 - j) + ny * plane);
                double *in_x = face_x + ((g * PLANES + k) * ny + j) * ANGLES;
                double *in_y = face_y + ((g * PLANES + k) * nx + i) * ANGLES;
                double *in_z = face_z + ((g * ny + j) * nx + i) * ANGLES;
                const Material *m = material + c;
                const double section = m->section * group_section(g), even = source[g * cells + c],
                             size = group_flux(g);
                const double qx = sx * size * m->slope[0], qy = sy * size * m->slope[1], qz = sz * size * m->slope[2];
                double sum = 0;
                for (int a = 0; a < ANGLES; a++) {
                    const double mu = cosines[a], eta = cosines[ANGLES + a], xi = cosines[2 * ANGLES + a];
                    const double x = in_x[a], y = in_y[a], z = in_z[a];
                    const double centre = (even + mu * (qx + rx * x) + eta * (qy + ry * y) + xi * (qz + rz * z)) /
                                          (section + mu * rx + eta * ry + xi * rz);
                    in_x[a] = 2 * centre - x;
                    in_y[a] = 2 * centre - y;
                    in_z[a] = 2 * centre - z;
                    sum += centre;
                }
                flux[g * cells + c] += WEIGHT * sum;
            }
}

/* The particles that leave the cube through the wavefront's face, over the volume of a cell. */
static double leakage(const Problem *p, int axis)
{
    const double *face = p->face[axis], *cosines = p->cosines;
    const int size = p->face_size[axis];
    double sum = 0;
    FOR_1D(USING(face, cosines) SUM(sum))
    for (int i = 0; i < size; i++)
        sum += cosines[axis * ANGLES + i % ANGLES] * face[i];
    return sum * WEIGHT * p->block.whole[axis];
}

static void take_from_upwind(const Problem *p, Octant o, int axis)
{
    const int upwind = p->block.neighbour[axis][o.sign[axis] < 0], size = p->face_size[axis];
    if (upwind == OPEN_NOBODY) {
        set_to_zero(p->face[axis], size);
        return;
    }
    open_receive(p->face[axis], size, upwind);
    to_device(p->face[axis], size * sizeof(double));
}

/* Returns the leakage, if there is no rank downwind. */
static double pass_downwind(const Problem *p, Octant o, int axis)
{
    const int downwind = p->block.neighbour[axis][o.sign[axis] > 0], size = p->face_size[axis];
    if (downwind == OPEN_NOBODY)
        return leakage(p, axis);
    to_host(p->face[axis], size * sizeof(double));
    open_send(p->face[axis], size, downwind);
    return 0;
}

/* Adds one octant's part to the flux, and returns this rank's leakage. */
static double sweep_octant(const Problem *p, Octant o)
{
    const int diagonals = p->block.n[0] + p->block.n[1] + PLANES - 2;
    double leaked = 0;
    take_from_upwind(p, o, 2);
    for (int plane = 0; plane < p->block.n[2]; plane += PLANES) {
        for (int axis = 0; axis < 2; axis++)
            take_from_upwind(p, o, axis);
        for (int diagonal = 0; diagonal < diagonals; diagonal++)
            sweep_diagonal(p, o, plane, diagonal);
        for (int axis = 0; axis < 2; axis++)
            leaked += pass_downwind(p, o, axis);
    }
    return leaked + pass_downwind(p, o, 2);
}

/* Octants that differ only in z follow each other, so the pipeline stays full between them. */
static double iterate(const Problem *p)
{
    double leaked = 0;
    find_source(p->cells, p->material, p->flux, p->source);
    set_to_zero(p->flux, GROUPS * p->cells);
    for (int n = 0; n < 8; n++) {
        const Octant o = {{n & 4 ? -1 : 1, n & 2 ? -1 : 1, n & 1 ? -1 : 1}};
        leaked += sweep_octant(p, o);
    }
    return open_sum(leaked);
}

static void report(const Problem *p, double leaked)
{
    const Block b = p->block;
    const ptrdiff_t cells = p->cells;
    const Material *material = p->material;
    const double *flux = p->flux, *source = p->source, values = (double)GROUPS * b.whole[0] * b.whole[1] * b.whole[2];
    double emitted = 0, collided = 0, square = 0, error = 0, signature = 0;
    FOR_1D(USING(material, flux, source) SUM(emitted, collided, square, error, signature))
    for (ptrdiff_t c = 0; c < cells; c++) {
        const int64_t row = c / b.n[0], j = b.first[1] + row % b.n[1], k = row / b.n[1];
        const int64_t id = b.first[0] + c % b.n[0] + b.whole[0] * (j + b.whole[1] * k);
        for (int g = 0; g < GROUPS; g++) {
            const double f = flux[g * cells + c], miss = f - material[c].shape * group_flux(g);
            emitted += source[g * cells + c];
            collided += material[c].section * group_section(g) * f;
            square += f * f;
            error += miss * miss;
            signature += random_weight(id * GROUPS + g) * f;
        }
    }
    emitted = open_sum(emitted);
    square = open_sum(square);
    open_figure("root mean square flux", sqrt(square / values));
    open_figure("signature", open_sum(signature) / sqrt(square));
    open_check("balance of particles", (open_sum(collided) + leaked) / emitted - 1, 1e-10);
    /* The scheme is of second order, so the limit follows the widest spacing. */
    const double fewest = fmin(b.whole[0], fmin(b.whole[1], b.whole[2]));
    open_check("flux against the exact one", sqrt(open_sum(error) / square), 1 / (fewest * fewest));
}

int main(int argc, char **argv)
{
    int arguments[4];
    start(argc, argv, "NX NY NZ ITERATIONS", arguments);
    const int nz = arguments[2], iterations = arguments[3];
    open_require(nz % PLANES == 0, "NZ must be even");
    Problem p;
    p.block = open_split(arguments[0], arguments[1], 1, 1, OPEN_WALLS);
    p.block.whole[2] = p.block.n[2] = nz;
    const int nx = p.block.n[0], ny = p.block.n[1], face_cells[3] = {PLANES * ny, PLANES * nx, nx * ny};
    open_require((double)arguments[0] * arguments[1] * GROUPS * ANGLES < 2e9, "NX times NY is too large");
    p.cells = (ptrdiff_t)nx * ny * nz;
    p.cosines = zeros_new(3 * ANGLES);
    p.material = array_new(p.cells * sizeof(Material));
    p.flux = zeros_new(GROUPS * p.cells);
    p.source = zeros_new(GROUPS * p.cells);
    for (int axis = 0; axis < 3; axis++) {
        p.face_size[axis] = GROUPS * face_cells[axis] * ANGLES;
        p.face[axis] = zeros_new(p.face_size[axis]);
    }
    choose_angles(p.cosines);
    describe_material(p.block, p.material);

    double leaked = 0;
    open_core_begin();
    for (int iteration = 0; iteration < iterations; iteration++)
        leaked = iterate(&p);
    open_core_end();

    report(&p, leaked);
    for (int axis = 0; axis < 3; axis++)
        zeros_free(p.face[axis], p.face_size[axis]);
    zeros_free(p.source, GROUPS * p.cells);
    zeros_free(p.flux, GROUPS * p.cells);
    array_free(p.material, p.cells * sizeof(Material));
    zeros_free(p.cosines, 3 * ANGLES);
    open_finish((double)arguments[0] * arguments[1] * nz * GROUPS * 8 * ANGLES * iterations);
    return 0;
}
