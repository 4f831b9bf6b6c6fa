// Prints what Open MPI does where the rules are subtle. Rules.java is its twin. It needs five ranks.
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define SHOW(name, ...) show(name, (int[]){__VA_ARGS__}, LENGTH(((int[]){__VA_ARGS__})))

enum { SIZE = 5, ROOT = 3, N = 10 };
static const int counts[] = {2, 0, 1, 3, 1}, places[] = {8, 0, 6, 1, 5};
static int rank, next, previous, b[N];

// Has rank 0 print every rank's values.
static void show(const char *name, const int *values, int count) {
  int all[SIZE * N];
  MPI_Gather(values, count, MPI_INT, all, count, MPI_INT, 0, WORLD);
  if (rank != 0) return;
  printf("%s", name);
  for (int i = 0; i < SIZE * count; i++) printf(" %d", all[i]);
  printf("\n");
}

static int *fresh(void) {
  for (int i = 0; i < N; i++) b[i] = 1000 * (rank + 1) + i;
  return b;
}

static void in_place(void) {
  void *mine = rank == ROOT ? MPI_IN_PLACE : b;
  MPI_Gather(mine, 2, MPI_INT, fresh(), 2, MPI_INT, ROOT, WORLD);
  show("gather", b, N);
  MPI_Scatter(fresh(), 2, MPI_INT, mine, 2, MPI_INT, ROOT, WORLD);
  show("scatter", b, N);
  MPI_Gatherv(mine, counts[rank], MPI_INT, fresh(), counts, places, MPI_INT, ROOT, WORLD);
  show("gatherv", b, N);
  MPI_Scatterv(fresh(), counts, places, MPI_INT, mine, counts[rank], MPI_INT, ROOT, WORLD);
  show("scatterv", b, N);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, fresh(), 2, MPI_INT, WORLD);
  show("allgather", b, N);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, fresh(), counts, places, MPI_INT, WORLD);
  show("allgatherv", b, N);
  fresh();
  MPI_Reduce(mine, rank == ROOT ? b : NULL, 2, MPI_INT, MPI_SUM, ROOT, WORLD);
  show("reduce", b, N);
  MPI_Reduce_scatter_block(MPI_IN_PLACE, fresh(), 2, MPI_INT, MPI_SUM, WORLD);
  show("reduce_scatter_block", b, 2);
  MPI_Reduce_scatter(MPI_IN_PLACE, fresh(), counts, MPI_INT, MPI_SUM, WORLD);
  for (int i = counts[rank]; i < N; i++) b[i] = 0;  // The standard leaves these undefined.
  show("reduce_scatter", b, N);
  MPI_Exscan(MPI_IN_PLACE, fresh(), 2, MPI_INT, MPI_SUM, WORLD);
  show("exscan in place", b, N);
  MPI_Exscan((int[]){1, 2}, fresh(), 2, MPI_INT, MPI_SUM, WORLD);
  show("exscan", b, N);
}

static void join_digits(void *in, void *in_out, int *count, MPI_Datatype *type) {
  int *left = in, *right = in_out;
  for (int i = 0; i < *count; i++) {
    int scale = 10;
    while (scale <= right[i]) scale *= 10;
    right[i] += left[i] * scale;
  }
}

static void operators(void) {
  int pairs[] = {rank % 2, 9 - rank, 7, rank}, digit = rank + 1, joined = 0;
  MPI_Allreduce(pairs, b, 2, MPI_2INT, MPI_MINLOC, WORLD);
  show("minloc", b, 4);
  MPI_Allreduce(pairs, b, 2, MPI_2INT, MPI_MAXLOC, WORLD);
  show("maxloc", b, 4);
  MPI_Op join;
  MPI_Op_create(join_digits, 0, &join);
  MPI_Reduce(&digit, &joined, 1, MPI_INT, join, ROOT, WORLD);
  SHOW("user's reduce", joined);
  MPI_Scan(&digit, &joined, 1, MPI_INT, join, WORLD);
  SHOW("user's scan", joined);
  MPI_Allreduce(&digit, &joined, 1, MPI_INT, join, WORLD);
  SHOW("user's allreduce", joined);
  MPI_Reduce_local(&digit, &joined, 1, MPI_INT, join);
  SHOW("user's local", joined);
}

static void truncation(void) {
  int class, count;
  MPI_Status status;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Send(fresh(), 3, MPI_INT, next, 0, WORLD);
  MPI_Send(fresh(), 1, MPI_INT, next, 0, WORLD);
  MPI_Error_class(MPI_Recv(b, 2, MPI_INT, previous, 0, WORLD, &status), &class);
  show(class == MPI_ERR_TRUNCATE ? "truncated" : "not truncated", b, N);
  MPI_Recv(b, 9, MPI_INT, previous, 0, WORLD, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  SHOW("after it", count);
}

static void dimensions(void) {
  for (int nodes = rank + 1; nodes <= 400; nodes += SIZE) {
    int d[] = {0, 0, 0, 0, 0, 0, 2, 0};
    MPI_Dims_create(nodes, 2, d);
    MPI_Dims_create(nodes, 3, d + 2);
    MPI_Dims_create(2 * nodes, 3, d + 5);
    show("dims", d, LENGTH(d));
  }
}

static void communicators(void) {
  MPI_Comm part, grid;
  MPI_Comm_split(WORLD, rank % 2, -(rank / 3), &part);
  MPI_Comm_rank(part, b);
  show("split", b, 1);
  MPI_Cart_create(WORLD, 3, (int[]){1, 5, 1}, (int[]){1, 1, 0}, 0, &grid);
  for (int i = 0; i < 9; i++) {
    MPI_Cart_shift(grid, i / 3, (int[]){-7, 0, 1}[i % 3], b, b + 1);
    show("shift", b, 2);
  }
  for (int keep = 0; keep < 8; keep++) {
    MPI_Cart_sub(grid, (int[]){keep & 1, keep >> 1 & 1, keep >> 2}, &part);
    MPI_Comm_rank(part, b);
    MPI_Comm_size(part, b + 1);
    MPI_Cartdim_get(part, b + 2);
    show("sub", b, 3);
  }
}

// Java measures a type of ints in ints, and a mixed pair in bytes.
static void extents(void) {
  MPI_Datatype t[7], pairs[] = {MPI_SHORT_INT, MPI_LONG_INT, MPI_FLOAT_INT, MPI_DOUBLE_INT};
  MPI_Aint lb, extent;
  int size;
  MPI_Type_vector(3, 2, 4, MPI_INT, t);
  MPI_Type_create_resized(t[0], -4, 12, t + 1);
  MPI_Type_contiguous(2, t[1], t + 2);
  MPI_Type_vector(2, 1, -3, t[0], t + 3);
  MPI_Type_vector(0, 1, 1, MPI_INT, t + 4);
  MPI_Type_indexed(3, (int[]){2, 0, 1}, (int[]){5, 1, 3}, MPI_INT, t + 5);
  MPI_Type_indexed(2, (int[]){2, 1}, (int[]){5, -2}, t[1], t + 6);
  for (int i = 0; i < LENGTH(t); i++) {
    MPI_Type_size(t[i], &size);
    MPI_Type_get_extent(t[i], &lb, &extent);
    SHOW("extent", size / 4, lb / 4, extent / 4);
  }
  for (int i = 0; i < LENGTH(pairs); i++) {
    MPI_Type_size(pairs[i], &size);
    MPI_Type_get_extent(pairs[i], &lb, &extent);
    SHOW("pair", size, extent);
  }
}

static void groups(void) {
  MPI_Group all, g[6];
  MPI_Comm_group(WORLD, &all);
  MPI_Group_incl(all, 3, (int[]){4, 0, 2}, g);
  MPI_Group_excl(all, 2, (int[]){2, 1}, g + 1);
  MPI_Group_union(g[0], g[1], g + 2);
  MPI_Group_intersection(g[0], g[1], g + 3);
  MPI_Group_intersection(g[1], g[0], g + 4);
  MPI_Group_difference(g[1], g[0], g + 5);
  for (int i = 0; i < LENGTH(g); i++) {
    MPI_Group_size(g[i], b);
    MPI_Group_rank(g[i], b + 1);
    MPI_Group_translate_ranks(all, 1, &next, g[i], b + 2);
    show("group", b, 3);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  next = (rank + 1) % SIZE;
  previous = (rank + SIZE - 1) % SIZE;
  in_place();
  operators();
  truncation();
  dimensions();
  communicators();
  extents();
  groups();
  if (rank == 0) puts("end");
  return MPI_Finalize();
}
